/** This module draws a player's place at the table, and the ledger of a round's score. */

/** @import { RiffifiView, ScoreEvent } from "../../generated/riffifi.js" */
/** @import { Roster } from "../roster.js" */
/** @import { Colour } from "./pieces.js" */
/** @import { RiffifiScene } from "./story.js" */

import { h, redraw, setText } from "../../dom.js";
import { seatMark } from "../../icons.js";
import { cardBack, chip, heap, portrait } from "./art.js";
import { COLOURS, counted, faceUp } from "./pieces.js";

/** A robber shows one seat's name, points and hand size, and a stash for each colour. */
export class Robber {
  #plate = h("div", { class: "plate" });
  fan = h("div", { class: "fan" });
  #note = h("span", { class: "remark" });
  stashes = COLOURS.map((colour) => h("div", { class: "stash", "data-colour": colour }));
  #roster;

  /**
   * @param {number} seat
   * @param {Roster} roster
   */
  constructor(seat, roster) {
    this.seat = seat;
    this.#roster = roster;
    this.element = h(
      "div",
      { class: "robber", role: "img", "data-seat": seat },
      h("div", { class: "who" }, portrait(seat), this.#plate, this.fan),
      this.stashes,
      this.#note,
    );
  }

  /**
   * @param {RiffifiScene} scene
   * @param {number[]} hauls What each colour's face-up card is about to collect.
   */
  draw(scene, hauls) {
    const [{ seat }, roster, { view }] = [this, this.#roster, scene];
    const [name, points, cards] = [
      shownName(roster, seat),
      view.points[seat],
      view.hand_sizes[seat],
    ];
    const isOver = view.hand_sizes.every((size) => !size) && !scene.toMove.length;
    const held = isOver ? 0 : COLOURS.reduce((sum, colour) => sum + view.loot[seat][colour], 0);
    redraw(this.#plate, [name, points, held], () => [
      h("span", { class: "name" }, seatMark(seat), h("bdi", {}, name)),
      h(
        "span",
        { class: "points" },
        h("b", {}, points),
        points === 1 ? " pt" : " pts",
        held > 0 && h("i", {}, ` +${held} loot`),
      ),
    ]);
    redraw(this.fan, cards, () => (cards ? [...fanOf(cards), h("b", {}, cards)] : []));
    const hasWon = isOver && !scene.event && points === Math.max(...view.points);
    setText(this.#note, hasWon ? "winner" : (roster.notes[seat] ?? ""));
    this.#note.classList.toggle("lasting", this.#note.textContent === "program");
    for (const [index, colour] of COLOURS.entries()) {
      const due = faceUp(view, colour)?.seat === seat ? hauls[index] : 0;
      const [count, change] = [view.loot[seat][colour], this.#change(scene, colour)];
      redraw(this.stashes[index], [count, due, change], () => [
        ...(count ? [heap(colour, count), h("b", {}, count)] : [chip(colour)]),
        due > 0 && h("i", { class: "owed" }, `${due} due`),
        change > 0 && h("i", { class: "gain" }, `+${change}`),
        change < 0 && h("i", { class: "loss" }, `−${-change}`),
      ]);
    }

    this.element.classList.toggle("moving", scene.toMove.includes(seat));
    this.element.classList.toggle("victor", hasWon);
    this.element.setAttribute("aria-label", this.#describe(scene));
  }

  /**
   * Return how many chips of a colour this seat has just won or lost.
   * @param {RiffifiScene} scene
   * @param {Colour} colour
   */
  #change({ event }, colour) {
    if (event?.kind !== "collect" || event.colour !== colour) return 0;
    return event.seat === this.seat ? event.amount : -event.from_seats[this.seat];
  }

  /** @param {RiffifiScene} scene */
  #describe({ view, toMove, hidden }) {
    const [{ seat }, roster] = [this, this.#roster];
    const loot = heldBy(view, seat).map(([colour, count]) => `${count} ${colour}`);
    const facts = [
      seat === roster.me ? "You" : roster.name(seat),
      this.#note.textContent,
      toMove.includes(seat) && "to move",
      counted(view.points[seat], "point"),
      counted(view.hand_sizes[seat], "card"),
    ];
    const held = hidden?.includes("loot") ? "" : ` Loot: ${loot.join(", ") || "none"}.`;
    return `${facts.filter(Boolean).join(", ")}.${held}`;
  }
}

/**
 * Return the heading and lines that add up each seat's loot. The log has the same in words.
 * @param {RiffifiView} view
 * @param {ScoreEvent} score
 * @param {Roster} roster
 */
export function ledger(view, { round, points }, roster) {
  const lines = points.map((won, seat) => {
    const terms = heldBy(view, seat).flatMap(([colour, count], index) => [
      index > 0 && h("i", {}, "+"),
      chip(colour),
      count,
    ]);
    return h(
      "div",
      { class: won === Math.max(...points) && "best" },
      h("span", { class: "name" }, seatMark(seat), h("bdi", {}, shownName(roster, seat))),
      h("span", { class: "terms" }, terms.length ? terms : "nothing"),
      h("b", {}, `= ${won}`),
      h("span", {}, view.points[seat]),
    );
  });
  return [
    h("header", {}, h("b", {}, `The haul of round ${round}`), h("span", {}, "total")),
    ...lines,
  ];
}

/**
 * @param {Roster} roster
 * @param {number} seat
 */
const shownName = (roster, seat) => (seat === roster.me ? "You" : roster.names[seat]);

/**
 * @param {RiffifiView} view
 * @param {number} seat
 * @returns {[Colour, number][]}
 */
function heldBy(view, seat) {
  const loot = view.loot[seat];
  return COLOURS.filter((colour) => loot[colour]).map((colour) => [colour, loot[colour]]);
}

/** @param {number} count */
function fanOf(count) {
  return Array.from({ length: count }, (_, index) => {
    const card = cardBack();
    card.style.rotate = `${(index - (count - 1) / 2) * 5.5}deg`;
    return card;
  });
}
