/** This module has the ways into the club's pages. The pages themselves load on first need. */

/** @import { App, Screen } from "../app.js" */
/** @import { Child } from "../dom.js" */

import { button, h, loadStyle } from "../dom.js";
import { toast } from "../notices.js";
import { keep } from "../saved.js";

/** Read the address's fragment, which names a club page, as in `#club=player&name=Ann`. */
export const fragment = () => new URLSearchParams(location.hash.slice(1));

/** The link code that the page was opened with, until the linking screen takes it. */
export const scanned = { code: "" };

/** Take a link code out of the address bar, so that no bookmark or shared address holds it. */
export function takeLinkCode() {
  const code = fragment().get("link");
  if (code === null) return;
  scanned.code = code;
  history.replaceState(null, "", "/#club=link");
}

/**
 * Show a screen of the club, as soon as its files have come.
 * @param {App} app
 * @param {Promise<{createScreen: (app: App) => Screen}>} module
 * @returns {Screen}
 */
export function clubScreen(app, module) {
  const element = h("div", { class: "club" });
  /** @type {Screen | undefined} */
  let screen;
  Promise.all([module, loadStyle("/static/club/club.css")]).then(
    ([{ createScreen }]) => {
      screen = createScreen(app);
      element.append(screen.element);
      /** @type {HTMLElement | null} */ (element.querySelector("[autofocus]"))?.focus();
      app.changed();
    },
    () => {
      element.className = "entry";
      element.append(button("This page did not load. Try again", () => location.reload()));
    },
  );
  return { element, update: () => screen?.update() };
}

/**
 * Build a button that leads to a player's page.
 * @param {App} app
 * @param {{name?: string, bot?: string}} player `bot` is a house strategy.
 * @param {Child[]} children
 */
export function playerButton(app, { name = "", bot }, ...children) {
  const onclick = () => app.visit({ club: "player", name: bot ? `${bot} (bot)` : name });
  const key = `player ${name} ${bot}`;
  return h("button", { type: "button", class: "to-player", "data-key": key, onclick }, children);
}

/**
 * Build the offer to become a member, or for a member return nothing.
 * @param {App} app
 * @param {string} lead
 */
export function memberOffer(app, lead = "Members get a rating and a place in the standings.") {
  const { state } = app;
  const register = async () => {
    if (!(await app.ask("register", {}))) return;
    state.member = true;
    keep("name", state.name);
    toast(`Welcome to the club, ${state.name}. Rated games now count for you.`);
    app.changed();
  };
  const name = h("b", {}, h("bdi", {}, state.name));
  return (
    !state.member &&
    h(
      "div",
      { class: "membership" },
      h("p", {}, `${lead} The name `, name, " stays yours here, with no password."),
      button("Become a member", register, { "data-key": "membership" }),
    )
  );
}

/**
 * Build the button with which a member adds a device, and anyone else gives a member's code.
 * @param {App} app
 */
export function linkButton(app) {
  const isMember = app.state.member && app.socket.status === "on";
  const [label, club] = isMember ? ["Add a device", "device"] : ["I have a link code", "link"];
  return button(label, () => app.visit({ club }), { class: "quiet", "data-key": "link" });
}

/**
 * Build the lobby's section about the club.
 * @param {App} app
 */
export function clubSection(app) {
  const { member, name } = app.state;
  const openOwn = () => app.visit({ club: "player", name });
  return [
    h("h2", {}, "The club"),
    h(
      "div",
      { class: "actions" },
      button("Standings", () => app.visit({ club: "standings" })),
      button("History", () => app.visit({ club: "history" })),
      member && button("You", openOwn, { "data-key": "membership", "aria-label": "Your page" }),
    ),
    memberOffer(app),
  ];
}
