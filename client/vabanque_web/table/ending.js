/** This module shows how a game ended: the winners, the scores by round, and what to do next. */

/** @import { App } from "../app.js" */
/** @import { Game, Story } from "../games/contract.js" */
/** @import { PastGame } from "../generated/messages.js" */
/** @import { Room } from "../state.js" */

import { memberOffer, playerButton } from "../club/entrance.js";
import { button, h, loadStyle, redraw } from "../dom.js";
import { iconButton, seatMark } from "../icons.js";
import { announce, openDialog, toast, topDialog } from "../notices.js";
import { credited, goOnSoon, pointsWon } from "../tournaments/result.js";

await loadStyle("/static/table/ending.css");

/** An ending opens the results once, and has the buttons that stay below the board. */
export class Ending {
  element = h("div", { class: "actions" });
  /** @type {PastGame | undefined} */
  #result;
  /** @type {(() => void) | undefined} It calls off the move to a tournament's standings. */
  #stay;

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
    room.resultsShownAt = Date.now();
    this.#stay = goOnSoon(app, room);
    announce(this.#headline());
    if (!topDialog()) this.#open();
    app.socket.ask("get_result", { room: room.code }).then(
      ({ result }) => {
        this.#result = result;
        app.changed();
      },
      () => {}, // the scores are here already, and only the ratings are missed
    );
  }

  update() {
    redraw(this.element, [this.room.rematchNews, this.#rematchCode], () => [
      button("Results", () => this.#open()),
      button("Review", () => this.#lookBack("review")),
      this.#nextButton(),
    ]);
  }

  /** The rematch's room, for as long as the lobby lists it. */
  get #rematchCode() {
    const code = this.room.rematchNews?.rematch;
    return code && this.app.state.listed.has(code) ? code : undefined;
  }

  get #missesRating() {
    return this.room.rated && this.room.seat !== undefined && !this.app.state.member;
  }

  #open() {
    const { app, room } = this;
    const [scores, actions] = [h("ol", { class: "scores" }), h("div", { class: "actions" })];
    const news = h("p", { role: "status" });
    const offer = h("div");
    const closed = "The server's host closed it, or nobody moved for too long.";
    const dialog = openDialog(
      this.#headline(),
      room.ending?.reason === "abandoned" && h("p", {}, closed),
      scores,
      this.#missesRating && offer,
      h("div", { class: "footer" }, news, this.#waysBack(), actions),
    );
    dialog.classList.add("ending");
    app.follow(dialog, () => {
      redraw(scores, [this.#result, room.table], () => this.#rows());
      redraw(offer, app.state.member, () => [
        memberOffer(app, "Members get a rating for games like this one."),
      ]);
      const onward = this.#stay
        ? "The standings follow in a moment."
        : !room.joined.tournament && room.rematchNews?.message;
      redraw(news, onward, () => [onward]);
      redraw(actions, [room.rematchNews, this.#rematchCode], () => [
        button("See the board", () => {
          this.#stay?.();
          this.#stay = undefined;
          dialog.close();
        }),
        this.#nextButton(),
      ]);
    });
  }

  /** Build the buttons that lead back through the game, or pass it on. */
  #waysBack() {
    const { ending, seat } = this.room;
    const hasLost =
      seat !== undefined && !!ending?.winners.length && !ending.winners.includes(seat);
    return h(
      "div",
      { class: "actions" },
      button(hasLost ? "Why did I lose?" : "Review", () => this.#lookBack("review")),
      button("Replay", () => this.#lookBack("replay")),
      iconButton("share", "Share or save", () => this.#lookBack("share")),
    );
  }

  /** @param {"review" | "replay" | "share"} way */
  async #lookBack(way) {
    const replay = await import("../replay/open.js").catch(() =>
      toast("The replay did not load.", ["Try again", () => location.reload()]),
    );
    if (way === "share") replay?.openShare(this.app, this.room.code);
    else replay?.openEndedGame(this.app, this.room, way);
  }

  #headline() {
    const { ending } = this.room;
    if (!ending?.winners.length) return "The game was abandoned";
    const names = ending.winners.map((winner) =>
      this.#isOwn(winner) ? "You" : credited(this.room, winner),
    );
    if (names.length > 1) return `${new Intl.ListFormat("en").format(names)} share the win`;
    return this.#isOwn(ending.winners[0]) ? "You win!" : `${names[0]} wins`;
  }

  /** @param {number} seat */
  #isOwn(seat) {
    const { app, room } = this;
    return seat === room.seat || (!!room.table && credited(room, seat) === app.state.name);
  }

  /** Build a row for each player, best first, with a bar that has a piece for each round. */
  #rows() {
    const { ending, seats } = this.room;
    const scores = ending?.scores ?? [];
    const ranked = [...seats].sort((one, other) => scores[other.seat] - scores[one.seat]);
    return ranked.map(({ seat, name: holder, bot, stand_in }) => {
      const name = credited(this.room, seat);
      const player = stand_in || name !== holder ? { name } : { name, bot };
      const rounds = this.story.wonByRound.map((won) => won[seat]);
      const pieces = rounds.filter(Boolean).map((won) => {
        const piece = h("i");
        piece.style.width = `${(100 * won) / Math.max(...scores)}%`;
        return piece;
      });
      return h(
        "li",
        { class: ending?.winners.includes(seat) && "winner", "data-seat": seat },
        h("span", { class: "place" }, 1 + scores.filter((score) => score > scores[seat]).length),
        h(
          "span",
          { class: "who" },
          seatMark(seat),
          playerButton(this.app, player, h("bdi", {}, name)),
          h("small", {}, this.#facts(seat)),
        ),
        h("b", {}, this.game.formatScore(scores[seat])),
        h("span", { class: "pieces" }, pieces),
        rounds.length > 0 &&
          h("small", {}, `By round: ${rounds.map((won) => won.toLocaleString("en")).join(" + ")}`),
      );
    });
  }

  /** @param {number} seat */
  #facts(seat) {
    const { ratings, series_games, series_wins } = this.#result ?? {};
    const rated = !this.room.seats[seat].bot && ratings?.find((each) => each.seat === seat);
    const facts = [
      this.#isOwn(seat) && "you",
      seat === this.room.seat && this.#missesRating && "no rating as a guest",
      credited(this.room, seat) !== this.room.seats[seat].name && "a bot finished",
      pointsWon(this.room, seat),
      rated && `rating ${rated.rating} (${rated.change < 0 ? "−" : "+"}${Math.abs(rated.change)})`,
      series_wins && `won ${series_wins[seat]} of ${series_games}`,
    ];
    return facts.filter(Boolean).join(" · ");
  }

  #nextButton() {
    const { app, room } = this;
    const look = { class: "primary", "data-key": "next" };
    const { tournament } = room.joined;
    if (tournament) return button("Standings", () => app.go(tournament, "watch"), look);
    const rematch = async () => {
      const joined = await app.ask("rematch", { room: room.code });
      if (joined) app.go(joined.room);
    };
    if (room.seat !== undefined)
      return button(room.rematchNews ? "Join the rematch" : "Rematch", rematch, look);
    const code = this.#rematchCode;
    return button(
      code ? "Watch the rematch" : "To the lobby",
      () => app.go(code ?? "", "watch"),
      look,
    );
  }
}
