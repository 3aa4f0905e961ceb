/** This module is a seat's review: its summary, its chart, and the list of its costliest moves. */

/** @import { Child } from "../dom.js" */
/** @import { MoveReview, ReviewProgress, ReviewPush } from "../generated/messages.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { Source } from "./viewer.js" */

import { button, h, redraw, setText } from "../dom.js";
import { seatMark } from "../icons.js";
import { chart, NUMBERED } from "./chart.js";
import { percent } from "./timeline.js";

/**
 * Return a review's mistakes, the costliest first.
 * @param {ReviewPush} review
 */
export const mistakesOf = ({ worst, moves }) =>
  worst.flatMap((step) => moves.filter((move) => move.step === step));

/** @param {ReviewProgress | undefined} progress */
function progressText(progress) {
  if (progress?.place) return `Waiting for the expert: number ${progress.place} in the queue.`;
  if (!progress?.total) return "The expert is starting.";
  return `The expert has judged ${progress.done} of ${progress.total} moves.`;
}

/** A review page shows one seat's review, and lets the reader choose another seat. */
export class ReviewPage {
  #heading = h("h1", { tabindex: -1 });
  #seats = h("div", { class: "seat-tabs", role: "group", "aria-label": "Whose play" });
  #news = h("p", { role: "status" });
  #bar = h("progress", { "aria-label": "Moves judged" });
  #again = button("Try again", () => this.choose(this.seat));
  #waiting = h("section", { class: "working" }, this.#news, this.#bar, this.#again);
  #body = h("div", { class: "columns" });
  #showsAll = false;
  seat = 0;

  /**
   * @param {Timeline} timeline
   * @param {Source} source
   * @param {Child} back
   * @param {Child[]} tools
   * @param {(review: ReviewPush, rank: number) => void} openMistake
   */
  constructor(timeline, source, back, tools, openMistake) {
    this.timeline = timeline;
    this.source = source;
    this.openMistake = openMistake;
    this.element = h(
      "div",
      { class: "page review" },
      h("header", { class: "bar" }, back, this.#heading, tools),
      this.#seats,
      this.#waiting,
      this.#body,
    );
  }

  /** The seats that can be reviewed, the reader's own first. */
  get seats() {
    const { reviewable, seat: own } = this.source;
    return [...reviewable].sort((one, other) => Number(other === own) - Number(one === own));
  }

  /** @param {number} seat */
  choose(seat) {
    [this.seat, this.#showsAll] = [seat, false];
    this.source.ask?.(seat);
    this.update();
  }

  update() {
    const { seat, source } = this;
    const { review, progress, problem } = source.reviews.get(seat) ?? {};
    const whose = seat === source.seat ? "your" : `${this.timeline.names[seat]}'s`;
    setText(this.#heading, `Review of ${whose} play`);
    redraw(this.#seats, seat, () => this.seats.map((each) => this.#tab(each)));
    this.#waiting.classList.toggle("unseen", !!review);
    const news = source.trouble?.() || problem || progressText(progress);
    setText(this.#news, review ? "The review is ready." : news);
    this.#bar.hidden = !!(review || problem);
    this.#again.hidden = !problem;
    if (progress?.total) this.#bar.value = progress.done / progress.total;
    else this.#bar.removeAttribute("value");
    redraw(this.#body, [review?.seat, this.#showsAll], () => (review ? this.#parts(review) : []));
  }

  /** @param {number} seat */
  #tab(seat) {
    const attributes = {
      type: "button",
      "data-key": seat + 1,
      "aria-pressed": String(seat === this.seat),
      onclick: () => this.choose(seat),
    };
    const name = seat === this.source.seat ? "You" : this.timeline.names[seat];
    return h("button", attributes, seatMark(seat), h("bdi", {}, name));
  }

  /** @param {ReviewPush} review */
  #parts(review) {
    const { timeline } = this;
    const [lead, ...rest] = review.summary;
    const name = timeline.names[review.seat];
    const skipped = review.skipped.length;
    const mistakes = mistakesOf(review);
    const shown = this.#showsAll ? mistakes : mistakes.slice(0, NUMBERED);
    const toggleAll = () => {
      this.#showsAll = !this.#showsAll;
      this.update();
    };
    const more = this.#showsAll ? "Show fewer" : `Show all ${mistakes.length}`;
    const summary = h(
      "section",
      { class: "verdict" },
      review.seat !== this.source.seat &&
        h("small", {}, "The expert speaks to ", h("bdi", {}, name), ":"),
      h("p", { class: "lead" }, lead),
      h("p", {}, rest.join(" ")),
      skipped > 0 &&
        h(
          "small",
          {},
          `Moves by a stand-in or the referee count as luck. There ${skipped > 1 ? "were" : "was"} ${skipped}.`,
        ),
    );
    const chances = h(
      "section",
      {},
      h("h2", {}, "Chance of winning"),
      h("small", {}, "The expert's estimate, by what you knew then."),
      chart(review, timeline),
    );
    /** @type {(measure: string, moves: MoveReview[]) => HTMLElement[]} */
    const group = (measure, moves) => {
      const rows = moves.map((move) => this.#row(review, move, mistakes.indexOf(move)));
      return rows.length ? [h("small", {}, measure), h("div", { class: "rows" }, rows)] : [];
    };
    const costliest = h(
      "section",
      {},
      h("h2", {}, "The moves that cost most"),
      !mistakes.length && h("p", {}, "No move was clearly worse than another."),
      group(
        "Each shows the chance to win before and after it.",
        shown.filter((move) => !move.points_text),
      ),
      group(
        "From far behind there was hardly a chance left to lose, so these show the score lost.",
        shown.filter((move) => move.points_text),
      ),
      mistakes.length > NUMBERED && button(more, toggleAll, { "data-key": "more" }),
    );
    return [h("div", {}, summary, chances), h("div", {}, costliest)];
  }

  /**
   * @param {ReviewPush} review
   * @param {MoveReview} move
   * @param {number} rank
   */
  #row(review, { step, played, best, chance, loss, reason, points_text }, rank) {
    const { timeline } = this;
    const drop = `${percent(chance + loss)} → ${percent(chance)} to win`;
    return h(
      "button",
      { type: "button", class: "costly", onclick: () => this.openMistake(review, rank) },
      h("b", { class: "rank" }, rank + 1),
      h("small", {}, `Round ${timeline.roundAt(step)}, move ${step + 1}`),
      h("em", {}, points_text ? `lost ${points_text}` : drop),
      h("span", { class: "played" }, h("i", {}, "Chosen "), timeline.nameOf(played, step)),
      h("span", { class: "better" }, h("i", {}, "Better "), timeline.nameOf(best, step)),
      h("span", { class: "why" }, reason),
      h("span", { class: "link" }, "See it on the board"),
    );
  }
}
