/** This module lays out Riffifi's table, and starts the animation that each event calls for. */

/** @import { Choice } from "../../table/choice.js" */
/** @import { Roster } from "../roster.js" */
/** @import { RiffifiScene } from "./story.js" */

import { h, redraw } from "../../dom.js";
import { lantern, planks, swagBag } from "./art.js";
import { Hand } from "./hand.js";
import { Lane } from "./lane.js";
import { dropIn, flyIn, tossLoot, turnDown } from "./motion.js";
import { COLOURS, haul } from "./pieces.js";
import { ledger, Robber } from "./robber.js";

/** The board is a robbers' table: a lane for each colour, and a place for each robber. */
export class Board {
  #ledger = h("div", { class: "ledger", "aria-hidden": "true" });
  /** @type {RiffifiScene | undefined} */
  #shown;
  #held;
  #lanes;
  #robbers;
  #roster;
  #lastCardsPay;
  #choice;

  /**
   * @param {Roster} roster
   * @param {boolean} lastCardsPay
   * @param {Choice} choice
   */
  constructor(roster, lastCardsPay, choice) {
    this.#roster = roster;
    this.#lastCardsPay = lastCardsPay;
    this.#choice = choice;
    this.#held = new Hand(roster, choice);
    this.#lanes = COLOURS.map((colour) => new Lane(colour, roster));
    this.#robbers = roster.names.map((_, seat) => new Robber(seat, roster));
    // In the order of play, with the player last and so nearest to the hand.
    const places = this.#robbers.map((robber) => robber.element);
    places.push(...places.splice(0, (roster.me ?? -1) + 1));
    const legend = [
      h("span", {}, "Supply"),
      h("span", {}, "Face up"),
      h("span", { class: "key" }, "Cards ", h("b", {}, "played")),
    ];
    this.hand = this.#held.element;
    this.surface = h(
      "div",
      {
        class: "riffifi den",
        role: "group",
        "aria-label": "The table",
        "data-players": places.length,
      },
      h("div", { class: "wood" }, planks()),
      h(
        "div",
        { class: "lanes" },
        lantern(),
        swagBag(),
        h("div", { class: "legend", "aria-hidden": "true" }, legend),
        this.#lanes.map((lane) => lane.element),
      ),
      h("div", { class: "gang" }, places),
      this.#ledger,
    );
    this.surface.style.setProperty("--players", String(places.length));
  }

  /**
   * @param {RiffifiScene} scene
   * @param {boolean} animate
   */
  draw(scene, animate) {
    const { view, event } = scene;
    const isNew = scene !== this.#shown;
    this.#shown = scene;
    if (isNew && !animate) this.#stopMotion();
    const origin = isNew && animate ? this.#origin(scene) : undefined;
    const { picked } = this.#choice;
    const hauls = COLOURS.map((colour) => haul(view, colour, this.#lastCardsPay));
    for (const [index, lane] of this.#lanes.entries()) {
      lane.draw(
        scene,
        hauls[index],
        picked.colour === lane.colour ? Number(picked.value) : undefined,
      );
    }
    for (const robber of this.#robbers) robber.draw(scene, hauls);
    this.#held.draw(scene);
    const score = event?.kind === "score" && event;
    redraw(this.#ledger, [score, this.#roster.names], () =>
      score ? ledger(view, score, this.#roster) : [],
    );
    this.surface.dataset.untaught = scene.hidden?.join() ?? "";
    if (isNew && animate) this.#animate(scene, origin);
  }

  /**
   * Return where a card that has just been played was held. Call it before the hand is redrawn.
   * @param {RiffifiScene} scene
   */
  #origin({ event }) {
    if (event?.kind !== "play") return undefined;
    const held = event.seat === this.#roster.me ? this.#held.boxOf(event) : undefined;
    return held ?? this.#robbers[event.seat].fan.getBoundingClientRect();
  }

  /**
   * @param {RiffifiScene} scene
   * @param {DOMRect} [origin]
   */
  #animate({ event, beaten }, origin) {
    if (event?.kind === "round") dropIn(this.#held.cards, 30);
    if (event?.kind === "score")
      dropIn([this.#ledger, ...this.#ledger.querySelectorAll("div > *")], 50);
    if (event?.kind !== "play" && event?.kind !== "collect") return;
    const index = COLOURS.indexOf(event.colour);
    const lane = this.#lanes[index];
    if (event.kind === "collect") {
      const stashes = this.#robbers.map((robber) => robber.stashes[index]);
      const stolen = event.from_seats.flatMap((count, seat) => Array(count).fill(stashes[seat]));
      const sources = [...Array(event.from_supply).fill(lane.stock), ...stolen];
      if (sources.length) tossLoot(stashes[event.seat], event.colour, sources);
      turnDown(lane, event);
    } else if (beaten?.seat === event.seat) {
      turnDown(lane, beaten, origin);
    } else {
      if (origin) flyIn(lane.up, origin);
      if (beaten) turnDown(lane, beaten);
    }
  }

  #stopMotion() {
    for (const part of [this.surface, this.hand]) {
      for (const animation of part.getAnimations({ subtree: true })) animation.cancel();
    }
  }
}
