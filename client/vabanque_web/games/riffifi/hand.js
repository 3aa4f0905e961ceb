/** This module shows the player's hand, and in a replay the others' too. */

/** @import { WireCard } from "../../generated/riffifi.js" */
/** @import { Choice } from "../../table/choice.js" */
/** @import { Roster } from "../roster.js" */
/** @import { RiffifiScene } from "./story.js" */

import { h, redraw } from "../../dom.js";
import { seatMark } from "../../icons.js";
import { cardFace } from "./art.js";
import { COLOURS, cardName } from "./pieces.js";

/**
 * @param {WireCard} a
 * @param {WireCard} b
 */
const inOrder = (a, b) =>
  COLOURS.indexOf(a.colour) - COLOURS.indexOf(b.colour) || a.value - b.value;

/**
 * A hand keeps one button for each card, for as long as the player holds that card. A played card
 * leaves a gap, so that no other card moves from under a finger.
 */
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
  draw(scene) {
    const { known, toMove, event } = scene;
    const { me, names } = this.#roster;
    this.#own.hidden = me === undefined;
    this.#own.classList.toggle("spent", !known[me ?? -1] && !toMove.length && !event);
    if (me !== undefined) this.#drawOwn(...this.#deal(scene, me));
    const others = Object.entries(known).filter(([seat]) => Number(seat) !== me);
    redraw(this.#open, [others, names], () =>
      others.map(([seat, { hand }]) => this.#openHand(Number(seat), hand)),
    );
  }

  /**
   * Return the cards to offer, and those of the same deal that are gone.
   * A new deal can be played while the last round is still on show.
   * @param {RiffifiScene} scene
   * @param {number} me
   * @returns {[WireCard[], WireCard[]]}
   */
  #deal({ known, view }, me) {
    const legal = /** @type {WireCard[]} */ (/** @type {unknown} */ (this.#choice.legal));
    const shown = known[me]?.hand ?? [];
    if (legal.length > shown.length) return [legal, []];
    return [shown, shown.length ? view.played.filter(({ seat }) => seat === me) : []];
  }

  /**
   * @param {WireCard[]} cards
   * @param {WireCard[]} played
   */
  #drawOwn(cards, played) {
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
    const places = [...cards, ...played]
      .sort(inOrder)
      .map((card) => this.#buttons.get(cardName(card)) ?? h("span", { class: "vacant" }));
    for (const old of [...this.#own.children]) if (!places.some((it) => it === old)) old.remove();
    for (const [index, place] of places.entries()) {
      const there = this.#own.children[index] ?? null;
      if (there !== place) this.#own.insertBefore(place, there);
    }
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
