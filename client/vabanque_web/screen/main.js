/** This module starts the big screen, decides what it shows, and draws the frame around that. */

/** @import { Message, TournamentSummary } from "../generated/messages.js" */

import { h, redraw } from "../dom.js";
import { keep, recall } from "../saved.js";
import { RequestError, Socket } from "../socket.js";
import { State } from "../state.js";
import { homeStage, passwordStage, sentenceStage } from "./notices.js";
import { RoomShow } from "./room.js";
import { TournamentShow } from "./tournament.js";

/** @typedef {{element: HTMLElement, update?: () => void}} View */

/**
 * A stage is what is due on the screen. Its view is built anew when its key changes.
 * @typedef {object} Stage
 * @property {string} key
 * @property {() => View} build
 * @property {string} [title]
 * @property {string} [status]
 * @property {string} [pause]
 * @property {string} [code] Latecomers can still join under it.
 */

const TICK_MS = 500;
const FRAME_MS = 30;
const TRY_AGAIN_MS = 20_000;
const LONG_TITLE = 28;
const SERVER = "server"; // in place of a code, for the server's own password

/** The big screen follows one room or tournament at a time, as nobody. */
export class BigScreen {
  state = new State();
  socket = new Socket(
    (message) => this.#receive(message),
    () => this.changed(),
  );
  server = { name: "Vabanque", url: `${location.origin}/`, page: "" };
  /** @type {TournamentSummary[]} The unfinished ones, newest first. */
  tournaments = [];
  /** The code in the address bar. Without one, the screen chooses for itself. */
  #code = (location.pathname.split("/")[2] ?? "").toUpperCase();
  /** @type {RoomShow | TournamentShow | undefined} */
  #show;
  /** @type {RequestError | undefined} Why the code cannot be shown. */
  #refusal;
  /** @type {{key: string, view: View} | undefined} */
  #shown;
  #isDrawDue = false;
  #trouble = h("div", { id: "connection", role: "status" });
  #header = h("header", { class: "s-header" });
  #main = h("main");

  start() {
    document.body.append(this.#trouble, this.#header, this.#main);
    this.socket.asScreen = () => {
      const password = recall(`screen.${SERVER}`) || recall("password");
      return { name: "Screen", screen: true, password };
    };
    this.socket.start();
    setInterval(() => this.changed(), TICK_MS);
    setInterval(() => this.#tryAgain(), TRY_AGAIN_MS);
  }

  /** Redraw soon. A timer does it, since a hidden tab gets no frames and must still move on. */
  changed() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    setTimeout(() => {
      this.#isDrawDue = false;
      if (!this.#code && this.socket.status === "on") this.#choose();
      this.#draw();
    }, FRAME_MS);
  }

  /**
   * Watch a room, with the password that is kept for `lock`.
   * @param {string} room
   * @param {string} lock
   */
  watch(room, lock) {
    return this.socket.ask("watch", { room, password: recall(`screen.${lock}`) });
  }

  /**
   * Stop watching a room, and forget it.
   * @param {string} room
   */
  leave(room) {
    const forget = () => this.state.rooms.delete(room);
    forget();
    this.socket.ask("leave", { room }).then(forget, forget); // `joined` may be on its way
  }

  /**
   * Go on to a room's rematch, which has the same password.
   * @param {string} from
   * @param {string} to
   */
  followRematch(from, to) {
    const password = recall(`screen.${from}`);
    if (password) keep(`screen.${to}`, password);
    if (this.#code) {
      this.#code = to;
      history.replaceState(null, "", `/screen/${to}`);
    }
    this.#open(new RoomShow(this, to));
  }

  /** @param {Message} message */
  #receive(message) {
    this.state.apply(message);
    if (message.type === "welcome") this.#resume();
    if (message.type === "tournament_list") this.tournaments = message.tournaments;
    this.#show?.receive(message);
    this.changed();
  }

  #resume() {
    this.#followUpgrade();
    navigator.wakeLock?.request().catch(() => {}); // browsers grant it only over https
    if (!this.#code) {
      this.socket.ask("list_tournaments", { watch: true }).catch(() => {});
      this.socket.ask("watch_lobby", {}).catch(() => {});
    }
    this.#open(this.#show ?? (this.#code ? new TournamentShow(this, this.#code) : undefined));
  }

  /** Reload if the server has been upgraded, or old code would meet new messages. */
  async #followUpgrade() {
    const server = await fetch("/server.json")
      .then((response) => response.json())
      .catch(() => this.server);
    if (this.server.page && server.page !== this.server.page) location.reload();
    this.server = server;
    this.changed();
  }

  /** Nobody is there to press a button, so whatever a password cannot mend is tried again. */
  #tryAgain() {
    const refusal = this.socket.hasStopped ? this.socket.refusal : this.#refusal;
    if (this.socket.hasStopped || !this.server.page) this.#followUpgrade();
    if (!refusal || refusal.code === "bad_password") return;
    if (this.socket.hasStopped) this.socket.start();
    else this.#resume();
  }

  /** @param {RoomShow | TournamentShow | undefined} show */
  async #open(show) {
    if (show !== this.#show) this.#show?.close();
    this.#show = show;
    try {
      await show?.watch();
      this.#refusal = undefined;
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code === "offline" || show !== this.#show) return;
      if (error.code === "no_such_tournament" && this.#code) {
        this.#open(new RoomShow(this, this.#code));
      } else {
        show?.close();
        [this.#show, this.#refusal] = [undefined, error];
      }
    }
    this.changed();
  }

  /** Move on to the newest open tournament, or else to a game under way. */
  #choose() {
    const show = this.#show;
    const cup = this.tournaments.find((each) => !each.locked)?.tournament;
    if (this.#refusal || (show?.isWorthStaying && !(cup && show instanceof RoomShow))) return;
    const room = [...this.state.listed.values()]
      .reverse()
      .find((each) => each.state === "playing" && !each.locked)?.room;
    if ((cup ?? room) === show?.code) return;
    if (cup) this.#open(new TournamentShow(this, cup));
    else this.#open(room ? new RoomShow(this, room) : undefined);
  }

  /** @returns {Stage} */
  #stage() {
    const { socket } = this;
    const refusal = socket.hasStopped ? socket.refusal : this.#code && this.#refusal;
    if (!refusal) {
      const isHome = !this.#code && !this.#show && this.state.name && this.server.page;
      return isHome ? homeStage(this) : (this.#show?.stage() ?? sentenceStage("Connecting…"));
    }
    if (refusal.code === "bad_password") {
      return passwordStage(refusal.message, (password) => {
        keep(`screen.${socket.hasStopped ? SERVER : this.#code}`, password);
        if (socket.hasStopped) socket.start();
        else this.#resume();
      });
    }
    if (!["no_such_room", "bad_request"].includes(refusal.code)) {
      return sentenceStage(refusal.message);
    }
    const advice = `Check it, or open ${location.host}/screen to see whatever is on.`;
    return sentenceStage(`No room or tournament has the code ${this.#code}.`, advice);
  }

  #draw() {
    const { key, build, title, status, pause, code } = this.#stage();
    const { url } = this.server;
    redraw(this.#trouble, this.socket.trouble, () => [
      this.socket.trouble && h("p", {}, this.socket.trouble),
    ]);
    this.#header.hidden = !title;
    document.body.classList.toggle("s-paused", !!pause);
    redraw(this.#header, [title, status, pause, code, url], () => [
      h("img", { src: "/static/icon.svg", alt: "" }),
      h("h1", { class: title && title.length > LONG_TITLE && "s-long-title" }, h("bdi", {}, title)),
      h("p", { class: "s-status" }, status),
      pause && h("strong", { class: "s-pause", role: "status" }, pause),
      code && h("p", { class: "s-join" }, url, h("b", { class: "code" }, code)),
    ]);
    if (this.#shown?.key !== key) {
      this.#shown = { key, view: build() };
      this.#main.replaceChildren(this.#shown.view.element);
      this.#main.querySelector("input")?.focus();
    }
    this.#shown.view.update?.();
  }
}

new BigScreen().start();
