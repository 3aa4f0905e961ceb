/** This module is the screen on which a link code makes this browser a member's device. */

/** @import { App, Screen } from "../app.js" */
/** @import { Error as Refusal, Welcome } from "../generated/messages.js" */

import { button, field, form, h, setText } from "../dom.js";
import { confirmFirst, toast } from "../notices.js";
import { keep, recall } from "../saved.js";
import { card, explain } from "../screens/entry.js";
import { openSocket } from "../socket.js";
import { State } from "../state.js";
import { scanned } from "./entrance.js";

const ATTEMPT_MS = 10_000;
const BAD_CODE =
  "That code is wrong, used or too old. Get a new one on your other device, or from the host.";

/**
 * @param {App} app
 * @returns {Screen}
 */
export function createScreen(app) {
  const code = h("input", {
    class: "code",
    required: true,
    maxlength: 32,
    autofocus: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const password = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
  });
  password.value = recall("password");
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h("button", { class: "primary" }, "Link this device");
  let isBusy = false;

  async function link() {
    if (isBusy) return;
    isBusy = true;
    setText(problem, "");
    const reply = await redeem(code.value, password.value);
    isBusy = false;
    if (reply?.type === "welcome") return signIn(app, reply, password.value);
    const refusal = reply && (reply.code === "bad_token" ? BAD_CODE : explain(reply));
    setText(problem, refusal ?? "The server did not answer. Try again.");
  }

  const askAndLink = () =>
    recall("token") ? confirmFirst("Switch player", whatIsLost(app), link) : link();
  const entry = form(
    askAndLink,
    {},
    field("Link code", code),
    app.server.locked && field("Server password", password),
    problem,
    h(
      "div",
      { class: "actions" },
      button("Not now", () => app.go("")),
      submit,
    ),
  );
  const { element } = card(
    h("h1", { tabindex: -1 }, "Link this device"),
    h("p", {}, "Play here as the member that you are elsewhere."),
    entry,
    h(
      "p",
      { class: "faint" },
      "For a code, tap “Add a device” in your other browser's settings, or type link in your terminal. If that device is lost, ask the host.",
    ),
  );

  function update() {
    if (!scanned.code) return;
    [code.value, scanned.code] = [scanned.code, ""];
    entry.requestSubmit();
  }
  return { element, update };
}

/** @param {App} app */
function whatIsLost({ state }) {
  const name = state.name || recall("name");
  const loss = state.member
    ? `To be ${name} here again, you will need a code from another device or from the host.`
    : `It will lose that name, and any seat that ${name} has.`;
  return `This browser plays as ${name}. With the code it plays as the code's member instead. ${loss}`;
}

/**
 * Give a code on a connection of its own, so that a wrong one costs the page nothing.
 * After a welcome it stays open until the page's own replaces it, so the member is never away.
 * @param {string} link
 * @param {string} password
 * @returns {Promise<Welcome | Refusal | undefined>}
 */
function redeem(link, password) {
  return new Promise((resolve) => {
    const socket = openSocket();
    const hello = { type: "hello", protocol: 1, name: "Guest", link, password };
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onmessage = (event) => resolve(JSON.parse(event.data));
    socket.onclose = () => resolve(undefined);
    setTimeout(() => [socket.close(), resolve(undefined)], ATTEMPT_MS);
  });
}

/**
 * @param {App} app
 * @param {Welcome} welcome
 * @param {string} password
 */
function signIn(app, { name, token }, password) {
  keep("name", name);
  keep("token", token);
  keep("password", password);
  app.state = new State();
  app.socket.start();
  history.replaceState(null, "", "/");
  app.go("");
  toast(`This device is linked. You are ${name}.`);
}
