/** This module is a game under way: the board, whose turn it is, and choosing a move. */

/** @import { App } from "../app.js" */
/** @import { Game, Scene } from "../games/contract.js" */
/** @import { Push, Room } from "../state.js" */

import { button, h, prefersStillness, redraw, setText } from "../dom.js";
import { Roster } from "../games/roster.js";
import { iconButton } from "../icons.js";
import { announce, openDialog, toast } from "../notices.js";
import { headingWithChat } from "../screens/chat.js";
import { backButton, duration, openRules } from "../screens/parts.js";
import { seatNote } from "../screens/seats.js";
import { Choice } from "./choice.js";
import { openMenu } from "./menu.js";
import { dueNote } from "./note.js";
import { Playback } from "./playback.js";

const DOUBLE_TAP_MS = 700;
const LINES_SHOWN = 30;
const LINES_ANNOUNCED = 12;
const CHOSEN = '[data-pick][aria-pressed="true"]';
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** A table follows one room's pushes, and keeps the elements around its board up to date. */
export class Table {
  #heading = h("h1", { tabindex: -1 });
  #clock = h("span", { class: "clock", role: "timer" });
  #turn = h("strong");
  #goal = h("span");
  #note = h("div", { class: "note", role: "status" });
  #log = h("span", { class: "newest-first" });
  #confirm = h("button", {
    type: "button",
    class: "primary",
    "data-confirm": true,
    onclick: () => this.#move(),
  });
  #skip = button("Skip", () => this.#playback.skip(), { class: "skip" });
  #hint = button("Hint", () => this.#giveHint(), { class: "skip" });
  #advice = h("p", { class: "advice", role: "status" });
  #last = h("div", { class: "last" }, this.#confirm, this.#note, this.#skip);
  /** @type {Promise<unknown> | undefined} */
  #endingLoads;
  /** @type {import("./ending.js").Ending | undefined} */
  #ending;
  #choice = new Choice(() => {
    this.#playback.skip(); // a pick is about the live position
    this.update();
  });
  #playback;
  #pushesSeen = 0;
  #eventsSeen = 0;
  /** A double tap on the confirming button must not hit a note's button in its place. */
  #hasJustMoved = false;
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
    this.element = element;
    this.back = backButton(app);
    this.chat = headingWithChat(app, this.#heading, room.chat, (text) =>
      app.ask("say", { room: room.code, text }),
    );
    this.#playback = new Playback(() => app.changed());
    this.ticking = [
      setInterval(() => this.#drawClock(), 250),
      setInterval(() => app.changed(), 5000), // a note falls due when a move takes long
    ];
    element.addEventListener("keydown", (event) => this.#onKey(event));
    element.append(
      h(
        "header",
        { class: "bar" },
        this.back.element,
        this.chat.elements,
        iconButton("rules", "Rules", () => openRules(app, room.joined.game)),
        iconButton("menu", "Players and settings", () => openMenu(app, room)),
      ),
      h("p", { class: "status" }, this.#turn, this.#clock, this.#goal),
      h("div", { class: "surface" }, this.board.surface),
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
        this.#advice,
        this.#hint,
      ),
      h("div", { class: "hand" }, this.board.hand),
      this.#last,
    );
    this.#follow();
    this.#playback.skip();
    this.#heading.focus();
  }

  close() {
    this.ticking.forEach(clearInterval);
    this.#playback.stop();
  }

  update() {
    const { app, room, game, roster } = this;
    roster.names = room.seats.map((seat) => seat.name ?? "");
    roster.notes = room.seats.map((seat) =>
      seat.bot && !seat.stand_in && !seat.open ? "" : seatNote(seat),
    );
    this.#follow();
    const hasBotsOnly = room.seats.every((seat) => seat.bot && !seat.stand_in);
    // The organiser had bots finish it, so that the evening can go on.
    if (room.joined.tournament && room.ending && hasBotsOnly && this.#playback.isBehind)
      this.#playback.skip();
    const { scene, isBehind, isFlowing } = this.#playback;
    if (!scene) return;
    const mayMove = app.socket.status === "on" && !room.info?.paused_by;
    const turn = mayMove && room.turn !== this.#answered ? room.turn : undefined;
    if (turn !== this.#turnShown) this.#beginTurn(turn);
    this.board.draw(scene, isFlowing && !prefersStillness());
    this.chat.update();
    this.back.update();
    setText(this.#heading, game.heading(scene));
    setText(this.#goal, game.goal(scene));
    const status = this.#status(scene);
    redraw(this.#turn, status, () => status.map((words) => h("span", {}, words)));
    this.#turn.classList.toggle("lit", !!turn);
    this.#drawClock();
    this.#hint.hidden = !turn || !room.hasHints;
    this.element.classList.toggle("with-hints", room.hasHints);
    this.#drawLog();
    if (room.ending && !isBehind) this.#drawEnding();
    this.#drawConfirm();
    this.#drawNote();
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
      const scenes = this.#scenesOf(push.events, settled);
      const words = scenes.flatMap((scene) => scene.words).slice(-LINES_ANNOUNCED);
      if (words.length && (this.#pushesSeen || push === this.room.push)) announce(words.join(" "));
      this.#playback.add(scenes);
      this.live = scenes.at(-1) ?? settled;
    }
    this.#pushesSeen = this.room.pushes.length;
  }

  /**
   * Tell events under the names of those who held the seats at the time.
   * @param {unknown[]} events
   * @param {Scene} settled
   * @returns {Scene[]}
   */
  #scenesOf(events, settled) {
    const { roster, story } = this;
    const former = (this.room.joined.former ?? []).filter(({ until }) => until > this.#eventsSeen);
    if (!former.length || !events.length) {
      this.#eventsSeen += events.length;
      return story.scenes(events, settled);
    }
    const count = Math.min(...former.map(({ until }) => until - this.#eventsSeen), events.length);
    const { names, me } = roster;
    roster.names = names.map((name, seat) => former.find((old) => old.seat === seat)?.name ?? name);
    if (me !== undefined && roster.names[me] !== names[me]) roster.me = undefined;
    const known = roster.me === undefined ? {} : settled.known;
    const earlier = story.scenes(events.slice(0, count), { ...settled, known });
    Object.assign(roster, { names, me });
    this.#eventsSeen += count;
    return [...earlier, ...this.#scenesOf(events.slice(count), settled)];
  }

  /** @param {Push | undefined} turn */
  #beginTurn(turn) {
    this.#turnShown = turn;
    this.#advice.replaceChildren();
    this.#choice.reset(turn?.type === "turn" ? turn.legal : []);
    if (turn && this.live) announce(`Your turn. ${this.game.prompt(this.live, this.#choice)}.`);
  }

  /**
   * Say what is going on. A name is a part of its own, so that it alone is cut short.
   * @param {Scene} scene
   */
  #status(scene) {
    const { game, room, roster } = this;
    if (room.info?.paused_by && !room.ending) return ["Paused"];
    if (this.#playback.isBehind && !scene.toMove.length) {
      return [this.#turnShown ? `${game.interlude}, then you` : game.interlude];
    }
    if (room.ending) return ["Game over"];
    const seat = scene.toMove[0] ?? room.mover?.seat ?? 0;
    return this.#turnShown || seat === roster.me ? ["Your turn"] : [roster.name(seat), "'s turn"];
  }

  #drawLog() {
    const { log } = this.#playback;
    const lines = log.slice(-LINES_SHOWN).reverse();
    redraw(this.#log, log.length, () => lines.map((line) => h("span", {}, line)));
    const newest = this.#log.firstElementChild;
    if (newest && newest.scrollHeight > newest.clientHeight) newest.classList.add("long");
  }

  #drawConfirm() {
    const { move } = this.#choice;
    const live = /** @type {Scene} */ (this.live);
    let label = this.room.ending ? "The results are coming" : "Wait for your turn";
    if (this.#turnShown)
      label = move ? this.game.describeMove(move, live) : this.game.prompt(live, this.#choice);
    setText(this.#confirm, label);
    this.#confirm.disabled = !move;
  }

  #drawNote() {
    const note = this.#hasJustMoved
      ? undefined
      : dueNote(this.app, this.room, (seat) => this.roster.name(seat));
    const offers = Object.entries(note?.offers ?? {});
    redraw(this.#note, [note?.text, offers, this.room.mover?.seat], () => [
      note && h("span", {}, note.text),
      offers.map(([label, action]) => button(label, action)),
    ]);
    this.#skip.hidden = !this.#playback.isBehind || this.#hasJustMoved || offers.length > 0;
    this.#note.classList.toggle("alarm", !!note?.isAlarm);
    this.#confirm.hidden = !!(note || this.#ending) || this.room.seat === undefined;
    if (this.#ending) this.#ending.element.hidden = !!note;
  }

  #drawEnding() {
    this.#ending?.update();
    this.#endingLoads ??= import("./ending.js").then(
      ({ Ending }) => {
        if (!this.element.isConnected) return;
        this.#ending = new Ending(this.app, this.room, this.game, this.story);
        this.#last.append(this.#ending.element);
        this.app.changed();
      },
      () => toast("The results did not load.", ["Try again", () => location.reload()]),
    );
  }

  /**
   * Let the arrows step through the picks, and Enter on a chosen one lead to the confirming button.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const { key, target, altKey, metaKey } = event;
    if (event.defaultPrevented || altKey || metaKey) return;
    const picks = /** @type {HTMLElement[]} */ ([
      ...this.element.querySelectorAll('[data-pick][aria-disabled="false"]'),
    ]);
    const here = /** @type {HTMLElement} */ (target);
    const isChosen = key === "Enter" && this.#choice.move && here.matches(CHOSEN);
    const next = ARROWS[key]
      ? picks.at((picks.indexOf(here) + ARROWS[key]) % picks.length)
      : isChosen && this.#confirm;
    if (!next) return;
    event.preventDefault();
    next.focus();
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
    const picked = this.element.querySelector(CHOSEN);
    if (picked instanceof HTMLElement && this.#confirm.matches(":focus-visible")) picked.focus();
    this.#answered = turn;
    this.#playback.hurry();
    this.#hasJustMoved = true;
    setTimeout(() => {
      this.#hasJustMoved = false;
      this.app.changed();
    }, DOUBLE_TAP_MS);
    this.update();
    if (!(await this.app.ask("move", { room: code, step: turn.step, move })))
      this.#answered = undefined;
    this.app.changed();
  }

  async #giveHint() {
    const { app, game, live } = this;
    const turn = this.#turnShown;
    const hints = await import("./hint.js").catch(() =>
      toast("The hint did not load.", ["Try again", () => location.reload()]),
    );
    if (!hints || !turn || !live || turn !== this.#turnShown) return;
    const move = await hints.showHint(app, turn, this.#advice, (it) => game.describeMove(it, live));
    if (!move) return;
    this.#choice.pick(move);
    if (document.activeElement === this.#hint) this.#confirm.focus();
  }

  #openLog() {
    const lines = [...this.#playback.log].reverse().map((line) => h("p", {}, line));
    openDialog("What has happened, newest first", h("div", { class: "lines" }, lines));
  }
}
