/** This module is a room before its game: its code to pass on, and its seats filling up. */

/** @import { App, Screen } from "../app.js" */
/** @import { Room } from "../state.js" */

import { button, h, redraw, setText } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { toast } from "../notices.js";
import { loadTable } from "../table/load.js";
import { headingWithChat } from "./chat.js";
import { levelChoice, seatBots, USUAL_LEVEL } from "./new-room.js";
import {
  backButton,
  invitation,
  lessonOffer,
  openRules,
  programOffer,
  roomFacts,
  toggle,
} from "./parts.js";
import { heirs, leaveButton, seatList } from "./seats.js";

/**
 * @param {App} app
 * @param {Room} room
 * @returns {Screen}
 */
export function waitingScreen(app, room) {
  const { code, joined } = room;
  const heading = h("h1", { tabindex: -1 }, GAMES[joined.game].title);
  const chat = headingWithChat(app, heading, room.chat, (text) =>
    app.ask("say", { room: code, text }),
  );
  const back = backButton(app);
  const offer = lessonOffer(app, joined.game);
  const [seats, guests, start] = [
    h("div", { class: "stack" }),
    h("section"),
    h("div", { class: "footer" }),
  ];
  const programs = programOffer(app);
  const count = h("h2", { "aria-live": "polite" });
  // On a phone the seats fill the screen, and the programs are below them.
  const showPrograms = () => programs.element.scrollIntoView({ block: "center" });
  const toPrograms = button("Add a program", showPrograms, { class: "quiet" });
  const top = h("div", { class: "heading" }, count, toPrograms);
  let level = USUAL_LEVEL;
  const element = h(
    "div",
    { class: "page waiting" },
    h(
      "header",
      { class: "bar" },
      back.element,
      chat.elements,
      iconButton("rules", "Rules", () => openRules(app, joined.game)),
    ),
    offer.element,
    h(
      "div",
      { class: "columns" },
      invitation(app, code),
      h("section", {}, top, seats, programs.element, guests, leaveButton(app, room), start),
    ),
  );
  loadTable(joined.game).catch(() => {}); // so that the game starts at once; its screen tells of a failure

  function update() {
    chat.update();
    back.update();
    offer.update();
    const empty = room.seats.filter((seat) => seat.open);
    const { creator } = room.joined;
    const belongs = room.seat !== undefined || creator;
    const starter = !creator && room.info?.starter;
    const isAlone = room.seats.every((seat) => seat.open || seat.bot || seat.seat === room.seat);
    setText(count, `Waiting for ${empty.length} more`);
    redraw(seats, [room.seats, room.seat, room.watchers, room.info, heirs(app, room)], () => [
      h("p", { class: "faint" }, roomFacts({ ...joined, rated: room.rated }).join(" · ")),
      seatList(app, room),
      belongs && !starter && levelChoice(level, (name) => (level = name)),
      creator &&
        isAlone &&
        toggle("Rated, for members", !!room.rated, (rated) =>
          app.ask("set_rated", { room: code, rated }),
        ),
    ]);
    if (belongs && !starter)
      programs.update({ game: joined.game, room: code }, { facts: [empty.length, room.rated] });
    else programs.element.hidden = true;
    toPrograms.hidden = programs.element.hidden;
    start.hidden = !belongs;
    redraw(start, [empty, starter], () => [
      starter
        ? h(
            "p",
            { class: "faint" },
            `The game starts when the table is full, or when ${starter} adds bots.`,
          )
        : h(
            "div",
            { class: "actions" },
            empty.length > 1 &&
              button("Add a bot", () => seatBots(app, code, empty.slice(-1), level)),
            button("Start with bots", () => seatBots(app, code, empty, level), {
              class: "primary",
            }),
          ),
    ]);
    const idle = belongs
      ? app.state.people.filter(
          ({ room, name }) => !room && name !== app.state.name && !programs.picker?.offers(name),
        )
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
