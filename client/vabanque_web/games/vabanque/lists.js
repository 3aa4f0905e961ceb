/** This module opens the dialogs that list every table in full, and the last payout. */

/** @import { Roster } from "../roster.js" */
/** @import { Facts, Laid } from "./facts.js" */
/** @import { Payout } from "./story.js" */

import { button, h } from "../../dom.js";
import { seatMark } from "../../icons.js";
import { openDialog } from "../../notices.js";
import { card, pawn } from "./art.js";
import { nameOf, sum } from "./centre.js";
import { CHIP_PAYS } from "./facts.js";
import { distinct, gets, LETTERS, money, payees, raisesIn } from "./words.js";

/**
 * Draw one table: its sum, and a line for each player who has a pawn or cards there.
 * @param {{table: number, chips: number, cards: Laid[], pawns: number[]}} facts
 * @param {Roster} roster
 * @param {HTMLElement[]} outcome
 */
function entry({ table, chips, cards, pawns }, roster, outcome = []) {
  const raises = raisesIn(cards);
  const lines = distinct([...pawns, ...cards.map(({ seat }) => seat)]).map((seat) => {
    const own = cards.filter((laid) => laid.seat === seat);
    const pieces = own.map((laid) => h("span", {}, card(seat, laid.card), laid.card ?? "card"));
    const stands = pawns.includes(seat) && h("span", {}, pawn(seat), "pawn");
    return h("p", { class: "v-pieces" }, seatMark(seat), nameOf(roster, seat), stands, pieces);
  });
  const letter = h(
    "h3",
    { class: "v-letter", "aria-label": `Table ${LETTERS[table]}` },
    LETTERS[table],
  );
  const pays = h("strong", {}, `= ${money(chips * (raises + 1) * CHIP_PAYS)}`);
  return h(
    "div",
    { class: "v-entry" },
    h("div", {}, letter, sum(chips, raises), pays),
    lines,
    outcome,
  );
}

/**
 * @param {Facts[]} facts
 * @param {Roster} roster
 * @param {number} first The table to scroll to.
 * @param {Payout} [last]
 */
export function openTables(facts, roster, first, last) {
  const entries = facts.map((table) => entry(table, roster));
  const note =
    "A face-down card may be a raise or a cheat, so a table may pay more, or pay another.";
  const back = last ? [button("Last payout", () => openPayout(last, roster))] : [];
  openDialog("Every table in full", ...back, h("p", { class: "faint" }, note), ...entries);
  entries[first]?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Payout} payout
 * @param {Roster} roster
 */
export function openPayout({ round, chips, cards, paid }, roster) {
  const entries = chips.flatMap((chips, table) => {
    const here = cards.filter((card) => card.table === table);
    const shares = paid.filter((share) => share.table === table);
    if (!here.length && !shares.length) return [];
    const pawns = shares.map((share) => share.pawn);
    const said = payees(shares, roster.me).map((payee) => gets(payee, roster));
    if (!said.length) said.push(pawns.length ? "Nothing to pay." : "Nobody stood here.");
    const outcome = said.map((text) =>
      h("p", { class: pawns.length ? "v-outcome" : "faint" }, text),
    );
    return entry({ table, chips, cards: here, pawns }, roster, outcome);
  });
  openDialog(`The payout of round ${round}`, ...entries);
}
