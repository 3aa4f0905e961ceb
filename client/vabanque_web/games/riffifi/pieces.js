/** This module names Riffifi's pieces, and reads from a view what a card is about to do. */

/** @import { RiffifiView, WireCard } from "../../generated/riffifi.js" */

/** @typedef {WireCard["colour"]} Colour */

/** @type {Colour[]} */
export const COLOURS = ["red", "yellow", "blue", "orange", "green"];
export const VALUES = [1, 2, 3, 4, 5, 6, 7, 8];
export const CHIPS_PER_COLOUR = 12;

/** @param {WireCard} card */
export const cardName = (card) => `${card.colour} ${card.value}`;

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} count */
export const chips = (count) => Object.fromEntries(COLOURS.map((colour) => [colour, count]));

/**
 * @param {RiffifiView} view
 * @param {Colour} colour
 */
export const faceUp = (view, colour) => view.face_up.find((card) => card.colour === colour);

/**
 * Return how many cards each seat was dealt.
 * @param {RiffifiView} view
 */
export const dealt = (view) =>
  view.hand_sizes[0] + view.played.filter((card) => card.seat === 0).length;

/**
 * Return how many chips the face-up card of a colour collects if nobody knocks it out.
 * @param {RiffifiView} view
 * @param {Colour} colour
 * @param {boolean} lastCardsPay
 */
export function haul(view, colour, lastCardsPay) {
  const card = faceUp(view, colour);
  if (!card || !(view.hand_sizes[card.seat] || lastCardsPay)) return 0;
  return Math.min(card.value, CHIPS_PER_COLOUR - view.loot[card.seat][colour]);
}
