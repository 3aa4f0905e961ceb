/** This module shows a member the link code that lets another device in, and its QR code. */

/** @import { App } from "../app.js" */
/** @import { LinkCode } from "../generated/messages.js" */
/** @import { Page } from "./parts.js" */

import { button, h, svg } from "../dom.js";
import { duration } from "../screens/parts.js";
import { memberOffer } from "./entrance.js";

const QUIET_ZONE = 4;

/**
 * @param {App} app
 * @returns {Promise<Page>}
 */
export async function devicePage(app) {
  const title = "Add a device";
  if (!app.state.member)
    return { title, content: [memberOffer(app, "Only members can add a device.")] };
  const element = h("div", { class: "panel device" });
  const request = { qr_prefix: `${app.server.url}#link=` };

  /** @param {LinkCode} reply */
  function show({ code, ms_left, qr = [] }) {
    const steps = h(
      "div",
      { class: "stack" },
      h(
        "p",
        {},
        "Scan this with your other device. Or open ",
        h("b", {}, app.server.url),
        " there, tap “I have a link code”, and type:",
      ),
      h("strong", { class: "code" }, code),
      h(
        "small",
        {},
        `It works once, within ${duration(ms_left)}. Whoever uses it plays as you, so keep it to yourself.`,
      ),
    );
    element.replaceChildren(qrPicture(qr), steps);
    setTimeout(
      () => element.replaceChildren(h("p", { role: "status" }, "That code is too old now."), again),
      ms_left,
    );
  }

  const renew = async () => {
    const reply = await app.ask("link", request);
    if (reply) show(reply);
  };
  const again = button("Get a new code", renew, { class: "primary" });
  show(await app.socket.ask("link", request));
  return { title, content: [element] };
}

/** @param {string[]} rows Of "0" for a light square, and "1" for a dark one. */
function qrPicture(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index} ${y}h${run.length}v1H${index}z`),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  const attributes = { viewBox, role: "img", "aria-label": "QR code that links a device" };
  return svg("svg", attributes, svg("path", { d: runs.join("") }));
}
