/** This module passes an ended game on, by its address or as a file. */

/** @import { App } from "../app.js" */

import { button, h } from "../dom.js";
import { openDialog } from "../notices.js";
import { invitation } from "../screens/parts.js";

const DOWNLOAD_MS = 60_000;

/**
 * @param {App} app
 * @param {string} room
 */
async function saveRecord(app, room) {
  const reply = await app.ask("get_record", { room, password: app.passwords.get(room) });
  if (!reply) return;
  const file = new Blob([`${JSON.stringify(reply.record)}\n`], { type: "application/json" });
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${reply.record.game}-${room}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/**
 * @param {App} app
 * @param {string} room
 */
export function openShare(app, room) {
  openDialog(
    "Pass this game on",
    h("p", {}, "Whoever opens this address gets the result, the replay and the reviews."),
    invitation(app, room),
    h("p", { class: "faint" }, "A saved record opens under History, and with vabanque --replay."),
    h(
      "div",
      { class: "footer" },
      button("Save the record", () => saveRecord(app, room), { class: "primary" }),
    ),
  );
}
