/** This module shows one ordinary room: its seats, its game, its result, and then its rematch. */

/** @import { GameOver, Message } from "../generated/messages.js" */
/** @import { Room } from "../state.js" */
/** @import { BigScreen, Stage, View } from "./main.js" */

import { h } from "../dom.js";
import { GAMES } from "../generated/catalog.js";
import { isAway, seatNote } from "../screens/seats.js";
import { LiveCard } from "./card.js";
import { GLANCES } from "./glance.js";
import { LiveGame, Spotlight } from "./live.js";
import { sentenceStage } from "./notices.js";
import { Pager } from "./pager.js";
import { guest, invitation, podiumView, welcomeView } from "./parts.js";

const RESULT_MS = 30_000;
const RESULT_BEFORE_REMATCH_MS = 8000;
const REMATCH_FILLS_MS = 120_000;

/** A room's show follows one code, and says which stage is due. */
export class RoomShow {
  /** @type {LiveGame | undefined} */
  #live;
  #rematch = "";
  #openedAt = Date.now();
  #overAt = Infinity;

  /**
   * @param {BigScreen} screen
   * @param {string} code
   */
  constructor(screen, code) {
    this.screen = screen;
    this.code = code;
  }

  get #room() {
    return this.screen.state.rooms.get(this.code);
  }

  /** Whether a screen that chooses for itself should stay here. */
  get isWorthStaying() {
    if (this.#room?.ending) return Date.now() - this.#overAt < RESULT_MS;
    if (this.#live) return this.#room?.info?.state !== "paused";
    return Date.now() - this.#openedAt < REMATCH_FILLS_MS;
  }

  watch() {
    return this.screen.watch(this.code, this.code);
  }

  close() {
    this.#live?.playback.stop();
    this.screen.leave(this.code);
  }

  /** @param {Message} message */
  receive(message) {
    const room = this.#room;
    if (!room || !("room" in message) || message.room !== this.code) return;
    if (message.type === "notice" && message.kind === "rematch") {
      this.#rematch = message.rematch ?? "";
    }
    if (room.push?.view) this.#live ??= new LiveGame(room, () => this.screen.changed());
    this.#live?.follow();
  }

  /** @returns {Stage | undefined} */
  stage() {
    const [room, live, { code }] = [this.#room, this.#live, this];
    if (!room) return undefined;
    const { title } = GAMES[room.joined.game];
    if (room.ending && (!live || live.isOver)) return this.#result(room, room.ending, title);
    if (!live) {
      const open = room.seats.filter((seat) => seat.open).length;
      const status = open ? `Waiting for ${open} more` : "The game begins";
      return { key: `seats ${code}`, build: () => this.#seatsView(room), title, status };
    }
    const pause = room.info?.paused_by && `Paused by ${room.info.paused_by}`;
    const status = room.info?.state === "paused" ? "Everyone is away" : `Room ${code}`;
    return { key: `game ${code}`, build: () => gameView(live), title, status, pause };
  }

  /**
   * @param {Room} room
   * @param {GameOver} ending
   * @param {string} title
   * @returns {Stage}
   */
  #result(room, { scores = [], winners }, title) {
    this.#overAt = Math.min(this.#overAt, Date.now());
    if (this.#rematch && Date.now() - this.#overAt >= RESULT_BEFORE_REMATCH_MS) {
      this.screen.followRematch(this.code, this.#rematch);
    }
    if (!winners.length) return sentenceStage(`The game in room ${this.code} was abandoned.`);
    const ranks = room.seats
      .map(({ seat, name = "" }) => ({
        seat,
        name,
        place: 1 + scores.filter((score) => score > scores[seat]).length,
        score: GLANCES[room.joined.game].game.formatScore(scores[seat]),
      }))
      .sort((one, other) => one.place - other.place);
    const outcome = winners.length > 1 ? "A shared win" : "The winner";
    const status = this.#rematch ? "A rematch is coming" : outcome;
    return { key: `result ${this.code}`, build: () => podiumView(ranks, ""), title, status };
  }

  /** @param {Room} room */
  #seatsView(room) {
    const invite = invitation(this.screen, room.code, "Scan to sit down");
    return welcomeView(invite, "Seats", [room.joined.game], (pager) =>
      pager.update(room.seats, () =>
        room.seats.map((seat) =>
          guest(seat.name ?? "Open seat", seatNote(seat), {
            seat: seat.seat,
            isAway: seat.open || isAway(seat),
          }),
        ),
      ),
    );
  }
}

/**
 * @param {LiveGame} live
 * @returns {View}
 */
function gameView(live) {
  const spotlight = new Spotlight();
  const pager = new Pager("s-cards", "", [
    [1, 1.6],
    [1, 1.3],
    [1, 1],
  ]);
  /** @type {LiveCard} */
  let card;
  return {
    element: h("div", { class: "s-single" }, spotlight.element, pager.element),
    update() {
      pager.update(live.roster.names, () => {
        card = new LiveCard("Round", live.roster.names);
        return [card.element];
      });
      card.draw(live, false);
      spotlight.draw(live, "");
    },
  };
}
