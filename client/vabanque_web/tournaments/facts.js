/** This module reads a tournament's state, and puts it into words. It touches no element. */

/** @import { App } from "../app.js" */
/** @import { TournamentInfo, TournamentSummary } from "../generated/messages.js" */

import { GAMES } from "../generated/catalog.js";

/** @param {TournamentInfo | TournamentSummary} tournament */
export const titleOf = ({ name, game }) => name ?? `${GAMES[game]?.title ?? game} tournament`;

/** @param {TournamentInfo | TournamentSummary} tournament */
export const hasRoundToCome = ({ state, round, rounds }) => state !== "ended" && round < rounds;

/**
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
export const ownRow = (app, { standings }) => standings.find(({ name }) => name === app.state.name);

/**
 * @param {App} app
 * @param {TournamentInfo} [tournament]
 */
export const organises = (app, tournament) =>
  tournament?.organiser === app.state.name && tournament.state !== "ended";

/**
 * Return whether the player organises a tournament, or has ever entered it.
 * @param {App} app
 * @param {TournamentInfo} [tournament]
 */
export const isOwn = (app, tournament) =>
  !!tournament && (organises(app, tournament) || !!ownRow(app, tournament));

/**
 * Return the table under way at which the player has a seat.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
export const ownTable = (app, { tables }) =>
  tables.find(({ room, points }) => !points && app.state.rooms.get(room)?.seat !== undefined);

/**
 * @param {TournamentInfo} tournament
 * @param {number} round
 */
export const roundName = ({ final, rounds }, round) =>
  final && round === rounds && round > 1 ? "the final" : `round ${round}`;

/**
 * Say how far a tournament has come.
 * @param {TournamentInfo | TournamentSummary} tournament
 */
export function stage({ state, round, rounds }) {
  if (state === "playing") return `Round ${round} of ${rounds}`;
  if (state === "ended") return `Ended after round ${round}`;
  return round ? `After round ${round} of ${rounds}` : `Before round 1 of ${rounds}`;
}

/**
 * Say in one sentence what happens next for the player.
 * @param {App} app
 * @param {TournamentInfo} tournament
 */
export function whatNext(app, tournament) {
  const { state, round, tables, standings, organiser } = tournament;
  const [me, next] = [ownRow(app, tournament), roundName(tournament, round + 1)];
  const isOrganiser = organises(app, tournament);
  if (state === "ended") {
    if (!round) return "It ended before its first round.";
    if (!me) return "The last round is over, and the standings are final.";
    return `It is over, and you finish in place ${me.place} of ${standings.length}.`;
  }
  if (tournament.paused)
    return `All tables wait until ${isOrganiser ? "you go" : `${organiser} goes`} on.`;
  const table = ownTable(app, tournament);
  if (table) return `Your game is on at table ${tables.indexOf(table) + 1}.`;
  const left = tables.filter(({ points }) => !points).length;
  const done = `when ${left === 1 ? "the last table has" : `${left} more tables have`} finished`;
  if (!hasRoundToCome(tournament)) return `The winner is known ${done}.`;
  if (!isOrganiser && !me) return `You are watching, and can join to play from ${next} on.`;
  if (!isOrganiser && me?.removed) return `${organiser} has removed you. You can still watch.`;
  if (!isOrganiser && me?.out) return "You sit out until you join again.";
  const plays = me && !me.out;
  if (state === "playing")
    return `${plays ? `You play in ${next}, which` : "The next round"} can start ${done}.`;
  if (tournament.ms_left !== undefined) return `After the break, ${next} starts by itself.`;
  if (!isOrganiser) return `When ${organiser} starts ${next}, this screen goes to your table.`;
  return round
    ? `Start ${next} when all are ready.`
    : "Let everyone scan the code, and then start round 1.";
}
