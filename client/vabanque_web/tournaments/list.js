/** This module lists tournaments: the open ones in the lobby, and the ended ones in the club. */

/** @import { App } from "../app.js" */
/** @import { Page } from "../club/parts.js" */
/** @import { TournamentList, TournamentSummary } from "../generated/messages.js" */

import { counted, emptyState } from "../club/parts.js";
import { h, redraw } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { hasRoundToCome, isOwn, stage, titleOf } from "./facts.js";

/**
 * Fill the lobby's list, with the player's own tournaments first.
 * @param {App} app
 * @param {HTMLElement} list
 */
export function drawOpen(app, list) {
  const { tournaments, listedTournaments } = app.state;
  const own = [...tournaments.values()]
    .filter((it) => it.state !== "ended" && isOwn(app, it))
    .map((it) => ({ ...it, entrants: it.standings.length }));
  const others = listedTournaments.filter((it) => !isOwn(app, tournaments.get(it.tournament)));
  redraw(list, [own, others], () => [
    own.map((it) => row(app, it, "Yours")),
    others.map((it) => row(app, it, hasRoundToCome(it) ? "Join" : "Watch")),
  ]);
}

/**
 * @param {App} app
 * @returns {Promise<Page>}
 */
export async function endedPage(app) {
  /** @type {TournamentList} */
  const { tournaments } = await app.socket.ask("list_tournaments", { ended: true });
  app.ask("list_tournaments", {}); // the two replies look alike, and the state keeps the last
  const rows = tournaments.map((it) => row(app, it, "Results"));
  const advice = "A tournament comes here when it ends. Anyone can open one from the lobby.";
  const list = rows.length
    ? h("ul", { class: "rows" }, rows)
    : emptyState("No tournaments yet", advice);
  return { title: "Tournaments", content: [list] };
}

/**
 * @param {App} app
 * @param {TournamentSummary} tournament
 * @param {"Yours" | "Join" | "Watch" | "Results"} action
 */
function row(app, tournament, action) {
  const { tournament: code, name, game, entrants, locked, ended } = tournament;
  const when = ended && new Date(ended).toLocaleDateString("en", { dateStyle: "medium" });
  const facts = [counted(entrants, "player"), name && GAMES[game]?.title, locked && "locked"];
  const onclick = () => app.go(code, action === "Join" ? "join" : "watch");
  return h(
    "li",
    { class: "actions" },
    h(
      "button",
      { type: "button", class: "row", "data-key": code, onclick },
      h(
        "span",
        {},
        h("strong", {}, h("bdi", {}, titleOf(tournament))),
        h("small", {}, when || stage(tournament)),
        h("small", {}, facts.filter(Boolean).join(" · ")),
      ),
      h("em", { class: /Yours|Join/.test(action) ? "badge lit" : "badge" }, action),
    ),
    action === "Join" && iconButton("eye", `Only watch ${code}`, () => app.go(code, "watch")),
  );
}
