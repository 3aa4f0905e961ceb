/** This module moves the pieces. Each is already in its place, so no pick waits for one. */

import { setText } from "../../dom.js";
import { chip } from "./art.js";
import { money } from "./words.js";

const STEP_MS = 240;
const FLYING_CHIPS = [50, 20, 10, 5, 20, 10];

/**
 * Return the translation that puts the middle of one element on that of another.
 * @param {Element} element
 * @param {Element} other
 */
function offset(element, other, lift = 0) {
  const [a, b] = [element.getBoundingClientRect(), other.getBoundingClientRect()];
  const y = b.y - a.y + (b.height - a.height) / 2 - lift * a.height;
  return `${b.x - a.x + (b.width - a.width) / 2}px ${y}px`;
}

/** @param {Element | undefined} piece */
export function drop(piece) {
  const fall = { translate: ["0 -30px", "0 0", "0 -3px", "0 0"], opacity: [0, 1, 1, 1] };
  piece?.animate({ ...fall, offset: [0, 0.6, 0.8] }, { duration: 400, easing: "ease-in" });
}

/**
 * Slide a piece in from its owner.
 * @param {Element | undefined} piece
 * @param {Element} owner
 */
export function deal(piece, owner) {
  piece?.animate([{ translate: offset(piece, owner), rotate: "-120deg", scale: 2, offset: 0 }], {
    duration: 500,
    easing: "ease-out",
  });
}

/**
 * Hop a pawn from table to table. It already stands on the last one.
 * @param {Element | undefined} pawn
 * @param {Element[]} tables
 */
export function walk(pawn, tables) {
  const end = tables[tables.length - 1];
  const hops = tables.flatMap((table, index) => {
    const stop = { translate: offset(end, table), scale: 1, easing: "ease-out" };
    if (table === end) return [stop];
    const [from, to] = [offset(end, table, 0.3), offset(end, tables[index + 1], 0.3)].map((text) =>
      text.split(" ").map(parseFloat),
    );
    const translate = from.map((value, axis) => `${(value + to[axis]) / 2}px`).join(" ");
    return [stop, { translate, scale: 1.5, easing: "ease-in" }];
  });
  pawn?.animate(hops, STEP_MS * (tables.length - 1));
}

/**
 * Turn over the face-up cards in an element, one after another.
 * @param {Element} within
 */
export function turnOver(within) {
  const cards = within.querySelectorAll("[data-card]");
  for (const [index, card] of cards.entries()) {
    /** @type {KeyframeAnimationOptions} */
    const timing = { duration: 400, delay: (index * 300) / cards.length, fill: "backwards" };
    card.animate({ scale: ["1 1", "0 1.25", "1 1"] }, timing);
    card.lastElementChild?.animate({ opacity: [1, 1, 0, 0], offset: [0, 0.5, 0.5] }, timing);
  }
}

/** @param {Element | null} element */
export function pop(element) {
  element?.animate({ scale: [0.5, 1.15, 1], opacity: [0, 1, 1] }, 350);
}

/** @param {Element | undefined} pawn */
export function topple(pawn) {
  pawn?.animate([{ rotate: "0deg", offset: 0 }], { duration: 450, easing: "ease-in" });
}

/**
 * Throw a handful of chips from a table to whoever it pays.
 * @param {HTMLElement} floor
 * @param {Element} table
 * @param {Element} payee
 */
export function pay(floor, table, payee) {
  for (const [index, value] of FLYING_CHIPS.entries()) {
    const piece = floor.appendChild(chip(value));
    const translate = [offset(piece, table), offset(piece, payee)];
    const timing = { duration: 600, delay: 70 * index, easing: "ease-in-out" };
    piece.animate({ translate, opacity: [0, 1, 1, 1, 0] }, timing).onfinish = () => piece.remove();
  }
}

/**
 * Count an element's money up to the amount in its `data-money`.
 * @param {HTMLElement} element
 * @param {number} from
 */
export function countUp(element, from) {
  const clock = element.animate(
    { scale: [1, 1.15, 1] },
    { duration: 800, delay: 300, fill: "backwards" },
  );
  const tick = () => {
    const progress = clock.effect?.getComputedTiming().progress ?? 1;
    const left = (Number(element.dataset.money) - from) * (1 - progress);
    setText(element, money(Number(element.dataset.money) - Math.round(left / 1000) * 1000));
    if (progress < 1) requestAnimationFrame(tick);
  };
  tick();
}
