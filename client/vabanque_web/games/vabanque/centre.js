/** This module draws the middle of the ring: the players, and above them each sum of a payout. */

/** @import { Roster } from "../roster.js" */
/** @import { Facts } from "./facts.js" */
/** @import { CasinoScene } from "./story.js" */
/** @import { Payee } from "./words.js" */

import { h, redraw, setText } from "../../dom.js";
import { seatMark } from "../../icons.js";
import { card, chip, emblem } from "./art.js";
import { CHIP_PAYS } from "./facts.js";
import { cardRow } from "./table.js";
import { counted, LETTERS, money } from "./words.js";

const CARDS_ON_STAGE = 6;

/**
 * @param {Roster} roster
 * @param {number} seat
 */
export const nameOf = (roster, seat) =>
  h("bdi", {}, seat === roster.me ? "You" : roster.names[seat]);

/**
 * Write out how a table's pay comes about.
 * @param {number} chips
 * @param {number} raises
 */
export function sum(chips, raises) {
  /** @type {(value: string | number, what: string) => HTMLElement} */
  const term = (value, what) => h("span", {}, h("b", {}, value), " ", h("i", {}, what));
  return h(
    "p",
    { class: "v-sum" },
    term(chips, "chips"),
    " × ",
    term(raises + 1, raises ? counted(raises, "raise") : "no raise"),
    " × ",
    term(money(CHIP_PAYS), "each"),
  );
}

/**
 * Show who is paid, and whom they cheated.
 * @param {Payee} payee
 * @param {Roster} roster
 */
function payment({ seat, amount, victims }, roster) {
  const cheated = victims.length === 1 && nameOf(roster, victims[0]);
  return h(
    "div",
    { class: "v-payment" },
    h("p", {}, seatMark(seat), nameOf(roster, seat), h("b", {}, `+${money(amount)}`)),
    victims.length > 0 &&
      h(
        "p",
        { class: "v-victims" },
        emblem("cheat"),
        h("i", {}, "stolen from"),
        victims.map(seatMark),
        cheated,
      ),
  );
}

/** The centre lists the players in their order of play, under the stage of a payout. */
export class Centre {
  stage = h("div", { class: "v-stage" });
  #list = h("ol", { "aria-label": "The players and their money" });
  #caption = h("p", { class: "v-caption" });
  element = h("div", { class: "v-centre" }, this.stage, this.#caption, this.#list);

  /** @param {Roster} roster */
  constructor(roster) {
    this.roster = roster;
    this.element.dataset.players = String(roster.names.length);
    this.rows = roster.names.map((_, seat) => {
      const who = h("span", { class: "v-who" });
      const purse = h("b", { class: "v-money" });
      const place = h("span", { class: "v-order" });
      return { who, purse, place, element: h("li", {}, place, seatMark(seat), who, purse) };
    });
  }

  /**
   * @param {CasinoScene} scene
   * @param {Facts[]} facts
   */
  draw(scene, facts) {
    const { view, payees } = scene;
    const [isOver, isPayout] = [view.phase === "over", view.phase === "payout"];
    const order = [...view.order].sort((a, b) => (isOver ? view.money[b] - view.money[a] : 0));
    this.element.classList.toggle("v-paying", isPayout);
    setText(this.#caption, isOver ? "The richest wins" : "Order of play");
    redraw(this.#list, order, () => order.map((seat) => this.rows[seat].element));
    for (const [index, seat] of order.entries()) {
      const richer = view.money.filter((other) => other > view.money[seat]).length;
      this.#drawRow(scene, seat, isOver ? richer : index);
    }
    const turned = facts[view.turned ?? -1];
    redraw(this.stage, [isPayout, turned, payees], () =>
      isPayout ? this.#act(turned, payees) : [],
    );
  }

  /**
   * @param {CasinoScene} scene
   * @param {number} seat
   * @param {number} rank
   */
  #drawRow({ view, toMove, payees, hidden }, seat, rank) {
    const { element, who, purse, place } = this.rows[seat];
    const [name, note] = [this.roster.names[seat], this.roster.notes[seat]];
    const left = view.phase === "chips" && !hidden?.includes("chip") ? view.chips_left[seat] : 0;
    const sign = toMove.includes(seat) ? "arrow" : view.phase === "over" && !rank && "crown";
    element.classList.toggle("v-now", !!sign || payees?.at(-1)?.seat === seat);
    element.ariaCurrent = String(toMove.includes(seat));
    redraw(place, [sign, rank], () => [sign ? emblem(sign) : rank + 1]);
    redraw(who, [name, note, left, view.chip_value], () => [
      nameOf(this.roster, seat),
      h(
        "span",
        { class: "v-note" },
        Array.from({ length: left }, () => chip(view.chip_value)),
        note ? h("em", {}, note) : left > 0 && h("i", {}, `${left} left`),
      ),
    ]);
    if (purse.dataset.money === String(view.money[seat])) return; // it may be counting up
    purse.dataset.money = String(view.money[seat]);
    setText(purse, money(view.money[seat]));
  }

  /**
   * Return what the stage shows at one step of a payout.
   * @param {Facts | undefined} facts
   * @param {Payee[] | undefined} payees
   */
  #act(facts, payees) {
    if (!facts) {
      const fan = ["raise", "cheat", "bluff"].map((name) => card(undefined, name));
      return [h("p", { class: "v-fan" }, fan), h("strong", {}, "Payout")];
    }
    const { table, chips, raises, pays, cards, pawns } = facts;
    const payee = payees?.at(-1);
    const letter = h("span", { class: "v-letter" }, LETTERS[table]);
    const shown = h("p", { class: "v-cards" }, letter, cardRow(cards, CARDS_ON_STAGE));
    if (!pawns.length) return [shown, h("p", { class: "v-aside" }, "Nobody stands here")];
    return [
      shown,
      sum(chips, raises),
      h("strong", {}, `= ${money(pays)}`),
      payee
        ? payment(payee, this.roster)
        : h("p", { class: "v-payment v-aside" }, payees ? "Nothing to pay" : "Who gets it?"),
    ];
  }
}
