/** This module puts Vabanque's payout into the terminal's words. */

/** @import { PayoutEvent, RevealedCard } from "../../generated/vabanque.js" */
/** @import { Roster } from "../roster.js" */

export const LETTERS = "ABCDEFGHIJKL";
const OWNERS_IN_A_SENTENCE = 3;
const RAISED = ["", ", doubled by a raise", ", tripled by two raises"];

/** @param {number} amount */
export const money = (amount) => amount.toLocaleString("en-US");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{card?: string}[]} cards */
export const raisesIn = (cards) => cards.filter(({ card }) => card === "raise").length;

/**
 * @template T
 * @param {T[]} items
 */
export const distinct = (items) => [...new Set(items)];

/** @param {string[]} words */
export const listing = (words) =>
  words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join("");

/**
 * Describe a table's revealed cards, in short sentences.
 * @param {number} table
 * @param {RevealedCard[]} cards
 * @param {Roster} roster
 */
export function turnedUp(table, cards, roster) {
  const owned = distinct(cards.map((card) => card.seat)).map((seat) => {
    const names = cards.filter((card) => card.seat === seat).map(({ card }) => card);
    return `${roster.whose(seat)} ${listing(names)}`;
  });
  const sentences = [];
  while (owned.length) {
    sentences.push(`At ${LETTERS[table]}: ${owned.splice(0, OWNERS_IN_A_SENTENCE).join("; ")}.`);
  }
  return sentences;
}

/**
 * Say what a table pays.
 * @param {number} chips
 * @param {RevealedCard[]} cards Those of this table.
 * @param {PayoutEvent[]} paid Those of this table.
 * @param {Roster} roster
 */
export function worth(chips, cards, paid, roster) {
  const [{ table, amount }] = paid;
  if (!chips) {
    const pawns = listing(distinct(paid.map((share) => roster.who(share.pawn))));
    return `Table ${LETTERS[table]} holds no chips: nothing for ${pawns}.`;
  }
  const raises = raisesIn(cards);
  const raised = RAISED[raises] ?? `, times ${raises + 1} with ${raises} raises`;
  return `Table ${LETTERS[table]} holds ${chips}${raised}: ${money(amount)}.`;
}

/**
 * A payee is one seat that a table pays.
 * @typedef {object} Payee
 * @property {number} seat
 * @property {number} amount
 * @property {number[]} victims The seats whose shares its cheat took.
 */

/**
 * Return the seats that a table pays, the player's first.
 * @param {PayoutEvent[]} paid
 * @param {number | undefined} me
 * @returns {Payee[]}
 */
export function payees(paid, me) {
  return distinct(paid.filter((share) => share.amount).map((share) => share.seat))
    .sort((a, b) => Number(b === me) - Number(a === me))
    .map((seat) => {
      const pawns = paid.filter((share) => share.seat === seat).map((share) => share.pawn);
      const victims = pawns.filter((pawn) => pawn !== seat);
      return { seat, amount: paid[0].amount * pawns.length, victims };
    });
}

/**
 * Say what a seat gets, and why.
 * @param {Payee} payee
 * @param {Roster} roster
 */
export function gets({ seat, amount, victims }, roster) {
  const text = `${roster.does(seat, "get")} ${money(amount)}.`;
  if (!victims.length) return text;
  const whose = listing(victims.map((victim) => roster.whose(victim)));
  const mine = victims.some((victim) => victim === roster.me) ? ", yours too" : "";
  const shares = [`${whose} share`, `${whose} shares`][victims.length - 1];
  return `${roster.whose(seat, true)} cheat takes ${shares ?? `${victims.length} shares${mine}`}. ${text}`;
}
