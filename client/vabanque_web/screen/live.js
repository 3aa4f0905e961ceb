/** This module plays a watched room's game back, and draws it on the real board. */

/** @import { Board, Scene } from "../games/contract.js" */
/** @import { Room } from "../state.js" */

import { h, prefersStillness, redraw, setText } from "../dom.js";
import { Roster } from "../games/roster.js";
import { seatNote } from "../screens/seats.js";
import { Choice } from "../table/choice.js";
import { Playback } from "../table/playback.js";
import { GLANCES } from "./glance.js";

// Nobody can tap "Skip" here, so moves that had to queue are hurried. A payout never is.
const HURRIED_SECONDS = 0.15;

/** A live game is one room's playback. It starts at the present position. */
export class LiveGame {
  #pushesSeen = 0;

  /**
   * @param {Room} room
   * @param {() => void} onChange
   */
  constructor(room, onChange) {
    this.room = room;
    this.glance = GLANCES[room.joined.game];
    this.roster = new Roster(room.seats.map((seat) => seat.name ?? ""));
    this.story = this.glance.game.createStory(this.roster, room.joined.options);
    this.playback = new Playback(onChange);
    this.follow();
    this.playback.skip();
  }

  get scene() {
    return /** @type {Scene} */ (this.playback.scene);
  }

  get isPaying() {
    return this.glance.isPayout(this.scene);
  }

  /** Whether the game has ended, and all of it has been shown. */
  get isOver() {
    return !!this.room.ending && !this.playback.isBehind;
  }

  /** Turn the pushes that are new into scenes. */
  follow() {
    const { room, roster, playback } = this;
    roster.names = room.seats.map((seat) => seat.name ?? "");
    roster.notes = room.seats.map((seat) => (seat.bot && !seat.stand_in ? "" : seatNote(seat)));
    for (const push of room.pushes.slice(this.#pushesSeen)) {
      if (!push.view) continue;
      const toMove = "to_move" in push ? push.to_move : [];
      const settled = { view: push.view, toMove, known: {}, words: [], hold: 0 };
      const lastEvent = push.events.at(-1);
      const scenes = this.story.scenes(push.events, settled).map((scene) => {
        const isHurried = playback.isBehind && !this.glance.isPayout(scene);
        return { ...scene, lastEvent, hold: isHurried ? HURRIED_SECONDS : scene.hold };
      });
      if (lastEvent || !playback.scene) playback.add(scenes);
    }
    this.#pushesSeen = room.pushes.length;
  }
}

/** The spotlight is the large place where one game at a time is drawn on its board. */
export class Spotlight {
  /** @type {LiveGame | undefined} */
  live;
  /** @type {Board | undefined} */
  #board;
  #label = h("b");
  #heading = h("span");
  #surface = h("div", { class: "s-surface", inert: true });
  #caption = h("p", { class: "s-caption" });
  element = h(
    "div",
    { class: "s-spotlight" },
    h("h2", {}, this.#label, this.#heading),
    this.#surface,
    this.#caption,
  );

  /**
   * @param {LiveGame} live
   * @param {string} label
   */
  draw(live, label) {
    const { glance, roster, room, scene, playback } = live;
    const isNew = live !== this.live;
    if (isNew || !this.#board) {
      this.live = live;
      this.#board = glance.game.createBoard(roster, room.joined.options, new Choice(() => {}));
      this.#surface.replaceChildren(this.#board.surface);
    }
    this.#board.draw(scene, !isNew && playback.isFlowing && !prefersStillness());
    setText(this.#label, label);
    setText(this.#heading, glance.game.heading(scene));
    const line = playback.log.at(-1);
    redraw(this.#caption, line, () => [line]);
  }
}
