/** This module shows a round under way: a card for each table, one board, and the standings. */

/** @import { View } from "./main.js" */
/** @import { Look } from "./pager.js" */
/** @import { TournamentShow } from "./tournament.js" */

import { h } from "../dom.js";
import { LiveCard, stillCard } from "./card.js";
import { Spotlight } from "./live.js";
import { Pager } from "./pager.js";
import { rankRow, ranksOf } from "./parts.js";

const SPOTLIGHT_MS = 12_000;

/**
 * More columns of cards leave less for the board, and four leave nothing. That is the last resort
 * before the cards take turns.
 * @type {Look[]}
 */
const LOOKS = [
  [1, 1.3],
  [1, 1.15],
  [1, 1],
  [2, 1],
  [3, 1],
  [4, 1],
  [3, 1],
];

/** @param {number} index */
export const tableLabel = (index) => `Table ${index + 1}`;

/**
 * @param {TournamentShow} show
 * @returns {View}
 */
export function roundView(show) {
  const element = h("div", { class: "s-round" });
  const tables = new Pager("s-cards", "Tables", LOOKS, ([columns]) => {
    element.dataset.columns = String(columns);
  });
  const ranks = new Pager("s-ranks", "Standings", [
    [1, 1.25],
    [1, 1],
  ]);
  const spotlight = new Spotlight();
  element.append(tables.element, spotlight.element, ranks.element);
  /** @type {(LiveCard | undefined)[]} */
  let cards = [];
  let litAt = 0;

  function update() {
    const { info } = show;
    const games = info.tables.map(({ room }) => show.games.get(room));
    // A table's points wait until its last payout has been shown.
    const shown = info.tables.map((table, index) =>
      games[index]?.playback.isBehind ? { ...table, points: undefined } : table,
    );
    tables.update(shown, () => {
      cards = shown.map(({ names, points }, index) =>
        points ? undefined : new LiveCard(tableLabel(index), names),
      );
      return shown.map((table, at) => cards[at]?.element ?? stillCard(tableLabel(at), table));
    });
    ranks.update(info.standings, () => ranksOf(info.standings).map(rankRow));

    const lit = spotlight.live;
    const after = lit ? games.indexOf(lit) + 1 : 0;
    const queue = [...games.slice(after), ...games.slice(0, after)].filter(
      (live) => live && !live.isOver,
    );
    const isDue = !lit || lit.isOver || Date.now() - litAt >= SPOTLIGHT_MS;
    const payer = [lit, ...queue].find((live) => live?.isPaying);
    const next = payer ?? (isDue ? queue[0] : lit) ?? lit;
    if (next !== lit || payer) litAt = Date.now();
    if (next) spotlight.draw(next, tableLabel(games.indexOf(next)));
    for (const [index, live] of games.entries()) if (live) cards[index]?.draw(live, live === next);
  }
  return { element, update };
}
