/** This module has the ways into tournaments. All else about them loads on first need. */

/** @import { App } from "../app.js" */

import { button, h } from "../dom.js";
import { toast } from "../notices.js";

export const sayNotLoaded = () =>
  toast("That did not load.", ["Try again", () => location.reload()]);

/** @type {Promise<import("./usher.js").Usher> | undefined} */
let usher;

/** @param {App} app */
export const loadUsher = (app) =>
  (usher ??= import("./usher.js").then(({ Usher }) => new Usher(app)));

/** @param {App} app */
export function lobbySection(app) {
  const rows = h("ul", { class: "rows" });
  const create = () => import("./new.js").then((it) => it.openNewTournament(app), sayNotLoaded);
  const heading = h("h2", {}, "Tournaments");
  function update() {
    rows.hidden = !app.state.listedTournaments.length;
    if (!rows.hidden)
      import("./list.js").then(
        (it) => it.drawOpen(app, rows),
        () => {},
      );
  }
  return { element: h("section", {}, heading, rows, button("New tournament", create)), update };
}
