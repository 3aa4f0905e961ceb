/** This module draws a table as a compact card: who sits there, how it stands, or how it ended. */

/** @import { TableInfo } from "../generated/messages.js" */
/** @import { LiveGame } from "./live.js" */

import { h, redraw, setText } from "../dom.js";
import { seatMark } from "../icons.js";
import { isAway } from "../screens/seats.js";
import { nameOf } from "./parts.js";

/**
 * @param {number} seat
 * @param {string} name
 * @param {HTMLElement} [score]
 */
export const seatRow = (seat, name, score) =>
  h("p", { class: "s-seat", "data-seat": seat }, seatMark(seat), nameOf(name), score);

/**
 * Build the card of a table before its game, or after it with the points, best first.
 * @param {string} label
 * @param {TableInfo} table
 */
export function stillCard(label, { names, points }) {
  const seats = [...names.keys()].sort((one, other) => (points ? points[other] - points[one] : 0));
  const rows = seats.map((seat) => {
    const row = seatRow(seat, names[seat], points && h("b", {}, `+${points[seat]}`));
    row.classList.toggle("s-best", !!points?.[seat] && points[seat] === Math.max(...points));
    return row;
  });
  const top = h("h3", {}, label, points && h("span", {}, "done"));
  return h("li", { class: points ? "s-card s-done" : "s-card" }, top, rows);
}

/** A live card keeps its height from move to move, so that the cards around it stay put. */
export class LiveCard {
  #round = h("span");
  #news = h("p", { class: "s-news" });
  #scores;
  #rows;

  /**
   * @param {string} label
   * @param {string[]} names
   */
  constructor(label, names) {
    this.#scores = names.map(() => h("b"));
    this.#rows = names.map((name, seat) => seatRow(seat, name, this.#scores[seat]));
    const top = h("h3", {}, label, this.#round);
    this.element = h("li", { class: "s-card" }, top, this.#rows, this.#news);
  }

  /**
   * @param {LiveGame} live
   * @param {boolean} isLit Whether its board is in the spotlight.
   */
  draw({ glance, scene, room, isPaying }, isLit) {
    const scores = glance.scores(scene);
    for (const [seat, row] of this.#rows.entries()) {
      setText(this.#scores[seat], scores[seat]);
      row.ariaCurrent = String(scene.toMove.includes(seat));
      row.classList.toggle("s-away", isAway(room.seats[seat]));
    }
    const mover = room.seats[scene.toMove[0]];
    const isStuck = mover && isAway(mover) && !mover.stand_in;
    const [text, seat] = isStuck ? ["is away", mover.seat] : glance.news(scene);
    redraw(this.#news, [text, seat], () => [seat !== undefined && seatMark(seat), text]);
    setText(this.#round, glance.round(scene));
    this.element.classList.toggle("s-lit", isLit);
    this.element.classList.toggle("s-paying", isPaying);
  }
}
