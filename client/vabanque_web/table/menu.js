/** This module has what a player may do at a table besides moving. */

/** @import { App } from "../app.js" */
/** @import { Room } from "../state.js" */

import { button, h, redraw } from "../dom.js";
import { confirmFirst, openDialog } from "../notices.js";
import { invitation, roomFacts, soundSwitch } from "../screens/parts.js";
import { leaveButton, seatList } from "../screens/seats.js";

/**
 * @param {App} app
 * @param {Room} room
 */
export function openMenu(app, room) {
  const people = h("div", { class: "stack" });
  const pause = () => [dialog.close(), app.ask("pause", { room: room.code })];
  const dialog = openDialog(`Room ${room.code}`, people, soundSwitch(), invitation(app, room.code));
  app.follow(dialog, () =>
    redraw(people, [room.seats, room.seat, room.watchers, room.info, !room.ending], () => [
      h("p", { class: "faint" }, roomFacts({ ...room.joined, rated: room.rated }).join(" · ")),
      seatList(app, room),
      h(
        "div",
        { class: "actions" },
        room.seat !== undefined && !room.ending && !room.info?.paused_by && button("Pause", pause),
        leaveButton(app, room),
      ),
    ]),
  );
}

/**
 * Build the note over the board when the game is held up, with the button that helps.
 * @param {App} app
 * @param {Room} room
 */
export function whatIsDue(app, room) {
  const { code, mover, seat } = room;
  const pausedBy = room.info?.paused_by;
  if (!mover) return [];
  if (pausedBy) {
    const goOn = () => app.ask("pause", { room: code, on: false });
    return note(
      [h("bdi", {}, pausedBy), " paused the game."],
      seat !== undefined && button("Go on", goOn),
    );
  }
  if (seat !== undefined && room.seats[seat].stand_in) {
    return note(
      ["A bot is playing for you."],
      button("I am back", () => app.enter(code, "join")),
    );
  }
  const lost = room.seats.filter((each) => !each.connected && !each.open);
  // Someone who has lost their token comes back as a watcher, usually under a name like the old.
  for (const watcher of room.joined.creator ? room.watchers : []) {
    const old = lost.find(({ name = "" }) => watcher.toLowerCase().startsWith(name.toLowerCase()));
    if (old && watcher !== app.state.name) {
      return note(
        [h("bdi", {}, watcher), " has no seat."],
        giveSeatButton(app, room, old, watcher),
      );
    }
  }
  if (!mover.connected && !mover.bot && (seat !== undefined || room.joined.creator)) {
    const ask = () => app.ask("stand_in", { room: code, seat: mover.seat });
    const state = mover.browser ? "'s phone is asleep." : " is away.";
    return note([h("bdi", {}, mover.name), state], button("Let a bot play", ask));
  }
  return [];
}

/**
 * @param {App} app
 * @param {Room} room
 * @param {import("../generated/messages.js").SeatInfo} old
 * @param {string} to
 */
function giveSeatButton(app, room, old, to) {
  const give = () => app.ask("free_seat", { room: room.code, seat: old.seat, to });
  const consequence = `${to} gets the seat of ${old.name}, and sees its cards.`;
  return button("Give the seat back", () => confirmFirst("Give the seat", consequence, give));
}

/**
 * @param {import("../dom.js").Child[]} text
 * @param {import("../dom.js").Child} action
 */
const note = (text, action) => [h("p", { class: "toast" }, h("span", {}, text), action)];
