/** This module draws the pieces: chips, cards and pawns. Their colours are in `board.css`. */

import { svg } from "../../dom.js";
import { seatShape } from "../../icons.js";
import { distinct } from "./words.js";

/** @type {Record<string, string>} In a box of 24 by 24. */
const EMBLEMS = {
  raise: "M12 1l10 10v5L12 7 2 16v-5zM12 11l7 7v5l-7-6-7 6v-5z", // chevrons
  cheat: // a mask
    "M0 5q6 3 12 3t12-3q1 14-6 14-4 0-6-4-2 4-6 4-7 0-6-14zM3.5 11q1 5 6 3-1-3-6-3zM20.5 11q-5 0-6 3 5 2 6-3z",
  bluff: // a jester's cap
    "M5 18Q6 11 2 11q3-5 7 1 0-5 3-8 3 3 3 8 4-6 7-1-4 0-3 7zM5 19.5h14V23H5zM2 11a2 2 0 1 0 .01 0M22 11a2 2 0 1 0 .01 0M12 .5a2 2 0 1 0 .01 0",
  crown: "M3 18L1 6l6 5 5-8 5 8 6-5-2 12zM3 20h18v2H3z",
  tick: "M2 13l3-3 4 4L19 4l3 3L9 20z",
  arrow: "M5 2l17 10L5 22l4-10z",
  lens: "M10 1a9 9 0 1 0 4.5 16.8L20 23l3-3-5.2-5.5A9 9 0 0 0 10 1zm0 3a6 6 0 1 1 0 12 6 6 0 0 1 0-12z",
};
// Where the stacks of a pile stand, back to front, by their number.
const STACKS = [
  [[20, 29]],
  [
    [11, 26],
    [28, 30],
  ],
  [
    [20, 23],
    [10, 30],
    [30, 30],
  ],
  [
    [13, 22],
    [31, 23],
    [9, 30],
    [27, 31],
  ],
];

/** @type {(d: string, kind?: string, transform?: string) => SVGElement} */
const path = (d, kind, transform) => svg("path", { d, class: kind, transform });

/** @type {(kind: string, box: string, attributes: object, ...parts: (SVGElement | false)[]) => SVGElement} */
const picture = (kind, box, attributes, ...parts) =>
  svg("svg", { class: kind, viewBox: `0 0 ${box}`, "aria-hidden": "true", ...attributes }, parts);

/** @param {string} name */
export const emblem = (name) => picture(`v-emblem v-${name}`, "24 24", {}, path(EMBLEMS[name]));

/**
 * Draw chips from the side, with a stack for each value.
 * @param {number[]} values
 */
export function pile(values) {
  const kinds = distinct(values);
  const stacks = kinds.map((value, index) => {
    const [x, y] = STACKS[kinds.length - 1][index];
    const count = values.filter((other) => other === value).length;
    const rise = Math.min(3.4, (y - 9) / count);
    const chips = Array.from({ length: count }, (_, level) =>
      svg(
        "g",
        { transform: `translate(${x + [0, 0.5, -0.4][level % 3]} ${y - level * rise})` },
        svg(
          "g",
          { "data-chip": value },
          path("M-9-3v3a9 4 0 0 0 18 0v-3z", "v-edge"),
          path("M-7.9.4a9 4 0 0 0 15.8 0", level % 2 ? "v-spots v-turned" : "v-spots"),
          svg("ellipse", { cy: -3, rx: 9, ry: 4 }),
          svg("ellipse", { cy: -3, rx: 6, ry: 2.5, class: "v-inlay" }),
        ),
      ),
    );
    return svg(
      "g",
      {},
      svg("ellipse", { cx: x + 1, cy: y + 1, rx: 10, ry: 4.4, class: "v-shade" }),
      chips,
    );
  });
  const place = svg("ellipse", { cx: 20, cy: 27, rx: 15, ry: 7, class: "v-place" });
  return picture("v-pile", "40 36", {}, !kinds.length && place, ...stacks);
}

/**
 * Draw one chip from above.
 * @param {number} value
 */
export function chip(value) {
  const ring = (/** @type {number} */ r, kind = "") =>
    svg("circle", { cx: 12, cy: 12, r, class: kind });
  const number = svg("text", { x: 12, y: 15 }, value);
  return picture(
    "v-chip",
    "24 24",
    { "data-chip": value },
    ring(11.5),
    ring(9.55, "v-rim"),
    ring(6.5, "v-middle"),
    number,
  );
}

/**
 * Draw a card. A face has its back on top of it, unseen until the card is turned over.
 * @param {number | undefined} seat
 * @param {string} [name] Without one, the card lies face down.
 */
export function card(seat, name) {
  const mark = (/** @type {string} */ place) =>
    seat !== undefined && path(seatShape(seat), "v-ink", place);
  const paper = () => svg("rect", { width: 24, height: 33, rx: 3, class: "v-paper" });
  const back = svg(
    "g",
    { class: "v-back" },
    paper(),
    svg("rect", { x: 1.5, y: 1.5, width: 21, height: 30, rx: 2 }),
    path("M3.5 3.5h17v26h-17zM3.5 8l4.5-4.5M16 3.5L20.5 8M3.5 25L8 29.5M16 29.5l4.5-4.5", "v-lace"),
    mark("translate(4.8 9.3) scale(.6)"),
  );
  const face =
    !!name &&
    svg(
      "g",
      { class: "v-face" },
      paper(),
      path(EMBLEMS[name], `v-${name}`, "translate(2.4 2.2) scale(.8)"),
      path("M1.5 23h21v6.5q0 2-2 2h-17q-2 0-2-2z"),
      mark("translate(8.4 23.6) scale(.3)"),
    );
  return picture("v-card", "24 33", { "data-seat": seat, "data-card": name }, face, back);
}

/**
 * Draw a pawn, whose head is its seat's shape.
 * @param {number} seat
 */
export function pawn(seat) {
  return picture(
    "v-pawn",
    "22 36",
    { "data-seat": seat },
    svg("ellipse", { cx: 11, cy: 32.5, rx: 11, ry: 3.5, class: "v-shade" }),
    path("M8.5 14Q8.5 25 3 29v3q8 4.5 16 0v-3q-5.5-4-5.5-15z"),
    path("M12 17h1.5q.5 8.5 5.5 12v3q-2.5 1.5-5.5 2z", "v-side"),
    path("M3 29q8 4 16 0", "v-lace"),
    path(seatShape(seat), "", "translate(1.4 0) scale(.8)"),
  );
}
