"""The big screen, beside players on plain sockets. The browser's clock is wound forward."""

import re

import pytest

from tests.helpers.browser import HOST
from tests.helpers.clients import seat_all

pytestmark = [pytest.mark.timeout(180)]

HD, UHD = (1280, 720), (3840, 2160)
SHORT = {"game": "riffifi", "options": {"rounds": 1}}
FIRST_NAMES = ["Ann", "Benedikt", "Chloé", "Dmitri", "Eve", "Farida", "Gus", "Hannelore"]
ODD_NAMES = ["W" * 22, "عبد الرحمن بن عبد الله", "אלכסנדרה בת אברהם כהן", "<img src=x>&amp;<b>Bob"]

# A board's own lettering is mostly left out, since its card repeats the names and scores.
_FAULTS = """(withBoard) => {
  const faults = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, parent] = [texts.currentNode, texts.currentNode.parentElement];
    if (!text.data.trim() || !parent.checkVisibility()) continue;
    if (parent.closest(withBoard ? "svg" : ".s-surface")) continue;
    if (parseFloat(getComputedStyle(parent).fontSize) < 0.0249 * innerHeight)
      faults.push(`small: ${text.data}`);
    const range = new Range();
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    const slack = innerHeight / 150; // a font's box is taller than its line
    for (const frame of ["li", ".s-items", "header", "main", "body"]) {
      const around = parent.closest(frame)?.getBoundingClientRect() ?? box;
      const over = [around.left - box.left, box.right - around.right];
      if (Math.max(...over, around.top - box.top, box.bottom - around.bottom) > slack)
        faults.push(`outside ${frame}: ${text.data}`);
    }
  }
  const { scrollWidth, scrollHeight } = document.documentElement;
  return scrollWidth > innerWidth || scrollHeight > innerHeight ? ["scrolls", ...faults] : faults;
}"""


class Screen:
    def __init__(self, phone, code=""):
        self.page, self.see = phone.page, phone.see
        self.page.clock.install()
        self.page.goto(f"{phone.url}screen/{code}")

    def wait(self, seconds):
        self.page.clock.fast_forward(int(1000 * seconds))
        self.page.clock.run_for(100)

    def wait_until(self, selector, step=4):
        """Steps of under five seconds let the socket's pings be answered in time."""
        for _ in range(150):
            if self.page.locator(selector).count():
                return
            self.wait(step)
        raise AssertionError(f"no {selector} in: {self.page.inner_text('body')}")

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def faults(self, with_board=False):
        return self.page.evaluate(_FAULTS, with_board)

    def all_pages(self, selector, count):
        """Collects texts while the pages turn, and checks each page."""
        seen = set()
        for _ in range(40):
            seen.update(self.texts(selector))
            assert self.faults() == []
            if len(seen) >= count:
                break
            self.wait(4)
        return seen

    def rooms_in_memory(self):
        devtools = self.page.context.new_cdp_session(self.page)
        find = "import('/static/state.js').then(({ Room }) => Room.prototype)"
        kind = devtools.send("Runtime.evaluate", {"expression": find, "awaitPromise": True})
        found = devtools.send(
            "Runtime.queryObjects", {"prototypeObjectId": kind["result"]["objectId"]}
        )
        devtools.detach()
        return int(re.search(r"\d+", found["objects"]["description"])[0])

    def type_password(self, password):
        self.page.get_by_label("Password").fill(password)
        self.page.keyboard.press("Enter")


@pytest.fixture
def new_screen(new_phone):
    def make(server, code="", size=HD, **settings):
        settings = {"reduced_motion": "reduce", **settings}
        return Screen(new_phone(server, size=size, **settings), code)

    return make


class Cup:
    def __init__(self, connect, server, names, **fields):
        self.host = connect(server.port).hello("Host")
        self.code = self.host.ask("create_tournament", **{"rounds": 2, **fields})["tournament"]
        self.guests = [connect(server.port).hello(name) for name in names]
        for guest in self.guests:
            guest.ask("join_tournament", tournament=self.code, password=fields.get("password"))

    def do(self, kind, **fields):
        reply = self.host.ask(kind, tournament=self.code, **fields)
        assert reply["type"] != "error", reply
        return reply

    def start_round(self):
        for guest in self.guests:
            guest.sync()
            guest.seen.clear()
        self.do("start_round")
        for guest in self.guests:
            if not any("view" in message for message in guest.seen):
                guest.expect("turn", "update")

    def guests_at(self, table):
        names = self.do("watch_tournament")["tables"][table]["names"]
        return [guest for guest in self.guests if guest.welcome["name"] in names]


def play(guests, until=lambda push: False):
    """Makes the first legal move for each, until their games end or `until` holds."""
    while guests := [guest for guest in guests if guest.push()["type"] != "game_over"]:
        for guest in guests:
            push = guest.push()
            if until(push):
                return
            if push["type"] == "turn":
                guest.move(push)


def names_for(count, stock=FIRST_NAMES):
    return [f"{stock[number % len(stock)]}{number:02}" for number in range(count)]


@pytest.mark.slow
def test_an_evening_from_the_welcome_to_the_winners(server, connect, new_screen):
    names = names_for(6)
    cup = Cup(connect, server, names, **SHORT, players=3, name="Club night", break_ms=600_000)
    screen = new_screen(server, cup.code.lower())
    screen.see(names[-1])
    assert screen.page.locator("figure img").get_attribute("src") == f"/qr/{cup.code}.svg"
    assert screen.page.evaluate("getComputedStyle(document.querySelector('h1')).cursor") == "none"
    assert cup.host.ask("who")["total"] == 7
    latecomer = connect(server.port).hello("Late")
    latecomer.ask("join_tournament", tournament=cup.code)
    latecomer.close()
    screen.page.locator("li", has_text="Late").get_by_text("away").wait_for()
    cup.do("remove_entrant", name="Late")

    cup.start_round()
    screen.see("Round 1 of 2 · find your table")
    tables = cup.do("watch_tournament")["tables"]
    assert screen.texts(".s-card bdi") == [name for table in tables for name in table["names"]]
    screen.wait_until(".s-round")
    cup.do("pause_tournament")
    screen.see("Paused")
    cup.do("pause_tournament", on=False)
    play(cup.guests_at(1))
    screen.wait_until(".s-done")
    points = cup.do("watch_tournament")["tables"][1]["points"]
    assert screen.texts(".s-done b") == [f"+{each}" for each in sorted(points, reverse=True)]

    server.restart()
    cup.host, *cup.guests = (
        connect(server.port).hello(old.welcome["name"], token=old.token)
        for old in (cup.host, *cup.guests)
    )
    play(cup.guests_at(0))
    screen.wait_until(".s-break")
    assert re.fullmatch(r"Round 2 starts in\d+:\d\d", screen.texts(".s-next")[0])
    assert screen.faults() == []

    cup.start_round()
    screen.see("Round 2 of 2 · find your table")
    screen.wait_until(".s-round .s-news:not(:empty)")
    assert screen.rooms_in_memory() == 2
    play(cup.guests)
    screen.wait_until(".s-podium")
    standings = cup.do("watch_tournament")["standings"]
    assert screen.texts("main bdi") == [row["name"] for row in standings]
    assert screen.faults() == []
    assert screen.page.evaluate("document.getAnimations().length") == 0


@pytest.mark.slow
@pytest.mark.parametrize("stock", [FIRST_NAMES, ODD_NAMES], ids=["usual", "odd"])
@pytest.mark.parametrize(
    "count", [1, 12, *(pytest.param(count, marks=pytest.mark.heavy) for count in (3, 6, 20))]
)
def test_every_table_and_name_can_be_read(server, connect, new_screen, count, stock):
    names = names_for(4 * count, stock)
    cup = Cup(
        connect, server, names, game="vabanque", name="W" * 40 if stock is ODD_NAMES else None
    )
    screen = new_screen(server, cup.code)
    screen.see("Who has come")
    assert screen.all_pages(".s-guests bdi", len(names)) == set(names)
    cup.start_round()
    screen.see("find your table")
    assert screen.all_pages(".s-seating bdi", len(names)) == set(names)
    screen.wait_until(".s-round .s-news:not(:empty)")
    if stock is FIRST_NAMES and count <= 12:
        assert len(screen.texts(".s-card")) == count
        assert screen.page.locator(".v-floor").is_visible()
    assert screen.all_pages(".s-card bdi", len(names)) == set(names)
    assert screen.all_pages(".s-ranks bdi", len(names)) == set(names)
    screen.page.set_viewport_size({"width": UHD[0], "height": UHD[1]})
    screen.wait(1)
    assert screen.faults() == []


@pytest.mark.slow
def test_the_board_goes_to_a_payout_of_a_locked_tournament(server, connect, new_screen):
    cup = Cup(connect, server, names_for(9), game="vabanque", players=3, password="sesame")
    cup.start_round()
    screen = new_screen(server, cup.code, reduced_motion="no-preference")
    screen.type_password("sesame")
    screen.page.locator(".s-news:not(:empty)").nth(2).wait_for()
    play(cup.guests_at(2), until=lambda push: push["view"]["round"] == 2)
    screen.wait_until(".s-paying", step=0.5)
    assert screen.texts(".s-spotlight h2") == ["Table 3Round 1 of 4 · payout"]


@pytest.mark.slow
def test_the_next_round_waits_for_the_last_payout(server, connect, new_screen):
    cup = Cup(connect, server, names_for(3), game="vabanque", players=3)
    cup.start_round()
    play(
        cup.guests, until=lambda push: (push["view"]["round"], push["view"]["phase"]) == (4, "walk")
    )
    screen = new_screen(server, cup.code)
    screen.wait_until(".s-round .s-news:not(:empty)")
    play(cup.guests)
    cup.start_round()
    screen.wait_until(".s-paying", step=0.5)
    screen.wait(2)
    assert screen.texts(".s-spotlight h2") == ["Table 1Round 4 of 4 · payout"]
    screen.wait_until(".s-seating")


@pytest.mark.slow
def test_riffifis_board_can_be_read_across_a_room(server, connect, new_screen):
    guests = [connect(server.port).hello(name) for name in FIRST_NAMES[:5]]
    code = seat_all(guests, "riffifi")
    play(guests, until=lambda push: push["step"] == 20)
    screen = new_screen(server, code)
    screen.page.locator(".s-surface .tally .gone").first.wait_for()
    assert screen.faults(with_board=True) == []


def seat_three(connect, server, **fields):
    guests = [connect(server.port).hello(name, **fields) for name in FIRST_NAMES[:3]]
    return guests, guests[0].ask("create", **SHORT, players=3, **fields)["room"]


@pytest.mark.slow
@pytest.mark.heavy
def test_a_locked_room_through_its_rematch_leaves_a_player_in_this_browser_alone(
    new_server, connect, new_screen
):
    server = new_server("--web-name", HOST, "--password", "sesame")
    guests, code = seat_three(connect, server, password="sesame")
    screen = new_screen(server, code)
    player = {"vabanque.name": "Zoe", "vabanque.token": "hers", "vabanque.tab": "1,2"}
    screen.page.evaluate("(saved) => Object.assign(localStorage, saved)", player)
    for sentence, password in [
        ("The server has a password", "sesame"),
        ("This room has a password", "wrong"),
        ("That is not this room's password", "sesame"),
    ]:
        screen.see(sentence)
        screen.type_password(password)
    screen.see("Waiting for 2 more")
    screen.page.reload()
    screen.see("Waiting for 2 more")
    for guest in guests[1:]:
        guest.ask("join", room=code, password="sesame")
    screen.see("Face up")
    play(guests)
    screen.wait_until(".s-podium")
    ending = guests[0].push()
    assert screen.texts(".s-podium bdi")[0] == FIRST_NAMES[ending["winners"][0]]
    rematch = guests[1].ask("rematch", room=code)["room"]
    screen.wait_until(".s-welcome")
    screen.see("held for Ann")
    assert screen.page.url.endswith(f"/screen/{rematch}")
    assert screen.page.evaluate("({...localStorage})").items() >= player.items()


@pytest.mark.slow
@pytest.mark.heavy
def test_without_a_code_it_shows_whatever_is_on(server, connect, new_screen):
    screen = new_screen(server)
    screen.see("Nothing yet")
    Cup(connect, server, [], **SHORT, password="secret")
    screen.see("locked tournament")
    guests, code = seat_three(connect, server)
    screen.see("2 seats free")
    for guest in guests[1:]:
        guest.ask("join", room=code)
    screen.see(f"Room {code}")
    cup = Cup(connect, server, ["Gus"], **SHORT, name="Club night")
    screen.see("Club night")
    cup.do("finish_tournament")
    screen.see(f"Room {code}")
    play(guests)
    screen.wait_until(".s-podium")
    screen.wait_until(".s-welcome")
    screen.see("Open now")


@pytest.mark.slow
def test_a_wrong_code_gets_a_sentence_and_an_upgrade_a_reload(server, new_screen):
    screen = new_screen(server, "zzzz")
    screen.see("No room or tournament has the code ZZZZ.")
    screen.page.route("**/server.json", lambda route: route.fulfill(json={"page": "newer"}))
    with screen.page.expect_navigation():
        server.restart()
