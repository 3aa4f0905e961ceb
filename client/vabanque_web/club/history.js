/** This module lists ended games, newest first. Each leads to its replay. */

/** @import { App } from "../app.js" */
/** @import { HistoryReply, PastGame } from "../generated/messages.js" */
/** @import { Page } from "./parts.js" */

import { button, h } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { toast } from "../notices.js";
import { emptyState, pager, playButton, signed, tabs } from "./parts.js";

/**
 * @param {App} app
 * @param {URLSearchParams} query
 * @returns {Promise<Page>}
 */
export async function historyPage(app, query) {
  const [name, before] = [query.get("name") || undefined, query.get("before") || undefined];
  const ladder = !name && query.has("ladder");
  /** @type {HistoryReply[]} */
  const [{ games, more }, onLadder] = await Promise.all([
    app.socket.ask("history", { name, before, ladder }),
    app.socket.ask("history", { ladder: true }),
  ]);
  const here = { club: "history", name, ladder: ladder ? 1 : 0 };
  const own = app.state.name;
  /** @type {Parameters<typeof tabs>[1]} */
  const choices = [
    ["All games", { club: "history" }, !name && !ladder],
    ["Yours", { club: "history", name: own }, name === own],
  ];
  if (onLadder.games.length) choices.push(["Bots' ladder", { club: "history", ladder: 1 }, ladder]);
  if (name && name !== own) choices.push([name, { club: "history", name }, true]);
  const advice = "A game comes here when it ends. Anyone can then replay it, with all cards open.";
  return {
    title: "History",
    content: [
      h("div", { class: "filters" }, tabs(app, choices)),
      games.length
        ? gameList(app, games, name ?? own)
        : emptyState(before ? "No older games" : "No games yet", advice, playButton(app)),
      pager(app, {
        Newest: !!before && here,
        Older: more && { ...here, before: games.at(-1)?.room },
      }),
      savedGameButton(app),
    ],
  };
}

/**
 * @param {App} app
 * @param {PastGame[]} games
 * @param {string} player Whose changes of rating are shown.
 */
export function gameList(app, games, player) {
  const cards = games.map((game) => {
    const onclick = () => app.go(game.room, "watch");
    const facts = [
      when(game.ended),
      game.reason !== "finished" && game.reason,
      game.locked && "locked",
    ];
    return h(
      "button",
      { type: "button", "data-key": game.room, onclick },
      h("img", { src: `/static/games/${game.game}/cover.svg`, alt: "" }),
      h(
        "span",
        { class: "about" },
        h(
          "strong",
          {},
          GAMES[game.game]?.title ?? game.game,
          " ",
          h("b", { class: "code" }, game.room),
        ),
        h("small", {}, facts.filter(Boolean).join(" · ")),
      ),
      ratedBadge(game, player),
      h("span", { class: "seats-played" }, finishers(game)),
    );
  });
  return h(
    "ul",
    { class: "games" },
    cards.map((card) => h("li", {}, card)),
  );
}

/**
 * @param {PastGame} game
 * @param {string} player
 */
function ratedBadge({ rated, ratings }, player) {
  const name = player.replace(/ \(bot\)$/, "");
  const change = ratings?.find((each) => each.name === player || each.name === name)?.change;
  if (change === undefined) return h("em", { class: "badge" }, rated ? "rated" : "unrated");
  return h("em", { class: change < 0 ? "badge fall" : "badge rise" }, `rated ${signed(change)}`);
}

/**
 * List a game's players, best first. A locked game's scores are known to its players alone.
 * @param {PastGame} game
 */
function finishers({ names, scores, winners }) {
  const seats = [...names.keys()].sort((one, other) => (scores ? scores[other] - scores[one] : 0));
  return seats.map((seat) => {
    const hasWon = winners?.includes(seat);
    return h(
      "span",
      { class: hasWon && "winner" },
      hasWon && h("span", { role: "img", "aria-label": "winner" }, "★"),
      h("bdi", {}, names[seat] || "Empty seat"),
      scores && h("small", {}, ` ${scores[seat].toLocaleString("en")} `),
    );
  });
}

/**
 * Say when a game ended, in the reader's time zone.
 * @param {string | undefined} time
 */
function when(time) {
  if (!time) return "";
  const date = new Date(time);
  const isThisYear = date.getFullYear() === new Date().getFullYear();
  /** @type {Intl.DateTimeFormatOptions} */
  const detail = isThisYear ? { hour: "2-digit", minute: "2-digit" } : { year: "numeric" };
  return date.toLocaleString("en-GB", { day: "numeric", month: "short", ...detail });
}

/** @param {App} app */
function savedGameButton(app) {
  const open = () => {
    const [file] = input.files ?? [];
    input.value = ""; // or the same file could not be chosen twice
    if (!file) return;
    import("../replay/open.js").then(
      ({ openRecordFile }) => openRecordFile(app, file),
      () => toast("The replay did not load.", ["Try again", () => location.reload()]),
    );
  };
  const input = h("input", { type: "file", hidden: true, onchange: open });
  const choose = button("Open a saved game", () => input.click(), { class: "quiet" });
  return h("div", { class: "actions" }, choose, input);
}
