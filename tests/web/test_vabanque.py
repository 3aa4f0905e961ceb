"""Vabanque's board: its geometry, its picks, its payout and its motion."""

import random
import re

import pytest

from tests.helpers.browser import PICKS
from tests.helpers.clients import PUSHES, play, seat_all

NAMES = ["W" * 24, "שרה כהן", "Bo", "Cy", "Dee", "Eve"]
SIZES = [(360, 560), (320, 460), (640, 300), (844, 390), (768, 1024), (1280, 720)]
LETTERS = "ABCDEFGHIJKL"

# Draws a seat's pushes on a board of its own, tries every pick, and notes what each scene shows.
_REPLAY = """async ([names, me, pushes, animate]) => {
  const [game, {Roster}, {Choice}] = await Promise.all(
    ["games/vabanque/game", "games/roster", "table/choice"].map((m) => import(`/static/${m}.js`)));
  const [roster, choice] = [new Roster(names, me), new Choice(() => {})];
  const [story, board] = [game.createStory(roster, {}), game.createBoard(roster, {}, choice)];
  document.body.replaceChildren(board.surface, board.hand);
  const all = (what) => [...document.querySelectorAll(what)];
  const text = (what) => all(what).map((it) => it.textContent).join();
  const seen = {turns: [], paid: [], animations: 0};
  for (const {events, view, to_move, legal, private: own} of pushes) {
    let scene = {view, toMove: to_move ?? [], known: to_move ? {[me]: own} : {}};
    choice.reset([]);
    for (scene of story.scenes(events, scene)) {
      board.draw(scene, animate);
      seen.animations += document.getAnimations().length;
      if (text(".v-payment b")) {
        const seat = +all(".v-payment .mark")[0].dataset.seat;
        const victims = all(".v-victims .mark").map((it) => +it.dataset.seat);
        const sum = text(".v-stage .v-letter, .v-sum b, .v-stage strong, .v-payment b");
        seen.paid.push([scene.view.round, seat, victims, sum]);
      }
    }
    if (!legal) continue;
    choice.reset(legal);
    board.draw(scene, false);
    const open = (what) => all(`${what}[data-pick][aria-disabled=false]:not([hidden])`);
    const cards = open(".v-held");
    seen.turns.push(open(".v-table").flatMap((table) => (cards[0] ? cards : [null]).map((card) => {
      choice.reset(legal);
      table.click();
      card?.click();
      return [table.textContent[6], choice.move, game.describeMove(choice.move, scene)];
    })));
  }
  const money = all(".v-money").map((it) => +it.textContent.replaceAll(",", ""));
  return {...seen, money, won: story.wonByRound};
}"""
_OUTSIDE = """() => [...document.querySelectorAll(".v-table, .v-centre")].flatMap((box) => {
  const frame = box.getBoundingClientRect();
  return [...box.querySelectorAll(".v-card, .v-pawn:not(.v-cheated), b, strong, .mark")]
    .filter((part) => {
      const it = part.getBoundingClientRect();
      const beyond = [frame.left - it.left, it.right - frame.right, it.bottom - frame.bottom];
      return it.width && Math.max(...beyond, frame.top - it.top) > 1;
    }).map((part) => part.outerHTML.slice(0, 80));
})"""
_SCROLLS = """() => [document.documentElement, document.querySelector("main")]
  .some((it) => it.scrollHeight > it.clientHeight || it.scrollWidth > it.clientWidth)"""


def ordered(moves):
    return sorted(sorted(move.items()) for move in moves)


def payments(events):
    """What the stage must show, from the referee's own events."""
    shown, chips = {}, dict.fromkeys(range(12), 0)
    for event in events:
        if event["kind"] == "round":
            number = event["round"]
        elif event["kind"] == "chip":
            chips[event["table"]] += event["value"]
        elif event["kind"] == "payout" and event["amount"]:
            table, seat, amount = event["table"], event["seat"], event["amount"]
            shown.setdefault((number, seat, table, chips[table], amount), []).append(event["pawn"])
    return [
        [
            number,
            seat,
            [pawn for pawn in pawns if pawn != seat],
            f"{LETTERS[table]},{chips},{amount // chips // 1000},1,000,"
            f"= {amount:,},+{amount * len(pawns):,}",
        ]
        for (number, seat, table, chips, amount), pawns in shown.items()
    ]


@pytest.mark.slow
def test_every_size_offers_just_the_legal_moves_and_shows_each_sum(server, connect, new_phone):
    phone = new_phone(server)
    phone.page.goto(phone.url)
    peers = [connect(server.port).hello(name) for name in NAMES]
    chance, cheats = random.Random(1), 0
    for players, free_start in [(3, True), (4, False), (5, True), (6, False)]:
        code = seat_all(peers[:players], "vabanque", options={"free_start": free_start})
        end = play(peers[:players], choose=lambda turn: chance.choice(turn["legal"]))
        pushes = [push for push in peers[1].all(*PUSHES) if push["room"] == code]
        seen = phone.page.evaluate(_REPLAY, [NAMES[:players], 1, pushes, False])

        turns = [push for push in pushes if push["type"] == "turn"]
        for turn, picks in zip(turns, seen["turns"], strict=True):
            assert ordered(move for _, move, _ in picks) == ordered(turn["legal"])
            view = turn["view"]
            for letter, move, label in picks:
                table = move["table"] if "table" in move else view["pawns"][1] + move["steps"]
                assert letter == label[-1] == LETTERS[table % len(view["chips"])]
        events = [event for push in pushes for event in push["events"]]
        assert sorted(seen["paid"]) == sorted(payments(events))
        assert seen["money"] == sorted(end["view"]["money"], reverse=True)
        assert list(map(sum, zip(*seen["won"], strict=True))) == end["view"]["money"]
        assert seen["animations"] == 0
        cheats += sum(bool(victims) for _, _, victims, _ in seen["paid"])
    assert cheats
    assert phone.page.evaluate(_REPLAY, [NAMES, 1, pushes[:12], True])["animations"] > 0


class CrowdedTable:
    """Six players who put everything on table A. The phone has the last seat."""

    def __init__(self, server, connect, phone):
        self.phone, self.page = phone, phone.page
        self.peers = [connect(server.port).hello(name) for name in NAMES[:5]]
        options = {"free_start": True}
        code = self.peers[0].ask("create", game="vabanque", players=6, options=options)["room"]
        for peer in self.peers[1:]:
            peer.ask("join", room=code)
        phone.enter("Ann", code)
        self.page.locator("[data-confirm]").wait_for(state="attached")

    def others_move(self):
        for peer in self.peers:
            while (turn := peer.push())["type"] != "turn":
                self.page.wait_for_timeout(10)
            peer.move(turn)
        self.page.locator(PICKS).first.wait_for()

    def pick(self):
        self.page.locator(PICKS).first.dispatch_event("click")
        self.page.locator(f".v-held{PICKS}").evaluate_all("(cards) => cards[0]?.click()")

    def confirm(self):
        self.page.locator("[data-confirm]").dispatch_event("click")

    def check_every_size(self):
        for width, height in SIZES:
            self.page.set_viewport_size({"width": width, "height": height})
            faults = self.phone.small_targets() + self.phone.hidden_controls()
            assert faults + self.page.evaluate(_OUTSIDE) == [], (width, height)
            assert not self.page.evaluate(_SCROLLS), (width, height)
        self.page.set_viewport_size({"width": 360, "height": 560})


def test_a_crowded_table_for_six_fits_and_is_accessible(server, connect, new_phone):
    phone = new_phone(server, reduced_motion="reduce")
    page, table = phone.page, CrowdedTable(server, connect, phone)
    page.evaluate("() => { Element.prototype.animate = () => { throw Error('It moved') } }")
    for _ in range(7):  # the start, four chips and two cards
        table.others_move()
        table.pick()
        table.confirm()
    table.others_move()
    first = page.get_by_role("button", name=re.compile("^Table A"))
    first.press("Enter")
    label = first.locator(".unseen").text_content()
    assert label.startswith("Table A: 120 in chips, pays 240,000 with 1 raise; pawns: WWW")
    assert (label.count("'s card"), label.count("your ")) == (15, 2)
    table.check_every_size()
    assert phone.serious_violations() == []

    phone.press("Tables")
    assert phone.front.locator(".v-card").count() == 17
    assert phone.front.locator(".v-pawn").count() == 6
    assert phone.serious_violations() == []
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Lay bluff at A").press("Enter")

    table.others_move()
    table.pick()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    table.confirm()
    while not page.locator(".v-victims").count():
        page.clock.run_for(500)
    assert page.locator(".v-payment b").inner_text() == "+4,200,000"
    table.check_every_size()
    page.clock.resume()
    phone.press("Skip")
    phone.press("Last payout")
    assert "Your cheat takes 5 shares. You get 4,200,000." in phone.front.inner_text()
