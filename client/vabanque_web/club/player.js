/** This module is a player's page: their ratings, their record against you, and their last games. */

/** @import { App } from "../app.js" */
/** @import { PlayerRating, PlayerReply } from "../generated/messages.js" */
/** @import { Page } from "./parts.js" */

import { button, h } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { ratingChart } from "./chart.js";
import { linkButton, memberOffer } from "./entrance.js";
import { gameList } from "./history.js";
import { emptyState, gamesAndWins, labels, playButton } from "./parts.js";

/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/**
 * @param {App} app
 * @param {URLSearchParams} query
 * @returns {Promise<Page>}
 */
export async function playerPage(app, query) {
  /** @type {PlayerReply} */
  const player = await app.socket.ask("get_player", { name: query.get("name") || app.state.name });
  const { bot, games, member, ratings } = player;
  const name = bot ? `${player.name} (bot)` : player.name;
  const isYou = !bot && name === app.state.name;
  const ratingSide = h(
    "section",
    {},
    h(
      "p",
      { class: "who" },
      labels(player, isYou),
      !bot && h("em", { class: "badge" }, member ? "member" : "guest"),
      isYou && linkButton(app),
    ),
    isYou && memberOffer(app),
    ratings.map((rating) => ratingCard(rating)),
    !ratings.length && noRating(app, player, isYou),
  );
  const gameSide = h(
    "section",
    {},
    !isYou && recordAgainstYou(player),
    h("h2", {}, "Last games"),
    games.length
      ? [
          gameList(app, games, name),
          button("All of them", () => app.visit({ club: "history", name })),
        ]
      : h("p", { class: "faint" }, "None yet. A game comes here when it ends."),
  );
  return { title: player.name, content: [h("div", { class: "sides" }, ratingSide, gameSide)] };
}

/** @param {PlayerRating} rating */
function ratingCard(rating) {
  const { game, place, provisional } = rating;
  const standing = provisional
    ? "Provisional"
    : `${place}${SUFFIXES[ORDINALS.select(place)]} place`;
  return h(
    "article",
    { class: "panel" },
    h(
      "header",
      {},
      h(
        "div",
        { class: "about" },
        h("h2", {}, GAMES[game]?.title ?? game),
        h("small", {}, h("b", {}, standing), ` · ${gamesAndWins(rating)}`),
      ),
      h("b", { class: "rating" }, h("span", { class: "unseen" }, "rating "), rating.rating),
    ),
    ratingChart(rating),
  );
}

/**
 * @param {App} app
 * @param {PlayerReply} player
 * @param {boolean} isYou
 */
function noRating(app, { member, bot }, isYou) {
  if (!member && !bot) return !isYou && emptyState("No rating", "Only members are rated.");
  const advice = "A rating and its chart start with the season's first rated game, from 1500.";
  return emptyState("No rating this season", advice, isYou && playButton(app));
}

/**
 * Build the record between two players. The reply counts from the other's side.
 * @param {PlayerReply} player
 */
function recordAgainstYou({ ahead, level, behind }) {
  const counts = Object.entries({ "you ahead": behind, level, "you behind": ahead });
  const tally = counts.map(([words, count]) =>
    h("li", {}, h("b", {}, count), " ", h("small", {}, words)),
  );
  return [
    h("h2", {}, "Against you"),
    ahead + level + behind
      ? h("ul", { class: "panel tally" }, tally)
      : h("p", { class: "faint" }, "You have not both been rated in one game yet."),
  ];
}
