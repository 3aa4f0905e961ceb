/** This module draws the page's icons, and the shape that stands for each seat. */

import { h, svg } from "./dom.js";

const ICONS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 10a2 2 0 1 0 .01 0",
  close: "M6 6l12 12M18 6L6 18",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  rules: "M8.5 9a3.5 3.5 0 1 1 5.5 2.9c-1.3.9-2 1.5-2 3.1M12 19v.01",
  menu: "M5 7h14M5 12h14M5 17h14",
  share: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h4v4h-6v-2",
};
// Each seat has a shape as well as a colour, so that nobody need tell colours apart.
const SHAPES = [
  "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20z", // circle
  "M3 3h18v18H3z", // square
  "M12 2l11 19H1z", // triangle
  "M12 1l11 11-11 11L1 12z", // diamond
  "M12 1l3.3 7.2 7.7.9-5.7 5.4 1.5 7.7L12 18.4l-6.8 3.8 1.5-7.7L1 9.1l7.7-.9z", // star
  "M8 2h8v6h6v8h-6v6H8v-6H2V8h6z", // cross
];

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  const icon = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
  return h(
    "button",
    { type: "button", class: "icon", "aria-label": label, title: label, onclick },
    icon,
  );
}

/**
 * Return a seat's outline, as path data in a box of 24 by 24.
 * @param {number} seat
 */
export const seatShape = (seat) => SHAPES[seat % SHAPES.length];

/**
 * Draw a seat's mark. Its colour is `--seat`, which every element with `data-seat` has.
 * @param {number} seat
 */
export function seatMark(seat) {
  const attributes = {
    viewBox: "0 0 24 24",
    class: "mark",
    "data-seat": seat,
    "aria-hidden": "true",
  };
  return svg("svg", attributes, svg("path", { d: seatShape(seat) }));
}
