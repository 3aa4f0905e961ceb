/** This module turns Vabanque's events into scenes. No push shows a payout, so it is rebuilt here. */

/** @import { PayoutEvent, RevealedCard, VabanqueEvent, VabanquePrivate, VabanqueView } from "../../generated/vabanque.js" */
/** @import { Scene } from "../contract.js" */
/** @import { Roster } from "../roster.js" */
/** @import { Payee } from "./words.js" */

import { gets, LETTERS, payees, turnedUp, worth } from "./words.js";

/**
 * A view is the server's, or a step of a payout. Then `turned` is the last table whose cards lie
 * face up, or -1.
 * @typedef {Omit<VabanqueView, "phase" | "cards"> & {
 *   phase: VabanqueView["phase"] | "payout",
 *   cards: (Omit<RevealedCard, "card"> & Partial<RevealedCard>)[],
 *   turned?: number,
 * }} View
 */

/**
 * A payout is all that one round's end showed.
 * @typedef {{round: number, chips: number[], cards: RevealedCard[], paid: PayoutEvent[]}} Payout
 */

/**
 * @typedef {object} Extras
 * @property {number[][]} stacks The values of the chips on each table.
 * @property {Payout} [lastPayout]
 * @property {Payee[]} [payees] Those paid so far by the table just turned, once its sum is told.
 * @property {string[]} [hidden] The terms that a lesson has yet to explain, such as "chip".
 */

/** @typedef {Scene<View, VabanquePrivate> & Extras} CasinoScene */

/** @type {Record<string, number>} In seconds, by the kind of event or of payout step. */
const HOLD = { chip: 0.5, round: 1, walk: 1.1, reveal: 1.4, idle: 0.7, turn: 1.1, pay: 2.2 };
const MOVE_HOLD = 0.8;

/** A story keeps running totals of the events so far, and tells each new one. */
export class Story {
  /** @type {number[][]} */
  wonByRound = [];
  #round = 1;
  #order;
  #pawns;
  #money;
  /** @type {{table: number, value: number}[]} */
  #chips = [];
  /** @type {Payout | undefined} */
  #lastPayout;

  /** @param {Roster} roster */
  constructor(roster) {
    this.roster = roster;
    this.#order = roster.names.map((_, seat) => seat);
    this.#pawns = this.#order.map((seat) => 2 * seat); // a free start's events replace them all
    this.#money = this.#order.map(() => 0);
  }

  /**
   * @param {VabanqueEvent[]} events
   * @param {Scene<View, VabanquePrivate>} settled
   * @returns {CasinoScene[]}
   */
  scenes(events, settled) {
    const scenes = [];
    /** @type {string[]} */
    let words = [];
    for (const [index, event] of events.entries()) {
      if (event.kind === "reveal") {
        scenes.push(...this.#payout(event.cards, events.slice(index + 1), settled, words));
        words = [];
      } else if (event.kind !== "payout") {
        words.push(this.#follow(event, events.slice(index + 1), settled));
      }
    }
    const hold = events.length ? (HOLD[events[events.length - 1].kind] ?? MOVE_HOLD) : 0;
    const stacks = this.#stacks(settled.view);
    return [...scenes, { ...settled, words, hold, stacks, lastPayout: this.#lastPayout }];
  }

  /** @param {View} view */
  #stacks(view) {
    return view.chips.map((_, table) =>
      this.#chips.filter((chip) => chip.table === table).map((chip) => chip.value),
    );
  }

  /**
   * Add an event to the totals, and return its sentence.
   * @param {Exclude<VabanqueEvent, {kind: "reveal" | "payout"}>} event
   * @param {VabanqueEvent[]} later
   * @param {Scene<View, VabanquePrivate>} settled
   */
  #follow(event, later, settled) {
    const { roster } = this;
    if (event.kind === "timeout") return roster.timedOut(event.seat);
    if (event.kind === "round") {
      [this.#round, this.#order] = [event.round, event.order];
      const order = event.order.map((seat) => roster.who(seat)).join(", ");
      return `${event.round === 1 ? "The order is" : `Round ${event.round}, richest first`}: ${order}.`;
    }
    const table = `table ${LETTERS[event.table]}`;
    if (event.kind === "chip") {
      this.#chips.push(event);
      const chip = `${event.value} on ${table}`;
      return roster.narrateMove(event, "put", chip, `a chip of ${chip}`);
    }
    if (event.kind === "card") {
      const card = this.#cardLaid(event.seat, later, settled);
      return roster.narrateMove(event, "lay", `a ${card} at ${table}`);
    }
    this.#pawns[event.seat] = event.table;
    if (event.kind === "start") {
      return roster.narrateMove(event, "start", `at ${table}`, `a start at ${table}`);
    }
    const way = `${event.steps} to ${table}`;
    return event.steps
      ? roster.narrateMove(event, "walk", way, `a walk of ${way}`)
      : roster.narrateMove(event, "stay", `at ${table}`, `a walk of 0, to stay at ${table}`);
  }

  /**
   * Name the card that a seat has just laid, or return "card" if it is a secret here.
   * When many events arrive at once, the round may be over, and then its reveal tells.
   * @param {number} seat
   * @param {VabanqueEvent[]} later
   * @param {Scene<View, VabanquePrivate>} settled
   */
  #cardLaid(seat, later, { known }) {
    if (!known[seat] && seat !== this.roster.me) return "card";
    let laid = known[seat]?.laid ?? [];
    let since = 0;
    for (const event of later) {
      if (event.kind === "reveal") {
        laid = event.cards.filter((card) => card.seat === seat);
        break;
      }
      if (event.kind === "card" && event.seat === seat) since++;
    }
    return laid.at(-1 - since)?.card ?? "card";
  }

  /**
   * Yield a scene for each step of a payout.
   * @param {RevealedCard[]} cards
   * @param {VabanqueEvent[]} later
   * @param {Scene<View, VabanquePrivate>} settled
   * @param {string[]} said
   */
  *#payout(cards, later, settled, said) {
    const { roster } = this;
    const end = later.findIndex((event) => event.kind === "round");
    const paid = (end < 0 ? later : later.slice(0, end)).filter((event) => event.kind === "payout");
    const stacks = this.#stacks(settled.view);
    const chips = stacks.map((stack) => stack.reduce((sum, value) => sum + value, 0));
    const [round, order, pawns, before] = [
      this.#round,
      this.#order,
      [...this.#pawns],
      [...this.#money],
    ];
    const view = { ...settled.view, round, order, chips, cards, pawns };
    const known = Object.fromEntries(
      Object.keys(settled.known).map((seat) => [
        seat,
        { hand: [], laid: cards.filter((card) => card.seat === Number(seat)) },
      ]),
    );
    const lastPayout = this.#lastPayout;
    /** @type {(turned: number, words: string[], hold: number, payees?: Payee[]) => CasinoScene} */
    const scene = (turned, words, hold, payees) => ({
      ...{ ...settled, toMove: [], known, words, hold, stacks, lastPayout, payees },
      view: { ...view, phase: "payout", turned, money: [...this.#money] },
    });

    yield scene(-1, [...said, "The cards are turned up."], HOLD.reveal);
    for (const table of chips.keys()) {
      const here = cards.filter((card) => card.table === table);
      const shares = paid.filter((share) => share.table === table);
      for (const text of turnedUp(table, here, roster)) {
        yield scene(table, [text], shares.length ? HOLD.turn : HOLD.idle);
      }
      if (!shares.length) continue;
      const sum = worth(chips[table], here, shares, roster);
      const all = payees(shares, roster.me);
      if (!all.length) yield scene(table, [sum], HOLD.reveal, []);
      for (const [index, payee] of all.entries()) {
        this.#money[payee.seat] += payee.amount; // its money moves with its sentence
        const text = index ? gets(payee, roster) : `${sum} ${gets(payee, roster)}`;
        yield scene(table, [text], index ? HOLD.reveal : HOLD.pay, all.slice(0, index + 1));
      }
    }
    this.wonByRound.push(this.#money.map((now, seat) => now - before[seat]));
    this.#lastPayout = { round, chips, cards, paid };
  }
}
