/** This module is Riffifi as the page sees it. */

/** @import { WireCard } from "../../generated/riffifi.js" */
/** @import { Game } from "../contract.js" */

import { Board } from "./board.js";
import { cardName, counted, faceUp } from "./pieces.js";
import { Story } from "./story.js";

/** @type {Game["createStory"]} */
export const createStory = (roster) => new Story(roster);

/** @type {Game["createBoard"]} */
export const createBoard = (roster, options, choice) =>
  new Board(roster, options.last_cards_pay, choice);

/** @type {Game["heading"]} */
export const heading = ({ view }) => `Round ${view.round} of ${view.rounds}`;

/** @type {Game["goal"]} */
export const goal = () => "Most points wins. Each chip kept is a point.";

export const interlude = "Scoring";

/** @type {Game["prompt"]} */
export const prompt = ({ known, toMove }) =>
  known[toMove[0]]?.hand.length === 1 ? "Choose your last card" : "Choose a card to play";

/** @type {Game["describeMove"]} */
export function describeMove(move, { view }) {
  const card = /** @type {WireCard} */ (/** @type {unknown} */ (move));
  const [play, rival] = [`Play ${cardName(card)}`, faceUp(view, card.colour)];
  if (!rival) return play;
  return `${play} · ${card.value < rival.value ? "knocks out" : "beaten by"} the ${rival.value}`;
}

/** @type {Game["formatScore"]} */
export const formatScore = (score) => counted(score, "point");
