/** This module shows a lesson's steps on the real board, and takes the one move that each allows. */

/** @import { Game } from "../games/contract.js" */
/** @import { Script } from "./script.js" */

import { button, h, prefersStillness, redraw, setText } from "../dom.js";
import { Roster } from "../games/roster.js";
import { GAMES } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { announce } from "../notices.js";
import { keep, recall } from "../saved.js";
import { Choice } from "../table/choice.js";
import { Playback } from "../table/playback.js";
import { stage } from "./script.js";

const LINES_SHOWN = 4;
const UNPICKED = '[data-pick][aria-disabled="false"][aria-pressed="false"]';

/**
 * @typedef {object} Exits
 * @property {() => void} leave
 * @property {() => [label: string, action: () => unknown]} onward What the lesson's end offers.
 */

/** This choice wants every part picked, as a real turn does, though only one move is allowed. */
class WholeChoice extends Choice {
  get move() {
    const move = super.move;
    const parts = Object.keys(move ?? {}).filter((key) => key !== "action");
    return parts.every((key) => key in this.picked) ? move : undefined;
  }
}

/** A lesson has a table's frame, with the step's text in the place of the log. */
export class Lesson {
  #topic = h("h1");
  #count = h("small");
  #progress = h("progress", { "aria-hidden": "true" });
  #words = h("div");
  #skip = button("Skip", () => this.#playback.skip(), { class: "skip" });
  #coach = h("div", { class: "coach" }, this.#words, this.#skip);
  #back = iconButton("back", "Previous step", () => this.#show(this.#at - 1));
  #again = button("Start over", () => this.#show(0));
  #confirm = h("button", { type: "button", class: "primary", onclick: () => this.#goOn() });
  #onward = h("button", { type: "button", class: "primary" });
  #choice = new WholeChoice(() => this.#draw());
  #playback = new Playback(() => {});
  /** The index of the step on show. One past the last is the lesson's end. */
  #at = 0;
  #name;
  #closing;
  #exits;
  #steps;
  #game;
  #board;

  /**
   * @param {string} name
   * @param {Game} game
   * @param {Script} script
   * @param {Exits} exits
   */
  constructor(name, game, { names, options, steps, closing }, exits) {
    const roster = new Roster(names, 0);
    this.#name = name;
    this.#closing = closing;
    this.#exits = exits;
    this.#steps = stage(steps, game.createStory(roster, options));
    this.#game = game;
    this.#board = game.createBoard(roster, options, this.#choice);
    this.#progress.max = steps.length;
    this.element = h(
      "div",
      { class: "table", "data-game": name },
      h(
        "header",
        { class: "bar" },
        h("div", { class: "title" }, this.#count, this.#topic),
        iconButton("close", "Leave the lesson", exits.leave),
      ),
      this.#progress,
      h("div", { class: "surface" }, this.#board.surface),
      this.#coach,
      h("div", { class: "hand" }, this.#board.hand),
      h("div", { class: "last" }, this.#back, this.#again, this.#confirm, this.#onward),
    );
    this.element.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest('[aria-disabled="true"]')) this.#remind();
    });
  }

  /** Show the step at which the player left, or else the first. */
  resume() {
    const saved = Number(recall(`lesson ${this.#name}`));
    this.#show(this.#steps[saved] ? saved : 0);
  }

  stop() {
    this.#playback.stop();
  }

  /** Bring the last button up to date, since a waiting table can go away. */
  drawOnward() {
    const [label, action] = this.#exits.onward();
    setText(this.#onward, label);
    /** @param {MouseEvent} event */
    this.#onward.onclick = async (event) => {
      if (event.detail > 1) return; // the second half of a double tap on the last "Next"
      this.#onward.disabled = true;
      await action();
      this.#onward.disabled = false;
    };
  }

  get #isDone() {
    return this.#at === this.#steps.length;
  }

  get #step() {
    return this.#steps[Math.min(this.#at, this.#steps.length - 1)];
  }

  #goOn() {
    this.#show(this.#at + 1, true);
  }

  /**
   * @param {number} index
   * @param {boolean} [withLead] Whether to play the moves that lead to the step.
   */
  #show(index, withLead = false) {
    this.stop();
    this.#at = index;
    keep(`lesson ${this.#name}`, String(this.#isDone ? 0 : index));
    if (this.#isDone) keep(`knows ${this.#name}`, "yes");
    const { lead, scene } = this.#step;
    const played = withLead && !this.#isDone ? lead : [];
    this.#playback = new Playback(() => this.#follow());
    this.#playback.add([...played, scene]);
  }

  /** React to the next scene: one that leads to the step, or the step's own. */
  #follow() {
    const { isBehind, scene } = this.#playback;
    const { move, topic, text, tap } = this.#step;
    this.#choice.reset(move && !isBehind ? [move] : []);
    if (isBehind) announce(scene?.words.join(" ") ?? "");
    else if (this.#isDone) announce(this.#closing);
    else announce(`${topic}. ${text}${move ? ` Choose ${tap}, and confirm.` : ""}`);
    this.#draw();
  }

  #draw() {
    const { scene, isBehind, log } = this.#playback;
    if (!scene) return;
    const [step, isDone] = [this.#step, this.#isDone];
    this.#board.draw(scene, isBehind && !prefersStillness());
    this.element.dataset.teaches = isBehind || isDone ? "" : step.teaches.join();
    this.#coach.classList.toggle("watching", isBehind);
    const lines = isBehind ? log.slice(-LINES_SHOWN) : [isDone ? this.#closing : step.text];
    redraw(this.#words, lines, () => lines.map((line) => h("p", {}, line)));
    if (!isBehind) this.#drawHeading();
    this.#drawButtons();
    // Only one control leads on at a time, so Enter alone takes a keyboard through the lesson.
    const pick = this.#board.hand.querySelector(UNPICKED) ?? this.element.querySelector(UNPICKED);
    const next = isBehind ? this.#skip : isDone ? this.#onward : (pick ?? this.#confirm);
    for (const other of this.element.querySelectorAll(".due")) other.classList.remove("due");
    next.classList.toggle("due", !isBehind && !!step.move);
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  #drawHeading() {
    const place = this.#isDone ? "" : ` · step ${this.#at + 1} of ${this.#steps.length}`;
    setText(this.#count, `Learn ${GAMES[this.#name].title}${place}`);
    setText(this.#topic, this.#isDone ? "Lesson done" : this.#step.topic);
    this.#progress.value = this.#at;
  }

  #drawButtons() {
    const [{ isBehind }, step, { move }] = [this.#playback, this.#step, this.#choice];
    let label = step.move ? `Tap ${step.tap}` : "Next";
    if (move) label = this.#game.describeMove(move, step.scene);
    setText(this.#confirm, isBehind ? "Watch what happens" : label);
    this.#confirm.disabled = isBehind || (!!step.move && !move);
    this.#confirm.toggleAttribute("data-confirm", !!step.move);
    this.#confirm.hidden = this.#isDone;
    this.#back.hidden = this.#isDone || !this.#at;
    this.#skip.hidden = !isBehind;
    this.#again.hidden = this.#onward.hidden = !this.#isDone;
  }

  /** Answer a tap on a piece that this step does not ask for. */
  #remind() {
    if (this.#playback.isBehind || this.#isDone) return;
    announce(`Not that one. ${this.#confirm.textContent}.`);
    const shake = { translate: ["0", "-6px", "6px", "-3px", "0"] };
    this.#confirm.animate(prefersStillness() ? { opacity: [0.3, 1] } : shake, 350);
  }
}
