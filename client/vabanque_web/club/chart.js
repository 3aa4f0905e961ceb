/** This module draws the course of a rating. */

import { h, svg } from "../dom.js";
import { counted } from "./parts.js";

const FIRST_RATING = 1500;
const [WIDTH, HEIGHT] = [300, 112];
const [LEFT, RIGHT, TOP, BOTTOM] = [34, WIDTH - 8, 8, HEIGHT - 8];
const STEPS = [10, 20, 50, 100, 200, 500];

/**
 * Draw a chart. Its caption sums it up, and its label reads out every rating.
 * @param {{chart: number[], games: number}} rating
 */
export function ratingChart({ chart, games }) {
  const ratings = games > chart.length ? chart : [FIRST_RATING, ...chart];
  const [least, most] = [Math.min(...ratings), Math.max(...ratings)];
  const step = STEPS.find((size) => 3 * size >= most - least) ?? 1000;
  const low = step * Math.floor(least / step);
  const high = Math.max(step * Math.ceil(most / step), low + step);
  /** @param {number} rating */
  const y = (rating) => BOTTOM - ((BOTTOM - TOP) * (rating - low)) / (high - low);
  const gap = (RIGHT - LEFT) / Math.max(1, ratings.length - 1);
  const points = ratings.map((rating, index) => [LEFT + index * gap, y(rating)]);
  const levels = Array.from({ length: (high - low) / step + 1 }, (_, index) => low + index * step);
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `Ratings, oldest first: ${ratings.join(", ")}`,
    },
    levels.flatMap((level) => [
      svg("path", { class: "level", d: `M${LEFT} ${y(level)}H${RIGHT}` }),
      svg("text", { x: LEFT - 6, y: y(level) + 3.5 }, level),
    ]),
    svg("path", { class: "area", d: `M${LEFT} ${BOTTOM}L${points.join(" ")}V${BOTTOM}z` }),
    svg("polyline", { points: points.join(" ") }),
    points.map(([cx, cy], index) =>
      svg("circle", { cx, cy, r: index === points.length - 1 ? 4.5 : 2 }),
    ),
  );
  const course = `From ${ratings[0]} to ${ratings.at(-1)} in ${counted(ratings.length - 1, "game")}`;
  return h(
    "figure",
    { class: "course" },
    picture,
    h("figcaption", {}, `${course}. Best: ${most}.`),
  );
}
