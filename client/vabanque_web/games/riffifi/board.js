/** This module draws the face-up cards and the hand. */

import { h, redraw } from "../../dom.js";
import { cardFace } from "./art.js";
import { Hand } from "./hand.js";

export class Board {
  constructor(roster, _pay, choice) {
    this.held = new Hand(roster, choice);
    this.hand = this.held.element;
    this.surface = h("div", { class: "riffifi" });
  }
  draw(scene) {
    this.held.draw(scene);
    redraw(this.surface, scene.view.face_up, () => scene.view.face_up.map(cardFace));
  }
}
