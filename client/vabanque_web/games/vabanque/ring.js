/** This module lays the tables out in a ring, clockwise from the top left. */

import { svg } from "../../dom.js";
import { emblem } from "./art.js";

/**
 * By the number of tables: a table's width and height, the distance between neighbours along the
 * top and the bottom, all in percent, and how many stand at the top, on each side and at the bottom.
 * @type {Record<number, {size: number[], apart: number, sides: number[]}>}
 */
const PLANS = {
  7: { size: [27, 28], apart: 31, sides: [3, 1, 2] },
  9: { size: [25, 25], apart: 30, sides: [3, 2, 2] },
  10: { size: [25, 25], apart: 30, sides: [3, 2, 3] },
  12: { size: [25, 25], apart: 25, sides: [4, 2, 4] },
};

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Record<string, number>} values
 */
function setVariables(element, values) {
  for (const [name, value] of Object.entries(values)) {
    element.style.setProperty(`--${name}`, String(value));
  }
}

/**
 * Put the tables on the floor, with a carpet and an arrow from each to the next.
 * @param {HTMLElement} floor
 * @param {HTMLElement[]} tables
 */
export function layOut(floor, tables) {
  const {
    size: [w, h],
    apart,
    sides: [top, side, bottom],
  } = PLANS[tables.length];
  /** @type {(count: number, y: number) => number[][]} */
  const row = (count, y) =>
    Array.from({ length: count }, (_, i) => [50 + (i - (count - 1) / 2) * apart, y]);
  const column = (/** @type {number} */ x) =>
    Array.from({ length: side }, (_, i) => [x, 50 + (i - (side - 1) / 2) * h]);
  const places = [
    ...row(top, h / 2),
    ...column(100 - w / 2),
    ...row(bottom, 100 - h / 2).reverse(),
    ...column(w / 2).reverse(),
  ];
  setVariables(floor, { w, h });
  const carpet = [0, 1].map(() => svg("polygon", { points: places.join(" ") }));
  const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
  floor.prepend(svg("svg", { class: "v-carpet", ...box }, carpet));
  for (const [index, [x, y]] of places.entries()) {
    const [nextX, nextY] = places[(index + 1) % places.length];
    const arrow = emblem("arrow");
    setVariables(tables[index], { x, y });
    setVariables(arrow, {
      x: (x + nextX) / 2,
      y: (y + nextY) / 2,
      angle: Math.atan2(nextY - y, nextX - x),
      outward: side > 1 && Math.abs(nextX - x) < w / 2 ? Math.sign(nextY - y) : 0,
    });
    floor.append(tables[index], arrow);
  }
}
