/** This module lists who is in a room, with what the player may do about each of them. */

/** @import { App } from "../app.js" */
/** @import { SeatInfo } from "../generated/messages.js" */
/** @import { Room } from "../state.js" */

import { playerButton } from "../club/entrance.js";
import { button, h } from "../dom.js";
import { LEVELS } from "../generated/catalog.js";
import { seatMark } from "../icons.js";
import { clearNotices, confirmFirst } from "../notices.js";

const HEIRS_SHOWN = 8;

/**
 * Say in a word or two what is special about a seat, or return "".
 * @param {SeatInfo} seat
 */
export function seatNote(seat) {
  if (seat.held_for) return `held for ${seat.held_for}`;
  if (seat.stand_in) return "a bot stands in";
  if (seat.open) return seat.bot ? "open seat" : "";
  if (seat.bot)
    return `${Object.keys(LEVELS).find((level) => LEVELS[level] === seat.bot) ?? seat.bot} bot`;
  if (!seat.connected) return seat.browser ? "asleep" : "away";
  return seat.program ? "program" : "";
}

/** @param {SeatInfo} seat */
export const isAway = (seat) => !seat.open && !seat.connected && (!seat.bot || !!seat.stand_in);

/**
 * List whom the creator may give a seat to: the watchers, then the latest to come to the lobby.
 * Someone who has lost their token is one of these, under any name.
 * @param {App} app
 * @param {Room} room
 */
export function heirs({ state }, room) {
  if (!room.joined.creator || room.ending) return [];
  const idle = state.people.filter((person) => !person.room && !person.program);
  const names = new Set([...idle.map(({ name }) => name), ...room.watchers].reverse());
  for (const { name = "" } of [state, ...room.seats]) names.delete(name);
  return [...names].slice(0, HEIRS_SHOWN);
}

/**
 * @param {App} app
 * @param {Room} room
 */
export function seatList(app, room) {
  const seats = room.seats.map((seat) => {
    const note = seat.seat === room.seat ? "you" : seatNote(seat);
    const words = [h("bdi", {}, seat.name), note && h("small", {}, note)];
    const player = seat.stand_in ? { name: seat.name } : seat;
    return h(
      "li",
      {},
      seatMark(seat.seat),
      seat.name
        ? h("span", {}, playerButton(app, player, ...words))
        : h("span", { class: "faint" }, "Empty seat", words),
      seatActions(app, room, seat),
      isAway(seat) && giveButtons(app, room, seat.seat),
    );
  });
  const watchers = room.watchers.map((name) =>
    h(
      "li",
      {},
      h("span", {}, playerButton(app, { name }, h("bdi", {}, name), h("small", {}, "watching"))),
      name !== app.state.name && kickButton(app, room, name),
    ),
  );
  return h("ul", { class: "seats" }, seats, watchers);
}

/**
 * @param {App} app
 * @param {Room} room
 * @param {SeatInfo} seat
 */
function seatActions(app, room, seat) {
  const where = { room: room.code, seat: seat.seat };
  const key = { "data-key": `seat ${seat.seat}` };
  if (room.ending || room.joined.tournament || seat.seat === room.seat) return [];
  if (seat.open && room.seat === undefined && !seat.held_for) {
    return [button("Sit here", () => sitDown(app, room, seat.seat), key)];
  }
  const isPerson = !seat.open && (!seat.bot || seat.stand_in);
  if (!room.push) {
    if (isPerson && !seat.program) return [kickButton(app, room, seat.name ?? "")];
    return [
      room.joined.creator && !seat.open && button("Remove", () => app.ask("free_seat", where), key),
    ];
  }
  if (!isPerson || (room.seat === undefined && !room.joined.creator)) return [];
  const consequence =
    "A bot plays on, and anyone may take the seat. That needs its player to be away, or to have held the game up for two minutes.";
  const free = () => confirmFirst("Free this seat", consequence, () => app.ask("free_seat", where));
  return [button("Free", free, key), kickButton(app, room, seat.name ?? "")];
}

/**
 * @param {App} app
 * @param {Room} room
 * @param {number} seat
 */
function giveButtons(app, room, seat) {
  const buttons = heirs(app, room).map((to) =>
    button(
      `Give to ${to}`,
      async () => (await app.ask("free_seat", { room: room.code, seat, to })) && clearNotices(),
      { "data-key": `${seat} ${to}` },
    ),
  );
  return buttons.length > 0 && h("div", { class: "tags" }, buttons);
}

/**
 * @param {App} app
 * @param {Room} room
 * @param {number} seat
 */
export function sitDown(app, room, seat) {
  const sit = () => app.ask("join", { room: room.code, seat });
  if (!(room.push && room.rated && app.state.member)) return sit();
  confirmFirst(
    "Take this seat",
    "This game is rated. A seat that you take over can cost you points, but gains none.",
    sit,
  );
}

/**
 * @param {App} app
 * @param {Room} room
 * @param {string} name
 */
function kickButton(app, room, name) {
  const kick = () => app.ask("kick", { room: room.code, name });
  const ask = () => confirmFirst(`Kick ${name}`, "They cannot come back to this room.", kick);
  return (
    room.joined.creator &&
    button("Kick", ask, { "data-key": `kick ${name}`, "aria-label": `Kick ${name}` })
  );
}

/**
 * Build the button that leaves a room. It asks first where that costs something.
 * @param {App} app
 * @param {Room} room
 */
export function leaveButton(app, room) {
  const leave = () => app.leave(room.code);
  if (room.seat === undefined || !room.push || room.ending) return button("Leave the room", leave);
  const cost = room.rated && app.state.member ? " It counts as last place for your rating." : "";
  const points = room.joined.tournament ? " You score 0, and sit out until you join again." : "";
  return button("Leave the game", () =>
    confirmFirst("Leave the game", `A bot plays your seat to the end.${points}${cost}`, leave),
  );
}
