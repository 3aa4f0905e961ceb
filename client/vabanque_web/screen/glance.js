/** This module says what one glance at each game should tell: the scores, and the last move. */

/** @import { Game, Scene } from "../games/contract.js" */
/** @import { RiffifiScene } from "../games/riffifi/story.js" */
/** @import { CasinoScene } from "../games/vabanque/story.js" */
/** @import { VabanqueEvent } from "../generated/vabanque.js" */

import * as riffifi from "../games/riffifi/game.js";
import * as vabanque from "../games/vabanque/game.js";
import { LETTERS } from "../games/vabanque/words.js";

/**
 * @typedef {object} Glance
 * @property {Game} game
 * @property {(scene: Scene) => string[]} scores By seat, in five characters at most.
 * @property {(scene: Scene) => string} round
 * @property {(scene: Scene) => boolean} isPayout
 * @property {(scene: any) => [text: string, seat?: number]} news A few words, to follow a mark.
 */

const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {CasinoScene & {lastEvent?: VabanqueEvent}} scene
 * @returns {[string, number?]}
 */
function casinoNews({ view, payees, lastEvent: event }) {
  const payee = payees?.at(-1);
  if (payee) return [`gets ${short.format(payee.amount)}`, payee.seat];
  if (view.phase === "payout") return ["Payout"];
  if (!event || !("table" in event) || event.kind === "payout") {
    return [view.phase === "over" ? "Game over" : "A new round"];
  }
  const letter = LETTERS[event.table];
  if (event.kind === "chip") return [`puts ${event.value} on ${letter}`, event.seat];
  if (event.kind === "card") return [`lays a card at ${letter}`, event.seat];
  const verb = event.kind === "start" ? "starts at" : event.steps ? "walks to" : "stays at";
  return [`${verb} ${letter}`, event.seat];
}

/**
 * @param {RiffifiScene} scene
 * @returns {[string, number?]}
 */
function robbersNews({ event }) {
  if (event?.kind === "play") return [`plays ${event.colour} ${event.value}`, event.seat];
  if (event?.kind === "collect") return [`takes ${event.amount} ${event.colour}`, event.seat];
  return [event?.kind === "score" ? "The loot is counted" : "New hands"];
}

/**
 * Count the chips in hand with the points, or a card would stand still for a whole round.
 * @param {RiffifiScene} scene
 */
function robbersScores({ view, toMove }) {
  const isCounted = view.hand_sizes.every((size) => !size) && !toMove.length;
  return view.points.map((points, seat) => {
    const loot = isCounted ? [] : Object.values(view.loot[seat]);
    return String(loot.reduce((sum, chips) => sum + chips, points));
  });
}

/** @type {Record<string, Glance>} */
export const GLANCES = {
  vabanque: {
    game: vabanque,
    scores: ({ view }) => view.money.map(short.format),
    round: ({ view }) => `${view.round} of 4`,
    isPayout: ({ view }) => view.phase === "payout",
    news: casinoNews,
  },
  riffifi: {
    game: riffifi,
    scores: robbersScores,
    round: ({ view }) => `${view.round} of ${view.rounds}`,
    isPayout: (scene) => /** @type {RiffifiScene} */ (scene).event?.kind === "score",
    news: robbersNews,
  },
};
