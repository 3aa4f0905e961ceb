/** This module draws a seat's chance of winning through a game, and says the same in words. */

/** @import { ReviewPush } from "../generated/messages.js" */
/** @import { Timeline } from "./timeline.js" */

import { h, svg } from "../dom.js";
import { percent } from "./timeline.js";

const CERTAIN = 10_000;
const [WIDTH, HEIGHT] = [328, 164];
const [LEFT, RIGHT, TOP, BOTTOM] = [36, 318, 22, 142];
const ROUNDS_NAMED = 5;
const BADGE = 8; // the radius of a mistake's number
export const NUMBERED = 3;

/**
 * Return the corners of the line, as steps and chances. A mistake is a straight drop.
 * @param {ReviewPush} review
 * @param {Timeline} timeline
 */
function corners({ start, moves, result }, timeline) {
  const between = moves.flatMap(({ step, chance, loss }) => [
    [step, Math.min(chance + loss, CERTAIN)],
    [step, chance],
  ]);
  return [[0, start], ...between, [timeline.moves, result]];
}

/**
 * @param {ReviewPush} review
 * @param {Timeline} timeline
 */
function drawing(review, timeline) {
  const points = corners(review, timeline);
  const top = points.some(([, chance]) => chance > CERTAIN / 2) ? CERTAIN : CERTAIN / 2;
  const x = (/** @type {number} */ step) => LEFT + ((RIGHT - LEFT) * step) / (timeline.moves || 1);
  const y = (/** @type {number} */ chance) => BOTTOM - ((BOTTOM - TOP) * chance) / top;
  const line = points.map(([step, chance]) => `${x(step)},${y(chance)}`).join(" ");
  const starts = timeline.roundStarts.map((index) => timeline.frames[index].step);
  const every = Math.ceil(starts.length / ROUNDS_NAMED);
  const rounds = starts.flatMap((step, round) => [
    svg("path", { class: "grid", d: `M${x(step)} ${TOP}V${BOTTOM + 16}` }),
    round % every === 0 &&
      x(step) < RIGHT - 36 &&
      svg("text", { x: x(step) + 4, y: BOTTOM + 15 }, `Round ${round + 1}`),
  ]);
  const levels = [0, top / 2, top].flatMap((chance) => [
    svg("path", { class: "grid", d: `M${LEFT} ${y(chance)}H${RIGHT}` }),
    svg("text", { x: LEFT - 5, y: y(chance) + 4, "text-anchor": "end" }, percent(chance)),
  ]);
  /** @type {number[][]} */
  const badges = [];
  const mistakes = review.worst.flatMap((worst, rank) => {
    const move = review.moves.find(({ step }) => step === worst);
    if (!move) return [];
    const [at, from] = [x(worst), y(Math.min(move.chance + move.loss, CERTAIN))];
    const drop = svg("path", { class: "drop", d: `M${at} ${from}V${y(move.chance) + 0.1}` });
    if (rank >= NUMBERED) return [drop];
    const [cx, cy] = freePlace(at, from - BADGE - 5, badges);
    badges.push([cx, cy]);
    return [
      drop,
      svg("path", { class: "leader", d: `M${cx} ${cy}L${at} ${from}` }),
      svg("circle", { class: "badge", cx, cy, r: BADGE }),
      svg("text", { class: "rank", x: cx, y: cy + 4 }, rank + 1),
    ];
  });
  const label = `Chart: from ${percent(review.start)} at the start to ${percent(review.result)} at the end`;
  return svg(
    "svg",
    { class: "chances", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    levels,
    rounds,
    svg("polygon", { class: "area", points: `${LEFT},${BOTTOM} ${line} ${RIGHT},${BOTTOM}` }),
    svg("polyline", { class: "line", points: line }),
    svg("circle", { class: "end", cx: x(timeline.moves), cy: y(review.result), r: 3.5 }),
    mistakes,
  );
}

/**
 * Return the nearest place in a row at which a badge covers none of the others.
 * @param {number} x
 * @param {number} y
 * @param {number[][]} taken
 */
function freePlace(x, y, taken) {
  const places = [0, 1, -1, 2, -2, 3, -3, -4].map((shift) => [x + shift * 2 * BADGE, y]);
  const isFree = (/** @type {number[]} */ [at]) =>
    at < WIDTH - BADGE && taken.every(([cx, cy]) => Math.hypot(cx - at, cy - y) >= 2 * BADGE);
  return places.find(isFree) ?? places[0];
}

/**
 * Return a sentence for each round in which the seat had a choice.
 * @param {ReviewPush} review
 * @param {Timeline} timeline
 */
function inWords(review, timeline) {
  return [...timeline.roundStarts.keys()].flatMap((index) => {
    const moves = review.moves.filter(({ step }) => timeline.roundAt(step) === index + 1);
    if (!moves.length) return [];
    const [from, to] = [moves[0].chance + moves[0].loss, moves[moves.length - 1].chance];
    const count = moves.filter(({ loss }) => loss).length;
    const mistakes = `${count || "no"} mistake${count === 1 ? "" : "s"}`;
    return `Round ${index + 1}: from ${percent(from)} to ${percent(to)}, with ${mistakes}.`;
  });
}

/**
 * @param {ReviewPush} review
 * @param {Timeline} timeline
 */
export function chart(review, timeline) {
  const sentences = [...inWords(review, timeline), `At the end: ${percent(review.result)}.`];
  return h(
    "figure",
    {},
    drawing(review, timeline),
    review.worst.length > 0 &&
      h(
        "p",
        { class: "chart-key" },
        h("span", {}, h("i", { class: "line" }), "chance to win"),
        h("span", {}, h("i", { class: "drop" }), "what a mistake lost"),
        h("span", {}, h("b", { class: "rank" }, 1), "its place in the list"),
      ),
    h(
      "details",
      {},
      h("summary", {}, "The chart in words"),
      sentences.map((sentence) => h("p", {}, sentence)),
    ),
  );
}
