/** This module gets the player's attention: toasts, dialogs, the screen reader, and a chime. */

/** @import { Child } from "./dom.js" */

import { button, h } from "./dom.js";
import { iconButton } from "./icons.js";
import { recall } from "./saved.js";

const TOAST_MS = 5000;
const ANNOUNCED_KEPT = 20;

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export const topDialog = () => [...document.querySelectorAll("dialog[open]")].at(-1);

/**
 * Find a live region. An open dialog has its own, since it makes the rest of the page inert.
 * @param {string} name
 */
const region = (name) =>
  /** @type {Element} */ ((topDialog() ?? document.body).querySelector(`:scope > .${name}`));

/**
 * Show a sentence for a while or until it is tapped, with a button if there is something to do.
 * @param {string} text
 * @param {[label: string, action: () => unknown]} [offer]
 */
export function toast(text, offer) {
  const element = h("p", { class: "toast" }, h("span", {}, text));
  element.onclick = () => element.remove();
  if (offer) element.append(button(...offer));
  region("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), offer ? 4 * TOAST_MS : TOAST_MS);
}

/**
 * Have a screen reader say a sentence.
 * @param {string} text
 */
export function announce(text) {
  const log = region("announcer");
  log.append(h("p", {}, text));
  if (log.childElementCount > ANNOUNCED_KEPT) log.firstElementChild?.remove();
}

/**
 * Open a dialog, which is removed when it closes.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function openDialog(title, ...children) {
  const close = iconButton("close", "Close", () => dialog.close());
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    h("header", {}, h("h2", {}, title), close),
    h("div", { class: "toasts", role: "status" }),
    h("div", { class: "announcer unseen", role: "log" }),
    h("div", { class: "body", tabindex: 0 }, ...children),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Ask before something that cannot be undone.
 * @param {string} title
 * @param {string} consequence
 * @param {() => unknown} action
 */
export function confirmFirst(title, consequence, action) {
  const agree = button(title, () => [dialog.close(), action()], { class: "danger" });
  const cancel = button("Cancel", () => dialog.close());
  const dialog = openDialog(
    `${title}?`,
    h("p", {}, consequence),
    h("div", { class: "actions" }, cancel, agree),
  );
}

/**
 * Say something that must not be missed. It stays until the player closes it.
 * @param {string} title
 * @param {string} text
 */
export function tell(title, text) {
  const close = button("OK", () => dialog.close(), { class: "primary", autofocus: true });
  const dialog = openDialog(title, h("p", { role: "alert" }, text), close);
}

/** Close every dialog and toast. */
export function clearNotices() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  region("toasts").replaceChildren();
}

/** @type {AudioContext | undefined} */
let audio;

// A browser allows sound only after a touch or a key, and a phone's sleep suspends it again.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  });
}

/** Sound two notes and buzz, unless the player has muted that. */
export function chime() {
  if (recall("muted") || !audio) return;
  navigator.vibrate?.(120);
  if (audio.state !== "running") return;
  for (const [index, frequency] of [659, 988].entries()) {
    const start = audio.currentTime + index * 0.12;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.12, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}
