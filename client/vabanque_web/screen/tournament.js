/** This module shows a tournament: the welcome, each seating, round and break, and the winners. */

/** @import { Message, TournamentInfo } from "../generated/messages.js" */
/** @import { BigScreen, Stage, View } from "./main.js" */
/** @import { Look } from "./pager.js" */

import { h, redraw } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { recall } from "../saved.js";
import { stillCard } from "./card.js";
import { LiveGame } from "./live.js";
import { sentenceStage } from "./notices.js";
import { PAGE_MS, Pager } from "./pager.js";
import { counted, guest, invitation, podiumView, rankRow, ranksOf, welcomeView } from "./parts.js";
import { roundView, tableLabel } from "./round.js";

const SEATING_MS = 15_000;
const LAST_PAYOUT_MS = 30_000;
const WINNERS_MS = 90_000;
const LONGEST_BREAK_MS = 30 * 60_000;

/** A tournament's show watches the tables of the present round, and says which stage is due. */
export class TournamentShow {
  /** @type {Map<string, LiveGame | undefined>} By room, for each table that is watched. */
  games = new Map();
  /** @type {TournamentInfo | undefined} */
  #info;
  #infoAt = 0;
  /** @type {[TournamentInfo, number] | undefined} A new round that waits for the last payout. */
  #coming;
  /** When its state last changed. */
  #stateAt = 0;
  #seatingAt = -Infinity;
  #seatingPages = 1;

  /**
   * @param {BigScreen} screen
   * @param {string} code
   */
  constructor(screen, code) {
    this.screen = screen;
    this.code = code;
  }

  /** What the server last said of it. Only a stage's view may ask. */
  get info() {
    return /** @type {TournamentInfo} */ (this.#info);
  }

  /** Whether a screen that chooses for itself should stay here, even if there is a newer one. */
  get isWorthStaying() {
    if (!this.#info?.round) return false;
    const most = { playing: Infinity, waiting: LONGEST_BREAK_MS, ended: WINNERS_MS };
    return Date.now() - this.#stateAt < most[this.#info.state];
  }

  watch() {
    const { code, screen } = this;
    for (const room of this.games.keys()) this.#watchTable(room);
    const password = recall(`screen.${code}`);
    return screen.socket.ask("watch_tournament", { tournament: code, password });
  }

  close() {
    this.#leaveTables();
    this.screen.socket
      .ask("watch_tournament", { tournament: this.code, on: false })
      .catch(() => {}); // or it ends with the socket
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "tournament" && message.tournament === this.code) this.#hear(message);
    const room = this.screen.state.rooms.get(("room" in message && message.room) || "");
    if (!room?.push?.view || !this.games.has(room.code)) return;
    const live = this.games.get(room.code) ?? new LiveGame(room, () => this.screen.changed());
    this.games.set(room.code, live);
    live.follow();
  }

  /** @param {TournamentInfo} info */
  #hear(info) {
    const isNext = info.round !== this.#info?.round;
    // A very short break is never pushed.
    if (isNext && this.#info?.state === "playing" && !this.#coming) this.#stateAt = Date.now();
    if (isNext && this.#isStillPaying) this.#coming = [info, Date.now()];
    else this.#setInfo(info, Date.now());
  }

  /**
   * @param {TournamentInfo} info
   * @param {number} heardAt
   */
  #setInfo(info, heardAt) {
    const before = this.#info;
    [this.#info, this.#infoAt, this.#coming] = [info, heardAt, undefined];
    if (before?.state !== info.state) this.#stateAt = Date.now();
    if (before && before.round !== info.round) {
      this.#leaveTables();
      [this.#seatingAt, this.#seatingPages] = [Date.now(), 1];
    }
    for (const { room, points } of info.tables) {
      if (points || this.games.has(room)) continue;
      this.games.set(room, undefined);
      this.#watchTable(room);
    }
  }

  /** @param {string} room */
  #watchTable(room) {
    this.screen.watch(room, this.code).catch(() => {}); // its card still has names and points
  }

  #leaveTables() {
    for (const [room, live] of this.games) {
      live?.playback.stop();
      this.screen.leave(room);
    }
    this.games.clear();
  }

  /** @returns {Stage | undefined} */
  stage() {
    if (this.#coming && !this.#isStillPaying) this.#setInfo(...this.#coming);
    if (!this.#info) return undefined;
    const { name, game, state, round, rounds, final, paused, standings } = this.#info;
    const title = name || `${GAMES[game].title} tournament`;
    const which = final && round === rounds ? "The final" : `Round ${round} of ${rounds}`;
    /** @type {(kind: string, status: string, build: () => View) => Stage} */
    const stage = (kind, status, build) => ({
      ...{ key: `${kind} ${this.code} ${round}`, build, title, status },
      pause: paused ? "Paused" : undefined,
    });
    if (!round) {
      if (state === "ended") return sentenceStage(`Tournament ${this.code} was called off.`);
      const facts = [name && GAMES[game].title, counted(rounds, "round")];
      const come = standings.filter(({ removed }) => !removed).length;
      const status = [...facts, counted(come, "player")].filter(Boolean).join(" · ");
      return stage("welcome", status, () => this.#welcomeView());
    }
    if (state === "playing" && this.#isSeating) {
      return stage("seating", `${which} · find your table`, () => this.#seatingView());
    }
    if (state === "playing" || this.#isStillPaying) {
      const code = round < rounds && state !== "ended" ? this.code : undefined;
      return { ...stage("round", which, () => roundView(this)), code };
    }
    this.#leaveTables();
    if (state === "waiting") {
      return stage("break", `After round ${round} of ${rounds}`, () => this.#breakView());
    }
    const status = `The winners, after ${counted(round, "round")}`;
    return stage("winners", status, () => podiumView(ranksOf(standings), " points"));
  }

  get #isSeating() {
    return Date.now() - this.#seatingAt < Math.max(SEATING_MS, this.#seatingPages * PAGE_MS);
  }

  /** The server ends a round with its last move, but the room has yet to see the payout. */
  get #isStillPaying() {
    if (this.#isSeating || Date.now() - this.#stateAt > LAST_PAYOUT_MS) return false;
    return [...this.games.values()].some((live) => live?.playback.isBehind);
  }

  #welcomeView() {
    const invite = invitation(this.screen, this.code, "Scan to play");
    return welcomeView(invite, "Who has come", [], (pager) => {
      const guests = this.info.standings.filter(({ removed }) => !removed);
      guests.sort((a, b) => a.name.localeCompare(b.name));
      pager.update(guests, () =>
        guests.length
          ? guests.map(({ name, away, out }) =>
              guest(name, out ? "sits out" : away ? "away" : "", { isAway: away || out }),
            )
          : [guest("Nobody yet. Be the first!", "", { isAway: true })],
      );
    });
  }

  #cards() {
    return this.info.tables.map((table, index) => stillCard(tableLabel(index), table));
  }

  #seatingView() {
    const count = this.info.tables.length;
    /** @type {Look[]} */
    const looks = [
      [2, 2.6],
      [3, 2.2],
      [3, 1.8],
      [4, 1.5],
      [4, 1.25],
      [5, 1.1],
      [4, 1],
      [4, 1.25],
    ];
    const pager = new Pager(
      "s-cards s-seating",
      "",
      looks.map(([columns, size]) => [Math.min(columns, count), size]),
    );
    const update = () => {
      pager.update(this.info.tables, () => this.#cards());
      this.#seatingPages = Math.max(this.#seatingPages, pager.pages);
    };
    return { element: pager.element, update };
  }

  #breakView() {
    const across = Math.min(2, this.info.tables.length);
    /** @type {Look[]} */
    const looks = [
      [across, 1.6],
      [across, 1.3],
      [3, 1],
    ];
    const results = new Pager("s-cards", "Results", looks);
    const ranks = new Pager("s-ranks", "Standings", [
      [1, 1.5],
      [1, 1.2],
      [1, 1],
    ]);
    const invite = invitation(this.screen, this.code, "Come and join");
    const next = h("p", { class: "s-next", role: "timer" });
    const aside = h("div", { class: "s-aside" }, next, invite.element);
    const update = () => {
      const { tables, standings, round, rounds, final } = this.info;
      const which = final && round + 1 === rounds ? "The final" : `Round ${round + 1}`;
      const left = this.#countdown();
      redraw(next, [which, left], () => [
        `${which} ${left ? "starts in" : "is next"}`,
        left && h("b", {}, left),
      ]);
      invite.update();
      results.update(tables, () => this.#cards());
      ranks.update(standings, () => ranksOf(standings).map(rankRow));
    };
    const element = h("div", { class: "s-break" }, results.element, ranks.element, aside);
    return { element, update };
  }

  #countdown() {
    const { ms_left } = this.info;
    if (ms_left === undefined) return "";
    const seconds = Math.ceil(Math.max(0, ms_left - (Date.now() - this.#infoAt)) / 1000);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }
}
