/** This module holds what the server has told the page. It touches no element. */

/** @import { GameOver, Joined, Message, Person, RoomInfo, TableInfo, TournamentInfo, TournamentSummary, Update, YourTurn } from "./generated/messages.js" */

/** @typedef {Update | YourTurn | GameOver} Push */
/** @typedef {{name?: string, text: string}} Line A line of chat, or without a name a notice. */

const LINES_KEPT = 200;

/** A chat is a list of lines, some of them not yet read. */
export class Chat {
  /** @type {Line[]} */
  lines = [];
  unread = 0;

  /** @param {Line} line */
  add(line) {
    this.lines = [...this.lines.slice(-LINES_KEPT), line];
    if (line.name) this.unread++;
  }
}

/** A room is one that the player sits in or watches. */
export class Room {
  /** @type {Push[]} Every push so far. Each event is in just one of them. */
  pushes = [];
  /** @type {RoomInfo | undefined} */
  info;
  /** @type {string[]} */
  watchers = [];
  chat = new Chat();
  /** @type {{message: string, rematch?: string} | undefined} The latest notice of a rematch. */
  rematchNews;
  /** @type {TableInfo | undefined} Its entrants and their points, in a tournament. */
  table;
  /** When the board had shown its last payout, and the results came. */
  resultsShownAt = Infinity;
  #eventCount = 0;
  #isCatchingUp = true;
  #msLeft = 0;
  #clockReadAt = 0;
  #waitingSince = 0;

  /** @param {Joined} joined */
  constructor(joined) {
    this.code = joined.room;
    this.joined = joined;
    this.seats = joined.seats;
  }

  get push() {
    return this.pushes.at(-1);
  }

  get ending() {
    return this.push?.type === "game_over" ? this.push : undefined;
  }

  get turn() {
    return this.push?.type === "turn" && this.push.seat === this.seat ? this.push : undefined;
  }

  /** The player's own seat, unless they only watch. */
  get seat() {
    return this.joined.seat;
  }

  get mover() {
    return this.push && "to_move" in this.push ? this.seats[this.push.to_move[0]] : undefined;
  }

  get rated() {
    return this.info?.rated ?? this.joined.rated;
  }

  /** Whether the game is unrated, and all rivals have been house bots throughout. */
  get hasHints() {
    const rivals = this.seats.filter(({ seat }) => seat !== this.seat);
    const areBots = rivals.every(({ bot, stand_in, open }) => bot && !stand_in && !open);
    return areBots && !this.rated && !this.joined.former?.length;
  }

  get msLeft() {
    if (!this.joined.turn_ms || !this.mover) return undefined;
    const passed = this.info?.paused_by ? 0 : Date.now() - this.#clockReadAt;
    return Math.max(0, this.#msLeft - passed);
  }

  /** How long the table has waited for this move, as far as the page has seen. */
  get msWaited() {
    return Date.now() - this.#waitingSince;
  }

  /** @param {Joined} joined */
  rejoin(joined) {
    [this.joined, this.seats, this.#isCatchingUp] = [joined, joined.seats, true];
  }

  /** @param {RoomInfo} info */
  setInfo(info) {
    this.#setClock(this.msLeft); // a pause stops it here, and its end starts it from here
    if (this.info?.paused_by) this.#waitingSince = Date.now();
    [this.info, this.seats] = [info, info.seats];
  }

  /** @param {Push} push */
  follow(push) {
    const events = this.#isCatchingUp ? push.events.slice(this.#eventCount) : push.events;
    this.#isCatchingUp = false;
    this.#eventCount += events.length;
    if (push.step !== this.push?.step) this.#waitingSince = Date.now();
    this.pushes.push({ ...push, events });
    this.#setClock("ms_left" in push ? push.ms_left : 0);
  }

  /** @param {number | undefined} ms */
  #setClock(ms) {
    [this.#msLeft, this.#clockReadAt] = [ms ?? 0, Date.now()];
  }
}

/** The state is everything that the screens show. */
export class State {
  name = "";
  member = false;
  /** @type {Map<string, Room>} */
  rooms = new Map();
  /** @type {Map<string, RoomInfo>} The lobby's list, oldest first. */
  listed = new Map();
  /** @type {Map<string, TournamentInfo & {heardAt: number}>} Those that the player follows. */
  tournaments = new Map();
  /** @type {TournamentSummary[]} */
  listedTournaments = [];
  /** @type {Person[]} */
  people = [];
  online = 0;
  chat = new Chat();

  /**
   * Return whether a room has a seat that is held for the player.
   * @param {{seats: {held_for?: string}[]}} [room]
   */
  holdsSeat(room) {
    return !!room?.seats.some((seat) => seat.held_for === this.name);
  }

  /** @param {Message} message */
  apply(message) {
    const room = "room" in message ? this.rooms.get(message.room ?? "") : undefined;
    switch (message.type) {
      case "welcome":
        [this.name, this.member] = [message.name, message.member];
        break;
      case "joined":
        if (room) room.rejoin(message);
        else this.rooms.set(message.room, new Room(message));
        break;
      case "room":
        room?.setInfo(message);
        break;
      case "update":
      case "turn":
      case "game_over":
        room?.follow(message);
        break;
      case "chat":
        room?.chat.add(message);
        break;
      case "notice":
        room?.chat.add({ text: message.message });
        if (room && message.kind === "rematch") room.rematchNews = message;
        break;
      case "watchers":
        if (room) room.watchers = message.names;
        break;
      case "error":
        if (message.code === "kicked" && room) this.rooms.delete(room.code);
        break;
      case "room_list":
        this.listed = new Map([...message.rooms].reverse().map((info) => [info.room, info]));
        break;
      case "lobby":
        for (const info of message.rooms) this.listed.set(info.room, info);
        for (const code of message.gone) this.listed.delete(code);
        this.people = message.players ?? this.people;
        this.online = message.online ?? this.online;
        break;
      case "tournament":
        this.tournaments.set(message.tournament, { ...message, heardAt: Date.now() });
        break;
      case "tournament_list":
        this.listedTournaments = message.tournaments.filter(({ ended }) => !ended);
        break;
      case "lobby_chat":
        this.chat.add(message);
        break;
      case "announcement":
        this.chat.add({ name: "The host", text: message.text });
    }
  }
}
