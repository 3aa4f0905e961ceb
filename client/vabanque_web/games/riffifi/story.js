/** This module turns Riffifi's events into scenes, in the terminal's words. */

/** @import { CollectEvent, KnockOutEvent, PlayEvent, RiffifiEvent, RiffifiPrivate, RiffifiView, RoundEvent, ScoreEvent } from "../../generated/riffifi.js" */
/** @import { Scene } from "../contract.js" */
/** @import { Roster } from "../roster.js" */

import { CHIPS_PER_COLOUR, COLOURS, cardName, chips, dealt } from "./pieces.js";

/**
 * @typedef {object} Moment
 * @property {RoundEvent | PlayEvent | CollectEvent | ScoreEvent} [event] What has just happened.
 * @property {KnockOutEvent} [beaten] The card that this play turned down.
 * @property {string[]} [hidden] The terms that a lesson has yet to explain, such as "loot".
 */
/** @typedef {Scene<RiffifiView, RiffifiPrivate> & Moment} RiffifiScene */

const HOLDS = { round: 0.8, play: 0.6, knockOut: 1.3, collect: 1, score: 4 };

/** A story rebuilds the views between two pushes, so that each event has a scene of its own. */
export class Story {
  /** @type {number[][]} */
  wonByRound = [];
  /** @type {RiffifiView | undefined} */
  #view;
  #roster;

  /** @param {Roster} roster */
  constructor(roster) {
    this.#roster = roster;
  }

  /**
   * @param {RiffifiEvent[]} events
   * @param {RiffifiScene} settled
   */
  scenes(events, settled) {
    /** @type {RiffifiScene[]} */
    const scenes = [];
    /** @type {string[]} */
    let words = [];
    let view = this.#view ?? { ...settled.view, points: settled.view.points.map(() => 0) };
    for (const [index, event] of events.entries()) {
      if (event.kind === "timeout") words.push(this.#roster.timedOut(event.seat));
      if (event.kind === "timeout" || event.kind === "knock_out") continue;
      if (event.kind === "score") this.wonByRound[event.round - 1] = event.points;
      const next = events[index + 1];
      const beaten = next?.kind === "knock_out" ? next : undefined;
      view = viewAfter(view, event, beaten);
      words.push(this.#sentence(event, beaten));
      const hold = HOLDS[beaten ? "knockOut" : event.kind];
      scenes.push({ ...settled, view, toMove: actors(event), words, hold, event, beaten });
      words = [];
    }
    this.#view = view;
    // The last round's score gets its time before the game's results cover it.
    const last = (scenes.at(-1)?.event?.kind !== "score" && scenes.pop()) || settled;
    const { toMove, known } = settled;
    scenes.push({ ...last, view: settled.view, toMove, known, words: [...last.words, ...words] });
    for (let index = scenes.length - 1; index > 0; index--) {
      scenes[index - 1].known = handsBefore(scenes[index]);
    }
    return scenes;
  }

  /**
   * @param {NonNullable<Moment["event"]>} event
   * @param {KnockOutEvent} [beaten]
   */
  #sentence(event, beaten) {
    const roster = this.#roster;
    switch (event.kind) {
      case "round":
        return `Round ${event.round}: new hands. ${roster.does(event.order[0], "start")}.`;
      case "play":
        return this.#play(event, beaten);
      case "collect":
        return this.#collect(event);
      case "score": {
        const held = event.points.map((won, seat) => `${roster.who(seat)} ${won}`);
        return `Round ${event.round} is over. Chips held: ${held.join(", ")}.`;
      }
    }
  }

  /**
   * @param {PlayEvent} play
   * @param {KnockOutEvent} [beaten]
   */
  #play(play, beaten) {
    const [roster, card] = [this.#roster, cardName(play)];
    const isByPlayer = roster.isByPlayer(play);
    const sentence = roster.narrateMove(play, "play", card);
    if (!beaten) return sentence;
    if (beaten.seat === play.seat) {
      const fate = `beaten at once by ${roster.whose(beaten.by)} lower ${play.colour}.`;
      return isByPlayer ? `${sentence.slice(0, -1)}, ${fate}` : `${sentence} It is ${fate}`;
    }
    const subject = isByPlayer ? `${roster.whose(play.seat, true)} ${card}` : `${sentence} It`;
    return `${subject} knocks out ${roster.whose(beaten.seat)} ${cardName(beaten)}.`;
  }

  /** @param {CollectEvent} event */
  #collect(event) {
    const [roster, { seat, colour, amount, value }] = [this.#roster, event];
    const sources = [
      { from: "the supply", count: event.from_supply },
      ...event.from_seats.map((count, rival) => ({ from: roster.who(rival), count })),
    ].filter(({ count }) => count);
    const owner = seat === roster.me ? "yours" : roster.whose(seat);
    const allHeld = `all ${CHIPS_PER_COLOUR} ${colour} chips are ${owner}`;
    if (!sources.length) {
      return `${roster.whose(seat, true)} ${cardName(event)} takes nothing, since ${allHeld} already.`;
    }
    const shares = sources.map(({ from, count }) => `${count} from ${from}`).join(", ");
    const whence = sources.length === 1 ? ` from ${sources[0].from}` : `: ${shares}`;
    const text = `${roster.does(seat, "take")} ${amount} ${colour}${whence}.`;
    return amount < value ? `${text} Not ${value}, since ${allHeld} now.` : text;
  }
}

/** @param {NonNullable<Moment["event"]>} event */
function actors(event) {
  if (event.kind === "score") return [];
  return [event.kind === "round" ? event.order[0] : event.seat];
}

/**
 * Return the view that an event leaves.
 * @param {RiffifiView} before
 * @param {NonNullable<Moment["event"]>} event
 * @param {KnockOutEvent} [beaten]
 * @returns {RiffifiView}
 */
function viewAfter(before, event, beaten) {
  const view = structuredClone(before);
  switch (event.kind) {
    case "round":
      return {
        ...view,
        round: event.round,
        supply: chips(CHIPS_PER_COLOUR),
        loot: view.loot.map(() => chips(0)),
        face_up: [],
        played: [],
        hand_sizes: view.hand_sizes.map(() => dealt(before)),
      };
    case "play": {
      const card = { seat: event.seat, colour: event.colour, value: event.value };
      view.played.push(card);
      view.hand_sizes[event.seat]--;
      view.face_up = [...view.face_up, card].filter(({ seat }) => seat !== beaten?.seat);
      return view;
    }
    case "collect":
      view.face_up = view.face_up.filter(({ seat }) => seat !== event.seat);
      view.supply[event.colour] -= event.from_supply;
      for (const [seat, paid] of event.from_seats.entries()) view.loot[seat][event.colour] -= paid;
      view.loot[event.seat][event.colour] += event.amount;
      return view;
    case "score":
      return { ...view, points: view.points.map((had, seat) => had + event.points[seat]) };
  }
}

/**
 * Return the known hands as they were before a scene's event.
 * @param {RiffifiScene} scene
 * @returns {RiffifiScene["known"]}
 */
function handsBefore({ known, event }) {
  if (event?.kind === "round") {
    return Object.fromEntries(Object.keys(known).map((seat) => [seat, { hand: [] }]));
  }
  if (event?.kind !== "play" || !known[event.seat]) return known;
  const hand = [...known[event.seat].hand, { colour: event.colour, value: event.value }];
  hand.sort((a, b) => COLOURS.indexOf(a.colour) - COLOURS.indexOf(b.colour) || a.value - b.value);
  return { ...known, [event.seat]: { hand } };
}
