/** This module tells the player of what happens beyond the screen that they look at. */

/** @import { App } from "./app.js" */
/** @import { Message } from "./generated/messages.js" */

import { GAMES } from "./generated/catalog.js";
import { chime, toast, topDialog } from "./notices.js";
import { keep } from "./saved.js";

// The table shows these for as long as they hold.
const SHOWN_AT_THE_TABLE = ["paused", "rematch"];

/**
 * Tell what is news in a message. Call it before the state has taken the message in.
 * @param {App} app
 * @param {Message} message
 */
export function tellNews(app, message) {
  const code = ("room" in message && message.room) || "";
  const room = app.state.rooms.get(code);
  const isHere = code === app.code;
  const title = GAMES[room?.joined.game ?? ""]?.title;
  /** @type {[string, () => void]} */
  const open = ["Open", () => app.go(code)];
  switch (message.type) {
    case "turn":
      if (room?.turn?.step === message.step) break;
      chime();
      if (!isHere) toast(`Your turn in ${title}, room ${code}.`, open);
      else if (topDialog()) toast("It is your turn.");
      break;
    case "update":
      if (!room || room.push || message.step) break;
      if (room.seat !== undefined) chime();
      if (!isHere) toast(`${title} has started in room ${code}.`, open);
      break;
    case "game_over":
      if (room?.seat !== undefined) keep(`knows ${room.joined.game}`, "yes"); // so no lesson is urged
      if (room && !isHere) toast(`${title} has ended in room ${code}.`, open);
      break;
    case "notice":
      if (!isHere && message.kind === "freed" && room && !room.push) toast(message.message, open);
      if (!isHere || SHOWN_AT_THE_TABLE.includes(message.kind)) break;
      if (message.seat !== room?.seat || message.kind === "freed") toast(message.message);
      break;
    case "invited":
      if (!isHere) toast(`${message.name} invites you to ${GAMES[message.game]?.title}.`, open);
      break;
    case "tournament_invited":
      toast(`${message.name} invites you to a tournament of ${GAMES[message.game]?.title}.`, [
        "Join",
        () => app.go(message.tournament),
      ]);
      break;
    case "announcement":
      toast(`The host: ${message.text}`);
      break;
    case "lobby":
      for (const info of message.rooms) {
        const isNew =
          app.state.holdsSeat(info) && !app.state.holdsSeat(app.state.listed.get(info.room));
        if (isNew && info.room !== app.code && !app.room?.ending) {
          toast(`A seat is held for you in room ${info.room}.`, [
            "Sit down",
            () => app.go(info.room),
          ]);
        }
      }
  }
}
