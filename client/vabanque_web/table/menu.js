/** This module has what a player may do at a table besides moving. */

/** @import { App } from "../app.js" */
/** @import { Room } from "../state.js" */

import { button, h, redraw } from "../dom.js";
import { openDialog } from "../notices.js";
import { invitation, roomFacts, soundSwitch } from "../screens/parts.js";
import { heirs, leaveButton, seatList } from "../screens/seats.js";

/**
 * @param {App} app
 * @param {Room} room
 */
export function openMenu(app, room) {
  const people = h("div", { class: "stack" });
  const pause = () => [dialog.close(), app.ask("pause", { room: room.code })];
  const dialog = openDialog(`Room ${room.code}`, people, soundSwitch(), invitation(app, room.code));
  app.follow(dialog, () =>
    redraw(
      people,
      [room.seats, room.seat, room.watchers, room.info, !room.ending, heirs(app, room)],
      () => [
        h("p", { class: "faint" }, roomFacts({ ...room.joined, rated: room.rated }).join(" · ")),
        seatList(app, room),
        h(
          "div",
          { class: "actions" },
          room.seat !== undefined &&
            !room.ending &&
            !room.info?.paused_by &&
            button("Pause", pause),
          leaveButton(app, room),
        ),
      ],
    ),
  );
}
