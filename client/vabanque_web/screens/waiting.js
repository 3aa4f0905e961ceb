/** This module is a room before its game: its code to pass on, and its seats filling up. */

/** @import { App, Screen } from "../app.js" */
/** @import { Room } from "../state.js" */

import { button, h, redraw } from "../dom.js";
import { GAMES, LEVELS } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { toast } from "../notices.js";
import { chatButton } from "./chat.js";
import { fillWithBots, segments, USUAL_LEVEL } from "./new-room.js";
import { invitation, openRules, roomFacts, toggle } from "./parts.js";
import { leaveButton, seatList } from "./seats.js";

/**
 * @param {App} app
 * @param {Room} room
 * @returns {Screen}
 */
export function waitingScreen(app, room) {
  const { code, joined } = room;
  const chat = chatButton(app, room.chat, (text) => app.ask("say", { room: code, text }));
  const [seats, guests] = [h("section"), h("section")];
  let level = USUAL_LEVEL;
  const element = h(
    "div",
    { class: "page" },
    h(
      "header",
      { class: "bar" },
      iconButton("back", "Lobby", () => app.go("")),
      h("h1", { tabindex: -1 }, GAMES[joined.game].title, " ", h("span", { class: "code" }, code)),
      chat.element,
      iconButton("rules", "Rules", () => openRules(joined.game)),
    ),
    h(
      "div",
      { class: "columns" },
      seats,
      h("div", {}, invitation(app, code), guests, leaveButton(app, room)),
    ),
  );

  /** @param {number} empty */
  function botControls(empty) {
    if (room.info?.starter && !room.joined.creator) {
      return [
        h(
          "p",
          { class: "faint" },
          `The game starts when the table is full, or when ${room.info.starter} adds bots.`,
        ),
      ];
    }
    const levels = Object.keys(LEVELS).map(
      (name) => /** @type {[string, string]} */ ([name, name]),
    );
    return [
      segments("Bots", levels, level, (name) => (level = name)),
      h(
        "div",
        { class: "actions" },
        empty > 1 && button("Add a bot", () => fillWithBots(app, code, 1, level)),
        button("Start with bots", () => fillWithBots(app, code, empty, level), {
          class: "primary",
        }),
      ),
    ];
  }

  function update() {
    chat.update();
    const empty = room.seats.filter((seat) => seat.open).length;
    const belongs = !room.ending && (room.seat !== undefined || room.joined.creator);
    const isAlone = room.seats.every((seat) => seat.open || seat.bot || seat.seat === room.seat);
    redraw(seats, [room.seats, room.seat, room.watchers, room.info, room.ending], () => [
      h(
        "h2",
        { role: "status" },
        room.ending ? "This room has closed" : `Waiting for ${empty} more`,
      ),
      h("p", { class: "faint" }, roomFacts({ ...joined, rated: room.rated }).join(" · ")),
      seatList(app, room),
      belongs && botControls(empty),
      belongs &&
        room.joined.creator &&
        isAlone &&
        toggle("Rated, for members", !!room.rated, (rated) =>
          app.ask("set_rated", { room: code, rated }),
        ),
    ]);
    const idle = belongs
      ? app.state.people.filter((person) => !person.room && person.name !== app.state.name)
      : [];
    guests.hidden = !idle.length;
    redraw(guests, idle, () => [
      h("h2", {}, "Invite from the lobby"),
      h(
        "div",
        { class: "tags" },
        idle.map(({ name }) =>
          button(
            name,
            async () =>
              (await app.ask("invite", { room: code, name })) && toast(`${name} is invited.`),
            { dir: "auto" },
          ),
        ),
      ),
    ]);
  }
  return { element, update };
}
