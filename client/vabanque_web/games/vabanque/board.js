/** This module puts the casino together, and animates what changes from scene to scene. */

/** @import { Choice } from "../../table/choice.js" */
/** @import { Scene } from "../contract.js" */
/** @import { Roster } from "../roster.js" */
/** @import { CasinoScene } from "./story.js" */

import { h } from "../../dom.js";
import { emblem } from "./art.js";
import { Centre } from "./centre.js";
import { stepsTo, tableFacts } from "./facts.js";
import { Hand } from "./hand.js";
import { openPayout, openTables } from "./lists.js";
import * as motion from "./motion.js";
import { layOut } from "./ring.js";
import { Table } from "./table.js";

/** @type {(icon: string, label: string, onclick: () => void) => HTMLElement} */
const tool = (icon, label, onclick) =>
  h("button", { type: "button", class: "v-tool", onclick }, emblem(icon), label);

/** A board is a ring of tables round the players' money. */
export class Board {
  #floor = h("div", { class: "v-floor" });
  surface = h(
    "div",
    { class: "v-casino", role: "group", "aria-label": "Tables, clockwise" },
    this.#floor,
  );
  #payoutButton = tool("crown", "Payout", () => this.#openPayout());
  #tablesButton = tool("lens", "Tables", () => this.#openTables());
  /** @type {Table[]} */
  #tables = [];
  /** @type {CasinoScene | undefined} */
  #scene;
  #centre;
  #hand;

  /**
   * @param {Roster} roster
   * @param {Choice} choice
   */
  constructor(roster, choice) {
    this.roster = roster;
    this.choice = choice;
    this.#centre = new Centre(roster);
    this.#floor.append(this.#centre.element);
    const tools = [this.#payoutButton, this.#tablesButton];
    this.#payoutButton.ariaLabel = "Last payout";
    this.#hand = new Hand(roster, choice, tools);
    this.hand = this.#hand.element;
  }

  /**
   * @param {Scene} told A scene from this game's story.
   * @param {boolean} animate
   */
  draw(told, animate) {
    const scene = /** @type {CasinoScene} */ (told);
    const { choice, roster } = this;
    const before = this.#scene;
    this.#scene = scene;
    const facts = tableFacts(scene, roster.me);
    if (!before) {
      this.#tables = facts.map(({ table }) => new Table(table, roster));
      layOut(
        this.#floor,
        this.#tables.map(({ element }) => element),
      );
    }
    if (!animate) for (const each of this.surface.getAnimations({ subtree: true })) each.finish();
    const isWalk = choice.legal[0]?.action === "walk";
    this.#floor.classList.toggle("v-walking", isWalk && scene.view.phase === "walk");
    for (const [index, table] of this.#tables.entries()) {
      /** @type {Record<string, number>} */
      const part = isWalk ? { steps: stepsTo(scene, roster.me ?? 0, index) } : { table: index };
      choice.bind(table.element, part);
      table.draw(scene, facts[index], choice.has(part) ? choice.move : undefined);
    }
    this.#centre.draw(scene, facts);
    this.#hand.draw(scene);
    this.#payoutButton.hidden = !scene.lastPayout || scene.view.phase === "payout";
    this.#tablesButton.hidden = !!scene.hidden?.length; // its list names every term
    if (!animate || !before || before === scene) return;
    if (scene.view.phase === "payout") this.#animatePayout(before, scene);
    this.#animateMoves(before, scene);
  }

  /**
   * @param {CasinoScene} before
   * @param {CasinoScene} scene
   */
  #animateMoves(before, { view, stacks }) {
    const tables = this.#tables;
    for (const [index, stack] of stacks.entries()) {
      if (stack.length > before.stacks[index].length)
        motion.drop(tables[index].topChip(stack.at(-1)));
    }
    for (const { seat, table } of view.cards.slice(before.view.cards.length)) {
      motion.deal(tables[table].lastCard(seat), this.#centre.rows[seat].place);
    }
    for (const [seat, table] of view.pawns.entries()) {
      const [pawn, from] = [tables[table].pawn(seat), before.view.pawns[seat]];
      if (from === undefined) motion.drop(pawn);
      else if (from !== table) {
        const way = [...tables, ...tables].slice(from, from + stepsTo(before, seat, table) + 1);
        motion.walk(
          pawn,
          way.map(({ element }) => element),
        );
      }
    }
  }

  /**
   * @param {CasinoScene} before
   * @param {CasinoScene} scene
   */
  #animatePayout(before, { view, payees }) {
    const { stage, rows } = this.#centre;
    const table = this.#tables[view.turned ?? -1];
    if (view.turned !== before.view.turned) {
      motion.turnOver(stage);
      motion.pop(stage.querySelector("strong"));
      if (table) motion.turnOver(table.cards);
    }
    const payee = payees?.at(-1);
    if (!payee) return;
    const { purse } = rows[payee.seat];
    motion.pop(stage.querySelector(".v-payment"));
    motion.pay(this.#floor, table.element, purse);
    motion.countUp(purse, before.view.money[payee.seat]);
    for (const seat of payee.victims) motion.topple(table.pawn(seat));
  }

  #openTables() {
    if (!this.#scene) return;
    const picked = this.#tables.findIndex(({ element }) => element.ariaPressed === "true");
    openTables(
      tableFacts(this.#scene, this.roster.me),
      this.roster,
      picked,
      this.#scene.lastPayout,
    );
  }

  #openPayout() {
    if (this.#scene?.lastPayout) openPayout(this.#scene.lastPayout, this.roster);
  }
}
