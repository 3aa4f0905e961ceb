/** This module keeps one WebSocket to the server alive, through sleep and restarts. */

/** @import { Error as Refusal, Message, Requests } from "./generated/messages.js" */

import { keep, recall } from "./saved.js";

/** @typedef {"idle" | "connecting" | "on" | "off" | "replaced" | "refused"} Status */

const ATTEMPT_MS = 5000;
const PING_EVERY_MS = 10_000;
const PONG_MS = 5000;
const PONG_ON_WAKING_MS = 1500;
const LONGEST_RETRY_MS = 3000;
// Trying again cannot help with these, until the player does something.
const FINAL = [
  "bad_password",
  "bad_request",
  "banned",
  "removed",
  "replaced",
  "tls_required",
  "unsupported_protocol",
];

/** A request was refused, or could not be sent. The message is for the player. */
export class RequestError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {Refusal} error One that came unasked. It may end just a hint or a review. */
export const isAboutAdvice = (error) => "step" in error || "seat" in error;

export const openSocket = () =>
  new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/ws`);

const offline = () => new RequestError("offline", "There is no connection just now.");

/** A socket says `hello`, matches replies to requests, and reconnects for as long as it takes. */
export class Socket {
  /** @type {Status} */
  status = "idle";
  /** @type {Refusal | undefined} Why the server last turned us away. */
  refusal;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {resolve: (reply: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  /** @type {(() => object) | undefined} The fields of `hello` for a big screen, which is nobody. */
  asScreen;
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  #tab = crypto.getRandomValues(new Uint32Array(2)).join();
  #onMessage;
  #onStatus;

  /**
   * @param {(message: Message) => void} onMessage
   * @param {() => void} onStatus
   */
  constructor(onMessage, onStatus) {
    this.#onMessage = onMessage;
    this.#onStatus = onStatus;
    const wake = () => document.hidden || this.#wake();
    document.addEventListener("visibilitychange", wake);
    document.addEventListener("resume", wake);
    for (const event of ["pageshow", "online", "offline"]) addEventListener(event, wake);
  }

  /** Whether only the player can bring the page back on. */
  get hasStopped() {
    return this.status === "replaced" || this.status === "refused";
  }

  /** Why the page is off, while it keeps trying. */
  get trouble() {
    return this.status === "off" ? (this.refusal?.message ?? "No connection. Trying again…") : "";
  }

  /** Connect as the saved player, and take over from any other tab. */
  start() {
    if (!this.asScreen) keep("tab", this.#tab);
    this.refusal = undefined;
    this.#setStatus("connecting");
    this.#connect();
  }

  /**
   * Send a request, and return its reply. A refusal is thrown as a `RequestError`.
   * @template {keyof Requests} T
   * @param {T} type
   * @param {Requests[T]} fields
   * @returns {Promise<any>}
   */
  ask(type, fields) {
    return new Promise((resolve, reject) => {
      if (this.status !== "on") throw offline();
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#send({ type, id: this.#lastId, ...fields });
      this.#expectAnswer(PONG_MS);
    });
  }

  #connect() {
    this.#abandon();
    // A tab that slept through `replaced` must not take the seat back by itself.
    if (!this.asScreen && recall("tab") !== this.#tab) return this.#setStatus("replaced");
    const socket = openSocket();
    this.#socket = socket;
    socket.onopen = () => {
      if (this.asScreen) return this.#send({ type: "hello", protocol: 1, ...this.asScreen() });
      const [name, token, password] = [recall("name"), recall("token"), recall("password")];
      this.#send({
        type: "hello",
        protocol: 1,
        name,
        token,
        password,
        social: true,
        tournaments: true,
      });
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#after(ATTEMPT_MS, () => this.#retry());
  }

  /** @param {Message & {id?: number}} message */
  #receive(message) {
    const asker = this.#waiting.get(message.id ?? 0);
    this.#waiting.delete(message.id ?? 0);
    if (message.type === "error" && !asker && !message.room && !isAboutAdvice(message)) {
      return this.#refused(message);
    }
    this.#after(PING_EVERY_MS, () => this.#ping(PONG_MS));
    if (message.type === "error" && asker) {
      return asker.reject(new RequestError(message.code, message.message));
    }
    if (message.type === "welcome") {
      if (!this.asScreen) keep("token", message.token);
      [this.#failures, this.refusal] = [0, undefined];
      this.#setStatus("on");
    }
    this.#onMessage(message);
    asker?.resolve(message);
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    if (refusal.code === "bad_token" && recall("token")) {
      keep("token", ""); // another server is at this address now
      return this.#connect();
    }
    if (!FINAL.includes(refusal.code)) return this.#retry(refusal);
    this.refusal = refusal;
    this.#abandon();
    this.#setStatus(refusal.code === "replaced" ? "replaced" : "refused");
  }

  /** @param {Refusal} [refusal] */
  #retry(refusal) {
    this.refusal = refusal;
    this.#abandon();
    this.#setStatus("off");
    const wait = Math.min(250 * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#after(wait, () => this.#connect());
  }

  /** After a phone's sleep a socket can look open and be dead, so only an answer proves it. */
  #wake() {
    if (this.status === "on") this.#ping(PONG_ON_WAKING_MS);
    else if (this.status === "off") this.#connect();
  }

  /** @param {number} ms */
  #ping(ms) {
    this.#send({ type: "ping" });
    this.#expectAnswer(ms);
  }

  /** @param {number} ms */
  #expectAnswer(ms) {
    this.#after(ms, () => {
      this.#setStatus("off");
      this.#connect();
    });
  }

  /** Detach the socket first, so that its late events cannot touch the next one. */
  #abandon() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    this.#socket = undefined;
    for (const { reject } of this.#waiting.values()) reject(offline());
    this.#waiting.clear();
  }

  /** @param {object} message */
  #send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /**
   * Set the one timer, in place of what it was set to.
   * @param {number} ms
   * @param {() => void} action
   */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  /** @param {Status} status */
  #setStatus(status) {
    this.status = status;
    this.#onStatus();
  }
}
