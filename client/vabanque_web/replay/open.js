/** This module opens the viewer in the page, for a room's ended game or for a saved record. */

/** @import { App } from "../app.js" */
/** @import { Message } from "../generated/messages.js" */

import { loadStyle } from "../dom.js";
import { tell, toast } from "../notices.js";
import { RequestError } from "../socket.js";
import { loadTable } from "../table/load.js";
import { RemoteGame } from "./remote.js";
import { openShare } from "./share.js";
import { openViewer } from "./viewer.js";

export { openShare };

const MOST_BYTES = 2 * 2 ** 20;

/** A second tap must not open a second viewer while the first one loads. */
let isOpening = false;

/**
 * Open the replay or the review of a room's ended game.
 * @param {App} app
 * @param {{code: string, seat?: number}} room
 * @param {"replay" | "review"} first
 */
export function openEndedGame(app, { code, seat }, first) {
  const remote = new RemoteGame(app, { room: code });
  const share = () => openShare(app, code);
  return open(app, remote, `Room ${code}`, { first, seatIn: () => seat, share });
}

/**
 * Open the replay of a saved record, or say what is wrong with the file.
 * @param {App} app
 * @param {File} file
 */
export async function openRecordFile(app, file) {
  if (file.size > MOST_BYTES) {
    return tell(file.name, "This cannot be replayed: it is far larger than any game's record.");
  }
  const text = await readText(file);
  if (text === undefined) return tell(file.name, "This file cannot be read.");
  /** @param {string[]} names */
  const seatIn = (names) =>
    names.filter((name) => name === app.state.name).length === 1
      ? names.indexOf(app.state.name)
      : undefined;
  return open(app, new RemoteGame(app, { text }), file.name, { first: "replay", seatIn });
}

/**
 * Read a file as text. Unlike `file.text()`, a `FileReader` obeys a UTF-16 byte order mark.
 * @param {File} file
 * @returns {Promise<string | undefined>}
 */
function readText(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.error ? undefined : String(reader.result));
    reader.readAsText(file);
  });
}

/**
 * @param {App} app
 * @param {RemoteGame} remote
 * @param {string} title Names the game in a refusal.
 * @param {object} how
 * @param {"replay" | "review"} how.first
 * @param {(names: string[]) => number | undefined} how.seatIn Finds the player's own seat.
 * @param {() => void} [how.share]
 */
async function open(app, remote, title, { first, seatIn, share }) {
  if (isOpening) return;
  const { code } = app;
  isOpening = true;
  const loaded = await load(remote).catch((error) => {
    if (error instanceof RequestError) tell(title, error.message);
    else toast("The replay did not load.", ["Try again", () => location.reload()]);
  });
  isOpening = false;
  if (!loaded || app.code !== code) return;
  const { replay, game } = loaded;
  const source = {
    replay,
    seat: seatIn(replay.names),
    reviewable: [...replay.names.keys()],
    reviews: remote.reviews,
    ask: (/** @type {number} */ seat) => remote.review(seat),
    trouble: () => app.socket.trouble,
    share,
  };
  const { viewer, dialog } = openViewer(source, game);
  const listener = (/** @type {Message} */ message) => remote.receive(message);
  app.listeners.add(listener);
  dialog.addEventListener("close", () => app.listeners.delete(listener));
  if (first === "review") viewer.showReview();
  else viewer.showReplay();
  app.follow(dialog, () => viewer.update());
}

/** @param {RemoteGame} remote */
async function load(remote) {
  const replay = await remote.replay();
  const { game } = await loadTable(replay.game);
  await loadStyle("/static/replay/viewer.css");
  return { replay, game };
}
