/** This module builds a move from the parts that the player picks, out of the legal moves alone. */

/** @import { Move } from "../games/contract.js" */

/**
 * @param {Move} move
 * @param {Move} part
 */
const includes = (move, part) => Object.entries(part).every(([key, value]) => move[key] === value);

/** A choice is a move in the making. A part is some of a move's fields, such as `{table: 3}`. */
export class Choice {
  /** @type {Move[]} Empty unless it is the player's turn. */
  legal = [];
  /** @type {Move} */
  picked = {};
  #onPick;

  /** @param {() => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /** The one legal move that the picked parts leave, if there is just one. */
  get move() {
    const left = this.legal.filter((move) => includes(move, this.picked));
    return left.length === 1 && Object.keys(this.picked).length ? left[0] : undefined;
  }

  /** @param {Move[]} legal */
  reset(legal) {
    [this.legal, this.picked] = [legal, {}];
  }

  /** @param {Move} part */
  allows(part) {
    return this.legal.some((move) => includes(move, part));
  }

  /** @param {Move} part */
  has(part) {
    return includes(this.move ?? this.picked, part);
  }

  /** @param {Move} part */
  pick(part) {
    if (!this.allows(part)) return;
    const both = { ...this.picked, ...part };
    this.picked = this.allows(both) ? both : part;
    this.#onPick();
  }

  /**
   * Make a button pick a part, or with none make it pick nothing for now. Call it at every draw.
   * It stays focusable, so that a keyboard keeps its place from turn to turn.
   * @param {HTMLElement} control
   * @param {Move | undefined} part
   */
  bind(control, part) {
    const isAllowed = !!part && this.allows(part);
    control.toggleAttribute("data-pick", true);
    control.setAttribute("aria-disabled", String(!isAllowed));
    control.setAttribute("aria-pressed", String(isAllowed && this.has(part)));
    control.onclick = () => part && this.pick(part);
  }
}
