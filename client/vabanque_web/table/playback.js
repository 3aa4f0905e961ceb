/** This module shows a game's scenes one after another, at a pace that a person can follow. */

/** @import { Scene } from "../games/contract.js" */

// With more than this waiting, as after a sleep, only the last of them are worth watching.
const MOST_SECONDS_BEHIND = 45;

/** A playback is the queue of scenes between the server's pushes and the board. */
export class Playback {
  /** @type {Scene | undefined} */
  scene;
  /** Whether the scene on show followed the one before at its own pace. */
  isFlowing = false;
  /** @type {string[]} Every sentence up to the scene on show. */
  log = [];
  /** @type {Scene[]} */
  #queue = [];
  #timer = 0;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get isBehind() {
    return this.#queue.length > 0;
  }

  /** @param {Scene[]} scenes */
  add(scenes) {
    this.#queue.push(...scenes);
    while (this.#queue.slice(1).reduce((sum, scene) => sum + scene.hold, 0) > MOST_SECONDS_BEHIND) {
      this.#show(false);
    }
    if (!this.#timer) this.#next();
  }

  /** Jump to the live position. */
  skip() {
    if (!this.isBehind) return;
    this.stop();
    while (this.isBehind) this.#show(false);
    this.#onChange();
  }

  /** Jump to the live position, and let the next scene follow it without a wait. */
  hurry() {
    this.skip();
    this.stop();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = 0;
  }

  #next() {
    this.#timer = 0;
    if (!this.isBehind) return;
    const { hold } = this.#show(true);
    this.#timer = setTimeout(() => this.#next(), 1000 * hold);
    this.#onChange();
  }

  /** @param {boolean} isFlowing */
  #show(isFlowing) {
    const scene = /** @type {Scene} */ (this.#queue.shift());
    [this.scene, this.isFlowing] = [scene, isFlowing];
    this.log.push(...scene.words);
    return scene;
  }
}
