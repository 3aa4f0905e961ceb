/** This module fits a list into a box: as large as it can be, or else a page at a time. */

import { h, redraw } from "../dom.js";

/** @typedef {[columns: number, size: number]} Look The size is in units of the least text size. */

export const PAGE_MS = 8000;

/** A pager measures its items, so that no name is cut off, whatever its length or the font. */
export class Pager {
  #list = h("ul", { class: "s-items" });
  #range = h("span");
  #looks;
  #onLook;
  /** @type {HTMLElement[]} */
  #items = [];
  #data = "";
  #box = "";
  #first = 0;
  #count = 0;
  #turnedAt = Date.now();

  /**
   * @param {string} kind Its class.
   * @param {string} heading
   * @param {Look[]} looks The first in which all items fit is taken, or else the last.
   * @param {(look: Look) => void} [onLook] Lets the layout around the pager follow its look.
   */
  constructor(kind, heading, looks, onLook) {
    this.#looks = looks;
    this.#onLook = onLook;
    const top = h("h2", {}, heading, this.#range);
    this.element = h("div", { class: `s-pager ${kind}` }, top, this.#list);
  }

  /** How many pages like the one on show the items would fill. */
  get pages() {
    return Math.ceil(this.#items.length / Math.max(1, this.#count));
  }

  /**
   * Rebuild the items if their data has changed, and turn the page when that is due.
   * @param {unknown} data
   * @param {() => HTMLElement[]} build
   */
  update(data, build) {
    const text = JSON.stringify(data);
    const isDue = this.#count < this.#items.length && Date.now() - this.#turnedAt >= PAGE_MS;
    if (!isDue && text === this.#data && this.#measure() === this.#box) return;
    if (text !== this.#data) [this.#data, this.#items] = [text, build()];
    if (isDue) [this.#first, this.#turnedAt] = [this.#first + this.#count, Date.now()];
    this.#fit();
    const [first, count, all] = [this.#first, this.#count, this.#items.length];
    const range = count < all && `${first + 1}–${first + count} of ${all}`;
    redraw(this.#range, range, () => [range]);
    this.#box = this.#measure();
  }

  #measure() {
    return `${this.#list.clientWidth} ${this.#list.clientHeight}`;
  }

  #fit() {
    const all = this.#items.length;
    const fitsWhole = this.#looks.some((look) => {
      this.element.style.setProperty("--columns", String(look[0]));
      this.element.style.setProperty("--size", String(look[1]));
      this.#onLook?.(look);
      return this.#fits(0, all);
    });
    if (fitsWhole || this.#first >= all) [this.#first, this.#turnedAt] = [0, Date.now()];
    let [least, most] = [fitsWhole ? all : 1, all - this.#first];
    while (least < most) {
      const count = Math.ceil((least + most) / 2);
      if (this.#fits(this.#first, count)) least = count;
      else most = count - 1;
    }
    this.#count = least;
    this.#fits(this.#first, least);
  }

  /**
   * Show some of the items, and return whether they fit.
   * @param {number} first
   * @param {number} count
   */
  #fits(first, count) {
    const list = this.#list;
    list.replaceChildren(...this.#items.slice(first, first + count));
    return list.scrollHeight <= list.clientHeight && list.scrollWidth <= list.clientWidth;
  }
}
