/** This module joins an ended game's replay, reviews and mistakes. It needs no server. */

/** @import { Game } from "../games/contract.js" */
/** @import { ReplayReply, ReviewProgress, ReviewPush } from "../generated/messages.js" */

import { button, h } from "../dom.js";
import { iconButton } from "../icons.js";
import { topDialog } from "../notices.js";
import { mistakeView } from "./mistake.js";
import { Player } from "./player.js";
import { ReviewPage } from "./review.js";
import { Timeline } from "./timeline.js";

/** @typedef {{review?: ReviewPush, progress?: ReviewProgress, problem?: string}} ReviewState */

/**
 * A source is where a viewer's game comes from: a server, or the file that holds the viewer.
 * @typedef {object} Source
 * @property {ReplayReply} replay With all of its steps.
 * @property {number} [seat] The reader's own.
 * @property {number[]} reviewable The seats that have a review, or can get one.
 * @property {Map<number, ReviewState>} reviews By seat.
 * @property {(seat: number) => void} [ask] Has a review worked out.
 * @property {() => string} [trouble] Says why the server is out of reach, if it is.
 * @property {() => void} [share]
 */

/** @typedef {{element: HTMLElement, onKey?: (event: KeyboardEvent) => boolean}} View */

/** A viewer shows one view at a time. */
export class Viewer {
  element = h("div", { class: "viewer" });
  /** @type {View} */
  #view;
  /** @type {Element | null} The row that led from the review to a mistake. */
  #opener = null;
  #listening = new AbortController();
  #timeline;
  #player;
  #review;

  /**
   * @param {Source} source
   * @param {Game} game
   * @param {() => void} [leave]
   */
  constructor(source, game, leave) {
    const { share, reviewable } = source;
    const close = () => leave && iconButton("close", "Close", leave);
    this.#timeline = new Timeline(source.replay, game);
    this.#player = new Player(this.#timeline, close(), [
      reviewable.length > 0 && button("Review", () => this.showReview(), { class: "switch" }),
      share && iconButton("share", "Share or save", share),
    ]);
    this.#review = new ReviewPage(
      this.#timeline,
      source,
      close(),
      [button("Replay", () => this.showReplay(), { class: "switch" })],
      (review, rank) => {
        this.#opener = document.activeElement;
        this.#showMistake(review, rank);
      },
    );
    this.#review.seat = this.#review.seats[0];
    this.#view = this.#player;
    addEventListener("keydown", (event) => this.#onKey(event), { signal: this.#listening.signal });
  }

  /** @param {number} [step] Goes to where that step's move is about to be made. */
  showReplay(step) {
    if (step !== undefined) this.#player.seek(this.#timeline.indexOf(step));
    this.#show(this.#player);
  }

  showReview() {
    this.#review.choose(this.#review.seat);
    this.#show(this.#review);
  }

  /** @param {number} step That of a mistake in the review that comes first. */
  showMistakeAt(step) {
    const { seat, source } = this.#review;
    const review = source.reviews.get(seat)?.review;
    this.showReview();
    if (review) this.#showMistake(review, review.worst.indexOf(step));
  }

  update() {
    if (this.#view === this.#review) this.#review.update();
  }

  close() {
    this.#player.pause();
    this.#listening.abort();
  }

  /**
   * @param {ReviewPush} review
   * @param {number} rank
   */
  #showMistake(review, rank) {
    const label = document.activeElement?.getAttribute("aria-label");
    const view = mistakeView(this.#timeline, review, rank, {
      back: () => this.#backToReview(),
      toMistake: (other) => this.#showMistake(review, other),
      toReplay: (step) => this.showReplay(step),
    });
    this.#show(view);
    const tools = view.element.querySelectorAll("header button");
    /** @type {HTMLElement[]} */ ([...tools]).find((tool) => tool.title === label)?.focus();
  }

  #backToReview() {
    this.#show(this.#review);
    if (this.#opener instanceof HTMLElement) this.#opener.focus();
  }

  /** @param {View} view */
  #show(view) {
    this.#player.pause();
    this.#view = view;
    this.element.replaceChildren(view.element);
    view.element.querySelector("h1")?.focus();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isCovered = (topDialog() ?? null) !== this.element.closest("dialog");
    if (isCovered || event.altKey || event.ctrlKey || event.metaKey) return;
    const isMistake = this.#view !== this.#player && this.#view !== this.#review;
    if (event.key === "Escape" && isMistake) this.#backToReview();
    else if (!this.#view.onKey?.(event)) return;
    event.preventDefault();
  }
}

/**
 * Open a viewer in a dialog that fills the window, so that the page below keeps its place.
 * @param {Source} source
 * @param {Game} game
 */
export function openViewer(source, game) {
  const viewer = new Viewer(source, game, () => dialog.close());
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "whole", "aria-label": "An ended game" },
    h("div", { class: "toasts", role: "status" }),
    h("div", { class: "announcer unseen", role: "log" }),
    viewer.element,
  );
  dialog.addEventListener("close", () => {
    viewer.close();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return { viewer, dialog };
}
