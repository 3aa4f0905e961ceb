"""Riffifi's board in the page."""

import gzip
import json

import pytest

from tests.helpers.browser import PICKS
from tests.helpers.clients import play
from tests.helpers.games import every_setup
from tests.helpers.processes import ROOT
from tests.helpers.pushes import NAMES, catch_up, pushes
from vabanque_protocol.games import Setup

SIZES = [(360, 560), (320, 460), (640, 300), (844, 390), (768, 1024), (1280, 720)]

# Returns each part that is too small to tap, off the screen, covered, or outside its box.
MISFITS = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const sticksOut = (part, whole) => {
    const [a, b] = [box(part), box(whole)];
    return Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) > 1;
  };
  const isHardToTap = (target) => {
    const { x, y, width, height } = box(target);
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    const isInView = target.contains(hit) && !sticksOut(target, document.body);
    return Math.min(width, height) < 44 || !isInView;
  };
  return [
    ...all("[data-pick], [data-confirm]").filter(isHardToTap),
    ...all("[data-pick]").filter((card) => sticksOut(card, card.parentElement)),
    ...all(".lane, .robber").filter((part) => sticksOut(part, part.closest(".surface"))),
    ...all(".plate bdi").filter((name) => sticksOut(name, name.closest(".who"))),
    ...all("html, main, .table").filter(
      (e) => e.scrollHeight > e.clientHeight || e.scrollWidth > e.clientWidth,
    ),
  ].map((element) => element.ariaLabel ?? element.className);
}"""

# Draws each scene of some pushes on a board of its own, and returns what each push leaves.
DRAW = """async (text) => {
  const { names, me, options, pushes } = JSON.parse(text);
  const { Roster } = await import("/static/games/roster.js");
  const { Choice } = await import("/static/table/choice.js");
  const game = await import("/static/games/riffifi/game.js");
  const [roster, choice] = [new Roster(names, me ?? undefined), new Choice(() => {})];
  const story = game.createStory(roster, options);
  const board = game.createBoard(roster, options, choice);
  const all = (selector) => [board.surface, board.hand].flatMap((part) => [
    ...part.querySelectorAll(selector),
  ]);
  const offered = () => all('[data-pick][aria-disabled="false"]').map((card) => {
    card.click();
    return choice.move;
  });
  return JSON.stringify(pushes.map(({ events, settled, legal }) => {
    choice.reset(legal);
    const scenes = story.scenes(events, settled).map((scene) => {
      board.draw(scene, false);
      const sums = all(".ledger > div").map((line) => line.querySelector("b").textContent);
      return { view: scene.view, offered: offered(), sums };
    });
    return { scenes, labels: all("[role=img]").map((part) => part.ariaLabel) };
  }));
}"""


@pytest.fixture
def draw(server, new_phone):
    phone = new_phone(server)
    phone.page.goto(phone.url)

    def run(setup, me, told):
        given = {"names": NAMES[: setup.players], "me": me, "options": setup.options}
        return json.loads(phone.page.evaluate(DRAW, json.dumps({**given, "pushes": told})))

    return run


@pytest.fixture
def sit(server, connect, new_phone):
    """Seats a phone last at a table of peers, and plays up to its turn."""

    def start(players, **settings):
        peers = [connect(server.port).hello(name) for name in NAMES[1:players]]
        created = peers[0].ask("create", game="riffifi", players=players, options={"rounds": 2})
        for peer in peers[1:]:
            peer.ask("join", room=created["room"])
        phone = new_phone(server, **settings).enter("W" * 24, created["room"])
        phone.page.locator("[data-pick]").first.wait_for()
        play(peers)
        phone.page.locator(PICKS).first.wait_for()
        return phone, peers

    return start


@pytest.mark.slow
@pytest.mark.parametrize(("players", "cards"), [(3, 13), (4, 10), (5, 8)])
def test_a_full_hand_fits_every_screen(sit, players, cards):
    phone, _ = sit(players, reduced_motion="reduce")
    assert phone.page.locator(PICKS).count() == cards
    assert phone.page.locator(".spot").first.bounding_box()["height"] >= 40  # a face-up card
    phone.page.locator(PICKS).last.click()
    for width, height in SIZES:
        phone.page.set_viewport_size({"width": width, "height": height})
        assert phone.page.evaluate(MISFITS) == [], (width, height)


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize("players", [3, 4])
def test_no_card_moves_as_the_hand_empties(sit, players):
    phone, peers = sit(players)
    places = """(cards) => cards.map((it) => [it.ariaLabel, it.offsetLeft, it.offsetTop].join())"""
    cards = phone.page.locator("[data-pick]")
    dealt = set(cards.evaluate_all(places))
    for left in range(len(dealt) - 1, 5, -1):
        phone.move()
        cards.nth(left).wait_for(state="detached")
        assert set(cards.evaluate_all(places)) < dealt
        play(peers)


@pytest.mark.slow
@pytest.mark.heavy
def test_a_keyboard_keeps_its_place_into_the_next_round(sit):
    phone, peers = sit(5, reduced_motion="reduce")
    page = phone.page
    page.locator(PICKS).first.focus()
    for held in [8, 7, 6, 5, 4, 3, 2, 1]:
        page.wait_for_function(f"() => document.querySelectorAll('{PICKS}').length === {held}")
        assert page.locator("[data-pick]:focus").count() == 1
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        if held == 4:
            assert phone.serious_violations() == []
        page.keyboard.press("Enter")  # to the confirming button
        page.keyboard.press("Enter")
        peers[0].expect("turn", "update")
        play(peers)
    page.wait_for_function(f"() => document.querySelectorAll('{PICKS}').length === 8")
    assert page.locator("[data-pick]:focus").count() == 1


@pytest.mark.slow
def test_a_card_flies_unless_motion_is_reduced(sit):
    phone, peers = sit(3)
    page = phone.page
    page.evaluate("() => { Element.prototype.animate = () => (window.moved = {}); }")
    for motion, left in [("reduce", 12), ("no-preference", 11)]:
        page.emulate_media(reduced_motion=motion)
        page.locator(PICKS).first.click()
        page.evaluate("delete window.moved")
        page.locator("[data-confirm]").click()
        page.locator("[data-pick]").nth(left).wait_for(state="detached")
        assert page.evaluate("'moved' in window") is (motion != "reduce")
        play(peers)


def test_only_and_all_legal_cards_are_offered_whatever_scene_is_on_show(draw):
    for seed, case in enumerate(every_setup("riffifi")):
        (setup,) = case.values
        me = seed % setup.players
        told = pushes(setup, seed, me)[:46]  # into the second round
        for push, drawn in zip(told, draw(setup, me, told), strict=True):
            assert all(scene["offered"] == push["legal"] for scene in drawn["scenes"]), case.id


@pytest.mark.slow
def test_a_catch_up_passes_through_every_view_and_adds_up_each_round(draw):
    setup = Setup.of("riffifi", 4, {"rounds": 2, "last_cards_pay": True})
    told = pushes(setup, 1, None)
    (whole,) = catch_up(told, len(told))
    # Where a seat has changed hands, the events come in parts that all have the last view.
    cut = len(catch_up(told, 9)[0]["events"])
    parts = [{**whole, "events": part} for part in (whole["events"][:cut], whole["events"][cut:])]
    scenes = [scene for drawn in draw(setup, None, parts) for scene in drawn["scenes"]]

    def ordered(view):
        return {**view, "face_up": sorted(view["face_up"], key=lambda card: card["seat"])}

    rebuilt = iter(ordered(scene["view"]) for scene in scenes)
    assert all(push["settled"]["view"] in rebuilt for push in told[:8] + told[9:])
    scores = [event["points"] for event in whole["events"] if event["kind"] == "score"]
    assert [scene["sums"] for scene in scenes if scene["sums"]] == [
        [f"= {won}" for won in points] for points in scores
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("last_cards_pay", "haul"), [(False, "nothing"), (True, "5")])
def test_the_table_and_a_replays_open_hands_are_spoken(draw, last_cards_pay, haul):
    setup = Setup.of("riffifi", 3, {"last_cards_pay": last_cards_pay})
    settled = pushes(setup, 0, None)[0]["settled"]
    view, card = settled["view"], {"seat": 0, "colour": "red", "value": 8}
    view |= {"face_up": [card], "played": [card], "hand_sizes": [0, 1, 1], "points": [9, 0, 0]}
    view["supply"]["red"], view["loot"][0]["red"] = 5, 7
    settled |= {"toMove": [1], "known": {0: {"hand": []}, 1: {"hand": [{**card, "value": 2}]}}}
    assert {
        f"5 red in the supply. Ann's 8 is face up, and will take {haul}. Played: 8.",
        "12 blue in the supply. No card is face up. Played: none.",
        "Ann, 9 points, 0 cards. Loot: 7 red.",
        f"{NAMES[1]}, to move, 0 points, 1 card. Loot: none.",
        "Ann's hand: empty",
        f"{NAMES[1]}'s hand: red 2",
    } <= set(draw(setup, None, [{"events": [], "settled": settled, "legal": []}])[0]["labels"])


def test_the_board_is_a_small_download():
    folder = ROOT / "client" / "vabanque_web" / "games" / "riffifi"
    sizes = {path.name: len(gzip.compress(path.read_bytes())) for path in folder.iterdir()}
    assert sizes.pop("cover.svg") < 2_000
    assert sum(sizes.values()) < 24_000
