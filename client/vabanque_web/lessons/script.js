/** This module reads a lesson that Python has played and written down, and finds its scenes. */

/** @import { Move, Scene, Story } from "../games/contract.js" */

/**
 * @typedef {object} Step
 * @property {string} topic
 * @property {string} text
 * @property {Move | null} move The one move that it allows, if it asks for one.
 * @property {string} tap That move, worded to follow "Tap".
 * @property {string[]} teaches The terms that its text explains.
 * @property {string[]} hidden The terms that the board must still leave out.
 * @property {Record<string, unknown> | null} at Fields of the view to stop at, if not the latest.
 * @property {{events: unknown[], view: unknown, toMove: number[], private: unknown}[]} pushes
 *   What happens between the step before and this one.
 */

/**
 * A script is a whole lesson. The player has seat 0.
 * @typedef {object} Script
 * @property {string[]} names
 * @property {Record<string, number | boolean>} options Also of the real game that follows.
 * @property {Step[]} steps
 * @property {string} closing
 */

/** @typedef {Scene & {hidden: string[]}} LessonScene */
/** @typedef {Step & {lead: LessonScene[], scene: LessonScene}} StagedStep */

// A newcomer reads each sentence, where a player only glances at the board.
const LEAST_HOLD = 0.9;

/**
 * Give each step the scenes that lead to it, and the scene that it talks about.
 * @param {Step[]} steps
 * @param {Story} story
 * @returns {StagedStep[]}
 */
export function stage(steps, story) {
  /** @type {Scene[]} */
  const queue = [];
  /** @type {Scene} */
  let latest;
  return steps.map((step, index) => {
    for (const { events, view, toMove, private: own } of step.pushes) {
      queue.push(...story.scenes(events, { view, toMove, known: { 0: own }, words: [], hold: 0 }));
    }
    const fields = Object.entries(step.at ?? {});
    const count = step.at
      ? 1 + queue.findIndex(({ view }) => fields.every(([key, is]) => `${view[key]}` === `${is}`))
      : queue.length;
    const { hidden } = steps[index - 1] ?? step; // its own terms wait for its text
    const lead = queue
      .splice(0, count)
      .map((scene) => ({ ...scene, hidden, hold: Math.max(scene.hold, LEAST_HOLD) }));
    latest = lead.at(-1) ?? latest;
    return { ...step, lead, scene: { ...latest, hidden: step.hidden, words: [], hold: 0 } };
  });
}
