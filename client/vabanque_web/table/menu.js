/** This module has what a player may do at a table besides moving. */

/** @import { App } from "../app.js" */
/** @import { Room } from "../state.js" */

import { button, h, redraw } from "../dom.js";
import { openDialog } from "../notices.js";
import { invitation, roomFacts, soundSwitch } from "../screens/parts.js";
import { heirs, leaveButton, seatList } from "../screens/seats.js";
import { sayNotLoaded } from "../tournaments/entrance.js";

/**
 * @param {App} app
 * @param {Room} room
 */
export function openMenu(app, room) {
  const people = h("div", { class: "stack" });
  const pause = () => [dialog.close(), app.ask("pause", { room: room.code })];
  const { tournament = "" } = room.joined;
  const isOrganiser = () => {
    const { organiser, state } = app.state.tournaments.get(tournament) ?? {};
    return organiser === app.state.name && state !== "ended";
  };
  const organise = () =>
    import("../tournaments/organise.js").then(
      (it) => it.openOrganising(app, tournament),
      sayNotLoaded,
    );
  const dialog = openDialog(
    `Room ${room.code}`,
    people,
    soundSwitch(),
    invitation(app, tournament || room.code),
  );
  app.follow(dialog, () =>
    redraw(
      people,
      [
        room.seats,
        room.seat,
        room.watchers,
        room.info,
        !room.ending,
        heirs(app, room),
        isOrganiser(),
      ],
      () => [
        isOrganiser() && button("Organise the tournament", organise),
        h("p", { class: "faint" }, roomFacts({ ...room.joined, rated: room.rated }).join(" · ")),
        seatList(app, room),
        h(
          "div",
          { class: "actions" },
          room.seat !== undefined &&
            !room.ending &&
            !tournament &&
            !room.info?.paused_by &&
            button("Pause", pause),
          leaveButton(app, room),
        ),
      ],
    ),
  );
}
