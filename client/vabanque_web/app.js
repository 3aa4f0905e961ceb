/** This module joins the socket, the state and the screens, and follows the address bar. */

/** @import { Message, Requests } from "./generated/messages.js" */

import { button, field, form, h, redraw } from "./dom.js";
import { tellNews } from "./news.js";
import { byId, clearNotices, openDialog, tell, toast } from "./notices.js";
import { isAboutAdvice, RequestError, Socket } from "./socket.js";
import { State } from "./state.js";
import { loadUsher, sayNotLoaded } from "./tournaments/entrance.js";

/**
 * A screen is what fills the page.
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {() => void} update Brings it up to date with the state.
 * @property {() => void} [close]
 */
/** @typedef {{name: string, url: string, locked: boolean, page: string}} Server */

/** @returns {Promise<Server | undefined>} */
export const askServer = () =>
  fetch("/server.json")
    .then((response) => response.json())
    .catch(() => undefined);

/** The app is what every screen is given: the state, and the ways to act. */
export class App {
  state = new State();
  socket = new Socket(
    (message) => this.#receive(message),
    () => this.changed(),
  );
  /** @type {Set<() => void>} Open dialogs that follow the state. */
  #followers = new Set();
  /** @type {{key: string, screen: Screen} | undefined} */
  #shown;
  /** @type {HTMLDialogElement | undefined} It asks for a room's password. */
  #lock;
  /** @type {Map<string, string | undefined>} By room. A watcher needs it again after a sleep. */
  passwords = new Map();
  /** @type {Set<(message: Message) => void>} Each hears every message. */
  listeners = new Set();
  #isDrawDue = false;
  #route;

  /**
   * @param {Server} server
   * @param {(app: App) => [key: string, build: () => Screen]} route Says which screen is due.
   */
  constructor(server, route) {
    this.server = server;
    this.#route = route;
    addEventListener("popstate", () => this.#arrive());
  }

  /** The code in the address bar, or "" in the lobby. */
  get code() {
    return location.pathname.replaceAll("/", "").toUpperCase();
  }

  get room() {
    return this.state.rooms.get(this.code);
  }

  /**
   * Go to a room, or with "" to the lobby.
   * @param {string} code
   * @param {"join" | "watch"} [how] The history keeps this, so that a reload takes no seat.
   */
  go(code, how = "join") {
    this.#open(`/${code}`, how, code === this.code && !location.hash);
  }

  /**
   * Go to a page that is no room. Its fields become the address's fragment, less the empty ones.
   * @param {Record<string, string | number | null | undefined>} fields
   */
  visit(fields) {
    const given = Object.entries(fields).flatMap(([key, value]) =>
      value ? [[key, `${value}`]] : [],
    );
    const hash = `#${new URLSearchParams(given)}`;
    this.#open(`/${hash}`, null, !this.code && hash === location.hash);
  }

  /**
   * @param {string} address
   * @param {string | null} how
   * @param {boolean} isHere
   */
  #open(address, how, isHere) {
    history[isHere ? "replaceState" : "pushState"](how, "", address);
    this.#arrive();
  }

  /**
   * Send a request, and show its refusal if any. Return the reply, or else nothing.
   * @template {keyof Requests} T
   * @param {T} type
   * @param {Requests[T]} fields
   */
  async ask(type, fields) {
    try {
      return await this.socket.ask(type, fields);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code !== "stale_step") toast(error.message);
    }
  }

  /**
   * Ask to sit in a room or to watch it. A full one is watched, and a locked one asks first.
   * A code that no room has may be a tournament's.
   * @param {string} room
   * @param {"join" | "watch"} how
   * @param {string} [password]
   * @returns {Promise<void>}
   */
  async enter(room, how, password = this.passwords.get(room)) {
    let kind = "Room";
    try {
      await this.socket.ask(how, { room, password }).catch(async (error) => {
        if (error.code !== "no_such_room") throw error;
        kind = "Tournament";
        const usher = await loadUsher(this).catch(sayNotLoaded);
        await usher?.enter(room, how, password).catch((refusal) => {
          throw refusal.code === "no_such_tournament" ? error : refusal;
        });
      });
      this.passwords.set(room, password);
      this.#lock?.remove(); // as when a seat was given back meanwhile
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code === "offline" || room !== this.code) return;
      if (error.code === "bad_password") return this.#askPassword(room, how, password, kind);
      if (error.code !== "room_full") return this.#turnAway(room, error.message);
      history.replaceState("watch", "");
      toast("No seat is open for you, so you are watching.");
      return this.enter(room, "watch", password);
    }
  }

  /** @param {string} room */
  async leave(room) {
    const tournament = this.state.rooms.get(room)?.joined.tournament;
    if (!(await this.ask("leave", { room }))) return;
    this.state.rooms.delete(room);
    this.#open(`/${tournament ?? ""}`, "watch", true);
  }

  /**
   * Keep a dialog's content up to date until it closes.
   * @param {HTMLDialogElement} dialog
   * @param {() => void} update
   */
  follow(dialog, update) {
    this.#followers.add(update);
    dialog.addEventListener("close", () => this.#followers.delete(update));
    update();
    this.changed();
  }

  /** Redraw in the next frame. The title changes at once, since a hidden tab gets no frames. */
  changed() {
    const isMyTurn = [...this.state.rooms.values()].some((room) => room.turn);
    document.title = isMyTurn && !this.socket.hasStopped ? "● Your turn · Vabanque" : "Vabanque";
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#draw();
    });
  }

  #draw() {
    const [key, build] = this.#route(this);
    if (this.#shown?.key !== key) {
      this.#shown?.screen.close?.();
      if (this.socket.hasStopped) {
        this.#lock?.remove(); // closing it would give up the room
        clearNotices();
      }
      this.#shown = { key, screen: build() };
      byId("screen").replaceChildren(this.#shown.screen.element);
      byId("screen").scrollTo(0, 0);
      const first =
        byId("screen").querySelector("[autofocus]") ?? byId("screen").querySelector("h1");
      if (first instanceof HTMLElement) first.focus();
    }
    for (const update of this.#followers) update();
    this.#shown.screen.update();
    const { trouble } = this.socket;
    redraw(byId("connection"), trouble, () => [trouble && h("p", {}, trouble)]);
  }

  /** @param {Message} message */
  #receive(message) {
    tellNews(this, message);
    this.state.apply(message);
    if (message.type === "welcome") this.#resume(message.rooms, message.renamed);
    for (const listener of this.listeners) listener(message);
    if (message.type === "error" && message.room && !isAboutAdvice(message)) {
      this.#turnAway(message.room, message.message);
    }
    if ("tournament" in message) loadUsher(this).catch(sayNotLoaded);
    if (message.type === "room" || message.type === "lobby") this.#takeHeldSeat();
    this.changed();
  }

  /** Sit down if the room in the address bar holds a seat for the player, as after a lost token. */
  #takeHeldSeat() {
    const { code, room, state } = this;
    if (room?.seat !== undefined || !state.holdsSeat(room ?? state.listed.get(code))) return;
    this.enter(code, "join");
  }

  /**
   * Say why the player cannot be in a room, and take them out of it.
   * @param {string} room
   * @param {string} reason
   */
  #turnAway(room, reason) {
    this.state.rooms.delete(room);
    this.state.tournaments.delete(room);
    if (room === this.code) this.#backToLobby();
    tell(`Room ${room}`, reason);
  }

  /** Reload if the server has been upgraded, or old code would meet new files. */
  async #followUpgrade() {
    const server = (await askServer()) ?? this.server;
    if (server.page !== this.server.page) location.reload();
    this.server = server;
  }

  /**
   * Catch up after connecting. The server itself sends the rooms in which the player sits.
   * @param {string[]} seated
   * @param {boolean} renamed
   */
  #resume(seated, renamed) {
    const { code, room, state } = this;
    if (renamed && !state.rooms.size) toast(`That name is taken, so you are ${state.name}.`);
    for (const other of state.rooms.keys()) {
      if (other !== code && !seated.includes(other)) state.rooms.delete(other);
    }
    if (code && !seated.includes(code)) this.enter(code, room ? "watch" : this.#how);
    this.ask("watch_lobby", {});
    this.ask("list_tournaments", { watch: true });
    this.#followUpgrade();
  }

  /** @returns {"join" | "watch"} */
  get #how() {
    return history.state === "watch" ? "watch" : "join";
  }

  #arrive() {
    clearNotices();
    for (const room of this.state.rooms.values()) {
      if (room.code === this.code || (room.seat !== undefined && !room.ending)) continue;
      this.state.rooms.delete(room.code);
      this.socket.ask("leave", { room: room.code }).catch(() => {}); // or it ends with the socket
    }
    if (this.code && !this.room && this.socket.status === "on") this.enter(this.code, this.#how);
    this.changed();
  }

  #backToLobby() {
    history.replaceState(null, "", "/");
    this.#arrive();
  }

  /**
   * @param {string} room
   * @param {"join" | "watch"} how
   * @param {string | undefined} tried
   * @param {string} kind "Room" or "Tournament".
   */
  #askPassword(room, how, tried, kind) {
    this.#lock?.remove();
    const input = h("input", {
      type: "password",
      required: true,
      autofocus: true,
      autocomplete: "off",
    });
    const hint = "Lost your seat here? Keep this open while the room's creator gives it back.";
    const dialog = openDialog(
      `${kind} ${room} is locked`,
      form(
        () => dialog.close(input.value),
        {},
        field(`${kind} password`, input),
        tried &&
          h(
            "p",
            { class: "problem", role: "alert" },
            `That is not this ${kind.toLowerCase()}'s password.`,
          ),
        h(
          "div",
          { class: "actions" },
          button("Cancel", () => dialog.close()),
          h("button", { class: "primary" }, "Enter"),
        ),
      ),
      kind === "Room" && h("p", { class: "faint" }, hint),
    );
    this.#lock = dialog;
    dialog.addEventListener("close", () => {
      if (dialog.returnValue) return this.enter(room, how, dialog.returnValue);
      this.state.rooms.delete(room);
      if (room === this.code) this.#backToLobby();
    });
  }
}
