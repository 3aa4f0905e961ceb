/** This module shows one game's ratings in one season. */

/** @import { App } from "../app.js" */
/** @import { PlayerReply, StandingsReply, StandingsRow } from "../generated/messages.js" */
/** @import { Address, Page } from "./parts.js" */

import { h } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { memberOffer, playerButton } from "./entrance.js";
import { emptyState, gamesAndWins, labels, pager, playButton, tabs } from "./parts.js";

const PAGE_ROWS = 25;
// A reply has 100 rows. Those before the page tell which place a tie at its top shares.
const ROWS_BEFORE = 75;
const KINDS = { All: undefined, People: false, Programs: true };

/** @typedef {StandingsRow & {place?: number}} Row */
/** @typedef {StandingsReply & {rows: Row[], start: number}} List */

/**
 * @param {App} app
 * @param {URLSearchParams} query
 * @returns {Promise<Page>}
 */
export async function standingsPage(app, query) {
  /** @param {string} key */
  const count = (key) => Math.max(0, Number.parseInt(query.get(key) ?? "", 10) || 0);
  const games = Object.keys(GAMES);
  const game = games.find((name) => name === query.get("game")) ?? games[0];
  const season = count("season") || undefined;
  const kinds = Object.entries(KINDS);
  const [kind, program] =
    kinds.find(([name]) => name.toLowerCase() === query.get("only")) ?? kinds[0];
  const [ranked, provisional, own] = await Promise.all([
    loadList(app, { game, season, program, provisional: false }, count("ranked")),
    loadList(app, { game, season, program, provisional: true }, count("provisional")),
    program ? undefined : loadOwnRow(app, game),
  ]);
  const isCurrent = ranked.season === ranked.seasons;
  const isElsewhere = ![...ranked.rows, ...provisional.rows].some((row) => isYou(app, row));
  /** @param {string} name */
  const only = (name) => (name === "All" ? "" : name.toLowerCase());
  const here = { club: "standings", game, season, only: only(kind) };
  const starts = { ranked: ranked.start, provisional: provisional.start };
  const filters = h(
    "div",
    { class: "filters" },
    tabs(
      app,
      games.map((name) => [GAMES[name].title, { ...here, game: name }, name === game]),
    ),
    tabs(
      app,
      kinds.map(([name]) => [name, { ...here, only: only(name) }, name === kind]),
    ),
    ranked.seasons > 1 && seasonChoice(app, ranked, here),
  );
  const lists = h(
    "div",
    { class: "sides" },
    listSection(app, "ranked", ranked, { ...here, ...starts }),
    listSection(app, "provisional", provisional, { ...here, ...starts }),
  );
  return {
    title: "Standings",
    content: [
      filters,
      isCurrent && isElsewhere && own && h("ul", { class: "ladder" }, ladderRow(app, own)),
      ranked.total + provisional.total ? lists : nobodyRated(app, game, isCurrent, program),
      memberOffer(app),
    ],
  };
}

/**
 * @param {App} app
 * @param {{game: string, season?: number, program?: boolean, provisional: boolean}} which
 * @param {number} start
 * @returns {Promise<List>}
 */
async function loadList(app, which, start) {
  const first = Math.max(0, start - ROWS_BEFORE);
  /** @type {StandingsReply} */
  const reply = await app.socket.ask("standings", { ...which, start: first });
  if (start && start >= reply.total) return loadList(app, which, 0);
  const rows = reply.rows.slice(start - first, start - first + PAGE_ROWS).map((row) => ({
    ...row,
    place: first + 1 + reply.rows.findIndex(({ rating }) => rating === row.rating),
  }));
  return { ...reply, rows, start };
}

/**
 * Load the reader's own row of this season, to show when it is on another page.
 * @param {App} app
 * @param {string} game
 * @returns {Promise<Row | undefined>}
 */
async function loadOwnRow({ state, socket }, game) {
  if (!state.member) return;
  /** @type {PlayerReply} */
  const { name, ratings } = await socket.ask("get_player", { name: state.name });
  const rating = ratings.find((each) => each.game === game);
  return rating && { ...rating, name };
}

/**
 * @param {App} app
 * @param {Row} row
 */
const isYou = ({ state }, row) => state.member && !row.bot && row.name === state.name;

/**
 * @param {App} app
 * @param {"ranked" | "provisional"} kind
 * @param {List} list
 * @param {Address} here
 */
function listSection(app, kind, { rows, start, total }, here) {
  const isRanked = kind === "ranked";
  if (!isRanked && !total) return;
  const end = start + rows.length;
  const range = total > PAGE_ROWS && `${start + 1} to ${end} of ${total}`;
  return h(
    "section",
    {},
    h("h2", {}, isRanked ? "Ranked" : "Provisional", range && h("small", {}, range)),
    !isRanked && h("p", { class: "faint" }, "Under five games, so not ranked yet."),
    total
      ? h(
          "ul",
          { class: "ladder" },
          rows.map((row) => ladderRow(app, row)),
        )
      : h("p", { class: "faint" }, "Nobody yet. Five rated games earn a place here."),
    pager(app, {
      Higher: start > 0 && { ...here, [kind]: Math.max(0, start - PAGE_ROWS) },
      Lower: end < total && { ...here, [kind]: end },
    }),
  );
}

/**
 * @param {App} app
 * @param {Row} row
 */
function ladderRow(app, row) {
  const { name, place, provisional, rating } = row;
  const who = h("span", { class: "who" }, h("bdi", {}, name), labels(row, isYou(app, row)));
  return h(
    "li",
    { class: isYou(app, row) && "you" },
    playerButton(
      app,
      { name, bot: row.bot ? name : undefined },
      !provisional && h("span", { class: "place", "data-place": place }, place),
      h("span", { class: "about" }, who, h("small", {}, gamesAndWins(row))),
      h("b", { class: "rating" }, h("span", { class: "unseen" }, "rating "), rating),
    ),
  );
}

/**
 * @param {App} app
 * @param {StandingsReply} reply
 * @param {Address} here
 */
function seasonChoice(app, { season, seasons }, here) {
  const options = Array.from({ length: seasons }, (_, age) => {
    const value = seasons - age;
    const label = `Season ${value}${age ? "" : " (now)"}`;
    return h("option", { value, selected: value === season }, label);
  });
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = (event) => app.visit({ ...here, season: event.target.value });
  return h("select", { "aria-label": "Season", "data-key": "season", onchange }, options);
}

/**
 * @param {App} app
 * @param {string} game
 * @param {boolean} isCurrent
 * @param {boolean} [program]
 */
function nobodyRated(app, game, isCurrent, program) {
  const { title } = GAMES[game];
  if (!isCurrent) return emptyState("Nobody was rated", `That season had no rated ${title}.`);
  if (program)
    return emptyState("No program is rated", `None has finished a rated game of ${title}.`);
  const advice = `Finish a rated game of ${title} as a member, against members or bots. Everyone starts at 1500.`;
  return emptyState("The top spot is free", advice, playButton(app));
}
