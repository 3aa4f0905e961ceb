/** This module fetches a table's code and a game's board on first need. */

/** @import { App, Screen } from "../app.js" */
/** @import { Game } from "../games/contract.js" */
/** @import { Room } from "../state.js" */

import { button, h, loadStyle } from "../dom.js";

/** @param {string} name */
export async function loadTable(name) {
  const [{ Table }, game] = await Promise.all([
    import("./screen.js"),
    /** @type {Promise<Game>} */ (import(`../games/${name}/game.js`)),
    loadStyle("/static/table/table.css"),
    loadStyle(`/static/games/${name}/board.css`),
  ]);
  return { Table, game };
}

/**
 * Show a room's game, as soon as its files have come.
 * @param {App} app
 * @param {Room} room
 * @returns {Screen}
 */
export function tableScreen(app, room) {
  const element = h("div", { class: "table", "data-game": room.joined.game });
  /** @type {import("./screen.js").Table | undefined} */
  let table;
  loadTable(room.joined.game).then(
    ({ Table, game }) => {
      if (element.isConnected) table = new Table(app, room, game, element);
      app.changed();
    },
    () => {
      // A browser remembers a module that failed to load, so only a reload tries again.
      element.className = "entry";
      element.append(button("The board did not load. Try again", () => location.reload()));
    },
  );
  return { element, update: () => table?.update(), close: () => table?.close() };
}
