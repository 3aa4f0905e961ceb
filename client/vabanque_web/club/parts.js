/** This module has the small parts that several of the club's pages show. */

/** @import { App } from "../app.js" */
/** @import { Child } from "../dom.js" */

import { button, h } from "../dom.js";

/** @typedef {{title: string, content: Child[]}} Page */
/** @typedef {Record<string, string | number | null | undefined>} Address A fragment's fields. */

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} change */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(change)}`;

/** @param {{games: number, wins: number}} record */
export const gamesAndWins = ({ games, wins }) =>
  `${counted(games, "game")} · ${counted(wins, "win")}`;

/**
 * Build the label of a player who is no person, or who is the reader.
 * @param {{bot?: boolean, program?: boolean}} player
 * @param {boolean} isYou
 */
export function labels({ bot, program }, isYou) {
  const words = [isYou && "you", bot && "house bot", program && "program"].filter(Boolean);
  return words.map((word) => h("em", { class: word === "you" ? "badge lit" : "badge" }, word));
}

/**
 * Build a row of buttons that lead to other addresses.
 * @param {App} app
 * @param {[label: string, to: Address, isCurrent: boolean][]} choices
 */
export function tabs(app, choices) {
  const buttons = choices.map(([label, to, isCurrent]) =>
    button(label, () => app.visit(to), { "aria-current": isCurrent && "page" }),
  );
  return h("div", { class: "tabs" }, buttons);
}

/**
 * Build the buttons that lead through a long list. One without an address is left out.
 * @param {App} app
 * @param {Record<string, Address | false>} steps
 */
export function pager(app, steps) {
  // They have no key, so that the focus goes to the top of the new page.
  const buttons = Object.entries(steps).map(
    ([label, to]) => to && button(label, () => app.visit(to), { "data-key": null }),
  );
  return buttons.some(Boolean) && h("div", { class: "actions" }, buttons);
}

/**
 * Build what stands in for an empty list: why it is empty, and what fills it.
 * @param {string} title
 * @param {string} advice
 * @param {Child[]} actions
 */
export function emptyState(title, advice, ...actions) {
  const logo = h("img", { src: "/static/icon.svg", alt: "" });
  return h("div", { class: "empty" }, logo, h("h2", {}, title), h("p", {}, advice), actions);
}

/** @param {App} app */
export const playButton = (app) => button("Find a game", () => app.go(""), { class: "primary" });
