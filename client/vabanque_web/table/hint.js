/** This module asks the server for a hint, and shows its reason where the log was. */

/** @import { App } from "../app.js" */
/** @import { Move } from "../games/contract.js" */
/** @import { HintPush, Message } from "../generated/messages.js" */

import { h, loadStyle } from "../dom.js";
import { toast } from "../notices.js";

await loadStyle("/static/table/hint.css");

/**
 * Return the hint for a turn, or nothing if it was refused or the connection broke.
 * @param {App} app
 * @param {{room: string, step: number}} turn
 * @returns {Promise<HintPush | undefined>}
 */
function ask(app, { room, step }) {
  return new Promise((resolve) => {
    /** @param {HintPush} [hint] */
    function end(hint) {
      app.listeners.delete(listen);
      resolve(hint);
    }
    /** @param {Message} message */
    function listen(message) {
      if (message.type === "welcome") end();
      if (!("step" in message) || message.room !== room || message.step !== step) return;
      if (message.type === "hint") end(message);
      if (message.type !== "error") return;
      toast(message.message);
      end();
    }
    app.listeners.add(listen);
    app.ask("hint", { room, step }).then((ok) => ok || end());
  });
}

/**
 * Show a turn's hint in `place`, and return its move. Emptying `place` meanwhile cancels that.
 * @param {App} app
 * @param {{room: string, step: number}} turn
 * @param {HTMLElement} place
 * @param {(move: Move) => string} describe
 */
export async function showHint(app, turn, place, describe) {
  const words = h("span", {}, "The expert is thinking…");
  place.replaceChildren(words);
  const hint = await ask(app, turn);
  if (!words.isConnected) return undefined;
  if (hint) words.replaceChildren(h("b", {}, `${describe(hint.move)}. `), hint.text);
  else words.remove();
  return hint?.move;
}
