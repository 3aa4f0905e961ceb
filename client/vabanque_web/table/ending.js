/** This module shows how a game ended: the winners, the scores by round, and a rematch. */

/** @import { App } from "../app.js" */
/** @import { Game, Story } from "../games/contract.js" */
/** @import { PastGame } from "../generated/messages.js" */
/** @import { Room } from "../state.js" */

import { button, h, redraw } from "../dom.js";
import { seatMark } from "../icons.js";
import { announce, openDialog } from "../notices.js";

/** An ending opens the results once, and gives the buttons that stay below the board. */
export class Ending {
  /** @type {PastGame | undefined} */
  #result;
  #hasOpened = false;

  /**
   * @param {App} app
   * @param {Room} room
   * @param {Game} game
   * @param {Story} story
   */
  constructor(app, room, game, story) {
    this.app = app;
    this.room = room;
    this.game = game;
    this.story = story;
  }

  get buttons() {
    return h(
      "div",
      { class: "actions" },
      button("Results", () => this.#open()),
      this.#rematchButton(),
    );
  }

  update() {
    if (this.#hasOpened) return;
    this.#hasOpened = true;
    announce(this.#headline());
    if (!document.querySelector("dialog[open]")) this.#open();
    this.app.socket.ask("get_result", { room: this.room.code }).then(
      ({ result }) => {
        this.#result = result;
        this.app.changed();
      },
      () => {}, // the scores are here already, and only the ratings are missed
    );
  }

  #open() {
    const { app, room } = this;
    const scores = h("div", { class: "stack" });
    const actions = h(
      "div",
      { class: "actions" },
      button("Lobby", () => app.go("")),
      this.#rematchButton(),
    );
    const dialog = openDialog(this.#headline(), scores, actions);
    dialog.classList.add("ending");
    app.follow(dialog, () =>
      redraw(scores, [this.#result, room.rematchAsked], () => [
        h(
          "div",
          { class: "scrolls", tabindex: 0, role: "group", "aria-label": "Scores by round" },
          this.#scoreTable(),
        ),
        room.rematchAsked && h("p", { role: "status" }, "Someone wants a rematch."),
      ]),
    );
  }

  #headline() {
    const { ending, seats, seat } = this.room;
    if (!ending?.winners.length) return "The game was abandoned";
    const names = ending.winners.map((winner) => (winner === seat ? "You" : seats[winner].name));
    if (names.length > 1)
      return `${new Intl.ListFormat("en").format(names.map(String))} share the win`;
    return ending.winners[0] === seat ? "You win!" : `${names[0]} wins`;
  }

  #scoreTable() {
    const { ending, seats } = this.room;
    const [scores, rounds] = [ending?.scores ?? [], this.story.wonByRound];
    const ratings = this.#result?.ratings ?? [];
    const order = seats.map(({ seat }) => seat).sort((one, other) => scores[other] - scores[one]);
    const headings = ["Player", "Total", ...rounds.map((_, index) => `Round ${index + 1}`)];
    const rows = order.map((seat) => {
      const rating = ratings.find((change) => change.seat === seat);
      const change =
        rating && `${rating.rating} (${rating.change < 0 ? "−" : "+"}${Math.abs(rating.change)})`;
      return h(
        "tr",
        { class: ending?.winners.includes(seat) && "winner" },
        h(
          "th",
          { scope: "row" },
          seatMark(seat),
          h("bdi", {}, seats[seat].name),
          change && h("small", {}, change),
        ),
        [scores[seat], ...rounds.map((won) => won[seat])].map((score) =>
          h("td", {}, this.game.formatScore(score)),
        ),
      );
    });
    return h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((text) => h("th", { scope: "col" }, text)),
        ),
      ),
      h("tbody", {}, rows),
    );
  }

  #rematchButton() {
    const { app, room } = this;
    const rematch = async () => {
      const joined = await app.ask("rematch", { room: room.code });
      if (joined) app.go(joined.room);
    };
    return room.seat !== undefined && button("Rematch", rematch, { class: "primary" });
  }
}
