/** This module gets an ended game's steps and reviews from the server. */

/** @import { App } from "../app.js" */
/** @import { Message, ReplayReply } from "../generated/messages.js" */
/** @import { ReviewState } from "./viewer.js" */

import { RequestError } from "../socket.js";

const PIECES = /.{1,2000}/gsu;

/** A remote game is a room's, or a saved record that the server holds for this connection. */
export class RemoteGame {
  /** @type {Map<number, ReviewState>} By seat. */
  reviews = new Map();
  /** @type {Promise<void> | undefined} */
  #upload;
  #app;
  #room;
  #text;

  /**
   * @param {App} app
   * @param {{room?: string, text?: string}} origin A room's code, or a record's text.
   */
  constructor(app, { room, text }) {
    this.#app = app;
    this.#room = room;
    this.#text = text;
  }

  /**
   * Fetch every step. A refusal is thrown as a `RequestError`.
   * @returns {Promise<ReplayReply>}
   */
  async replay() {
    const steps = [];
    for (;;) {
      const page = await this.#ask("get_replay", { start: steps.length });
      steps.push(...page.steps);
      if (steps.length >= page.total) return { ...page, start: 0, steps };
    }
  }

  /**
   * Have a seat's review worked out, unless that is done or under way.
   * @param {number} seat
   */
  review(seat) {
    const known = this.reviews.get(seat);
    if (!known || known.problem) this.#order(seat);
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "welcome") this.#resume();
    if (!("seat" in message) || message.seat === undefined || message.room !== this.#room) return;
    const { seat } = message;
    if (!this.reviews.has(seat)) return;
    if (message.type === "review") this.reviews.set(seat, { review: message });
    if (message.type === "review_progress") this.reviews.set(seat, { progress: message });
    if (message.type === "error") this.reviews.set(seat, { problem: message.message });
  }

  /** Ask again for what the last connection took with it. */
  #resume() {
    this.#upload = undefined;
    for (const [seat, { review }] of this.reviews) if (!review) this.#order(seat);
  }

  /** @param {number} seat */
  async #order(seat) {
    this.reviews.set(seat, {});
    try {
      await this.#ask("review", { seat });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.reviews.set(seat, { problem: error.message });
      this.#app.changed();
    }
  }

  /**
   * @param {"get_replay" | "review"} type
   * @param {{start: number} | {seat: number}} fields
   */
  async #ask(type, fields) {
    const { socket, passwords } = this.#app;
    const room = this.#room;
    if (room) return socket.ask(type, { ...fields, room, password: passwords.get(room) });
    this.#upload ??= this.#send().catch((error) => {
      this.#upload = undefined;
      throw error;
    });
    await this.#upload;
    return socket.ask(type, fields);
  }

  async #send() {
    const pieces = this.#text?.match(PIECES) ?? [""];
    for (const [piece, text] of pieces.entries()) {
      await this.#app.socket.ask("replay_record", { text, piece, more: piece < pieces.length - 1 });
    }
  }
}
