/** This module is the frame of the club's pages. It loads the page that the address names. */

/** @import { App, Screen } from "../app.js" */
/** @import { Page } from "./parts.js" */

import { button, h, redraw, setText } from "../dom.js";
import { backButton } from "../screens/parts.js";
import { RequestError } from "../socket.js";
import { endedPage } from "../tournaments/list.js";
import { devicePage } from "./device.js";
import { fragment } from "./entrance.js";
import { historyPage } from "./history.js";
import { emptyState, tabs } from "./parts.js";
import { playerPage } from "./player.js";
import { standingsPage } from "./standings.js";

/** @type {Map<string | null, (app: App, query: URLSearchParams) => Promise<Page>>} */
const PAGES = new Map([
  ["standings", standingsPage],
  ["history", historyPage],
  ["tournaments", endedPage],
  ["player", playerPage],
  ["device", devicePage],
]);

/**
 * @param {App} app
 * @returns {Screen}
 */
export function createScreen(app) {
  const back = backButton(app);
  const heading = h("h1", { tabindex: -1, autofocus: true, dir: "auto" }, "The club");
  const [menu, content] = [h("nav", { "aria-label": "The club" }), h("div", { class: "content" })];
  const bar = h("header", { class: "bar" }, back.element, h("div", { class: "title" }, heading));
  const element = h("div", { class: "page" }, h("div", { class: "top" }, bar, menu), content);
  let [loads, loadedFor, shownAt] = [0, "", ""];

  async function load() {
    const [ticket, address] = [++loads, location.hash];
    content.ariaBusy = "true";
    const page = await loadPage(app, load);
    if (ticket !== loads || !element.isConnected) return;
    content.ariaBusy = "false";
    setText(heading, page.title);
    redraw(content, ticket, () => page.content);
    if (address !== shownAt) element.closest("main")?.scrollTo(0, 0);
    if (document.activeElement === document.body) heading.focus({ preventScroll: true });
    shownAt = address;
  }

  function update() {
    back.update();
    const { name, member } = app.state;
    const due = app.socket.status === "on" ? JSON.stringify([location.hash, name, member]) : "";
    if (due === loadedFor) return;
    loadedFor = due;
    if (!due) return; // what is on show stays, and is loaded afresh when the connection is back
    redraw(menu, due, () => [mainTabs(app)]);
    load();
  }
  return { element, update };
}

/**
 * Load the page that the address names, or one that says why it cannot be shown.
 * @param {App} app
 * @param {() => unknown} retry
 * @returns {Promise<Page>}
 */
async function loadPage(app, retry) {
  const query = fragment();
  try {
    return await (PAGES.get(query.get("club")) ?? standingsPage)(app, query);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const gone = "Only members keep a page. A guest has one while they are here.";
    const problem =
      error.code === "no_such_player"
        ? emptyState("Nobody here has that name", gone)
        : emptyState("That cannot be shown", error.message, button("Try again", retry));
    return { title: "The club", content: [problem] };
  }
}

/** @param {App} app */
function mainTabs(app) {
  const [query, { name }] = [fragment(), app.state];
  const club = query.get("club");
  const isOwn = club === "device" || (club === "player" && query.get("name") === name);
  return tabs(app, [
    ["Standings", { club: "standings" }, club === "standings"],
    ["History", { club: "history" }, club === "history"],
    ["Tournaments", { club: "tournaments" }, club === "tournaments"],
    ["You", { club: "player", name }, isOwn],
  ]);
}
