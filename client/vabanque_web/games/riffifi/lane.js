/** This module draws the middle of the table, where each colour has a lane. */

/** @import { RiffifiView } from "../../generated/riffifi.js" */
/** @import { Roster } from "../roster.js" */
/** @import { Colour } from "./pieces.js" */
/** @import { RiffifiScene } from "./story.js" */

import { h, redraw, setText } from "../../dom.js";
import { seatMark } from "../../icons.js";
import { cardBack, cardFace, chip, heap } from "./art.js";
import { faceUp, VALUES } from "./pieces.js";

/** A lane shows one colour's supply, its face-up card, and which of its cards have been played. */
export class Lane {
  stock = h("div", { class: "stock" });
  down = h("div", { class: "down" }, cardBack());
  up = h("div", { class: "up" });
  #stamp = h("b", { class: "stamp" });
  #claim = h("div", { class: "claim" });
  #tally = h("div", { class: "tally" });
  #roster;

  /**
   * @param {Colour} colour
   * @param {Roster} roster
   */
  constructor(colour, roster) {
    this.colour = colour;
    this.#roster = roster;
    this.spot = h("div", { class: "spot" }, chip(colour), this.down, this.up, this.#stamp);
    this.element = h(
      "div",
      { class: "lane", role: "img", "data-colour": colour },
      h("b", { class: "word" }, colour),
      this.stock,
      this.spot,
      this.#claim,
      this.#tally,
    );
  }

  /**
   * @param {RiffifiScene} scene
   * @param {number} haul What the face-up card is about to collect.
   * @param {number} [aimed] The value of the selected card, if that has this colour.
   */
  draw({ view, beaten, hidden }, haul, aimed) {
    const { colour } = this;
    const [card, supply] = [faceUp(view, colour), view.supply[colour]];
    const played = VALUES.filter((value) =>
      view.played.some((card) => card.colour === colour && card.value === value),
    );
    redraw(this.stock, supply, () => [supply > 0 && heap(colour, supply), h("b", {}, supply)]);
    redraw(this.up, card, () => (card ? [cardFace(card), seatMark(card.seat)] : []));
    this.spot.classList.toggle("used", played.length > (card ? 1 : 0));
    setText(this.#stamp, beaten?.colour === colour && !aimed ? `${beaten.value} out` : "");
    const stolen = Math.max(0, haul - supply);
    redraw(this.#claim, [card, haul, stolen, this.#roster.names], () =>
      card ? this.#claimOf(card.seat, haul, stolen) : [],
    );
    redraw(this.#tally, played, () =>
      VALUES.map((value) => h("span", { class: played.includes(value) && "gone" }, value)),
    );
    this.element.classList.toggle("aimed", !!aimed);
    this.element.classList.toggle("doomed", !!aimed && !!card && aimed < card.value);
    const sentences = [
      `${supply} ${colour} in the supply.`,
      !hidden?.includes("face up") && this.#describeCard(view, haul),
      !hidden?.includes("played") && `Played: ${played.join(", ") || "none"}.`,
    ];
    this.element.setAttribute("aria-label", sentences.filter(Boolean).join(" "));
  }

  /**
   * @param {number} seat
   * @param {number} haul
   * @param {number} stolen
   */
  #claimOf(seat, haul, stolen) {
    const name = seat === this.#roster.me ? "You" : this.#roster.names[seat];
    const theft =
      stolen === haul ? `will steal ${haul}` : `will take ${haul - stolen}, steal ${stolen}`;
    const outlook = stolen ? theft : `will take ${haul || "nothing"}`;
    return [h("bdi", { "data-seat": seat }, name), h("span", {}, outlook)];
  }

  /**
   * @param {RiffifiView} view
   * @param {number} haul
   */
  #describeCard(view, haul) {
    const card = faceUp(view, this.colour);
    return card
      ? `${this.#roster.whose(card.seat, true)} ${card.value} is face up, and will take ${haul || "nothing"}.`
      : "No card is face up.";
  }
}
