/** This module builds the parts of a tournament's screen: tables, standings and winners. */

/** @import { App } from "../app.js" */
/** @import { TournamentInfo, TournamentRow } from "../generated/messages.js" */

import { playerButton } from "../club/entrance.js";
import { counted, gamesAndWins, labels } from "../club/parts.js";
import { button, h, loadStyle, redraw } from "../dom.js";
import { seatMark } from "../icons.js";
import { openDialog, toast } from "../notices.js";
import { invitation } from "../screens/parts.js";
import { sayNotLoaded } from "./entrance.js";
import { isOwn, organises, ownRow, ownTable, roundName } from "./facts.js";

export const loadTournamentStyle = () => loadStyle("/static/tournaments/tournament.css");

/** @param {(module: typeof import("./organise.js")) => unknown} use */
export const withOrganising = (use) => import("./organise.js").then(use, sayNotLoaded);

/**
 * Go to a table: back to the player's own seat, or to watch.
 * @param {App} app
 * @param {TournamentInfo} tournament
 * @param {string} room
 */
export function goToTable(app, { tournament }, room) {
  app.passwords.set(room, app.passwords.get(tournament) ?? app.passwords.get(room));
  app.go(room, "watch");
}

/**
 * Build the last round's tables, the player's own first.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
export function seating(app, tournament) {
  const { tables, round } = tournament;
  const own = tables.find(({ names }) => names.includes(app.state.name));
  const cards = [...new Set(own ? [own, ...tables] : tables)].map((table) => {
    const { room, names, points } = table;
    const isSeated = table === ownTable(app, tournament);
    const action = points ? "Result" : isSeated ? "Your table" : "Watch";
    const seats = names.map((name, seat) =>
      h(
        "span",
        { class: name === app.state.name ? "seat you" : "seat" },
        seatMark(seat),
        h("bdi", {}, name),
        points?.[seat] !== undefined && h("b", {}, `+${points[seat]}`),
      ),
    );
    const onclick = () => goToTable(app, tournament, room);
    const card = h(
      "button",
      { type: "button", class: table === own && "own", "data-key": room, onclick },
      h("strong", {}, `Table ${tables.indexOf(table) + 1}`),
      h("em", { class: isSeated ? "badge lit" : "badge" }, action),
      seats,
    );
    return h("li", {}, card);
  });
  return [
    h("h2", {}, `Tables of ${roundName(tournament, round)}`),
    h("ul", { class: "seating" }, cards),
  ];
}

/**
 * Build the standings, or before the first round the list of who has come.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
export function standings(app, tournament) {
  const { round, standings: rows } = tournament;
  const isRanked = rows.some(({ games }) => games);
  const listed = isRanked
    ? rows
    : [...rows].sort((one, other) => one.name.localeCompare(other.name));
  const items = listed.map((row) => {
    const isYou = row.name === app.state.name;
    const name = h("span", { class: "who" }, h("bdi", {}, row.name), labels(row, isYou));
    const absence = tournament.state !== "ended" && absenceOf(row);
    const notes = [isRanked && gamesAndWins(row), absence].filter(Boolean).join(" · ");
    const words = [
      isRanked && h("b", { class: "place", "data-place": row.place }, row.place),
      h("span", { class: "about" }, name, notes && h("small", {}, notes)),
      isRanked && h("b", { class: "rating" }, row.points),
    ];
    const onclick = () =>
      withOrganising((it) => it.openEntrant(app, tournament.tournament, row.name));
    const control = organises(app, tournament)
      ? h("button", { type: "button", class: "to-player", "data-key": row.name, onclick }, words)
      : playerButton(app, row, ...words);
    return h("li", { class: isYou && "you" }, control);
  });
  const me = isRanked && tournament.state !== "ended" && ownRow(app, tournament);
  const own = me && h("small", {}, `You are in place ${me.place} of ${rows.length}`);
  const title = round ? "Standings" : `Who has come (${rows.length})`;
  const explain = button("How points work", () => explainPoints(tournament), { class: "quiet" });
  return [
    h("div", { class: "heading" }, h("div", {}, h("h2", {}, title), own), explain),
    rows.length
      ? h("ol", { class: isRanked ? "ladder" : "ladder unranked" }, items)
      : h("p", { class: "faint" }, "Nobody yet. Whoever scans the code appears here."),
  ];
}

/** @param {TournamentRow} row */
export const absenceOf = ({ removed, out, declines, away }) =>
  removed ? "removed" : out || declines ? "sits out" : away && "away";

/** @param {TournamentInfo} tournament */
export function podium({ standings }) {
  const steps = standings
    .slice(0, 3)
    .map(({ name, place, points }) =>
      h(
        "li",
        { "data-step": place },
        h("bdi", {}, name),
        h("span", {}, h("b", {}, place), h("small", {}, counted(points, "point"))),
      ),
    );
  return h("ol", { class: "podium", "aria-label": "The winners" }, steps);
}

/** @param {TournamentInfo} tournament */
function explainPoints({ final, rounds }) {
  const tieBreaks = [
    "More games won outright.",
    "Stronger rivals: the mean points of those you met.",
    "A lot, drawn when you joined.",
  ];
  openDialog(
    "How points work",
    h(
      "p",
      {},
      "Each game gives up to 120 points, by the share of your rivals that you beat. A tie counts half. At a table of four that is 120, 80, 40 and 0.",
    ),
    h(
      "p",
      {},
      "If you leave a game, or never come to it, you score 0. You then sit out until you join again.",
    ),
    final &&
      rounds > 1 &&
      h("p", {}, "The final seats the best at table 1, and counts like any round."),
    h("h3", {}, "With equal points"),
    h(
      "ol",
      {},
      tieBreaks.map((text) => h("li", {}, text)),
    ),
  );
}

/**
 * Show the tournament's code, and offer to invite those who are on and have not entered.
 * @param {App} app
 * @param {string} code
 */
export function openInvitations(app, code) {
  const guests = h("div", { class: "tags" });
  const dialog = openDialog("Invite players", invitation(app, code), guests);
  /** @param {string} name */
  const invite = async (name) =>
    (await app.ask("invite", { tournament: code, name })) && toast(`${name} is invited.`);
  app.follow(dialog, () => {
    const tournament = app.state.tournaments.get(code);
    const names = tournament && isOwn(app, tournament) ? outsiders(app, tournament) : [];
    redraw(guests, names, () => names.map((name) => button(`Invite ${name}`, () => invite(name))));
  });
}

/**
 * List the others who are on and have not entered, the latest first.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
export function outsiders({ state }, { standings }) {
  const known = new Set([state, ...standings].map(({ name }) => name));
  return state.people.flatMap(({ name }) => (known.has(name) ? [] : [name])).reverse();
}
