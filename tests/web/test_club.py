"""The club's pages, becoming a member, and linking a device."""

import json
import re

import pytest
import segno

from tests.helpers.browser import HOST, PICKS
from tests.helpers.clients import play, seat_all
from tests.helpers.processes import run

slow = pytest.mark.slow
MARKUP = "<img src=x onerror=a()>"
DARK_SQUARES = """(path, size) => [...Array(size).keys()].map((y) =>
  [...Array(size).keys()].map((x) => +path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5))))"""
# It answers for a club of 130 ranked players, in which ratings come in threes.
BIG_CLUB = """async () => {
  const { Socket } = await import("/static/socket.js");
  const { ask } = Socket.prototype;
  Socket.prototype.ask = async function (type, fields) {
    const reply = await ask.call(this, type, fields);
    if (type !== "standings" || fields.provisional) return reply;
    const rows = Array.from({ length: 130 }, (_, n) => (
      { name: `P${n + 1}`, rating: 1900 - Math.floor(n / 3), games: 9, wins: 1 }));
    return { ...reply, total: 130, rows: rows.slice(fields.start, fields.start + 100) };
  };
}"""


def members(server, connect, *names):
    peers = [connect(server.port).hello(name) for name in names]
    for peer in peers:
        peer.ask("register")
    return peers


def play_games(peers, count, **fields):
    for _ in range(count):
        code = seat_all(peers, "riffifi", options={"rounds": 1}, **fields)
        play(peers)
        for peer in peers:
            peer.seen.clear()
    return code


def linked(phone, peer):
    phone.page.goto(f"{phone.url}#link={peer.ask('link')['code']}")
    phone.see("This device is linked")
    return phone


def token_of(phone):
    return phone.page.evaluate("localStorage['vabanque.token']")


def texts(phone, selector):
    return phone.page.locator(selector).all_inner_texts()


def assert_usable(phone):
    assert phone.small_targets() == []
    assert phone.serious_violations() == []
    assert phone.page.evaluate("document.querySelector('main').scrollWidth <= innerWidth")
    assert phone.page.locator("img[src=x]").count() == 0


@slow
def test_the_pages_show_what_the_server_knows(server, connect, new_phone):
    ann, ben, cy, dee = members(server, connect, "Ann", MARKUP, "Cy & #1", "Dee")
    play_games([ann, ben, cy], 4)
    play_games([ann, ben, dee], 1)
    unrated = play_games([ben, cy, dee], 1, rated=False)
    rows = ann.ask("standings", game="riffifi", provisional=False)["rows"]
    rival = ann.ask("get_player", name="Cy & #1")
    phone = linked(new_phone(server), ann)
    phone.press("Standings")
    phone.see("The top spot is free")
    phone.press("Riffifi")
    phone.see("Provisional")
    assert texts(phone, "li:has(.place) bdi") == [row["name"] for row in rows]
    assert sorted(texts(phone, ".ladder li:not(:has(.place)) bdi")) == ["Cy & #1", "Dee"]
    assert texts(phone, ".you bdi") == ["Ann"]
    assert_usable(phone)

    phone.press("Cy & #1")
    phone.page.reload()
    phone.see("Against you")
    assert texts(phone, ".tally b") == [str(rival[key]) for key in ("behind", "level", "ahead")]
    chart = ", ".join(map(str, [1500, *rival["ratings"][0]["chart"]]))
    assert phone.page.locator(".course svg").get_attribute("aria-label").endswith(f": {chart}")
    assert_usable(phone)

    phone.press("All of them")
    phone.see("All games")
    assert [text.split()[0] for text in texts(phone, ".games .badge")] == [
        "unrated",
        *4 * ["rated"],
    ]
    assert_usable(phone)
    phone.press(unrated)
    phone.page.wait_for_url(phone.url + unrated)
    phone.see("By round")
    for text in ("All games", "Against you", "Under five games"):
        phone.page.go_back()
        phone.see(text)

    assert run("vabanque-admin", "--data", server.data, "season").returncode == 0
    phone.page.reload()
    phone.see("The top spot is free")
    phone.page.get_by_label("Season").select_option("1")
    phone.see("Under five games")
    phone.page.goto(f"{phone.url}#club=player&name=Nobody")
    phone.see("Nobody here has that name")


@slow
@pytest.mark.heavy
def test_long_lists_come_in_pages(server, connect, new_phone):
    peers = members(server, connect, "Ben", "Cy", "Dee")
    first = play_games(peers, 1)
    play_games(peers, 20)
    phone = new_phone(server).enter("Ann")
    phone.press("History")
    phone.press("Older")
    phone.see("Newest")
    assert texts(phone, ".games .code") == [first]
    phone.page.evaluate(BIG_CLUB)
    phone.press("Standings")
    for start in (26, 51, 76, 101):
        phone.press("Lower")
        phone.see(f"{start} to {start + 24} of 130")
    assert texts(phone, ".ladder bdi")[0] == "P101"
    assert texts(phone, ".ladder .place")[:3] == ["100", "100", "103"]


@slow
def test_a_saved_game_opens_from_the_history(server, connect, new_phone, tmp_path):
    peers = members(server, connect, "Ben", "Cy", "Dee")
    saved = tmp_path / "game.json"
    saved.write_text(json.dumps(peers[0].ask("get_record", room=play_games(peers, 1))["record"]))
    phone = new_phone(server).enter("Ann")
    phone.press("History")
    with phone.page.expect_file_chooser() as chooser:
        phone.press("Open a saved game")
    chooser.value.set_files(saved)
    phone.page.locator(".replay .surface").wait_for()


@slow
def test_a_guest_keeps_their_seat_as_a_member_and_a_scan_adds_a_device(server, connect, new_phone):
    host = connect(server.port).hello("Host")
    room = host.ask("create", game="riffifi", players=3)["room"]
    ann = new_phone(server).enter("Ann", room)
    ann.press("Lobby")
    ann.press("Become a member")
    ann.see("Welcome to the club")
    assert host.ask("get_player", name="Ann")["member"]
    ann.press("Settings")
    assert ann.front.get_by_label("Name").count() == 0
    ann.press("Add a device")
    code = ann.page.locator(".device .code").inner_text()
    address = f"http://{HOST}:{server.port}/#link={code}"
    squares = [list(row) for row in segno.make_qr(address, mask=2).matrix]
    assert ann.page.locator(".device path").evaluate(DARK_SQUARES, len(squares)) == squares
    assert_usable(ann)

    tablet, requested = new_phone(server), []
    tablet.page.on("request", lambda request: requested.append(request.url.partition("#")[0]))
    tablet.page.goto(address)
    tablet.see("You are Ann")
    ann.see("one device at a time")
    assert not [url for url in [*requested, tablet.page.url] if code in url]
    assert token_of(tablet) != token_of(ann)
    tablet.press(room)
    tablet.see("Waiting for 1 more")
    assert [seat.get("name") for seat in host.all("room")[-1]["seats"]] == ["Host", "Ann", None]
    ann.press("Play here")
    ann.see("Your games")
    tablet.see("You are playing elsewhere")


@slow
def test_a_code_replaces_a_player_only_if_it_is_right_and_they_agree(server, connect, new_phone):
    members(server, connect, "Ann")
    code = run("vabanque-admin", "--data", server.data, "link", "Ann").stdout.split()[-1]
    phone = new_phone(server).enter("Zoe")
    phone.see("Play with friends")
    token = token_of(phone)
    phone.page.goto(f"{phone.url}#link={code}")
    phone.see("This browser plays as Zoe")
    assert code not in phone.page.url
    phone.press("Cancel")

    def give(typed):
        phone.page.get_by_label("Link code").fill(typed)
        phone.press("Link this device")
        phone.press("Switch player")

    give("BBBB-BBBB")
    phone.see("wrong, used or too old")
    assert token_of(phone) == token
    assert_usable(phone)
    give(f" {code.lower().replace('-', ' ')} ")
    phone.see("You are Ann")
    phone.page.reload()
    phone.press("Your page")
    phone.page.get_by_role("heading", name="Ann").wait_for()


@slow
def test_your_own_move_does_not_wait_for_the_scene_before_it(server, connect, new_phone):
    peers = members(server, connect, "Ben", "Cy")
    code = peers[0].ask("create", game="vabanque", players=3)["room"]
    ann = new_phone(server).enter("Ann", code)
    ann.see("Waiting for 1 more")
    peers[1].ask("join", room=code)
    ann.page.locator("[data-confirm]").wait_for()
    ann.page.evaluate("() => { window.setTimeout = () => 1; }")  # no scene's time is ever up
    play(peers)
    ann.page.locator(".log").get_by_text("Ben puts").wait_for()
    ann.move()
    ann.page.locator(".log").get_by_text("You put").wait_for()


@slow
def test_a_round_is_told_whole_and_a_guest_hears_of_ratings_at_the_end(server, connect, new_phone):
    peers = members(server, connect, "W" * 24, "M" * 24)
    code = peers[0].ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    peers[1].ask("join", room=code)
    ann = new_phone(server, size=(320, 560)).enter("Ann", code)
    ann.page.locator("[data-confirm]").wait_for()
    cut = """() => [...document.querySelectorAll("h1, .status strong > * + *, .log span span")]
      .filter((it) => it.scrollWidth > it.clientWidth || it.getBoundingClientRect().top
        < it.parentElement.getBoundingClientRect().top).map((it) => it.textContent)"""
    while (push := play(peers))["type"] != "game_over":
        ann.page.locator(PICKS).first.wait_for()
        assert ann.page.evaluate(cut) == []
        ann.move()
        peers[0].until(lambda message, step=push["step"]: message.get("step", 0) > step)
        assert ann.page.evaluate(cut) == []
    ann.page.locator(".status").get_by_text("Scoring").wait_for()
    ann.see("Members get a rating for games like this one")
    assert ann.small_targets() == []
    ann.press("Become a member")
    ann.see("Welcome to the club")
    ann.press(re.compile("^W+$"))
    ann.see("Against you")
