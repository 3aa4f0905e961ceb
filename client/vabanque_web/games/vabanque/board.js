/** This module draws the casino. */

/** @import { Choice } from "../../table/choice.js" */
/** @import { Scene } from "../contract.js" */
/** @import { Roster } from "../roster.js" */

import { h, setText } from "../../dom.js";
import { LETTERS } from "./words.js";

const CARDS = ["raise", "cheat", "bluff"];

/** A board holds a button for each table and for each card. */
export class Board {
  surface = h("div", { class: "casino" });
  #cards = CARDS.map((card) => h("button", { type: "button" }, card));
  hand = h("div", { class: "actions" }, this.#cards);
  /** @type {HTMLElement[]} */
  #tables = [];

  /**
   * @param {Roster} roster
   * @param {Choice} choice
   */
  constructor(roster, choice) {
    this.roster = roster;
    this.choice = choice;
  }

  /** @param {Scene} scene */
  draw({ view }) {
    const { choice, roster } = this;
    const count = view.chips.length;
    for (let table = 0; table < count; table++) {
      this.#tables[table] ??= this.surface.appendChild(h("button", { type: "button" }));
      setText(this.#tables[table], `${LETTERS[table]}: ${view.chips[table]}`);
      const steps = (table - view.pawns[roster.me ?? 0] + count) % count;
      choice.bind(this.#tables[table], choice.legal[0]?.action === "walk" ? { steps } : { table });
    }
    for (const [index, card] of CARDS.entries()) choice.bind(this.#cards[index], { card });
  }
}
