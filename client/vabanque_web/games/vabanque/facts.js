/** This module reads from a scene what is on each table, as far as the viewer may know it. */

/** @import { Roster } from "../roster.js" */
/** @import { CasinoScene } from "./story.js" */

import { counted, LETTERS, listing, money, raisesIn } from "./words.js";

export const CHIP_PAYS = 1000;
const MAX_STEPS = 4;

/** @typedef {{seat: number, card?: string}} Laid A card has no name while it is a secret. */

/**
 * @typedef {object} Facts
 * @property {number} table
 * @property {number} chips
 * @property {number} raises Those that are known.
 * @property {number} pays
 * @property {Laid[]} cards In the order in which they were laid.
 * @property {number[]} pawns
 * @property {number} [steps] How far the player's pawn has to walk, if it can still come here.
 */

/**
 * Return how many steps clockwise a table is from a seat's pawn.
 * @param {CasinoScene} scene
 * @param {number} seat
 * @param {number} table
 */
export const stepsTo = ({ view }, seat, table) =>
  (table - view.pawns[seat] + view.chips.length) % view.chips.length;

/**
 * @param {CasinoScene} scene
 * @param {number} seat
 */
function mayStillWalk({ view: { phase, order }, toMove }, seat) {
  if (phase === "walk") return order.indexOf(seat) >= order.indexOf(toMove[0]);
  return phase === "chips" || phase === "cards";
}

/**
 * @param {CasinoScene} scene
 * @param {number | undefined} me
 * @returns {Facts[]}
 */
export function tableFacts(scene, me) {
  const { view, known, hidden } = scene;
  const showsReach = me !== undefined && mayStillWalk(scene, me);
  const reach = hidden?.includes("walk") ? 0 : MAX_STEPS;
  const laidSoFar = view.money.map(() => 0);
  const laid = view.cards.map(({ seat, table, card }) => {
    const own = known[seat]?.laid[laidSoFar[seat]++]?.card;
    return { seat, table, card: table <= (view.turned ?? -1) ? card : own };
  });
  return view.chips.map((chips, table) => {
    const cards = laid.filter((card) => card.table === table);
    const raises = raisesIn(cards);
    const pawns = [...view.pawns.keys()].filter((seat) => view.pawns[seat] === table);
    const away = showsReach ? stepsTo(scene, me, table) : Infinity;
    const steps = away <= reach ? away : undefined;
    return { table, chips, raises, pays: chips * (raises + 1) * CHIP_PAYS, cards, pawns, steps };
  });
}

/**
 * Describe a table in full, for a screen reader.
 * @param {Facts} facts
 * @param {Roster} roster
 * @param {string[]} [hidden]
 */
export function spoken({ table, chips, raises, pays, cards, pawns, steps }, roster, hidden) {
  const owners = cards.map(({ seat, card }) => `${roster.whose(seat)} ${card ?? "card"}`);
  const raised = raises ? ` with ${counted(raises, "raise")}` : "";
  const worth = hidden?.includes("chip") ? "" : `: ${chips} in chips, pays ${money(pays)}${raised}`;
  const parts = [
    `Table ${LETTERS[table]}${worth}`,
    pawns.length && `pawns: ${listing(pawns.map((seat) => roster.who(seat)))}`,
    cards.length && `cards: ${owners.join(", ")}`,
    steps && `${counted(steps, "step")} away`,
  ];
  return `${parts.filter(Boolean).join("; ")}.`;
}
