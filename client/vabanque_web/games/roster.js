/** This module words who does what at a table, as the terminal's `Roster` does. */

/** A roster holds the names at a table, and which of them is the player. */
export class Roster {
  /** @type {string[]} By seat, such as "asleep", or "". */
  notes = [];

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

  /** @param {number} seat */
  timedOut(seat) {
    return `${this.whose(seat, true)} time ran out, so the referee moves at random.`;
  }
}
