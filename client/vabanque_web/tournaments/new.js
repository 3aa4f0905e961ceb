/** This module is the form for a new tournament. */

/** @import { App } from "../app.js" */

import { field, form, h, redraw } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { openDialog, tell } from "../notices.js";
import { optionFields, segments, select, sizeChoice } from "../screens/new-room.js";
import { duration, programOffer, toggle } from "../screens/parts.js";
import { loadTournamentStyle } from "./parts.js";

const MOST_ROUNDS = 20;
const LONGEST_NAME = 40;
const BREAK_MINUTES = [0.5, 1, 2, 5, 10, 15, 30, 60];

/** @param {App} app */
export async function openNewTournament(app) {
  await loadTournamentStyle();
  const [game] = Object.keys(GAMES);
  const choice = {
    game,
    rounds: 3,
    players: 4,
    final: false,
    break_ms: 0,
    turn_ms: 0,
    rated: true,
  };
  /** @type {Record<string, number | boolean>} Only those that the organiser has set. */
  let options = {};
  let plays = true;
  const name = h("input", { maxlength: LONGEST_NAME, dir: "auto", placeholder: "None" });
  const password = h("input", { autocomplete: "off", autocapitalize: "none", placeholder: "None" });
  const [sizes, eachGame] = [h("div"), h("div", { class: "stack" })];
  const programs = programOffer(app);
  const start = h("button", { class: "primary", autofocus: true }, "Create tournament");

  /** @param {Partial<typeof choice>} change */
  function set(change) {
    if (change.game) options = {};
    Object.assign(choice, change);
    redraw(sizes, choice.game, () => [sizeChoice("Players at a table", choice, set)]);
    redraw(eachGame, [choice.game, choice.players], () => optionFields(choice, options));
    app.changed();
  }

  async function create() {
    start.disabled = true;
    const settings = {
      ...choice,
      options,
      name: name.value.trim() || undefined,
      password: password.value,
    };
    const { tournament } = (await app.ask("create_tournament", settings)) ?? {};
    if (tournament && plays) await app.ask("join_tournament", { tournament });
    const refusal = tournament && (await programs.picker?.bringTo({ tournament }));
    start.disabled = false;
    if (tournament) app.go(tournament, "watch");
    if (refusal) tell("A program does not come", refusal);
  }

  /** @type {[number, string][]} */
  const rounds = Array.from({ length: MOST_ROUNDS }, (_, index) => [index + 1, `${index + 1}`]);
  /** @type {[number, string][]} */
  const breaks = BREAK_MINUTES.map((minutes) => [60_000 * minutes, duration(60_000 * minutes)]);
  /** @type {[string, string][]} */
  const games = Object.entries(GAMES).map(([key, { title }]) => [key, title]);
  set({});
  const dialog = openDialog(
    "New tournament",
    form(
      create,
      {},
      segments("Game", games, game, (game) => set({ game })),
      h(
        "div",
        { class: "pair" },
        select("Rounds", rounds, choice.rounds, (rounds) => set({ rounds })),
        select("Break", [[0, "Until I start"], ...breaks], 0, (break_ms) => set({ break_ms })),
      ),
      sizes,
      toggle("Final: the best meet in the last round", choice.final, (final) => set({ final })),
      field("Name", name),
      programs.element,
      h(
        "details",
        {},
        h("summary", {}, "More options"),
        h(
          "div",
          { class: "stack" },
          toggle("I play too", plays, (on) => (plays = on)),
          field("Password", password),
          h("h3", {}, "In each game"),
          eachGame,
          toggle("Rated, for members", choice.rated, (rated) => set({ rated })),
        ),
      ),
      h("div", { class: "footer" }, start),
    ),
  );
  app.follow(dialog, () => programs.update({ game: choice.game }));
}
