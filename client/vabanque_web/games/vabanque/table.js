/** This module draws one of the casino's tables. */

/** @import { Move } from "../contract.js" */
/** @import { Roster } from "../roster.js" */
/** @import { Facts, Laid } from "./facts.js" */
/** @import { CasinoScene } from "./story.js" */

import { h, redraw, setText } from "../../dom.js";
import { card, emblem, pawn, pile } from "./art.js";
import { CHIP_PAYS, spoken } from "./facts.js";
import { LETTERS, money } from "./words.js";

const HEAPS_IN_A_ROW = 5;
const TELLING_FIRST = ["cheat", "raise", undefined, "bluff"];

/**
 * Draw a row of cards. When there are too many, like ones share a heap. When there are still too
 * many, a small board shows a number in place of the least telling.
 * @param {Laid[]} cards
 * @param {number} room
 */
export function cardRow(cards, room) {
  /** @type {(Laid & {count: number})[]} */
  const heaps = [];
  for (const laid of cards) {
    const like = heaps.find(({ seat, card }) => seat === laid.seat && card === laid.card);
    if (like && cards.length > room) like.count++;
    else heaps.push({ ...laid, count: 1 });
  }
  const shown = heaps.length > room ? room - 1 : room;
  if (heaps.length > room) {
    heaps.sort((a, b) => TELLING_FIRST.indexOf(a.card) - TELLING_FIRST.indexOf(b.card));
  }
  const more = heaps.slice(shown).reduce((sum, heap) => sum + heap.count, 0);
  const row = heaps.map((heap, index) =>
    h(
      "span",
      { class: index < shown ? "v-heap" : "v-heap v-spare" },
      card(heap.seat, heap.card),
      heap.count > 1 && h("b", {}, heap.count),
    ),
  );
  return [...row, more > 0 && h("b", { class: "v-more" }, `+${more}`)];
}

/** A table is a button that shows its letter, its pay, and the pieces on it. */
export class Table {
  #label = h("span", { class: "unseen" });
  #pays = h("b");
  #pile = h("span", { class: "v-chips" });
  #pawns = h("span", { class: "v-pawns" });
  #reach = h("span", { class: "v-reach" });
  cards = h("span", { class: "v-cards" });

  /**
   * @param {number} table
   * @param {Roster} roster
   */
  constructor(table, roster) {
    this.roster = roster;
    const parts = [
      h("span", { class: "v-letter" }, LETTERS[table]),
      h("span", { class: "v-pays" }, h("i", {}, "pays "), this.#pays),
      ...[this.#pile, this.#pawns, this.cards, this.#reach, emblem("tick")],
    ];
    for (const part of parts) part.setAttribute("aria-hidden", "true"); // the label says it all
    this.element = h("button", { type: "button", class: "v-table" }, this.#label, parts);
  }

  /**
   * @param {CasinoScene} scene
   * @param {Facts} facts
   * @param {Move} [plan] What the player means to do here. Its piece is drawn as a ghost.
   */
  draw({ view, stacks, payees, hidden }, facts, plan) {
    const { element, roster } = this;
    const { table, chips, raises, cards, pawns, steps } = facts;
    const { me = -1 } = roster;
    const isTurned = view.turned === table;
    element.title = spoken(facts, roster, hidden);
    setText(this.#label, element.title);
    element.classList.toggle("v-far", view.phase === "payout" && !isTurned);
    element.classList.toggle("v-lit", isTurned);
    element.classList.toggle("v-bare", !chips && plan?.action !== "chip");
    const stay = view.phase === "walk" ? "stay" : "your pawn";
    setText(this.#reach, steps === undefined ? "" : steps ? `walk ${steps}` : stay);

    const newChip = plan?.action === "chip" ? [view.chip_value] : [];
    setText(this.#pays, money(facts.pays + (newChip[0] ?? 0) * CHIP_PAYS));
    redraw(this.#pile, [stacks[table], raises, newChip], () => [
      pile([...stacks[table], ...newChip]),
      h(
        "b",
        {},
        chips,
        newChip.map((value) => `+${value}`),
        raises > 0 && `×${raises + 1}`,
      ),
    ]);

    const newCard = plan?.action === "card" && String(plan.card);
    redraw(this.cards, [cards, newCard], () => [
      cardRow(cards, HEAPS_IN_A_ROW - Number(!!newCard)),
      newCard && h("span", { class: "v-heap v-ghost" }, card(me, newCard)),
    ]);

    const comes = (plan?.action === "start" || plan?.action === "walk") && !pawns.includes(me);
    const standing = comes ? [...pawns, me] : pawns;
    this.#pawns.dataset.count = String(standing.length);
    redraw(this.#pawns, standing, () => standing.map(pawn));
    for (const seat of standing) {
      const isCheated = isTurned && !!payees?.some(({ victims }) => victims.includes(seat));
      const classes = this.pawn(seat)?.classList;
      classes?.toggle("v-mine", seat === me);
      classes?.toggle("v-ghost", seat === me && comes);
      classes?.toggle("v-cheated", isCheated);
    }
  }

  /** @param {number} seat */
  pawn(seat) {
    return this.#pawns.querySelector(`[data-seat="${seat}"]`) ?? undefined;
  }

  /** @param {number} seat */
  lastCard(seat) {
    return [...this.cards.querySelectorAll(`[data-seat="${seat}"]`)].at(-1);
  }

  /** @param {number | undefined} value */
  topChip(value) {
    return [...this.#pile.querySelectorAll(`[data-chip="${value}"]`)].at(-1);
  }
}
