/** This module opens a lesson over the page, and takes it away when a real game needs the player. */

/** @import { App } from "../app.js" */
/** @import { Room } from "../state.js" */
/** @import { Script } from "./script.js" */

import { h, loadStyle } from "../dom.js";
import { clearNotices, openDialog, toast } from "../notices.js";
import { gameTiles } from "../screens/lobby.js";
import { seatBots } from "../screens/new-room.js";
import { learn } from "../screens/parts.js";
import { loadTable } from "../table/load.js";
import { Lesson } from "./lesson.js";

/**
 * Open a game's lesson where the player left it, or with no game ask which one.
 * @param {App} app
 * @param {string} [name]
 */
export async function openLesson(app, name) {
  if (!name) {
    openDialog(
      "Learn which game?",
      gameTiles((game) => learn(app, game)),
    );
    return;
  }
  const dueRoom = watchRooms(app);
  const [{ game }, script] = await Promise.all([
    loadTable(name),
    /** @type {Promise<Script>} */ (
      fetch(`/static/generated/${name}-lesson.json`).then((response) => response.json())
    ),
    loadStyle("/static/lessons/lesson.css"),
    loadStyle(`/static/games/${name}/lesson.css`),
  ]);
  if (dueRoom()) return;
  clearNotices();
  const lesson = new Lesson(name, game, script, {
    leave: () => dialog.close(),
    onward: () => onward(app, name, script),
  });
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      class: "lesson whole",
      "aria-label": "Lesson",
      onclose: () => [lesson.stop(), dialog.remove()],
    },
    lesson.element,
    h("div", { class: "toasts", role: "status" }),
    h("div", { class: "announcer unseen", role: "log" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  lesson.resume();
  app.follow(dialog, () => {
    const room = dialog.open && dueRoom();
    if (!room) return lesson.drawOnward();
    dialog.close();
    if (room !== app.room) app.go(room.code);
    toast("Your game is on. The lesson keeps your place.");
  });
}

/**
 * Return a function that finds a room for which a lesson must give way: the one on show is live,
 * or since now a game of the player's has started or come to their turn.
 * @param {App} app
 */
function watchRooms(app) {
  const live = () => [...app.state.rooms.values()].filter((room) => room.mover);
  const turns = new Map(live().map((room) => [room.code, room.turn?.step]));
  /** @param {Room} room */
  const hasNews = ({ code, seat, turn }) =>
    seat !== undefined && (!turns.has(code) || (turn && turn.step !== turns.get(code)));
  return () => live().find((room) => room === app.room || hasNews(room));
}

/**
 * Return where a finished lesson leads: to the table or tournament that waits, or else to a first game.
 * @param {App} app
 * @param {string} game
 * @param {Script} script
 * @returns {[label: string, action: () => unknown]}
 */
function onward(app, game, { names, options }) {
  const waiting = [app.room, ...app.state.rooms.values()].find(
    (room) => room && !room.mover && !room.ending,
  );
  if (waiting) return ["Back to your table", () => app.go(waiting.code)];
  if (app.state.tournaments.has(app.code)) return ["Back to the tournament", clearNotices];
  const play = async () => {
    const room = { game, players: names.length, options, rated: false, creator_starts: true };
    const joined = await app.ask("create", room);
    if (!joined) return;
    app.go(joined.room);
    seatBots(app, joined.room, joined.seats.slice(1), "easy");
  };
  return ["Play against easy bots", play];
}
