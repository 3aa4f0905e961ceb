/** This module has the parts that several stages show: the invitation, standings and podium. */

/** @import { TournamentRow } from "../generated/messages.js" */
/** @import { Look } from "./pager.js" */

import { h, redraw, svg } from "../dom.js";
import { seatMark } from "../icons.js";
import { Pager } from "./pager.js";

/** @typedef {{place: number, name: string, score: string, seat?: number, isAway?: boolean}} Rank */

const CONFETTI = 60;
const LONG_NAME = 14;
const CROWN = "M2 17L0 4l7 5 5-9 5 9 7-5-2 13z";

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} name */
export const nameOf = (name) => h("bdi", { class: name.length > LONG_NAME && "s-long" }, name);

/**
 * Build the QR code and the address of a room or tournament, or with "" of the server.
 * @param {{server: {url: string}}} screen
 * @param {string} code
 * @param {string} call
 */
export function invitation(screen, code, call) {
  const element = h("figure", { class: "s-invitation" });
  const update = () => {
    const url = screen.server.url + code;
    redraw(element, url, () => [
      h("p", {}, call),
      h("img", { src: `/qr${code && `/${code}`}.svg`, alt: `QR code for ${url}` }),
      code && h("strong", { class: "code" }, code),
      h("figcaption", {}, screen.server.url, h("wbr"), code),
    ]);
  };
  return { element, update };
}

/**
 * Build a view with a large invitation beside a list of who or what is there.
 * @param {{element: HTMLElement, update: () => void}} invite
 * @param {string} heading
 * @param {string[]} games Their covers stand below the list.
 * @param {(pager: Pager) => void} fill
 */
export function welcomeView(invite, heading, games, fill) {
  /** @type {Look[]} */
  const looks = [
    [1, 2.2],
    [2, 1.7],
    [2, 1.35],
    [3, 1.2],
    [3, 1],
    [4, 1],
    [3, 1],
  ];
  const pager = new Pager("s-guests", heading, looks);
  const covers = games.map((game) => h("img", { src: `/static/games/${game}/cover.svg`, alt: "" }));
  pager.element.append(h("div", { class: "s-covers" }, covers));
  return {
    element: h("div", { class: "s-welcome" }, invite.element, pager.element),
    update() {
      invite.update();
      fill(pager);
    },
  };
}

/**
 * @param {string} name
 * @param {string} note
 * @param {{isAway?: boolean, seat?: number}} [more]
 */
export const guest = (name, note, { isAway, seat } = {}) =>
  h(
    "li",
    { class: isAway && "s-away" },
    seat !== undefined && seatMark(seat),
    nameOf(name),
    note && h("i", {}, note),
  );

/**
 * @param {TournamentRow[]} standings
 * @returns {Rank[]}
 */
export const ranksOf = (standings) =>
  standings.map(({ place, name, points, away, out }) => ({
    place,
    name,
    score: String(points),
    isAway: away || out,
  }));

/** @param {Rank} rank */
export const rankRow = ({ place, name, score, isAway, seat }) =>
  h(
    "li",
    { class: isAway && "s-away", "data-place": score !== "0" && place },
    h("span", { class: "s-place" }, place),
    seat !== undefined && seatMark(seat),
    nameOf(name),
    h("b", {}, score),
  );

/** @param {Rank} rank */
function step({ place, name, score, seat }) {
  const crown = svg("svg", { viewBox: "0 0 24 17", class: "s-crown" }, svg("path", { d: CROWN }));
  return h(
    "li",
    { "data-place": place },
    h("p", {}, place === 1 && crown, nameOf(name)),
    h("div", {}, h("span", {}, place), h("b", {}, seat !== undefined && seatMark(seat), score)),
  );
}

function confetti() {
  const pieces = Array.from({ length: CONFETTI }, (_, index) => {
    const piece = h("i", { "data-seat": index % 6 });
    for (const name of ["--x", "--wait", "--spin"]) {
      piece.style.setProperty(name, Math.random().toFixed(3));
    }
    return piece;
  });
  return h("div", { class: "s-confetti" }, pieces);
}

/**
 * Build the ceremony: the first three on a podium, and the others beside it.
 * @param {Rank[]} ranks Best first.
 * @param {string} unit It follows each score on the podium.
 */
export function podiumView(ranks, unit) {
  const steps = ranks.slice(0, 3).map((rank) => step({ ...rank, score: rank.score + unit }));
  const others = ranks.slice(3);
  const pager = new Pager("s-ranks", "And then", [
    [1, 1.5],
    [1, 1.2],
    [1, 1],
  ]);
  pager.element.hidden = !others.length;
  const podium = h("ol", { class: "s-podium" }, steps);
  return {
    element: h("div", { class: "s-ceremony" }, confetti(), podium, pager.element),
    update: () => pager.update(0, () => others.map(rankRow)),
  };
}
