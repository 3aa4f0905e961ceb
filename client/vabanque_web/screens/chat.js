/** This module shows a chat, the lobby's or a room's, behind a button that counts unread lines. */

/** @import { App } from "../app.js" */
/** @import { Chat } from "../state.js" */

import { field, form, h, setText } from "../dom.js";
import { MOST } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { openDialog } from "../notices.js";

/**
 * @param {App} app
 * @param {Chat} chat
 * @param {(text: string) => Promise<unknown>} say
 */
export function chatButton(app, chat, say) {
  const count = h("b", { class: "count", "aria-hidden": "true" });
  const element = iconButton("chat", "Chat", () => openChat(app, chat, say));
  element.append(count);
  function update() {
    setText(count, chat.unread ? String(chat.unread) : "");
    element.setAttribute("aria-label", chat.unread ? `Chat, ${chat.unread} unread` : "Chat");
  }
  return { element, update };
}

/**
 * @param {App} app
 * @param {Chat} chat
 * @param {(text: string) => Promise<unknown>} say
 */
function openChat(app, chat, say) {
  const input = h("input", {
    required: true,
    maxlength: MOST.chat,
    autofocus: true,
    autocomplete: "off",
    enterkeyhint: "send",
    dir: "auto",
  });
  const lines = h("div", { class: "lines", role: "log" });
  const send = async () => {
    if (await say(input.value)) input.value = "";
  };
  // The field is on top, where a phone's keyboard cannot cover it, and the newest line is next.
  const dialog = openDialog(
    "Chat",
    form(send, { class: "inline" }, field("Message", input), h("button", {}, "Send")),
    lines,
  );
  const shown = new WeakSet();
  app.follow(dialog, () => {
    chat.unread = 0;
    for (const line of chat.lines.filter((line) => !shown.has(line))) {
      shown.add(line);
      const speaker = line.name && h("b", {}, h("bdi", {}, line.name), " ");
      lines.prepend(h("p", { class: !line.name && "faint" }, speaker, h("bdi", {}, line.text)));
    }
  });
}
