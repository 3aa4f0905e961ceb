/** This module offers the standing programs that are on, with their ratings. */

/** @import { App } from "../app.js" */
/** @import { Message, ProgramList, ProgramRow, Requests } from "../generated/messages.js" */

import { button, h, loadStyle, redraw } from "../dom.js";
import { LEVELS } from "../generated/catalog.js";

const SHOWN_AT_FIRST = 6;

await loadStyle("/static/screens/programs.css");

/**
 * A picker lists the programs for a game. In a room or a tournament, a tap brings one in. In a
 * form, there is no place yet, so a tap only marks one as picked.
 */
export class ProgramPicker {
  /** @type {string[]} */
  picked = [];
  /** @type {ProgramList | undefined} */
  #list;
  /** @type {Requests["list_programs"]} */
  #place = { game: "" };
  #most = Infinity;
  #askedFor = "";
  #showsAll = false;
  #problem = h("p", { class: "problem", role: "alert" });
  #offers = h("div", { class: "field", role: "group", "aria-label": "Programs that are on" });

  /**
   * @param {App} app
   * @param {HTMLElement} element
   */
  constructor(app, element) {
    this.app = app;
    this.element = element;
    element.append(this.#offers, this.#problem);
    /** @param {Message} message */
    const hearOfLapse = (message) => {
      if (!element.isConnected) app.listeners.delete(hearOfLapse);
      if (message.type !== "notice" || message.room !== this.#place.room) return;
      if (message.kind === "freed") this.#problem.textContent = message.message;
    };
    app.listeners.add(hearOfLapse);
  }

  /**
   * Ask again if the answer may have changed.
   * @param {Requests["list_programs"]} place
   * @param {{most?: number, facts?: unknown}} [more] How many a form may pick, and whatever
   *   else decides who would come.
   */
  update(place, { most = Infinity, facts } = {}) {
    const { socket, state } = this.app;
    const on = state.people.flatMap(({ name, program }) => (program ? [name] : []));
    const due = JSON.stringify([place, facts, on]);
    [this.#place, this.#most] = [place, most];
    if (due !== this.#askedFor && socket.status === "on") {
      this.#askedFor = due;
      socket.ask("list_programs", place).then(
        (list) => {
          this.#list = list;
          this.app.changed();
        },
        () => {}, // the house's bots are still there to pick
      );
    }
    this.#draw();
  }

  /** @param {string} name */
  offers(name) {
    return !!this.#list?.programs.some((row) => row.name === name);
  }

  #draw() {
    const { programs = [], house = [] } = this.#list ?? {};
    this.picked = this.picked.filter((name) => this.offers(name)).slice(-this.#most);
    const problem = this.#problem.textContent;
    this.element.hidden = !programs.length && !problem;
    this.#offers.hidden = !programs.length;
    const shown = programs.filter(
      ({ name }, index) => this.#showsAll || index < SHOWN_AT_FIRST || this.picked.includes(name),
    );
    const showAll = () => {
      this.#showsAll = true;
      this.#draw();
    };
    const levels = Object.entries(LEVELS).flatMap(([level, strategy]) =>
      house.filter(({ name }) => name === strategy).map(({ rating }) => `${level} ${rating}`),
    );
    redraw(this.#offers, [shown, programs.length, house, this.picked, problem], () => [
      h("span", {}, "Programs that are on, with their ratings"),
      h(
        "div",
        { class: "tags" },
        shown.map((row) => this.#offer(row)),
        shown.length < programs.length && button(`All ${programs.length}`, showAll),
      ),
      shown.map(({ declines }) => declines && declines !== problem && h("small", {}, declines)),
      h("small", {}, `House: ${levels.join(" · ")}`),
    ]);
  }

  /** @param {ProgramRow} row */
  #offer({ name, rating, provisional, declines }) {
    const hasPlace = this.#place.room || this.#place.tournament;
    const attributes = {
      type: "button",
      class: declines && "declines",
      "data-key": `program ${name}`,
      "aria-pressed": !hasPlace && String(this.picked.includes(name)),
      onclick: () => (hasPlace ? this.#invite(name) : this.#toggle(name)),
    };
    const note = `${rating}${provisional ? " new" : ""}`;
    return h("button", attributes, h("bdi", {}, name), " ", h("small", {}, note));
  }

  /** @param {string} name */
  #toggle(name) {
    const others = this.picked.filter((other) => other !== name);
    this.picked = this.picked.includes(name) ? others : [...others, name];
    this.#draw();
  }

  /** @param {string} name */
  async #invite(name) {
    const { room, tournament } = this.#place;
    this.#problem.textContent = await this.#ask(name, { room, tournament });
    if (this.#problem.textContent) {
      this.#askedFor = "";
      this.#problem.scrollIntoView({ block: "center" }); // clear of the page's fixed buttons
    }
    this.app.changed();
  }

  /**
   * Bring those that were picked in a form to the place that it made, and return any refusals.
   * @param {{room?: string, tournament?: string}} place
   */
  async bringTo(place) {
    const refusals = await Promise.all(this.picked.map((name) => this.#ask(name, place)));
    return refusals.filter(Boolean).join(" ");
  }

  /**
   * Invite a program, and return why it does not come, or "".
   * @param {string} name
   * @param {{room?: string, tournament?: string}} place
   * @returns {Promise<string>}
   */
  #ask(name, place) {
    return this.app.socket.ask("invite", { ...place, name }).then(
      () => "",
      (error) => error.message,
    );
  }
}
