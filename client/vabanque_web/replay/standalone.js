/** This module starts the viewer in a single HTML file, which holds its own games. */

/** @import { Game } from "../games/contract.js" */
/** @import { ReplayReply, ReviewPush } from "../generated/messages.js" */
/** @import { Source } from "./viewer.js" */

import { h } from "../dom.js";
import { byId } from "../notices.js";
import { Timeline } from "./timeline.js";
import { openViewer, Viewer } from "./viewer.js";

/** @typedef {{replay: ReplayReply, reviews: ReviewPush[], seat?: number, label: string}} Entry */

/**
 * Decode the file's games, which are JSON in gzip in base64.
 * @returns {Promise<Entry[]>}
 */
function readEntries() {
  const bytes = Uint8Array.from(atob(byId("games").textContent ?? ""), (it) => it.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** @param {Entry} entry */
async function load({ replay, reviews, seat, label }) {
  /** @type {Game} */
  const game = await import(`vabanque/games/${replay.game}/game.js`);
  /** @type {Source} */
  const source = {
    replay,
    seat: seat ?? undefined,
    reviewable: reviews.map((review) => review.seat),
    reviews: new Map(reviews.map((review) => [review.seat, { review }])),
  };
  return { source, game, label };
}

/** @param {{source: Source, game: Game, label: string}} loaded */
function row({ source, game, label }) {
  const [result] = new Timeline(source.replay, game).result;
  const onclick = () => openViewer(source, game).viewer.showReplay();
  const text = h("span", {}, h("bdi", {}, label), h("small", {}, result));
  return h("button", { type: "button", class: "row", onclick }, text);
}

/**
 * Make a button of the file's own document open its game, at a step or at a mistake.
 * @param {HTMLButtonElement} button
 */
function connect(button) {
  const { replay, step, mistake } = button.dataset;
  const { source, game } = games[Number(replay)];
  button.disabled = false;
  button.onclick = () => {
    const { viewer } = openViewer(source, game);
    if (mistake) viewer.showMistakeAt(Number(mistake));
    else viewer.showReplay(step ? Number(step) : undefined);
  };
}

const games = await Promise.all((await readEntries()).map(load));
/** @type {NodeListOf<HTMLButtonElement>} */
const buttons = document.querySelectorAll("button[data-replay]");
if (buttons.length) {
  buttons.forEach(connect);
} else if (games.length === 1) {
  const viewer = new Viewer(games[0].source, games[0].game);
  byId("screen").replaceChildren(viewer.element);
  viewer.showReplay();
} else {
  const list = h("section", {}, h("h1", {}, document.title), games.map(row));
  byId("screen").replaceChildren(h("div", { class: "page games" }, list));
}
