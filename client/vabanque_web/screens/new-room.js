/** This module is the form for a new game, against bots or with friends. */

/** @import { App } from "../app.js" */

import { field, form, h, redraw } from "../dom.js";
import { GAMES, LEVELS } from "../generated/catalog.js";
import { openDialog, tell } from "../notices.js";
import { duration, programOffer, toggle } from "./parts.js";

const CLOCKS = [10, 20, 30, 60, 120, 300, 3600, 86400].map((seconds) => 1000 * seconds);
export const USUAL_LEVEL = "medium";

/**
 * Open the form. Given a game, it is a quick one against bots, which is unrated by default.
 * @param {App} app
 * @param {string} [quickGame]
 */
export function openNewRoom(app, quickGame) {
  const choice = {
    game: quickGame ?? Object.keys(GAMES)[0],
    players: 4,
    turn_ms: 0,
    rated: !quickGame,
  };
  let level = USUAL_LEVEL;
  /** @type {Record<string, number | boolean>} Only those that the player has set. */
  let options = {};
  const password = h("input", { autocomplete: "off", autocapitalize: "none", placeholder: "None" });
  const [basics, more] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  const programs = programOffer(app);

  function draw() {
    /** @param {Partial<typeof choice>} change */
    const set = (change) => {
      if (change.game) options = {};
      Object.assign(choice, change);
      draw();
      app.changed();
    };
    redraw(basics, choice.game, () => [
      !quickGame &&
        segments(
          "Game",
          Object.entries(GAMES).map(([name, game]) => [name, game.title]),
          choice.game,
          (game) => set({ game }),
        ),
      sizeChoice("Players", choice, set),
      quickGame && levelChoice(level, (name) => (level = name)),
      programs.element,
      toggle("Rated, for members", choice.rated, (rated) => set({ rated })),
    ]);
    redraw(more, [choice.game, choice.players], () => [
      optionFields(choice, options),
      !quickGame && field("Password", password),
    ]);
  }

  async function create() {
    start.disabled = true;
    const joined = await app.ask("create", {
      ...choice,
      options,
      password: password.value,
      creator_starts: true,
    });
    const taken = 1 + (programs.picker?.picked.length ?? 0);
    const refusal = joined && (await programs.picker?.bringTo({ room: joined.room }));
    start.disabled = false;
    if (!joined) return;
    app.go(joined.room);
    if (refusal) tell("A program does not come", refusal);
    else if (quickGame) seatBots(app, joined.room, joined.seats.slice(taken), level);
  }

  const start = h(
    "button",
    { class: "primary", autofocus: true },
    quickGame ? "Start" : "Create room",
  );
  draw();
  const dialog = openDialog(
    quickGame ? `${GAMES[quickGame].title} against bots` : "New room",
    form(
      create,
      {},
      basics,
      h("details", {}, h("summary", {}, "More options"), more),
      h("div", { class: "footer" }, start),
    ),
  );
  app.follow(dialog, () => programs.update({ game: choice.game }, { most: choice.players - 1 }));
}

/**
 * Build the choice of a table's size. A size that the game does not have becomes its nearest.
 * @param {string} legend
 * @param {{game: string, players: number}} choice
 * @param {(change: {players: number}) => unknown} set
 */
export function sizeChoice(legend, choice, set) {
  const sizes = Object.keys(GAMES[choice.game].defaults).map(Number);
  choice.players = Math.min(Math.max(choice.players, sizes[0]), sizes[sizes.length - 1]);
  return segments(
    legend,
    sizes.map((size) => [size, `${size}`]),
    choice.players,
    (players) => set({ players }),
  );
}

/**
 * Build the fields for a game's options and its clock. They write into the two arguments.
 * @param {{game: string, players: number, turn_ms: number}} choice
 * @param {Record<string, number | boolean>} options
 */
export function optionFields(choice, options) {
  const { defaults, labels, values } = GAMES[choice.game];
  const filled = { ...defaults[choice.players], ...options };
  return [
    ...Object.entries(labels).map(([key, label]) => {
      /** @param {number | boolean} value */
      const change = (value) => (options[key] = value);
      if (!values[key]) return toggle(label, !!filled[key], change);
      return select(
        label,
        values[key].map((value) => [value, `${value}`]),
        Number(filled[key]),
        change,
      );
    }),
    select(
      "Time for a move",
      [
        [0, "No clock"],
        ...CLOCKS.map((ms) => /** @type {[number, string]} */ ([ms, duration(ms)])),
      ],
      choice.turn_ms,
      (turn_ms) => (choice.turn_ms = turn_ms),
    ),
  ];
}

/**
 * Put bots in open seats, also in those that are held for someone who has not come.
 * @param {App} app
 * @param {string} room
 * @param {import("../generated/messages.js").SeatInfo[]} seats
 * @param {string} level
 */
export function seatBots(app, room, seats, level) {
  for (const { seat, held_for } of seats) {
    if (held_for) app.ask("free_seat", { room, seat });
    app.ask("add_bot", { room, seat, strategy: LEVELS[level] });
  }
}

/**
 * @param {string} level
 * @param {(level: string) => unknown} change
 */
export function levelChoice(level, change) {
  return segments(
    "Bots",
    Object.keys(LEVELS).map((name) => [name, name]),
    level,
    change,
  );
}

/**
 * Build a row of radio buttons.
 * @template T
 * @param {string} legend
 * @param {[value: T, label: string][]} choices
 * @param {T} chosen
 * @param {(value: T) => unknown} change
 */
export function segments(legend, choices, chosen, change) {
  const radios = choices.map(([value, label]) => {
    const attributes = {
      type: "radio",
      name: legend,
      "data-key": `${legend} ${label}`,
      checked: value === chosen,
    };
    return h("label", {}, h("input", { ...attributes, onchange: () => change(value) }), label);
  });
  // WebKit leaves a gap below a fieldset that is a flex box.
  return h(
    "div",
    { class: "field", role: "radiogroup", "aria-label": legend },
    h("span", {}, legend),
    h("div", { class: "segments" }, radios),
  );
}

/**
 * @param {string} label
 * @param {[value: number, label: string][]} choices
 * @param {number} chosen
 * @param {(value: number) => unknown} change
 */
export function select(label, choices, chosen, change) {
  const items = choices.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const control = h("select", { onchange: (event) => change(Number(event.target.value)) }, items);
  return field(label, control);
}
