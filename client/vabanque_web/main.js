/** This module starts the page, and says which screen belongs to which state. */

/** @import { Screen } from "./app.js" */

import { App, askServer } from "./app.js";
import { clubScreen, fragment, takeLinkCode } from "./club/entrance.js";
import { recall } from "./saved.js";
import { closedScreen, entryScreen, replacedScreen, waitScreen } from "./screens/entry.js";
import { lobbyScreen } from "./screens/lobby.js";
import { waitingScreen } from "./screens/waiting.js";
import { tableScreen } from "./table/load.js";

/**
 * @param {App} app
 * @returns {[key: string, build: () => Screen]}
 */
function route(app) {
  const { room, socket } = app;
  const club = !app.code && fragment().get("club");
  if (club === "link") return ["link", () => clubScreen(app, import("./club/link.js"))];
  if (socket.status === "replaced") return ["replaced", () => replacedScreen(app)];
  if (socket.status === "idle" || socket.status === "refused")
    return [`entry ${socket.refusal?.message}`, () => entryScreen(app)];
  if (app.state.tournaments.has(app.code))
    return [`tournament ${app.code}`, () => clubScreen(app, import("./tournaments/screen.js"))];
  if (!app.state.name || (app.code && !room)) return ["wait", waitScreen];
  if (club) return ["club", () => clubScreen(app, import("./club/pages.js"))];
  if (!room) return ["lobby", () => lobbyScreen(app)];
  if (room.push?.view) return [`table ${room.code} ${room.seat}`, () => tableScreen(app, room)];
  if (room.ending) return ["closed", () => closedScreen(app)];
  if (!room.seats.some((seat) => seat.open)) return ["wait", waitScreen];
  return [`waiting ${room.code}`, () => waitingScreen(app, room)];
}

takeLinkCode();
addEventListener("popstate", takeLinkCode); // a scanner may reuse an open tab
const fallback = { name: location.hostname, url: `${location.origin}/`, locked: false, page: "" };
const app = new App((await askServer()) ?? fallback, route);
if (recall("name")) app.socket.start();
app.changed();
