/** This module is Vabanque as the page's frame sees it. */

/** @import { Game } from "../contract.js" */

import { Board } from "./board.js";
import { Story } from "./story.js";
import { LETTERS, money } from "./words.js";

const ROUNDS = 4;

/** @type {Game["createStory"]} */
export const createStory = (roster) => new Story(roster);

/** @type {Game["createBoard"]} */
export const createBoard = (roster, _options, choice) => new Board(roster, choice);

/** @type {Game["heading"]} */
export const heading = ({ view }) => `Round ${view.round} of ${ROUNDS} · ${view.phase}`;

/** @type {Game["goal"]} */
export const goal = () => `Goal: be richest after ${ROUNDS} rounds.`;

export const interlude = "Payout";

export const formatScore = money;

/** @type {Game["prompt"]} */
export function prompt({ view }, { picked }) {
  if (view.phase === "start") return "Pick your pawn's table";
  if (view.phase === "chips") return `Pick a table for a chip of ${view.chip_value}`;
  if (view.phase === "walk") return "Pick the table to walk to";
  if ("card" in picked) return `Pick a table for your ${picked.card}`;
  if ("table" in picked) return `Pick a card for table ${LETTERS[Number(picked.table)]}`;
  return "Pick a card and a table";
}

/** @type {Game["describeMove"]} */
export function describeMove({ action, card, table, steps }, { view, toMove }) {
  if (action === "walk") {
    const letter = LETTERS[(view.pawns[toMove[0]] + steps) % view.chips.length];
    return steps ? `Walk ${steps} to ${letter}` : `Stay at ${letter}`;
  }
  const letter = LETTERS[Number(table)];
  if (action === "chip") return `Put ${view.chip_value} on ${letter}`;
  return action === "card" ? `Lay ${card} at ${letter}` : `Start at ${letter}`;
}
