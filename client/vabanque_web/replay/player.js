/** This module is the replay: a board with every secret open, and the controls that move through it. */

/** @import { Child } from "../dom.js" */
/** @import { Timeline } from "./timeline.js" */

import { h, prefersStillness, redraw, setText } from "../dom.js";
import { Roster } from "../games/roster.js";
import { iconButton } from "../icons.js";
import { Choice } from "../table/choice.js";

const SHORTEST_HOLD = 0.9; // in seconds: every move is another's, and each has a line to read
const ROUNDS_NUMBERED = 6;
const LINES_SHOWN = 24;

/** A player shows one frame of a timeline at a time. */
export class Player {
  #heading = h("h1", { tabindex: -1 });
  #count = h("strong");
  #remark = h("span");
  #lines = h("span");
  #said = h("p", { class: "unseen", role: "status" });
  #playButton = h("span", { class: "play" });
  #slider = h("input", {
    type: "range",
    "aria-label": "Position in the game",
    oninput: (event) => void this.seek(event.target.valueAsNumber),
  });
  #index = 0;
  #timer = 0;

  /**
   * @param {Timeline} timeline
   * @param {Child} back
   * @param {Child[]} tools
   */
  constructor(timeline, back, tools) {
    const { game, replay, names } = timeline;
    this.timeline = timeline;
    this.last = timeline.frames.length - 1;
    this.roster = new Roster(names);
    this.board = game.createBoard(this.roster, replay.options, new Choice(() => {}));
    this.#slider.max = String(this.last);
    this.element = h(
      "div",
      { class: "table replay", "data-game": replay.game },
      h("header", { class: "bar" }, back, this.#heading, tools),
      h("p", { class: "status" }, this.#count, this.#remark),
      h("div", { class: "surface" }, this.board.surface),
      h("div", { class: "story" }, h("p", { class: "log" }, this.#lines), this.#said),
      h("div", { class: "hand" }, this.board.hand),
      h(
        "div",
        { class: "last controls" },
        h("div", { class: "scrubber" }, this.#marks(), this.#slider),
        iconButton("back", "Step back", () => this.seek(this.#index - 1)),
        this.#playButton,
        iconButton("next", "Step forward", () => this.#stepForward()),
      ),
    );
    this.#show(0, false);
  }

  /**
   * Stop playing, and show a frame.
   * @param {number} index
   */
  seek(index, animate = false) {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#show(Math.max(0, Math.min(index, this.last)), animate);
  }

  pause() {
    this.seek(this.#index);
  }

  /**
   * Act on a key, and return whether it meant anything here.
   * @param {KeyboardEvent} event
   */
  onKey({ key, target }) {
    const { roundStarts } = this.timeline;
    const index = this.#index;
    if (key === "ArrowRight") this.#stepForward();
    else if (key === "ArrowLeft") this.seek(index - 1);
    else if (key === "Home") this.seek(0);
    else if (key === "End") this.seek(this.last);
    else if (key === "PageDown") this.seek(roundStarts.find((at) => at > index) ?? this.last);
    else if (key === "PageUp") this.seek(roundStarts.filter((at) => at < index).at(-1) ?? 0);
    else if (key === " " && !(target instanceof HTMLButtonElement)) this.#togglePlay();
    else return false;
    return true;
  }

  #stepForward() {
    this.seek(this.#index + 1, this.#index < this.last);
  }

  #togglePlay() {
    if (this.#timer) this.pause();
    else this.#playFrom(this.#index < this.last ? this.#index + 1 : 0);
  }

  /** @param {number} index */
  #playFrom(index) {
    const seconds = Math.max(SHORTEST_HOLD, this.timeline.frames[index].scene.hold);
    const next = () => this.#playFrom(index + 1);
    this.#timer = index < this.last ? setTimeout(next, 1000 * seconds) : 0;
    this.#show(index, index > 0);
  }

  /** Build the slider's track, which marks the rounds and the moves that were made for a player. */
  #marks() {
    const { roundStarts, frames } = this.timeline;
    /** @type {(kind: string, index: number, label?: Child) => HTMLElement} */
    const mark = (kind, index, label) => {
      const element = h("span", { class: kind }, label);
      element.style.left = `${(100 * index) / this.last}%`;
      return element;
    };
    const every = Math.ceil(roundStarts.length / ROUNDS_NUMBERED);
    return h(
      "div",
      { class: "track", "aria-hidden": "true" },
      frames.map(({ proxy, step }, index) => {
        return proxy && step !== frames[index - 1].step && mark("proxy", index);
      }),
      roundStarts.map((index, round) => mark("round", index, round % every === 0 && round + 1)),
    );
  }

  /**
   * @param {number} index
   * @param {boolean} animate
   */
  #show(index, animate) {
    const { game, frames, moves, names } = this.timeline;
    const { scene, step, proxy } = frames[index];
    const isEnd = index === this.last;
    const place = isEnd ? "The end" : step ? `Move ${step} of ${moves}` : "The start";
    this.#index = index;
    this.roster.notes = names.map((_, seat) => (seat === proxy?.seat ? proxy.by : ""));
    this.board.draw(scene, animate && !isEnd && !prefersStillness());
    setText(this.#heading, game.heading(scene));
    setText(this.#count, place);
    const madeBy = proxy && `The ${proxy.by} moved for ${this.roster.name(proxy.seat)}`;
    setText(this.#remark, madeBy ?? "Every secret is open");
    this.#remark.classList.toggle("proxy", !!proxy);
    setText(this.#said, scene.words.join(" "));
    redraw(this.#lines, index, () =>
      frames
        .slice(Math.max(0, index + 1 - LINES_SHOWN), index + 1)
        .map((frame) => h("span", {}, frame.scene.words.join(" "))),
    );
    this.#slider.value = String(index);
    this.#slider.setAttribute("aria-valuetext", `${place}, round ${scene.view.round}`);
    this.element.style.setProperty("--shown", `${(100 * index) / this.last}%`);
    redraw(this.#playButton, !this.#timer, () => {
      const toggle = () => this.#togglePlay();
      const control = this.#timer
        ? iconButton("pause", "Pause", toggle)
        : iconButton("play", "Play", toggle);
      control.dataset.key = "play";
      return [control];
    });
  }
}
