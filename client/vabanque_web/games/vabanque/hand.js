/** This module draws what the player holds: their chips, or their three cards. */

/** @import { Choice } from "../../table/choice.js" */
/** @import { Roster } from "../roster.js" */
/** @import { CasinoScene } from "./story.js" */

import { h, redraw, setText } from "../../dom.js";
import { card, chip, pawn } from "./art.js";
import { counted, LETTERS } from "./words.js";

const EFFECTS = { raise: "boosts", cheat: "steals", bluff: "scares" };

/** A hand holds a button for each card, and a tray that takes their place in other phases. */
export class Hand {
  #tray = h("p", { class: "v-tray" });
  #cards;

  /**
   * @param {Roster} roster
   * @param {Choice} choice
   * @param {HTMLElement[]} tools
   */
  constructor(roster, choice, tools) {
    this.roster = roster;
    this.choice = choice;
    this.#cards = Object.entries(EFFECTS).map(([name, effect]) => {
      const note = h("i");
      const label = h("span", {}, h("b", {}, name), " ", note);
      const button = h("button", { type: "button", class: "v-held" }, card(roster.me, name), label);
      return { name, effect, note, button };
    });
    const buttons = this.#cards.map(({ button }) => button);
    this.element = h("div", { class: "v-hand" }, this.#tray, buttons, tools);
  }

  /** @param {CasinoScene} scene */
  draw({ view, known, hidden }) {
    const { me = -1 } = this.roster;
    const isDue = ["cards", "walk", "payout"].includes(view.phase);
    // The player's turn may have come while earlier moves are still being shown.
    const showsCards = isDue || this.choice.legal[0]?.action === "card";
    for (const { name, effect, note, button } of this.#cards) {
      const laid = known[me]?.laid.find(({ card }) => card === name);
      button.hidden = !showsCards || !!hidden?.includes(name);
      button.classList.toggle("v-laid", !!laid);
      setText(note, laid ? `at ${LETTERS[laid.table]}` : effect);
      this.choice.bind(button, { card: name });
    }
    this.#tray.hidden = showsCards || !!hidden?.includes("chip");
    const left = view.chips_left[me] ?? 0;
    redraw(this.#tray, [view.phase, left, view.chip_value], () => {
      if (view.phase === "start" && me >= 0) return [pawn(me), h("span", {}, "This is your pawn")];
      if (view.phase !== "chips") return [];
      const chips = Array.from({ length: me < 0 ? 1 : left }, () => chip(view.chip_value));
      const text = me < 0 ? "This round's chip" : `${counted(left, "chip")} left`;
      return [chips, h("span", {}, text)];
    });
  }
}
