/** This module adds a tournament's part to a game's results: the points, and the way onward. */

/** @import { App } from "../app.js" */
/** @import { Room } from "../state.js" */

import { topDialog } from "../notices.js";

const LOOK_MS = 8000;

/**
 * Return whose result a seat's is. A game that bots finished counts for its entrants.
 * @param {Room} room
 * @param {number} seat
 */
export function credited({ table, seats, ending }, seat) {
  const hasLeft = ending?.winners.includes(seat) && table?.points?.[seat] === 0;
  return (!hasLeft && table?.names[seat]) || `${seats[seat].name}`;
}

/**
 * Say what a seat has won for the standings, if that is known.
 * @param {Room} room
 * @param {number} seat
 */
export function pointsWon(room, seat) {
  const { names, points } = room.table ?? {};
  if (!names || points?.[seat] === undefined) return false;
  return `+${points[seat]} for ${names[seat] === credited(room, seat) ? "the standings" : names[seat]}`;
}

/**
 * Go to the standings after a look at the results, but not from under a review or a chat.
 * Whoever opens a game that had ended already stays with it.
 * @param {App} app
 * @param {Room} room
 * @returns {(() => void) | undefined} What calls it off, if it is to happen.
 */
export function goOnSoon(app, room) {
  const { tournament } = room.joined;
  if (!tournament || room.pushes[0].type === "game_over") return;
  const timer = setInterval(() => {
    if (app.room !== room) clearInterval(timer);
    else if (topDialog()?.matches(".ending") ?? true) app.go(tournament, "watch");
  }, LOOK_MS);
  return () => clearInterval(timer);
}
