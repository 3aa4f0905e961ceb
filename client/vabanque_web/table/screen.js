/** This module is a game under way: the board, whose turn it is, and choosing a move. */

/** @import { App, Screen } from "../app.js" */
/** @import { Game, Scene } from "../games/contract.js" */
/** @import { Push, Room } from "../state.js" */

import { button, h, prefersStillness, redraw, setText } from "../dom.js";
import { loadGame } from "../games/contract.js";
import { Roster } from "../games/roster.js";
import { iconButton } from "../icons.js";
import { announce, openDialog } from "../notices.js";
import { chatButton } from "../screens/chat.js";
import { duration, openRules } from "../screens/parts.js";
import { seatNote } from "../screens/seats.js";
import { Choice } from "./choice.js";
import { Ending } from "./ending.js";
import { openMenu, whatIsDue } from "./menu.js";
import { Playback } from "./playback.js";

const LINES_SHOWN = 30;
const LINES_ANNOUNCED = 12;

/**
 * Show a room's game, as soon as that game's files have come.
 * @param {App} app
 * @param {Room} room
 * @returns {Screen}
 */
export function tableScreen(app, room) {
  const element = h("div", { class: "table", "data-game": room.joined.game });
  /** @type {Table | undefined} */
  let table;
  let isClosed = false;
  loadGame(room.joined.game).then(
    (game) => {
      if (!isClosed) table = new Table(app, room, game, element);
      app.changed();
    },
    // A browser remembers a module that failed to load, so only a reload tries again.
    () => element.append(button("The board did not load. Try again", () => location.reload())),
  );
  const close = () => {
    isClosed = true;
    table?.close();
  };
  return { element, update: () => table?.update(), close };
}

/** A table follows one room's pushes, and keeps the elements around its board up to date. */
class Table {
  #heading = h("h1", { tabindex: -1 });
  #clock = h("span", { class: "clock", role: "timer" });
  #turn = h("strong");
  #goal = h("span");
  #due = h("div", { class: "due", role: "status" });
  #log = h("span");
  #confirm = h("button", {
    type: "button",
    class: "primary",
    "data-confirm": true,
    onclick: () => this.#move(),
  });
  #skip = button("Skip", () => this.#playback.skip(), { class: "skip" });
  #last = h("div", { class: "last" });
  #choice = new Choice(() => {
    this.#playback.skip(); // a pick is about the live position
    this.update();
  });
  #playback;
  #pushesSeen = 0;
  /** @type {Push | undefined} The turn whose move is on its way to the server. */
  #answered;
  /** @type {Push | undefined} */
  #turnShown;

  /**
   * @param {App} app
   * @param {Room} room
   * @param {Game} game
   * @param {HTMLElement} element
   */
  constructor(app, room, game, element) {
    this.app = app;
    this.room = room;
    this.game = game;
    this.roster = new Roster(
      room.seats.map((seat) => seat.name ?? ""),
      room.seat,
    );
    this.story = game.createStory(this.roster, room.joined.options);
    this.board = game.createBoard(this.roster, room.joined.options, this.#choice);
    this.ending = new Ending(app, room, game, this.story);
    this.chat = chatButton(app, room.chat, (text) => app.ask("say", { room: room.code, text }));
    this.#playback = new Playback(() => app.changed());
    this.ticking = setInterval(() => this.#drawClock(), 250);
    element.append(
      h(
        "header",
        { class: "bar" },
        iconButton("back", "Lobby", () => app.go("")),
        this.#heading,
        this.chat.element,
        iconButton("rules", "Rules", () => openRules(room.joined.game)),
        iconButton("menu", "Players and settings", () => openMenu(app, room)),
      ),
      h("p", { class: "status" }, this.#turn, this.#clock, this.#goal),
      h("div", { class: "surface" }, this.board.surface, this.#due),
      h(
        "div",
        { class: "story" },
        h(
          "button",
          {
            type: "button",
            class: "log",
            title: "All that has happened",
            onclick: () => this.#openLog(),
          },
          this.#log,
        ),
        this.#skip,
      ),
      h("div", { class: "hand" }, this.board.hand),
      this.#last,
    );
    this.#follow();
    this.#playback.skip();
    this.#heading.focus();
  }

  close() {
    clearInterval(this.ticking);
    this.#playback.stop();
  }

  update() {
    const { app, room, game, roster } = this;
    roster.names = room.seats.map((seat) => seat.name ?? "");
    roster.notes = room.seats.map((seat) =>
      seat.bot && !seat.stand_in && !seat.open ? "" : seatNote(seat),
    );
    this.#follow();
    const { scene, isBehind, isFlowing, log } = this.#playback;
    if (!scene) return;
    const turn = app.socket.status === "on" && room.turn !== this.#answered ? room.turn : undefined;
    if (turn !== this.#turnShown) this.#beginTurn(turn);
    this.board.draw(scene, isFlowing && !prefersStillness());
    this.chat.update();
    setText(this.#heading, game.heading(scene));
    setText(this.#goal, game.goal(scene));
    setText(this.#turn, this.#whoseTurn(scene));
    this.#turn.classList.toggle("lit", !!turn);
    this.#drawClock();
    this.#skip.hidden = !isBehind;
    redraw(this.#log, log.length, () => log.slice(-LINES_SHOWN).map((line) => h("span", {}, line)));
    redraw(
      this.#due,
      [room.seats, room.info?.paused_by, room.watchers, room.mover?.seat, !room.ending],
      () => whatIsDue(app, room),
    );
    const isOver = !!room.ending && !isBehind;
    if (isOver) this.ending.update();
    redraw(this.#last, isOver, () => [
      isOver ? this.ending.buttons : room.seat !== undefined && this.#confirm,
    ]);
    this.#drawConfirm();
  }

  /** Turn the pushes that are new into scenes. */
  #follow() {
    for (const push of this.room.pushes.slice(this.#pushesSeen)) {
      const isLive = push.type !== "game_over";
      const known = isLive && push.seat !== undefined ? { [push.seat]: push.private } : {};
      const settled = {
        view: push.view,
        toMove: isLive ? push.to_move : [],
        known,
        words: [],
        hold: 0,
      };
      const scenes = this.story.scenes(push.events, settled);
      const words = scenes.flatMap((scene) => scene.words).slice(-LINES_ANNOUNCED);
      if (words.length && (this.#pushesSeen || push === this.room.push)) announce(words.join(" "));
      this.#playback.add(scenes);
      this.live = scenes.at(-1) ?? settled;
    }
    this.#pushesSeen = this.room.pushes.length;
  }

  /** @param {Push | undefined} turn */
  #beginTurn(turn) {
    this.#turnShown = turn;
    this.#choice.reset(turn?.type === "turn" ? turn.legal : []);
    if (turn && this.live) announce(`Your turn. ${this.game.prompt(this.live, this.#choice)}.`);
  }

  /** @param {Scene} scene */
  #whoseTurn(scene) {
    if (this.#turnShown) return "Your turn";
    if (this.room.ending) return "Game over";
    const seat = scene.toMove[0] ?? this.room.mover?.seat ?? 0;
    return `${this.roster.whose(seat, true)} turn`;
  }

  #drawConfirm() {
    const { move } = this.#choice;
    const live = /** @type {Scene} */ (this.live);
    let label = "Wait for your turn";
    if (this.#turnShown)
      label = move ? this.game.describeMove(move, live) : this.game.prompt(live, this.#choice);
    setText(this.#confirm, label);
    this.#confirm.disabled = !move;
  }

  #drawClock() {
    const ms = this.room.msLeft;
    setText(this.#clock, ms === undefined ? "" : duration(ms));
    this.#clock.classList.toggle("urgent", !!this.#turnShown && ms !== undefined && ms < 10_000);
  }

  async #move() {
    const [{ move }, { turn, code }] = [this.#choice, this.room];
    if (!move || !turn) return;
    // The button is about to be disabled, and a keyboard would lose its place.
    const picked = this.board.surface
      .closest(".table")
      ?.querySelector('[data-pick][aria-pressed="true"]');
    if (picked instanceof HTMLElement && this.#confirm.matches(":focus-visible")) picked.focus();
    this.#answered = turn;
    this.update();
    if (!(await this.app.ask("move", { room: code, step: turn.step, move })))
      this.#answered = undefined;
    this.app.changed();
  }

  #openLog() {
    const lines = [...this.#playback.log].reverse().map((line) => h("p", {}, line));
    openDialog("What has happened, newest first", h("div", { class: "lines" }, lines));
  }
}
