/** This module draws the loot, the cards and the robbers. `board.css` colours them. */

/** @import { WireCard } from "../../generated/riffifi.js" */
/** @import { Colour } from "./pieces.js" */

import { svg } from "../../dom.js";

/** Each kind of loot is an outline, its shadows and its highlights, in a box of 24 by 24. */
const LOOT = {
  // a ruby
  red: [
    "M6.5 3.5h11L23 10 12 22.5 1 10z",
    "M16 10h7L12 22.5zM12 3.5h5.5L16 10z",
    "M6.5 3.5 8 10H1zM12 3.5l4 6.5H8z",
  ],
  // a crown
  yellow: [
    "M3.5 20.5 1 6l6.5 5.5L12 2.5l4.5 9L23 6l-2.5 14.5z",
    "M2.9 17h18.2l-.6 3.5h-17zM12 10.5l1.8 2.3L12 15l-1.8-2.2z",
    "M12 4v5l-3 5.5-1-2.5zM2.2 8.3l3.3 3-1.6 4.5z",
  ],
  // a sapphire
  blue: [
    "M12 .5 20.5 13l-1 6.5L12 23.5l-7.5-4-1-6.5z",
    "M12 .5 20.5 13l-1 6.5L12 23.5V19l4-2.5v-3L12 7z",
    "M12 .5V7l-4 6.5-4.5-.5zM8 16.5l4 2.5-7.5.5z",
  ],
  // a copper coin
  orange: [
    "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20z",
    "M8.8 8.8h6.4v6.4H8.8zM20 6A10 10 0 0 1 6 20c9 1.5 15.5-5 14-14z",
    "M4.3 14A8 8 0 0 1 14 4.3C8.5 5.5 5.5 8.5 4.3 14z",
  ],
  // a bundle of banknotes
  green: [
    "M.8 8 21 3.5l2.3 13L3 21z",
    "M2.5 17.8l20.2-4.5.6 3.2L3 21zM4 11l2.5-.6.5 3-2.5.6zM17 8l2.5-.6.5 3-2.5.6z",
    "M8.4 6.3l5.4-1.2 2.3 13-5.4 1.2z",
  ],
};
/** Where a heap's pieces lie, in the order in which it grows. */
const HEAP = [
  [0, 0],
  [15, 1],
  [7, -11],
  [30, 0],
  [22, -11],
  [15, -22],
  [45, 1],
  [37, -11],
  [30, -21],
  [8, 6],
  [37, 6],
  [23, -31],
];
const RAYS = "M25 48 3 30V17zl-9-45h-9zl9-45h9zl22-31v13zL3 44v9zl22-4v9zL5 67h9zl11 19h9z";
const MASK = "M2 7c5-4 11-3 16-1 5-2 11-3 16 1 0 8-6 12-12 9l-4-2-4 2C8 19 2 15 2 7z";
const EYES = "M7 9c3-2 6-1 8 2-3 2-7 2-8-2zm22 0c-3-2-6-1-8 2 3 2 7 2 8-2z";
/** Each seat's hat, and the band or brim that has the seat's colour. */
const HATS = [
  ["M10 15l2-11q4-2 8 0 4-2 8 0l2 11z", "M2 16q18-7 36 0-18 4-36 0z"],
  ["M9 15C8 0 32 0 31 15z", "M8 12q12-3 24 0v5q-12-3-24 0z"],
  ["M11 15 10 1h20l-1 14z", "M4 13q16 2 32 0-1 4-6 4H10q-5 0-6-4z"],
  ["M8 15C2 5 22 0 33 7q3 4-1 8z", "M8 14q16-4 30 3-15-1-30 0z"],
  ["M10 15C9 0 31 0 30 15z", "M4 12q16 4 32 0 0 5-6 5H10q-6 0-6-5z"],
];

/**
 * @param {string} d
 * @param {string} paint A class of `board.css`.
 */
const path = (d, paint) => svg("path", { d, class: paint });

/**
 * @param {string} kind
 * @param {string} viewBox
 * @param {SVGElement[]} parts
 */
const picture = (kind, viewBox, parts) =>
  svg("svg", { class: kind, viewBox, "aria-hidden": "true" }, parts);

/**
 * @param {Colour} colour
 * @param {string} [transform]
 */
function piece(colour, transform) {
  const [outline, shadows, lights] = LOOT[colour];
  const parts = [path(outline, "solid"), path(shadows, "shadow"), path(lights, "shine")];
  return svg("g", { "data-colour": colour, transform }, parts);
}

/** @param {Colour} colour */
export const chip = (colour) => picture("chip", "0 0 24 24", [piece(colour)]);

/**
 * Draw a heap in a box that just fits it. `--span` is its width in pieces.
 * @param {Colour} colour
 * @param {number} count At least 1.
 */
export function heap(colour, count) {
  const places = HEAP.slice(0, count);
  const width = 26 + Math.max(...places.map(([x]) => x));
  const [top, bottom] = [Math.min, Math.max].map((most) => most(...places.map(([, y]) => y)));
  const pieces = places
    .sort((a, b) => a[1] - b[1])
    .map(([x, y]) => piece(colour, `translate(${x} ${y})rotate(${((x * 7 - y) % 31) - 12} 12 12)`));
  const element = picture("heap", `-1 ${top} ${width} ${25 + bottom - top}`, pieces);
  element.style.setProperty("--span", String(width / 26));
  return element;
}

const paper = () => svg("rect", { class: "paper", width: 50, height: 70, rx: 5 });
const panel = () => svg("rect", { class: "panel", x: 3, y: 3, width: 44, height: 64, rx: 2.5 });

/** @param {WireCard} card */
export function cardFace({ colour, value }) {
  const element = picture("card", "0 0 50 70", [
    paper(),
    panel(),
    path(RAYS, "rays"),
    svg("circle", { class: "medal", cx: 25, cy: 50, r: 14.5 }),
    piece(colour, "translate(14.2 39.2)scale(.9)"),
    svg("text", { x: 25, y: 31 }, value),
  ]);
  element.dataset.colour = colour;
  return element;
}

export const cardBack = () =>
  picture("card back", "0 0 50 70", [
    paper(),
    panel(),
    path("M7 7h36v56H7zM25 12l5 6-5 6-5-6zM25 46l5 6-5 6-5-6z", "trim"),
    svg("path", { d: MASK + EYES, class: "emblem", transform: "translate(9 25.5)scale(.89)" }),
  ]);

/** @param {number} seat */
export function portrait(seat) {
  const [crown, brim] = HATS[seat];
  return picture("portrait", "0 0 40 44", [
    path("M3 44q1-10 17-11 16 1 17 11z", "hat"),
    path("M9.5 14h21v10a10.5 11 0 0 1-21 0z", "skin"),
    path("M9 28q11 3 22 0-2 9-11 14-9-5-11-14z", "cloth"),
    svg(
      "g",
      { transform: "translate(6.5 14.2)scale(.75)" },
      path(MASK, "mask"),
      path(EYES, "eyes"),
    ),
    path(crown, "hat"),
    path(brim, "cloth"),
  ]);
}

export const lantern = () =>
  picture("lantern", "0 0 40 84", [
    path("M9 22C3-5 37-5 31 22", "wire"),
    path("M13 25Q1 47 11 66h18q10-19-2-41z", "glass"),
    path("M20 37c2 8 7 12 6 19a6 6 0 0 1-12 0c0-7 5-10 6-19z", "flame"),
    path("M20 49q5 9 0 12-5-3 0-12z", "eyes"),
    path("M9 25C-3 38 0 56 7 68M31 25c12 13 9 31 2 43M9 35q11 4 22 0", "wire"),
    path("M16 11h8l1 6q7 2 8 9H7q1-7 8-9zM8 65h24l1 6 5 5v5q-18 4-36 0v-5l5-5z", "brass"),
    path("M10 24q1-4 6-5v5zM10 67h4l-2 12-6-1v-2l4-4z", "shine"),
  ]);

export const swagBag = () =>
  picture("swag", "0 0 64 70", [
    path(
      "M25 19 17 5l9 3 6-6 6 6 10-3-9 14C55 28 64 46 60 60 56 71 8 71 4 60 0 46 9 28 25 19z",
      "burlap",
    ),
    path(
      "M39 19C55 28 64 46 60 60 57 68 30 70 16 67c30-1 44-16 23-48zM26 8l4 10h-2zM38 8l-2 10h-2z",
      "shadow",
    ),
    path("M23 20q9 3 18 0m-4 2q7 3 7 11m-7-11q1 6-1 10", "wire"),
    svg("path", { d: MASK + EYES, class: "stencil", transform: "translate(12 37)rotate(-5)" }),
  ]);

/** Draw the table's planks. Sines stand in for chance, so that the grain is the same every time. */
export function planks() {
  const parts = [0, 1, 2, 3, 4, 5, 6].flatMap((plank) => {
    const [top, joint, knot] = [
      plank * 100,
      120 + ((plank * 370) % 760),
      (plank * 610 + 90) % 1000,
    ];
    const grain = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map((line) => {
      const y = top + line * 7.7 + 3 * Math.sin(line * 5 + plank);
      const swerve = 60 / (line - 6.5 + Math.sign(line - 6.5) * 4);
      const drift = 5 * Math.sin(line * 2 + plank * 3);
      return `M-200 ${y + drift}L${knot - 150} ${y}c90 0 100 ${swerve} 150 ${swerve}s60 ${-swerve} 150 ${-swerve}L1200 ${y - drift}`;
    });
    const nails = [-14, 14].map((x) => `M${joint + x} ${top + 22}h0m0 56h0`);
    return [
      svg("rect", { y: top, width: 1000, height: 100, opacity: ((plank * 3) % 5) / 22 }),
      path(grain.join(""), "grain"),
      svg("ellipse", { cx: knot, cy: top + 50, rx: 24, ry: 7, opacity: 0.25 }),
      path(`M0 ${top + 2.5}h1000`, "edge"),
      path(`M0 ${top}h1000M${joint} ${top}v100`, "gap"),
      path(nails.join(""), "nails"),
    ];
  });
  const element = picture("planks", "0 0 1000 700", parts);
  element.setAttribute("preserveAspectRatio", "xMidYMid slice");
  return element;
}
