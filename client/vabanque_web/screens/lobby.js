/** This module is the lobby: the player's games, the open rooms, and who is on. */

/** @import { App, Screen } from "../app.js" */
/** @import { RoomInfo } from "../generated/messages.js" */

import { clubSection, linkButton, playerButton } from "../club/entrance.js";
import { button, field, form, h, redraw, setText } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { openDialog } from "../notices.js";
import { keep } from "../saved.js";
import { lobbySection } from "../tournaments/entrance.js";
import { headingWithChat } from "./chat.js";
import { encryptionNote, nameInput } from "./entry.js";
import { openNewRoom } from "./new-room.js";
import { invitation, learn, lessonOffer, roomFacts, soundSwitch } from "./parts.js";

/** @typedef {[RoomInfo, "Your turn" | "Your seat" | "Open" | "Join" | "Watch"]} Row */

/**
 * @param {App} app
 * @returns {Screen}
 */
export function lobbyScreen(app) {
  const { state } = app;
  const [mine, underWay, club] = [h("section"), h("section"), h("section")];
  const [waiting, people] = [h("ul", { class: "rows" }), h("ul", { class: "tags" })];
  const online = h("h2");
  const offer = lessonOffer(app);
  const tournaments = lobbySection(app);
  const lessons = button("Learn to play", () => learn(app));
  const tiles = gameTiles((game) => openNewRoom(app, game));
  const chat = headingWithChat(app, h("h1", { tabindex: -1 }, "Vabanque"), state.chat, (text) =>
    app.ask("lobby_say", { text }),
  );
  const code = h("input", {
    required: true,
    pattern: " *([A-Za-z] *){4,16}",
    title: "A code has four letters or more.",
    autocapitalize: "characters",
    autocomplete: "off",
    spellcheck: "false",
    class: "code",
  });
  const goToCode = () => app.go(code.value.replaceAll(" ", "").toUpperCase());
  const friends = h(
    "section",
    {},
    h("h2", {}, "Play with friends"),
    waiting,
    form(
      goToCode,
      { class: "inline" },
      field("Room code", code),
      h("button", {}, "Go"),
      button("New room", () => openNewRoom(app), { class: "primary" }),
    ),
  );
  const element = h(
    "div",
    { class: "page lobby" },
    h(
      "header",
      { class: "bar" },
      h("img", { src: "/static/icon.svg", alt: "", class: "logo" }),
      chat.elements,
      iconButton("share", "Invite friends", () =>
        openDialog("Invite friends", invitation(app, "")),
      ),
      iconButton("menu", "Settings", () => openSettings(app)),
    ),
    offer.element,
    h(
      "div",
      { class: "columns" },
      h("div", {}, mine, friends, tournaments.element),
      h("div", {}, h("section", {}, h("h2", {}, "Play against bots"), tiles, lessons), underWay),
      h("div", {}, club, h("section", {}, online, people)),
    ),
  );

  function update() {
    chat.update();
    offer.update();
    tournaments.update();
    lessons.hidden = !offer.element.hidden;
    const seated = [...state.rooms.values()].filter((room) => !room.ending);
    seated.sort((one, other) => Number(!one.turn) - Number(!other.turn));
    /** @type {Row[]} */
    const own = seated.flatMap(({ info, turn }) =>
      info ? [[info, turn ? "Your turn" : "Open"]] : [],
    );
    const [open, full] = /** @type {Row[][]} */ ([[], []]);
    for (const info of [...state.listed.values()].reverse()) {
      if (state.rooms.has(info.room)) continue;
      if (state.holdsSeat(info)) own.push([info, "Your seat"]);
      else if (info.state === "waiting") open.push([info, "Join"]);
      else full.push([info, "Watch"]);
    }
    drawSection(app, mine, "Your games", own);
    drawSection(app, underWay, "Games under way", full);
    redraw(waiting, open, () => [
      open.map((row) => roomRow(app, row)),
      !open.length && h("li", { class: "faint" }, "No room is open. Make one for your friends."),
    ]);
    redraw(club, [state.name, state.member], () => clubSection(app));
    setText(online, `Who is on (${state.online})`);
    redraw(people, [state.people, state.name], () =>
      [...state.people]
        .sort((one, other) => Number(!!one.program) - Number(!!other.program))
        .map(({ name, program, room }) => {
          const notes = [name === state.name && "you", program && "program", room].filter(Boolean);
          const note = notes.length > 0 && h("small", {}, notes.join(" · "));
          return h("li", {}, playerButton(app, { name }, h("bdi", {}, name), note));
        }),
    );
  }
  return { element, update };
}

/** @param {(game: string) => unknown} choose */
export function gameTiles(choose) {
  const tiles = Object.entries(GAMES).map(([name, game]) =>
    h(
      "button",
      { type: "button", class: "tile", onclick: () => choose(name) },
      h("img", { src: `/static/games/${name}/cover.svg`, alt: "" }),
      h("strong", {}, game.title),
      h("span", {}, game.pitch),
    ),
  );
  return h("div", { class: "tiles" }, tiles);
}

/**
 * @param {App} app
 * @param {HTMLElement} section
 * @param {string} heading
 * @param {Row[]} rows
 */
function drawSection(app, section, heading, rows) {
  section.hidden = !rows.length;
  redraw(section, rows, () => [
    h("h2", {}, heading),
    h(
      "ul",
      { class: "rows" },
      rows.map((row) => roomRow(app, row)),
    ),
  ]);
}

/**
 * @param {App} app
 * @param {Row} row
 */
function roomRow(app, [info, action]) {
  const names = info.seats.flatMap((seat) => (seat.name ? [seat.name] : []));
  const count = info.state === "waiting" ? `${names.length} of ${info.players}` : "under way";
  const onclick = () => app.go(info.room, action === "Watch" ? "watch" : "join");
  return h(
    "li",
    {},
    h(
      "button",
      { type: "button", class: "row", "data-key": info.room, onclick },
      h("b", { class: "code" }, info.room),
      h(
        "span",
        {},
        h("strong", {}, GAMES[info.game]?.title ?? info.game),
        h(
          "small",
          {},
          names.flatMap((name, index) => [index > 0 && ", ", h("bdi", {}, name)]),
        ),
        h(
          "small",
          {},
          [count, info.locked && "locked", ...roomFacts(info)].filter(Boolean).join(" · "),
        ),
      ),
      h("em", { class: /Your|Join/.test(action) ? "badge lit" : "badge" }, action),
    ),
  );
}

/** @param {App} app */
function openSettings(app) {
  const name = nameInput();
  const rename = () => {
    keep("name", name.value);
    dialog.close();
    app.socket.start();
  };
  const dialog = openDialog(
    "Settings",
    app.state.member
      ? h("p", {}, "You are ", h("bdi", {}, app.state.name), ". A member's name cannot be changed.")
      : form(rename, { class: "inline" }, field("Name", name), h("button", {}, "Change")),
    soundSwitch(),
    linkButton(app),
    encryptionNote(),
  );
}
