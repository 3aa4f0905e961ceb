/** This module says what holds a game up. Its note takes the confirming button's place. */

/** @import { App } from "../app.js" */
/** @import { Room } from "../state.js" */

import { MOST } from "../generated/catalog.js";
import { heirs, isAway, sitDown } from "../screens/seats.js";
import { openMenu } from "./menu.js";

/** @typedef {{text: string, offers?: Record<string, () => unknown>, isAlarm?: boolean}} Note */

/**
 * Return the note that is due, if any, with the buttons that help.
 * @param {App} app
 * @param {Room} room
 * @param {(seat: number) => string} nameOf
 * @returns {Note | undefined}
 */
export function dueNote(app, room, nameOf) {
  const { code, mover, seat } = room;
  if (app.socket.trouble) return { text: app.socket.trouble, isAlarm: true };
  if (!mover) return;
  const { tournament } = room.joined;
  const isPlayer = seat !== undefined;
  if (room.info?.paused_by) {
    const who = room.info.paused_by === app.state.name ? "You" : room.info.paused_by;
    const goOn = () =>
      tournament
        ? app.ask("pause_tournament", { tournament, on: false })
        : app.ask("pause", { room: code, on: false });
    const mayGoOn = tournament
      ? app.state.tournaments.get(tournament)?.organiser === app.state.name
      : isPlayer;
    const advice = tournament ? "" : " Any player may go on with it.";
    return { text: `${who} paused the game.${advice}`, offers: mayGoOn ? { "Go on": goOn } : {} };
  }
  if (isPlayer && room.seats[seat].stand_in) {
    return { text: "A bot plays for you.", offers: { "I am back": () => app.enter(code, "join") } };
  }
  if (room.turn) return;
  const [heir] = heirs(app, room);
  /** @type {Note["offers"]} */
  const giving = heir ? { "Give seat": () => openMenu(app, room) } : {};
  const isSlow = room.msWaited > 1000 * MOST.wait;
  const mayAsk = !room.joined.turn_ms && (isPlayer || room.joined.creator);
  if (mayAsk && !mover.bot && (isSlow || !mover.connected)) {
    const away = mover.browser ? "'s phone is asleep" : " is away";
    const standIn = () => app.ask("stand_in", { room: code, seat: mover.seat });
    return {
      text: `${nameOf(mover.seat)}${mover.connected ? " is taking long" : away}.`,
      offers: { ...giving, "Let a bot play": standIn },
    };
  }
  if (room.watchers.includes(heir) && room.seats.some(isAway)) {
    return { text: `${heir} has no seat.`, offers: giving };
  }
  if (isPlayer) return;
  const open = room.seats.find((each) => each.open && !each.held_for);
  if (open && !tournament)
    return { text: "A seat is open.", offers: { "Sit down": () => sitDown(app, room, open.seat) } };
  const isLost = room.seats.some(isAway) && !room.joined.creator && !tournament;
  return {
    text: `You are watching.${isLost ? " If a seat was yours, the room's creator can give it back." : ""}`,
  };
}
