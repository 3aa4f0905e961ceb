/** This module has the organiser's dialogs, for the tournament's screen and for a table. */

/** @import { App } from "../app.js" */
/** @import { Child } from "../dom.js" */
/** @import { TournamentInfo } from "../generated/messages.js" */

import { button, h, redraw } from "../dom.js";
import { clearNotices, confirmFirst, openDialog, toast } from "../notices.js";
import { hasRoundToCome, organises, roundName, stage } from "./facts.js";
import { absenceOf, loadTournamentStyle, openInvitations, outsiders } from "./parts.js";

const HEIRS_SHOWN = 12;

await loadTournamentStyle();

/**
 * Open a dialog that follows a tournament for as long as the player organises it.
 * @param {App} app
 * @param {string} code
 * @param {string} title
 * @param {(tournament: TournamentInfo) => (Child | Child[])[]} build
 */
function openFollowing(app, code, title, build) {
  const content = h("div", { class: "stack organising" });
  const dialog = openDialog(title, content);
  app.follow(dialog, () => {
    const tournament = app.state.tournaments.get(code);
    if (!tournament || !organises(app, tournament)) return dialog.close();
    redraw(content, [tournament, app.state.people], () => build(tournament));
  });
}

/**
 * @param {App} app
 * @param {string} code
 */
export function openOrganising(app, code) {
  openFollowing(app, code, "Organise", (tournament) => {
    const request = { tournament: code };
    const start = async () => (await app.ask("start_round", request)) && clearNotices();
    const next = roundName(tournament, tournament.round + 1);
    return [
      h("p", { role: "status" }, stage(tournament), tournament.paused && ", paused"),
      tournament.state === "waiting" && button(`Start ${next}`, start, { class: "primary" }),
      h(
        "div",
        { class: "pair" },
        pauseButton(app, tournament),
        button("Open big screen", () => open(`/screen/${code}`, "_blank", "noopener")),
        button("Invite players", () => openInvitations(app, code)),
        button("Add a round", () => app.ask("add_round", request)),
        hasRoundToCome(tournament) && finishButton(app, tournament),
      ),
      tablesUnderWay(app, tournament),
      entrants(app, tournament),
    ];
  });
}

/**
 * Build the button that stops the tables or the break's countdown, or lets them go on.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
function pauseButton(app, { tournament, state, round, paused, break_ms, ms_left }) {
  const isBreak = state === "waiting";
  if (isBreak && !(round && break_ms)) return;
  const on = isBreak ? ms_left !== undefined : !paused;
  const [stop, goOn] = isBreak
    ? ["Hold the break", "Restart the break"]
    : ["Pause all tables", "Go on"];
  const ask = () => app.ask("pause_tournament", { tournament, on });
  return button(on ? stop : goOn, ask, { "data-key": "pause" });
}

/**
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
function finishButton(app, { tournament, state }) {
  const consequence =
    state === "playing"
      ? "This round becomes the last. Its games are played to their end, and count."
      : "The tournament ends now, with the standings that it has.";
  const finish = () => app.ask("finish_tournament", { tournament });
  return button("Finish early", () => confirmFirst("Finish early", consequence, finish));
}

/**
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
function tablesUnderWay(app, { tables }) {
  const consequence =
    "Bots play every seat to the end. The game counts, and each player gets their seat's points.";
  const items = tables.flatMap(({ room, names, points }, index) => {
    if (points) return [];
    const finish = async () => (await app.ask("finish_game", { room })) && clearNotices();
    const ask = () => confirmFirst(`Let bots finish table ${index + 1}`, consequence, finish);
    const players = names.flatMap((name, seat) => [seat > 0 && ", ", h("bdi", {}, name)]);
    const words = h("span", {}, `Table ${index + 1}`, h("small", {}, players));
    return [h("li", {}, words, button("Let bots finish", ask, { "data-key": room }))];
  });
  return items.length ? [h("h3", {}, "Tables under way"), h("ul", { class: "seats" }, items)] : [];
}

/**
 * List the entrants, those who are away first.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
function entrants(app, { tournament, standings }) {
  const rows = [...standings].sort((one, other) => Number(!one.away) - Number(!other.away));
  const tags = rows.map((row) => {
    const onclick = () => openEntrant(app, tournament, row.name);
    const attributes = {
      type: "button",
      class: "to-player",
      "data-key": `player ${row.name}`,
      onclick,
    };
    const absence = absenceOf(row);
    return h("button", attributes, h("bdi", {}, row.name), absence && h("small", {}, absence));
  });
  const advice = h(
    "p",
    { class: "faint" },
    "Tap a name to give a place back, or to remove someone.",
  );
  return tags.length ? [h("h3", {}, "Players"), advice, h("div", { class: "tags" }, tags)] : [];
}

/**
 * Offer to give an entrant's place to whoever they came back as, or to remove them.
 * @param {App} app
 * @param {string} code
 * @param {string} name
 */
export function openEntrant(app, code, name) {
  /** @param {string} to */
  async function give(to) {
    if (!(await app.ask("give_place", { tournament: code, name, to }))) return;
    clearNotices();
    toast(`${to} has the place of ${name}.`);
  }
  const remove = async () =>
    (await app.ask("remove_entrant", { tournament: code, name })) && clearNotices();
  const consequence = "They cannot join again. Their points stay, and a bot plays their seat.";
  openFollowing(app, code, name, (tournament) => {
    const names = heirs(app, tournament, name);
    const advice = names.length
      ? "Tap the name that they came back under. It gets their points and their seat."
      : `Have them open ${app.server.url}${code} on any device. Their new name appears here.`;
    const isRemoved = tournament.standings.some((row) => row.name === name && row.removed);
    return [
      h("h3", {}, "Lost their phone?"),
      h("p", { class: "faint" }, advice),
      h(
        "div",
        { class: "tags" },
        names.map((to) => button(`Give to ${to}`, () => give(to))),
      ),
      !isRemoved && [
        h("h3", {}, "Gone for good?"),
        button(
          "Remove from the tournament",
          () => confirmFirst(`Remove ${name}`, consequence, remove),
          { class: "danger" },
        ),
      ],
    ];
  });
}

/**
 * List who may be an entrant come back: all who are on and have had no seat. Namesakes come first.
 * @param {App} app
 * @param {TournamentInfo} tournament
 * @param {string} name
 */
function heirs(app, tournament, name) {
  const seated = new Set([
    name,
    app.state.name,
    ...tournament.tables.flatMap(({ names }) => names),
  ]);
  const fresh = tournament.standings.filter(
    (row) => !row.games && !row.away && !seated.has(row.name),
  );
  const names = [...fresh.map((row) => row.name), ...outsiders(app, tournament)];
  const differs = (/** @type {string} */ other) => Number(!other.startsWith(name));
  return names.sort((one, other) => differs(one) - differs(other)).slice(0, HEIRS_SHOWN);
}
