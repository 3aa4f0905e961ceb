/** This module shows the player's hand, and in a replay the others' too. */

/** @import { WireCard } from "../../generated/riffifi.js" */
/** @import { Choice } from "../../table/choice.js" */
/** @import { Roster } from "../roster.js" */
/** @import { RiffifiScene } from "./story.js" */

import { h, redraw } from "../../dom.js";
import { seatMark } from "../../icons.js";
import { cardFace } from "./art.js";
import { cardName } from "./pieces.js";

const MOST_IN_LINE = 7;

/** A hand keeps one button for each card, for as long as the player holds that card. */
export class Hand {
  #open = h("div", { class: "open-hands" });
  #own = h("div", {
    class: "own",
    role: "group",
    "aria-label": "Your hand",
    tabindex: -1,
  });
  element = h("div", { class: "riffifi held" }, this.#open, this.#own);
  /** @type {Map<string, HTMLButtonElement>} By the card's name. */
  #buttons = new Map();
  #roster;
  #choice;

  /**
   * @param {Roster} roster
   * @param {Choice} choice
   */
  constructor(roster, choice) {
    this.#roster = roster;
    this.#choice = choice;
    this.element.dataset.players = String(roster.names.length);
  }

  get cards() {
    return [...this.#buttons.values()];
  }

  /** @param {WireCard} card */
  boxOf(card) {
    return this.#buttons.get(cardName(card))?.firstElementChild?.getBoundingClientRect();
  }

  /** @param {RiffifiScene} scene */
  draw({ known, toMove, event }) {
    const { me, names } = this.#roster;
    this.#own.hidden = me === undefined;
    this.#own.classList.toggle("spent", !known[me ?? -1] && !toMove.length && !event);
    if (me !== undefined) this.#drawOwn(this.#held(known[me]?.hand ?? []));
    const others = Object.entries(known).filter(([seat]) => Number(seat) !== me);
    redraw(this.#open, [others, names], () =>
      others.map(([seat, { hand }]) => this.#openHand(Number(seat), hand)),
    );
  }

  /**
   * Return the cards to offer. A new deal can be played while the last round is still on show.
   * @param {WireCard[]} shown
   */
  #held(shown) {
    const legal = /** @type {WireCard[]} */ (/** @type {unknown} */ (this.#choice.legal));
    return legal.length > shown.length ? legal : shown;
  }

  /** @param {WireCard[]} cards */
  #drawOwn(cards) {
    const focused = document.activeElement;
    const hadFocus = this.#own.contains(focused);
    const place = this.#placeOf(focused);
    const before = this.#buttons;
    this.#buttons = new Map();
    for (const card of cards) {
      const name = cardName(card);
      const button =
        before.get(name) ?? h("button", { type: "button", "aria-label": name }, cardFace(card));
      this.#choice.bind(button, { colour: card.colour, value: card.value });
      this.#buttons.set(name, button);
    }
    for (const [name, button] of before) if (!this.#buttons.has(name)) button.remove();
    for (const [index, button] of this.cards.entries()) {
      const there = this.#own.children[index] ?? null;
      if (there !== button) this.#own.insertBefore(button, there);
    }
    const perLine = cards.length > MOST_IN_LINE ? Math.ceil(cards.length / 2) : cards.length;
    this.#own.style.setProperty("--per-line", String(perLine || 1));
    if (hadFocus && this.#placeOf(document.activeElement) < 0) {
      // The next card takes over the focus, or else the empty hand keeps it until the next deal.
      const heir = this.cards[Math.max(0, place)] ?? this.cards.at(-1) ?? this.#own;
      heir.focus({ preventScroll: true });
    }
  }

  /** @param {unknown} element */
  #placeOf(element) {
    return this.cards.indexOf(/** @type {HTMLButtonElement} */ (element));
  }

  /**
   * @param {number} seat
   * @param {WireCard[]} hand
   */
  #openHand(seat, hand) {
    const label = `${this.#roster.whose(seat, true)} hand: ${hand.map(cardName).join(", ") || "empty"}`;
    const name = h("bdi", {}, this.#roster.names[seat]);
    return h("div", { role: "img", "aria-label": label }, seatMark(seat), name, hand.map(cardFace));
  }
}
