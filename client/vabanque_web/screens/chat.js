/** This module shows a chat, the lobby's or a room's, behind a button that shows what is new. */

/** @import { App } from "../app.js" */
/** @import { Chat } from "../state.js" */

import { field, form, h, setText } from "../dom.js";
import { MOST } from "../generated/catalog.js";
import { iconButton } from "../icons.js";
import { announce, openDialog } from "../notices.js";

const BUBBLE_MS = 8000;

/**
 * Build a bar's heading with the chat's button. A new line shows over the heading for a while.
 * @param {App} app
 * @param {HTMLElement} heading
 * @param {Chat} chat
 * @param {(text: string) => Promise<unknown>} say
 */
export function headingWithChat(app, heading, chat, say) {
  const open = () => openChat(app, chat, say);
  const count = h("b", { class: "count", "aria-hidden": "true" });
  const icon = iconButton("chat", "Chat", open);
  const title = h("div", { class: "title" }, heading);
  icon.append(count);
  let last = chat.lines.at(-1);
  function update() {
    setText(count, chat.unread ? String(chat.unread) : "");
    icon.setAttribute("aria-label", chat.unread ? `Chat, ${chat.unread} unread` : "Chat");
    const line = chat.lines.at(-1);
    if (line !== last && line?.name && chat.unread) {
      const bubble = h(
        "div",
        { class: "bubble", "aria-hidden": "true", onclick: open },
        words(line),
      );
      title.querySelector(".bubble")?.remove();
      title.append(bubble);
      setTimeout(() => bubble.remove(), BUBBLE_MS);
      announce(`${line.name} says: ${line.text}`);
    }
    if (!chat.unread) title.querySelector(".bubble")?.remove();
    last = line;
  }
  return { elements: [title, icon], update };
}

/** @param {import("../state.js").Line} line */
function words({ name, text }) {
  const speaker = name && h("b", {}, h("bdi", {}, name), " ");
  return h("p", { class: !name && "faint" }, speaker, h("bdi", {}, text));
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
  const lines = h("div", { class: "lines chat", role: "log" });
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
      lines.prepend(words(line));
    }
  });
}
