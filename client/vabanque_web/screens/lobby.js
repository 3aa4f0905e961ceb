/** This module is the lobby: the player's games, the open rooms, and who is on. */

/** @import { App, Screen } from "../app.js" */
/** @import { RoomInfo } from "../generated/messages.js" */

import { button, field, form, h, redraw, setText } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { openDialog } from "../notices.js";
import { keep } from "../saved.js";
import { chatButton } from "./chat.js";
import { encryptionNote, nameInput } from "./entry.js";
import { openNewRoom } from "./new-room.js";
import { invitation, roomFacts, soundSwitch } from "./parts.js";

/**
 * @param {App} app
 * @returns {Screen}
 */
export function lobbyScreen(app) {
  const { state } = app;
  const [mine, others, people] = [
    h("section"),
    h("ul", { class: "rows" }),
    h("ul", { class: "tags" }),
  ];
  const online = h("h2");
  const chat = chatButton(app, state.chat, (text) => app.ask("lobby_say", { text }));
  const code = h("input", {
    required: true,
    pattern: "[A-Za-z ]{4,20}",
    autocapitalize: "characters",
    autocomplete: "off",
    spellcheck: "false",
    class: "code",
  });
  const element = h(
    "div",
    { class: "page" },
    h(
      "header",
      { class: "bar" },
      h("img", { src: "/static/icon.svg", alt: "", class: "logo" }),
      h("h1", { tabindex: -1 }, "Vabanque"),
      chat.element,
      iconButton("share", "Invite friends", () =>
        openDialog("Invite friends", invitation(app, "")),
      ),
      iconButton("menu", "Settings", () => openSettings(app)),
    ),
    h(
      "div",
      { class: "columns" },
      h("div", {}, mine, h("section", {}, h("h2", {}, "Play against bots"), gameTiles(app))),
      h(
        "div",
        {},
        h(
          "section",
          {},
          h("h2", {}, "Play with friends"),
          others,
          button("New room", () => openNewRoom(app), { class: "primary wide" }),
          form(
            () => app.go(code.value.replaceAll(" ", "").toUpperCase()),
            { class: "inline" },
            field("Room code", code),
            h("button", {}, "Go"),
          ),
        ),
        h("section", {}, online, people),
      ),
    ),
  );

  function update() {
    chat.update();
    const seated = [...state.rooms.values()].filter((room) => room.info && !room.ending);
    seated.sort((one, other) => Number(!one.turn) - Number(!other.turn));
    const rows = seated.map(
      (room) => /** @type {[RoomInfo, boolean]} */ ([room.info, !!room.turn]),
    );
    mine.hidden = !rows.length;
    redraw(mine, rows, () => [
      h("h2", {}, "Your games"),
      h(
        "ul",
        { class: "rows" },
        rows.map(([info, isMyTurn]) => roomRow(app, info, isMyTurn ? "Your turn" : "Open")),
      ),
    ]);
    const listed = [...state.listed.values()]
      .filter((info) => !state.rooms.has(info.room))
      .reverse();
    listed.sort(
      (one, other) => Number(one.state !== "waiting") - Number(other.state !== "waiting"),
    );
    redraw(others, listed, () => [
      listed.map((info) => roomRow(app, info, info.state === "waiting" ? "Join" : "Watch")),
      !listed.length &&
        h("li", { class: "faint" }, "No room is open. Make one, and pass its code on."),
    ]);
    setText(online, `Who is on (${state.online})`);
    redraw(people, [state.people, state.name], () =>
      state.people.map(({ name, program, room }) => {
        const notes = [name === state.name && "you", program && "program", room].filter(Boolean);
        return h(
          "li",
          {},
          h("bdi", {}, name),
          notes.length > 0 && h("small", {}, notes.join(" · ")),
        );
      }),
    );
  }
  return { element, update };
}

/** @param {App} app */
function gameTiles(app) {
  const tiles = Object.entries(GAMES).map(([name, game]) =>
    h(
      "button",
      { type: "button", class: "tile", onclick: () => openNewRoom(app, name) },
      h("img", { src: `/static/games/${name}/cover.svg`, alt: "" }),
      h("strong", {}, game.title),
      h("span", {}, game.pitch),
    ),
  );
  return h("div", { class: "tiles" }, tiles);
}

/**
 * @param {App} app
 * @param {RoomInfo} info
 * @param {"Your turn" | "Open" | "Join" | "Watch"} action
 */
function roomRow(app, info, action) {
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
          [count, ...roomFacts(info), info.locked && "locked"].filter(Boolean).join(" · "),
        ),
      ),
      h("em", { class: action === "Your turn" ? "badge lit" : "badge" }, action),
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
    !app.state.member &&
      form(rename, { class: "inline" }, field("Name", name), h("button", {}, "Change")),
    soundSwitch(),
    encryptionNote(),
  );
}
