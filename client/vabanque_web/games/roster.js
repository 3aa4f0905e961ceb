/** This module words who does what at a table, as the terminal's `Roster` does. */

/** @typedef {{seat: number, stand_in?: boolean}} MoveEvent */

/** A roster holds the names at a table, and which of them is the player. */
export class Roster {
  /** @type {string[]} By seat, such as "asleep", or "". */
  notes = [];
  /** Whether the next move is the referee's. */
  #isLate = false;

  /**
   * @param {string[]} names
   * @param {number} [me]
   */
  constructor(names, me) {
    this.names = names;
    this.me = me;
  }

  /**
   * Return a name for use in a sentence. Right-to-left text is fenced in, or it would change places.
   * @param {number} seat
   */
  name(seat) {
    const name = this.names[seat];
    return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u200e${name}\u200e` : name;
  }

  /** @param {number} seat */
  who(seat) {
    return seat === this.me ? "you" : this.name(seat);
  }

  /** @param {number} seat */
  whose(seat, first = false) {
    if (seat !== this.me) return `${this.name(seat)}'s`;
    return first ? "Your" : "your";
  }

  /**
   * @param {number} seat
   * @param {string} verb
   */
  does(seat, verb) {
    return seat === this.me ? `You ${verb}` : `${this.name(seat)} ${verb}s`;
  }

  /**
   * Word a timeout, and remember that the next move is the referee's.
   * @param {number} seat
   */
  timedOut(seat) {
    this.#isLate = true;
    return `${this.whose(seat, true)} time ran out, so the referee moves at random.`;
  }

  /**
   * Return whether the move that is about to be narrated is its player's own.
   * @param {MoveEvent} event
   */
  isByPlayer(event) {
    return !(this.#isLate || event.stand_in);
  }

  /**
   * Say who made a move.
   * @param {MoveEvent} event
   * @param {string} verb
   * @param {string} rest
   * @param {string} [played] Words the move after "played", where `rest` does not fit.
   */
  narrateMove(event, verb, rest, played) {
    const { seat } = event;
    if (this.isByPlayer(event)) return `${this.does(seat, verb)} ${rest}.`;
    if (this.#isLate) {
      this.#isLate = false;
      return `For ${this.who(seat)}, the referee ${verb}s ${rest}.`;
    }
    if (seat === this.me) return `While you were away, the bot played ${played || rest}.`;
    return `${this.whose(seat)} stand-in ${verb}s ${rest}.`;
  }
}
