/** This module has the small parts that several screens show. */

/** @import { App } from "../app.js" */

import { button, h, setText } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { openDialog, toast } from "../notices.js";
import { keep, recall } from "../saved.js";

/**
 * Build the QR code and the address of a room, or with "" of the server.
 * @param {App} app
 * @param {string} code
 */
export function invitation(app, code) {
  const url = app.server.url + code;
  return h(
    "figure",
    { class: "invitation" },
    h("img", { src: `/qr${code && `/${code}`}.svg`, alt: `QR code for ${url}` }),
    h(
      "p",
      {},
      code && h("strong", { class: "code" }, code),
      "Scan on the same network, or type the address.",
      url.startsWith("http:") && h("small", {}, "Type http:// too. Go on if the browser warns."),
    ),
    h("figcaption", {}, url),
  );
}

/**
 * Describe a room's settings, a few words each.
 * @param {{game: string, players: number, options: Record<string, any>, turn_ms: number, rated?: boolean}} room
 */
export function roomFacts({ game, players, options, turn_ms, rated }) {
  const { defaults, labels } = GAMES[game] ?? {};
  const changed = Object.entries(options).filter(
    ([key, value]) => value !== defaults?.[players][key],
  );
  return [
    rated ? "rated" : "unrated",
    ...(turn_ms ? [`${duration(turn_ms)} a move`] : []),
    ...changed.map(([key, value]) => {
      const label = (labels?.[key] ?? key).toLowerCase();
      return value === true ? label : `${value} ${value === 1 ? label.replace(/s$/, "") : label}`;
    }),
  ];
}

/**
 * Say a length of time in its two largest units, such as "1 min 30 s".
 * @param {number} ms
 */
export function duration(ms) {
  const s = Math.ceil(ms / 1000);
  const counts = { d: s / 86400, h: (s / 3600) % 24, min: (s / 60) % 60, s: s % 60 };
  const parts = Object.entries(counts).filter(([, count]) => count >= 1);
  return (
    parts
      .slice(0, 2)
      .map(([unit, count]) => `${Math.floor(count)} ${unit}`)
      .join(" ") || "0 s"
  );
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 */
export function toggle(label, checked, change) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = (event) => change(event.target.checked);
  const input = h("input", {
    type: "checkbox",
    role: "switch",
    "data-key": label,
    checked,
    onchange,
  });
  return h("label", { class: "toggle" }, h("span", {}, label), input);
}

/**
 * Build the button that leads to the lobby, or from a tournament's table to the tournament.
 * It counts the other games that wait for the player.
 * @param {App} app
 */
export function backButton(app) {
  const home = app.room?.joined.tournament ?? "";
  const label = home ? "Tournament" : "Lobby";
  const element = iconButton("back", label, () => app.go(home, "watch"));
  const dot = h("b", { class: "count", "aria-hidden": "true" });
  element.append(dot);
  function update() {
    const waiting = [...app.state.rooms.values()].filter((room) => room.turn && room !== app.room);
    setText(dot, waiting.length ? String(waiting.length) : "");
    const more = waiting.length ? `, ${waiting.length} waiting for your move` : "";
    element.setAttribute("aria-label", label + more);
  }
  return { element, update };
}

export function soundSwitch() {
  return toggle("Sound and buzz on your turn", !recall("muted"), (on) =>
    keep("muted", on ? "" : "yes"),
  );
}

/**
 * Open a game's lesson, or with no game the choice of one. Its code loads only now.
 * @param {App} app
 * @param {string} [game]
 */
export const learn = (app, game) =>
  import("../lessons/open.js")
    .then(({ openLesson }) => openLesson(app, game))
    .catch(() => toast("The lesson did not load.", ["Try again", () => location.reload()]));

/**
 * Build the offer of a lesson, which shows until the player knows the game, or else any game.
 * @param {App} app
 * @param {string} [game]
 */
export function lessonOffer(app, game) {
  const element = h(
    "button",
    { type: "button", class: "row offer", onclick: () => learn(app, game) },
    h(
      "span",
      {},
      `First time${game ? ` at ${GAMES[game].title}` : " here"}?`,
      h("small", {}, game ? "A short lesson while you wait" : "A lesson takes about 3 minutes"),
    ),
    h("em", { class: "badge lit" }, "Learn"),
  );
  const games = game ? [game] : Object.keys(GAMES);
  return { element, update: () => (element.hidden = games.some((it) => recall(`knows ${it}`))) };
}

/**
 * Build the place where standing programs are offered. Its code loads only once one may be on.
 * @param {App} app
 */
export function programOffer(app) {
  const element = h("div", { class: "programs", hidden: true });
  let isWanted = false;
  const offer = {
    element,
    /** @type {import("./programs.js").ProgramPicker | undefined} */
    picker: undefined,
    /** @type {import("./programs.js").ProgramPicker["update"]} */
    update(...facts) {
      const { people, online } = app.state;
      offer.picker?.update(...facts);
      if (isWanted || (online === people.length && !people.some(({ program }) => program))) return;
      isWanted = true;
      import("./programs.js").then(
        ({ ProgramPicker }) => {
          offer.picker = new ProgramPicker(app, element);
          app.changed();
        },
        () => {},
      );
    },
  };
  return offer;
}

/**
 * @param {App} app
 * @param {string} game
 */
export async function openRules(app, game) {
  const all = await fetch("/static/generated/rules.json").then(
    (response) => response.json(),
    () => toast("The rules did not load. Try again when the connection is back."),
  );
  if (!all) return;
  const sections = Object.entries(all[game]).flatMap(([heading, text]) => [
    h("h3", {}, heading),
    h("p", {}, text),
  ]);
  const lesson = button("Learn on the board", () => learn(app, game), { class: "primary" });
  const dialog = openDialog(`How to play ${GAMES[game].title}`, lesson, sections);
  app.follow(dialog, () => (lesson.hidden = !!app.room?.mover)); // it never covers a live board
}
