/** This module has the stages without a game: what is open, a sentence, and the password's form. */

/** @import { BigScreen, Stage } from "./main.js" */

import { field, form, h } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { counted, guest, invitation, welcomeView } from "./parts.js";

const logo = () => h("img", { src: "/static/icon.svg", alt: "" });

/**
 * @param {string} sentence
 * @param {string} [advice]
 * @returns {Stage}
 */
export function sentenceStage(sentence, advice) {
  const build = () => ({
    element: h("div", { class: "s-notice" }, logo(), h("h1", {}, sentence), h("p", {}, advice)),
  });
  return { key: sentence, build };
}

/**
 * @param {string} sentence
 * @param {(password: string) => void} submit
 * @returns {Stage}
 */
export function passwordStage(sentence, submit) {
  const build = () => {
    const input = h("input", { type: "password", required: true, autocomplete: "off" });
    const send = () => {
      submit(input.value);
      input.value = "";
    };
    const enter = h("button", { class: "primary" }, "Show");
    const asking = form(send, { class: "inline" }, field("Password", input), enter);
    return { element: h("div", { class: "s-notice" }, logo(), h("h1", {}, sentence), asking) };
  };
  return { key: sentence, build };
}

/**
 * Show the server's own invitation, and what can be joined.
 * @param {BigScreen} screen
 * @returns {Stage}
 */
export function homeStage(screen) {
  const build = () =>
    welcomeView(invitation(screen, "", "Scan to play"), "Open now", Object.keys(GAMES), (pager) => {
      const cups = screen.tournaments.map((cup) => [cup.tournament, "locked tournament"]);
      const rooms = [...screen.state.listed.values()]
        .filter((room) => room.state === "waiting")
        .map(({ room, game, seats, locked }) => {
          const free = counted(seats.filter((seat) => seat.open).length, "seat");
          return [room, `${GAMES[game].title} · ${locked ? "locked" : `${free} free`}`];
        });
      const open = [...cups, ...rooms];
      pager.update(open, () =>
        open.length
          ? open.map(([code, note]) => guest(code, note))
          : [guest("Nothing yet. Open the first room!", "", { isAway: true })],
      );
    });
  return { key: "home", build, title: screen.server.name, status: "Vabanque and Riffifi" };
}
