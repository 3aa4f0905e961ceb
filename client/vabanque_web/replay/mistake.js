/** This module shows one mistake on its board, as its seat saw it. */

/** @import { Move } from "../games/contract.js" */
/** @import { ReviewPush } from "../generated/messages.js" */
/** @import { Timeline } from "./timeline.js" */

import { h } from "../dom.js";
import { Roster } from "../games/roster.js";
import { iconButton } from "../icons.js";
import { Choice } from "../table/choice.js";
import { mistakesOf } from "./review.js";
import { percent } from "./timeline.js";

/**
 * @typedef {object} Ways
 * @property {() => void} back
 * @property {(rank: number) => void} toMistake
 * @property {(step: number) => void} toReplay
 */

/**
 * Build the board with the better move picked on it, and the move that was made crossed out.
 * @param {Timeline} timeline
 * @param {ReviewPush} review
 * @param {number} rank
 * @param {Ways} ways
 */
export function mistakeView(timeline, review, rank, ways) {
  const { game, replay, names } = timeline;
  const mistakes = mistakesOf(review);
  const { step, played, best, chance, loss, reason, points_text } = mistakes[rank];
  const roster = new Roster(names, review.seat);
  const scene = timeline.seenBy(roster, step);
  const choice = new Choice(() => board.draw(scene, false));
  const board = game.createBoard(roster, replay.options, choice);
  /** @type {(by: number) => void} */
  const turn = (by) => ways.toMistake((rank + by + mistakes.length) % mistakes.length);
  /** @type {(kind: string, label: string, move: Move) => HTMLElement} */
  const option = (kind, label, move) =>
    h(
      "button",
      { type: "button", class: kind, onclick: () => show(move) },
      h("i", {}, label),
      " ",
      timeline.nameOf(move, step),
    );
  // From far behind, both chances are about 0, and only the score tells the moves apart.
  const [before, after] = points_text
    ? ["Chosen", `Better by ${points_text}`]
    : [`Chosen · ${percent(chance)} to win`, `Better · ${percent(chance + loss)} to win`];
  const options = [option("played", before, played), option("better", after, best)];
  const element = h(
    "div",
    { class: "table mistake", "data-game": replay.game },
    h(
      "header",
      { class: "bar" },
      iconButton("close", "Back to the review", ways.back),
      h(
        "h1",
        { tabindex: -1 },
        `Mistake ${rank + 1} of ${mistakes.length} `,
        h("small", {}, game.heading(scene)),
      ),
      iconButton("eye", "Show this in the replay, with every secret", () => ways.toReplay(step)),
      mistakes.length > 1 && [
        iconButton("back", "Previous mistake", () => turn(-1)),
        iconButton("next", "Next mistake", () => turn(1)),
      ],
    ),
    h("div", { class: "surface" }, board.surface),
    h("div", { class: "story" }, h("p", { class: "reason", tabindex: 0 }, reason)),
    h("div", { class: "hand" }, board.hand),
    h("div", { class: "last options" }, options),
  );

  /** @param {Move} move */
  function show(move) {
    choice.reset([move]);
    choice.pick(move);
    for (const [index, each] of [played, best].entries()) {
      options[index].setAttribute("aria-pressed", String(each === move));
    }
  }

  const picked = () => [...element.querySelectorAll('[data-pick][aria-pressed="true"]')];
  show(played);
  const wrong = picked();
  show(best);
  for (const pick of wrong.filter((each) => !picked().includes(each))) {
    pick.append(h("span", { class: "crossed", "aria-hidden": "true" }, "✕"));
  }

  /** @param {KeyboardEvent} event */
  function onKey({ key }) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) turn(by);
    return !!by;
  }
  return { element, onKey };
}
