/** This module is a tournament's screen, from the first guest to the winners. */

/** @import { App, Screen } from "../app.js" */
/** @import { TournamentInfo } from "../generated/messages.js" */

import { button, h, redraw, setText } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { confirmFirst } from "../notices.js";
import {
  backButton,
  duration,
  invitation,
  lessonOffer,
  openRules,
  programOffer,
  roomFacts,
} from "../screens/parts.js";
import { loadTable } from "../table/load.js";
import {
  hasRoundToCome,
  organises,
  ownRow,
  ownTable,
  roundName,
  stage,
  titleOf,
  whatNext,
} from "./facts.js";
import {
  goToTable,
  loadTournamentStyle,
  openInvitations,
  podium,
  seating,
  standings,
  withOrganising,
} from "./parts.js";

const AWAY_NAMED = 4;

await loadTournamentStyle();

/**
 * @param {App} app
 * @returns {Screen}
 */
export function createScreen(app) {
  const { code } = app;
  const first = app.state.tournaments.get(code);
  if (!first) return { element: h("div"), update() {} }; // the player went on while this loaded
  const [back, offer] = [backButton(app), lessonOffer(app, first.game)];
  const [headline, pips] = [h("h2"), h("span", { class: "pips", "aria-hidden": "true" })];
  const [next, clock] = [h("p", { role: "status" }), h("b", { role: "timer" })];
  const [winners, tables, ladder, settings] = [h("div"), h("section"), h("section"), h("section")];
  const [qr, footer] = [h("div"), h("div", { class: "footer" })];
  const programs = programOffer(app);
  const columns = h("div", { class: "columns" });
  const title = h("h1", { tabindex: -1, autofocus: true, dir: "auto" }, titleOf(first));
  const element = h(
    "div",
    { class: "page tournament" },
    h(
      "header",
      { class: "bar" },
      back.element,
      h("div", { class: "title" }, title),
      iconButton("share", "Invite players", () => openInvitations(app, code)),
      iconButton("rules", "Rules", () => openRules(app, first.game)),
    ),
    h(
      "div",
      { class: "stage" },
      h("div", {}, h("div", { class: "heading" }, headline, pips), next),
      clock,
      winners,
    ),
    offer.element,
    columns,
    footer,
  );
  // So that a round starts at once. The table's screen tells of a failure.
  if (hasRoundToCome(first)) loadTable(first.game).catch(() => {});
  const ticking = setInterval(
    () => (element.isConnected ? drawClock() : clearInterval(ticking)),
    250,
  );

  function drawClock() {
    const { ms_left, heardAt = 0 } = app.state.tournaments.get(code) ?? {};
    setText(
      clock,
      ms_left === undefined ? "" : duration(Math.max(0, heardAt + ms_left - Date.now())),
    );
  }

  function update() {
    const tournament = app.state.tournaments.get(code);
    if (!tournament) return;
    const { state, round, rounds } = tournament;
    const [me, table] = [ownRow(app, tournament), ownTable(app, tournament)];
    const shown = [tournament, app.state.name, table];
    const hasWinner = state === "ended" && tournament.standings.some(({ games }) => games);
    const hadFocus = element.contains(document.activeElement);
    back.update();
    offer.update();
    if (!me || me.out || table || !hasRoundToCome(tournament)) offer.element.hidden = true;
    setText(headline, state === "ended" ? verdict(app, tournament) : stage(tournament));
    setText(next, whatNext(app, tournament));
    drawClock();
    pips.hidden = state === "ended";
    redraw(pips, [state, round, rounds], () =>
      Array.from({ length: rounds }, (_, index) =>
        h("i", {
          class: index < round && (index + 1 === round && state === "playing" ? "now" : "done"),
        }),
      ),
    );
    winners.hidden = !hasWinner;
    redraw(winners, hasWinner, () => [hasWinner && podium(tournament)]);
    redraw(tables, shown, () => seating(app, tournament));
    redraw(ladder, shown, () => standings(app, tournament));
    redraw(settings, shown, () => [facts(tournament), leaveButton(app, tournament)]);
    const entered = tournament.standings.filter(({ out }) => !out).length;
    if (organises(app, tournament) && hasRoundToCome(tournament))
      programs.update({ game: tournament.game, tournament: code }, { facts: entered });
    else programs.element.hidden = true;
    redraw(qr, !round, () => [!round && invitation(app, code)]);
    redraw(columns, [state, !round], () => {
      element.closest("main")?.scrollTo(0, 0); // each stage is read from the top
      if (state === "playing") return [tables, h("div", {}, ladder, programs.element, settings)];
      if (round) return [ladder, h("div", {}, tables, programs.element, settings)];
      return [state === "waiting" && qr, h("div", {}, ladder, programs.element, settings)];
    });
    redraw(footer, shown, () => actions(app, tournament));
    if (hadFocus && document.activeElement === document.body) title.focus({ preventScroll: true });
  }
  return { element, update };
}

/**
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
function verdict(app, { standings }) {
  if (!standings.some(({ games }) => games)) return "No winner";
  const [{ name, points }, second] = standings;
  const how = second?.points === points ? " on the tie-break" : "";
  return name === app.state.name ? `You win${how}!` : `${name} wins${how}`;
}

/** @param {TournamentInfo} tournament */
function facts(tournament) {
  const { game, players, final, locked, organiser } = tournament;
  const words = [
    GAMES[game].title,
    `tables of ${players}`,
    final && "with a final",
    `each game ${roomFacts(tournament).join(", ")}`,
    locked && "locked",
  ];
  return h(
    "p",
    { class: "faint" },
    `${words.filter(Boolean).join(" · ")} · organised by `,
    h("bdi", {}, organiser),
  );
}

/**
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
function leaveButton(app, tournament) {
  const me = ownRow(app, tournament);
  if (!me || me.out || !hasRoundToCome(tournament)) return;
  const game = ownTable(app, tournament) ? "Your game under way goes on. " : "";
  const consequence = `${game}You sit out the further rounds until you join again. Your points stay.`;
  const leave = () => app.ask("leave_tournament", { tournament: tournament.tournament });
  return button("Leave the tournament", () =>
    confirmFirst("Leave the tournament", consequence, leave),
  );
}

/**
 * Build what the player can do now. The last button is the one that matters most.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
function actions(app, tournament) {
  const { tournament: code, state, round } = tournament;
  const [me, table] = [ownRow(app, tournament), ownTable(app, tournament)];
  const isOrganiser = organises(app, tournament);
  const mayStart = isOrganiser && state === "waiting";
  const look = { class: "primary" };
  const join = () =>
    app.ask("join_tournament", { tournament: code, password: app.passwords.get(code) });
  const start = () => app.ask("start_round", { tournament: code });
  const goOn = () => app.ask("pause_tournament", { tournament: code, on: false });
  const mayJoin = (!me || me.out) && !me?.removed && hasRoundToCome(tournament);
  const declines = tournament.standings.find((row) => row.declines)?.declines;
  const buttons = [
    isOrganiser && button("Organise", () => withOrganising((it) => it.openOrganising(app, code))),
    mayJoin && button(me ? "Join again" : "Join", join, isOrganiser || table ? {} : look),
    isOrganiser && tournament.paused && !table && button("Go on", goOn, look),
    table && button("To your table", () => goToTable(app, tournament, table.room), look),
    mayStart && button(`Start ${roundName(tournament, round + 1)}`, start, look),
  ];
  return [
    mayStart && attendance(tournament),
    mayStart && declines && h("p", { class: "problem" }, declines),
    buttons.some(Boolean) && h("div", { class: "actions" }, buttons),
  ];
}

/**
 * Say who would get a seat in the next round, but is not connected.
 * @param {TournamentInfo} tournament
 */
function attendance({ standings }) {
  const playing = standings.filter(({ out, declines }) => !out && !declines);
  const away = playing.filter((row) => row.away);
  if (!away.length)
    return h("p", { class: "faint" }, `${playing.length} to play, and nobody is away.`);
  const names = away
    .slice(0, AWAY_NAMED)
    .flatMap(({ name }, index) => [index > 0 && ", ", h("bdi", {}, name)]);
  const more = away.length > AWAY_NAMED && ` and ${away.length - AWAY_NAMED} more`;
  return h("p", { class: "problem" }, `${playing.length} to play. Away: `, names, more);
}
