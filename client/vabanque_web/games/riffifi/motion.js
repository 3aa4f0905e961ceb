/** This module animates what has just happened. The board already shows how it ends. */

/** @import { WireCard } from "../../generated/riffifi.js" */
/** @import { Lane } from "./lane.js" */
/** @import { Colour } from "./pieces.js" */

import { h } from "../../dom.js";
import { cardFace, chip } from "./art.js";

const FLIGHT_MS = 450;
const LOOT_MS = 850;
const GLIDE = "cubic-bezier(.3,.7,.3,1)";

/**
 * Return the offset from the centre of one box to that of another.
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
const offset = (from, to) => [
  to.x - from.x + (to.width - from.width) / 2,
  to.y - from.y + (to.height - from.height) / 2,
];

/**
 * Add a piece that lasts as long as its animation.
 * @param {Element} parent
 * @param {string} kind
 * @param {SVGElement} drawing
 * @param {(piece: HTMLElement) => Animation} animate
 */
function passing(parent, kind, drawing, animate) {
  const piece = parent.appendChild(h("div", { class: `passing ${kind}` }, drawing));
  const animation = animate(piece);
  animation.onfinish = animation.oncancel = () => piece.remove();
}

/**
 * Fly a card that lies on the table in from where it was held.
 * @param {Element} card
 * @param {DOMRect} from
 */
export function flyIn(card, from) {
  const to = card.getBoundingClientRect();
  const [x, y] = offset(to, from);
  const start = `translate(${x}px, ${y}px) rotate(-14deg) scale(${from.height / to.height})`;
  card.animate(
    { transform: [start, "none"], zIndex: [4, 4] },
    { duration: FLIGHT_MS, easing: GLIDE },
  );
}

/**
 * Turn a card over onto its lane's pile.
 * @param {Lane} lane
 * @param {WireCard} card
 * @param {DOMRect} [from] Where it was held, if it is beaten as it lands.
 */
export function turnDown(lane, card, from) {
  const duration = 1150;
  passing(lane.spot, "turning", cardFace(card), (piece) => {
    if (from) flyIn(/** @type {Element} */ (piece.firstElementChild), from);
    const aside = "translate(-36%, -8%) rotate(-14deg)";
    const start = from ? aside : "translate(0) rotate(0)";
    const frames = [
      { transform: `${start} scaleX(1)` },
      { transform: `${start} scaleX(1)`, offset: 0.2 },
      { transform: `${aside} scaleX(1)`, offset: 0.4 },
      { transform: `${aside} scaleX(1)`, offset: 0.65 },
      { transform: `${aside} scaleX(0)`, offset: 0.78 },
      { transform: `${aside} scaleX(0)` },
    ];
    return piece.animate(frames, duration);
  });
  const aside = "translate(-41%, -22%) rotate(-5deg) scale(1.4)";
  lane.down.animate(
    [
      { transform: `${aside} scaleX(0)` },
      { transform: `${aside} scaleX(0)`, offset: 0.68 },
      { transform: `${aside} scaleX(1)`, offset: 0.8 },
    ],
    duration / 0.88,
  );
}

/**
 * Toss chips, one after another, into a stash.
 * @param {Element} stash
 * @param {Colour} colour
 * @param {Element[]} sources Where each chip comes from.
 */
export function tossLoot(stash, colour, sources) {
  const to = stash.getBoundingClientRect();
  const offsets = sources.map((source) => offset(to, source.getBoundingClientRect()));
  for (const [index, [x, y]] of offsets.entries()) {
    const sway = ((index % 3) - 1) * to.width * 0.45 + to.width * 0.2;
    const frames = [
      { transform: `translate(${x}px, ${y}px)`, opacity: 1 },
      { transform: `translate(${x / 2 + sway}px, ${y / 2 - 12}px) rotate(${sway}deg) scale(1.5)` },
      { transform: "scale(.8)", opacity: 1 },
    ];
    const delay = (index * (LOOT_MS - FLIGHT_MS)) / sources.length;
    const timing = { duration: FLIGHT_MS + 100, delay, easing: "ease-in-out" };
    passing(stash, "tossed", chip(colour), (piece) => piece.animate(frames, timing));
  }
  const landed = [...stash.querySelectorAll(".heap g")].slice(-sources.length);
  for (const [index, piece] of landed.entries()) {
    const delay = FLIGHT_MS + (index * (LOOT_MS - FLIGHT_MS)) / sources.length;
    piece.animate({ opacity: [0, 1] }, { duration: 100, delay, fill: "backwards" });
  }
}

/**
 * Let elements drop into place, one after another.
 * @param {Element[]} elements
 * @param {number} step The milliseconds between two of them.
 */
export function dropIn(elements, step) {
  for (const [index, element] of elements.entries()) {
    element.animate(
      { opacity: [0, 1], transform: ["translateY(-.8em)", "none"] },
      { duration: 250, delay: index * step, easing: GLIDE, fill: "backwards" },
    );
  }
}
