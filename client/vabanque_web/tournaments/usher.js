/** This module brings the player into a tournament, and to their table in each round. */

/** @import { App } from "../app.js" */
/** @import { TournamentInfo } from "../generated/messages.js" */

import { chime, toast } from "../notices.js";
import { hasRoundToCome, isOwn } from "./facts.js";

const CHECK_MS = 500;
const RESULTS_MS = 4000;
const LONGEST_WAIT_MS = 45_000;

/** The usher follows the player's tournaments, whichever screen is on show. */
export class Usher {
  /** @type {Set<string>} The player is led to each table once, and may then look elsewhere. */
  #tablesShown = new Set();
  /** @type {Map<string, string>} Each tournament's organiser, as last heard. */
  #organisers = new Map();

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    app.listeners.add((message) => {
      if (message.type === "welcome") this.#followAgain();
      if (message.type === "joined") this.#leadToTable();
      if (message.type === "tournament") this.#noteOrganiser(message);
      if (message.type === "tournament" || message.type === "joined") this.#noteTables();
    });
    for (const tournament of app.state.tournaments.values()) this.#noteOrganiser(tournament);
    this.#noteTables();
    this.#leadToTable();
  }

  /**
   * Follow a tournament, and enter a newcomer who came to play. A refusal is thrown.
   * @param {string} code
   * @param {"join" | "watch"} how
   * @param {string} [password]
   */
  async enter(code, how, password) {
    const { app } = this;
    const request = { tournament: code, password };
    this.#dropWatched(code);
    /** @type {TournamentInfo} */
    const tournament = await app.socket.ask("watch_tournament", request);
    if (how === "join" && !isOwn(app, tournament) && hasRoundToCome(tournament)) {
      await app.ask("join_tournament", request);
    }
    if (app.code === code) history.replaceState("watch", "");
  }

  #leadToTable() {
    const { app } = this;
    for (const { code, joined, seat, ending } of app.state.rooms.values()) {
      if (!joined.tournament || seat === undefined || this.#tablesShown.has(code)) continue;
      this.#tablesShown.add(code);
      if (ending || code === app.code) continue;
      chime();
      this.#goAfterResults(code);
    }
  }

  /**
   * Go to a table once the last game has been shown to its end, or a clock runs for the player.
   * @param {string} code
   */
  #goAfterResults(code) {
    const { app } = this;
    const [last, latest] = [app.room, Date.now() + LONGEST_WAIT_MS];
    const mayWait = () => {
      const next = app.state.rooms.get(code);
      if (!last?.ending || last !== app.room || (next?.turn && next.joined.turn_ms)) return false;
      return Date.now() < Math.min(last.resultsShownAt + RESULTS_MS, latest);
    };
    if (!mayWait()) return app.go(code);
    toast("The next round has begun. Your table follows the results.", ["Go", () => app.go(code)]);
    const timer = setInterval(() => {
      if (mayWait()) return;
      clearInterval(timer);
      if (app.state.rooms.has(code) && app.code !== code) app.go(code);
    }, CHECK_MS);
  }

  /** Have each room keep its table, which the tournament lists only until the next round. */
  #noteTables() {
    const { tournaments, rooms } = this.app.state;
    for (const table of [...tournaments.values()].flatMap(({ tables }) => tables)) {
      const room = rooms.get(table.room);
      if (room) room.table = table;
    }
  }

  /** Watching ends with a connection, and a tournament that ended meanwhile is not pushed. */
  #followAgain() {
    const { app } = this;
    for (const { tournament, state } of app.state.tournaments.values()) {
      if (state === "ended" || tournament === app.code) continue;
      app.socket
        .ask("watch_tournament", { tournament, password: app.passwords.get(tournament) })
        .catch((error) => error.code === "offline" || app.state.tournaments.delete(tournament));
    }
  }

  /** @param {string} kept The one tournament that the player goes on watching. */
  #dropWatched(kept) {
    const { app } = this;
    for (const [code, tournament] of app.state.tournaments) {
      if (code === kept || isOwn(app, tournament)) continue;
      app.state.tournaments.delete(code);
      app.socket.ask("watch_tournament", { tournament: code, on: false }).catch(() => {});
    }
  }

  /** @param {TournamentInfo} tournament */
  #noteOrganiser({ tournament: code, organiser }) {
    const { app } = this;
    const former = this.#organisers.get(code) ?? organiser;
    this.#organisers.set(code, organiser);
    if (former === organiser) return;
    const who = organiser === app.state.name ? "You are" : `${organiser} is`;
    const news = `${who} now the organiser of ${code}.`;
    toast(news, code === app.code ? undefined : ["Open", () => app.go(code, "watch")]);
  }
}
