/** This module turns an ended game's steps into the frames of a replay. It touches no element. */

/** @import { Game, Move, Scene } from "../games/contract.js" */
/** @import { ReplayReply, ReplayStep } from "../generated/messages.js" */

import { Roster } from "../games/roster.js";

/**
 * A frame is one stop of a replay.
 * @typedef {object} Frame
 * @property {number} step How many moves have been made.
 * @property {Scene} scene
 * @property {{seat: number, by: "stand-in" | "referee"}} [proxy] Who made the last move for a seat.
 */

/** @param {number} chance In ten-thousandths. */
export function percent(chance) {
  return chance > 0 && chance < 50 ? "under 1%" : `${Math.round(chance / 100)}%`;
}

/**
 * Number the names that repeat, since one bot may fill several seats.
 * @param {string[]} names
 */
function distinctNames(names) {
  const shown = new Set();
  for (const name of names.map((each) => each.trim() || "?")) {
    let spelling = name;
    for (let number = 2; shown.has(spelling); number++) spelling = `${name} ${number}`;
    shown.add(spelling);
  }
  return /** @type {string[]} */ ([...shown]);
}

/**
 * @param {ReplayStep | undefined} step
 * @returns {Frame["proxy"]}
 */
function proxyIn(step) {
  if (!step?.timeout && !step?.stand_in) return undefined;
  return { seat: step.to_move[0], by: step.timeout ? "referee" : "stand-in" };
}

/** A timeline is a whole game, as frames with every secret open. */
export class Timeline {
  /**
   * @param {ReplayReply} replay With all of its steps.
   * @param {Game} game
   */
  constructor(replay, game) {
    this.replay = replay;
    this.game = game;
    this.names = distinctNames(replay.names);
    this.moves = replay.steps.length - 1;
    this.frames = this.#framesFor(new Roster(this.names), replay.steps);
    /** @type {number[]} The index of each round's first frame. */
    this.roundStarts = [...this.frames.keys()].filter(
      (index) => this.frames[index].scene.view.round !== this.frames[index - 1]?.scene.view.round,
    );
    const last = this.frames[this.frames.length - 1];
    this.frames.push({ step: last.step, scene: { ...last.scene, words: this.result } });
  }

  /** Who won, and who forfeited, in sentences. */
  get result() {
    const { winners, scores, forfeits = [] } = this.replay;
    const roster = new Roster(this.names);
    const lost = forfeits.map(({ seat, reason }) => `${roster.name(seat)} forfeited: ${reason}`);
    if (!winners.length) return ["The game was abandoned.", ...lost];
    const who = new Intl.ListFormat("en").format(winners.map((seat) => roster.name(seat)));
    const score = this.game.formatScore(scores[winners[0]]);
    return [`${who} ${winners.length > 1 ? "share the win" : "wins"} with ${score}.`, ...lost];
  }

  /** @param {number} step */
  roundAt(step) {
    return /** @type {number} */ (this.replay.steps[step].view.round);
  }

  /**
   * Name a step's move, without what the game adds about its effect.
   * @param {Move} move
   * @param {number} step
   */
  nameOf(move, step) {
    return this.game.describeMove(move, this.frames[this.indexOf(step)].scene).split(" · ")[0];
  }

  /**
   * Return the index of the frame in which a step's move is about to be made.
   * @param {number} step
   */
  indexOf(step) {
    return this.frames.filter((frame) => frame.step <= step).length - 1;
  }

  /**
   * Return the scene of a step with no secret but those of the roster's own seat.
   * @param {Roster} roster
   * @param {number} step
   */
  seenBy(roster, step) {
    const frames = this.#framesFor(roster, this.replay.steps.slice(0, step + 1));
    return frames[frames.length - 1].scene;
  }

  /**
   * @param {Roster} roster
   * @param {ReplayStep[]} steps
   * @returns {Frame[]}
   */
  #framesFor(roster, steps) {
    const { me } = roster;
    const story = this.game.createStory(roster, this.replay.options);
    return steps.flatMap(({ step, events, view, to_move, private: secrets }) => {
      const known = me === undefined ? { ...secrets } : { [me]: secrets[me] };
      const scenes = story.scenes(events, { view, toMove: to_move, known, words: [], hold: 0 });
      const proxy = proxyIn(steps[step - 1]);
      return scenes.map((scene) => ({ step, scene, proxy }));
    });
  }
}
