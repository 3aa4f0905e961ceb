/** This module has the screens before the lobby: asking for a name, and waiting for the server. */

/** @import { App, Screen } from "../app.js" */

import { fragment, linkButton } from "../club/entrance.js";
import { button, field, form, h } from "../dom.js";
import { MOST } from "../generated/catalog.js";
import { keep, recall } from "../saved.js";

const logo = () => h("img", { src: "/static/icon.svg", alt: "", class: "logo" });

/**
 * Build a card in the middle of the page.
 * @param {import("../dom.js").Child[]} children
 * @returns {Screen}
 */
export function card(...children) {
  return { element: h("section", { class: "entry" }, logo(), children), update() {} };
}

/** @param {App} app */
export function entryScreen(app) {
  const { refusal } = app.socket;
  const isLocked = app.server.locked || refusal?.code === "bad_password";
  const name = nameInput();
  const password = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
  });
  (name.value && isLocked ? password : name).autofocus = true;
  const submit = () => {
    keep("name", name.value);
    keep("password", password.value);
    app.socket.start();
  };
  return card(
    h("h1", { tabindex: -1 }, "Vabanque"),
    h(
      "p",
      {},
      app.code
        ? `Give your name, and you are in ${app.code}.`
        : `Two games of hidden cards, at ${app.server.name}.`,
    ),
    form(
      submit,
      {},
      field("Name", name),
      isLocked && field("Server password", password),
      refusal && h("p", { class: "problem", role: "alert" }, explain(refusal)),
      h("button", { class: "primary" }, "Come in"),
    ),
    linkButton(app),
    encryptionNote(),
  );
}

/**
 * Word a refusal. The server's own advice on encryption is meant for the terminal.
 * @param {{code: string, message: string}} refusal
 */
export function explain({ code, message }) {
  if (code !== "tls_required") return message.replace("`name`", "A name");
  return `This server takes only encrypted connections. Open https://${location.host}/ instead.`;
}

export function nameInput() {
  const typing = {
    autocomplete: "nickname",
    autocapitalize: "words",
    enterkeyhint: "go",
    spellcheck: "false",
  };
  return h("input", {
    value: recall("name"),
    required: true,
    maxlength: MOST.name,
    dir: "auto",
    ...typing,
  });
}

export function encryptionNote() {
  const note = "This connection is not encrypted: others on this network could read it.";
  return location.protocol === "http:" && h("p", { class: "faint" }, note);
}

/** @param {App} app */
export function replacedScreen(app) {
  const takeOver = () => {
    if (fragment().get("club") === "device") app.go(""); // its code has been used
    app.socket.start();
  };
  return card(
    h("h1", { tabindex: -1 }, "You are playing elsewhere"),
    h("p", {}, "Another tab or device has taken over. Your games go on there."),
    app.state.member && h("p", { class: "faint" }, "A member is on from one device at a time."),
    button("Play here", takeOver, { class: "primary" }),
  );
}

/** @param {App} app */
export function closedScreen(app) {
  return card(
    h("h1", { tabindex: -1 }, "This room has closed"),
    h("p", {}, "The server's host closed it, or its game did not start in time."),
    button("To the lobby", () => app.go(""), { class: "primary" }),
  );
}

export const waitScreen = () => card(h("h1", { class: "faint", tabindex: -1 }, "One moment…"));
