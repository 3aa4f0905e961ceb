/** This module defines what a game's folder gives the page. It holds types alone. */

/** @import { Choice } from "../table/choice.js" */
/** @import { Roster } from "./roster.js" */

/** @typedef {Record<string, string | number>} Move A move, or a part of one. */

/**
 * A scene is one moment of a game as it is shown. A game may add fields of its own.
 * @template [V=any]
 * @template [S=any]
 * @typedef {object} Scene
 * @property {V} view
 * @property {number[]} toMove
 * @property {Record<number, S>} known `private` by seat: the player's own, or in a replay all.
 * @property {string[]} words The sentences that lead to it.
 * @property {number} hold The seconds that a person needs to follow it.
 */

/**
 * A story turns events into scenes. It is given every event of a game, once and in order.
 * @typedef {object} Story
 * @property {(events: any[], settled: Scene) => Scene[]} scenes The last one shows `settled`.
 * @property {number[][]} wonByRound By round and then by seat, for each round that has ended.
 */

/**
 * A board draws scenes. It keeps its pieces in the document, and knows no rules.
 * @typedef {object} Board
 * @property {HTMLElement} surface The table itself, which fills the box that it is given.
 * @property {HTMLElement} hand What the player holds, shown next to the confirming button.
 * @property {(scene: Scene, animate: boolean) => void} draw It is called again on any change.
 */

/**
 * A game is what `games/NAME/game.js` exports. docs/new-game.md lists the files beside it.
 * @typedef {object} Game
 * @property {(roster: Roster, options: any) => Story} createStory
 * @property {(roster: Roster, options: any, choice: Choice) => Board} createBoard
 * @property {(scene: Scene) => string} heading Such as "Round 2 of 4 · cards".
 * @property {(scene: Scene) => string} goal
 * @property {string} interlude What happens in the scenes in which nobody is to move.
 * @property {(scene: Scene, choice: Choice) => string} prompt What is still to be chosen.
 * @property {(move: Move, scene: Scene) => string} describeMove Such as "Lay cheat at F".
 * @property {(score: number) => string} formatScore
 */

/**
 * A catalog entry is what Python says of a game.
 * @typedef {object} CatalogEntry
 * @property {string} title
 * @property {string} pitch
 * @property {Record<string, Record<string, number | boolean>>} defaults The options, by table size.
 * @property {Record<string, string>} labels Of the options.
 * @property {Record<string, number[]>} values Of those options that are numbers.
 */

export {};
