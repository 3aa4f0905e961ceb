"""What a guest with a phone does in an evening, and what goes wrong on the way."""

import json
import re

import pytest

from tests.helpers.browser import HOST, PICKS
from tests.helpers.clients import play, seat_all
from tests.helpers.processes import run

slow = pytest.mark.slow
DOUBLE_TAP = """async (button) => {
  const {right, top} = button.getBoundingClientRect();
  button.click();
  await new Promise((resolve) => setTimeout(resolve, 400));
  document.elementFromPoint(right - 20, top + 20).click();
  await new Promise((resolve) => setTimeout(resolve, 400));
}"""
MARKUP = "<img src=x onerror=a()>"


@pytest.fixture
def table(server, connect, new_phone):
    """Seats Host, then Ann's phone, then Cy, and plays until it is Ann's turn."""

    def seat(game="riffifi", **settings):
        host, cy = connect(server.port).hello("Host"), connect(server.port).hello("Cy")
        code = host.ask("create", game=game, players=3, **settings)["room"]
        ann = new_phone(server).enter("Ann", code)
        ann.see("Waiting for 1 more")
        cy.ask("join", room=code)
        play([host, cy])
        ann.page.locator(PICKS).first.wait_for()
        return ann, [host, cy], code

    return seat


def moves(ann, peers):
    """Makes Ann's move, and waits until the others have heard of it."""
    step = peers[0].push()["step"]
    ann.move()
    peers[0].until(lambda message: message.get("step", 0) > step)


def admin(server, *words):
    assert run("vabanque-admin", "--data", server.data, *words).returncode == 0


@pytest.mark.slow
def test_a_newcomer_types_a_name_and_has_a_seat_and_words_stay_text(server, connect, new_phone):
    host = connect(server.port).hello(MARKUP)
    code = host.ask("create", game="riffifi", players=3)["room"]
    ann = new_phone(server).enter("<b>Ann</b>", code.lower())
    ann.see("Waiting for 1 more")
    assert ann.page.evaluate("isSecureContext") is False
    assert host.all("room")[-1]["seats"][1]["name"] == "<b>Ann</b>"
    qr = ann.page.get_by_alt_text("QR code").bounding_box()
    assert qr["y"] + qr["height"] < 560
    host.ask("add_bot", room=code)
    ann.page.locator("[data-confirm]").wait_for()
    host.ask("say", room=code, text="<script>b()</script>")
    ann.page.locator(".bubble").click()
    assert f"{MARKUP} <script>b()</script>" in ann.front.inner_text()
    ann.page.get_by_label("Message").fill("<i>hi</i>")
    ann.press("Send")
    host.until(lambda message: message.get("text") == "<i>hi</i>")
    assert ann.page.locator("body img[src=x], body script").count() == 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["Vabanque", pytest.param("Riffifi", marks=slow)])
def test_little_is_loaded_before_the_first_move(server, new_phone, game):
    ann, urls, sizes, frames = new_phone(server), {}, {}, []
    network = ann.context.new_cdp_session(ann.page)
    for event, note in {
        "requestWillBeSent": lambda it: urls.update({it["requestId"]: it["request"]["url"]}),
        "webSocketCreated": lambda it: urls.update({it["requestId"]: it["url"]}),
        "loadingFinished": lambda it: sizes.update({it["requestId"]: it["encodedDataLength"]}),
        "webSocketFrameReceived": lambda it: frames.append(it["response"]["payloadData"]),
    }.items():
        network.on(f"Network.{event}", note)
    network.send("Network.enable")
    ann.enter("Ann").press(game)
    ann.press("Start")
    ann.move()
    shell = sum(size for key, size in sizes.items() if not re.search("/games/.+/", urls[key]))
    print(f"The shell took {shell} bytes of {sum(sizes.values()) + len(''.join(frames))}.")
    assert 20_000 < shell < 48_000
    assert sum(sizes.values()) + len("".join(frames)) < 100_000
    assert {url.split("/")[2] for url in urls.values()} == {f"{HOST}:{server.port}"}
    token = json.loads(frames[0])["token"]
    assert not [url for url in [*urls.values(), ann.page.url] if token in url]


@pytest.mark.slow
def test_a_seat_outlasts_a_reload_a_second_tab_and_a_restart(server, table):
    ann, peers, _ = table()
    ann.page.reload()
    moves(ann, peers)
    play(peers)
    first, ann.page = ann.page, ann.new_tab()
    ann.page.goto(first.url)
    first.get_by_text("You are playing elsewhere").wait_for()
    first.evaluate("dispatchEvent(new Event('pageshow'))")  # waking must not take the seat back
    moves(ann, peers)
    play(peers)
    second, ann.page = ann.page, first
    ann.press("Play here")
    second.get_by_text("You are playing elsewhere").wait_for()
    ann.page.locator(PICKS).first.wait_for()
    board = ann.page.locator(".surface").bounding_box()
    server.kill()
    ann.see("No connection")
    assert ann.page.locator(".surface").bounding_box() == board
    assert ann.page.locator(PICKS).count() == 0
    server.restart()
    ann.move()
    ann.see("Cy is away")


@slow
def test_a_phone_wakes_with_a_dead_socket_and_has_missed_nothing(table):
    ann, peers, code = table()
    ann.page.add_init_script(
        "window.WebSocket = class extends WebSocket {"
        "  constructor(url) { super(url); window.line = this; } }"
    )
    ann.page.reload()
    moves(ann, peers)
    # As on iOS: the socket says that it is open, but nothing passes and no event comes.
    ann.page.evaluate(
        "() => { line.onmessage = line.onclose = null; line.close();"
        "  line.send = (text) => { window.lost = JSON.parse(text).type; };"
        "  Object.defineProperty(line, 'readyState', {value: WebSocket.OPEN}); }"
    )
    phone = ann.context.new_cdp_session(ann.page)
    phone.send("Page.setWebLifecycleState", {"state": "frozen"})
    peers[0].until(lambda it: it["type"] == "room" and not it["seats"][1]["connected"])
    play(peers)
    assert peers[0].ask("stand_in", room=code, seat=1)["type"] == "ok"
    peers[1].expect("turn")
    phone.send("Page.setWebLifecycleState", {"state": "active"})
    wake = "document.dispatchEvent(new Event('visibilitychange')), window.lost"
    assert ann.page.evaluate(wake) == "ping"
    peers[0].until(lambda message: message.get("kind") == "back")
    play(peers)
    moves(ann, peers)
    ann.page.locator(".log").click()
    assert ann.front.inner_text().count("While you were away") == 1


@slow
def test_a_page_from_before_an_upgrade_reloads(server, table):
    ann, _, _ = table()
    ann.page.evaluate("window.isOld = true")
    facts = {"name": "Club", "url": ann.url, "locked": False, "page": "newer"}
    ann.page.route("**/server.json", lambda route: route.fulfill(json=facts))
    with ann.page.expect_event("load"):
        server.restart()
    ann.move()
    assert ann.page.evaluate("window.isOld") is None


@slow
@pytest.mark.parametrize("password", ["", "sesame"])
def test_the_creator_gives_a_lost_seat_back_in_two_taps(server, connect, new_phone, password):
    host = new_phone(server).enter("Host")
    host.press("New room")
    host.page.get_by_text("More options").click()
    host.page.get_by_label("Password").fill(password)
    host.press("Create room")
    host.see("Waiting for 3")
    code = host.page.url[-4:]
    peers = [connect(server.port).hello(name) for name in ("Ann", "Ben", "Cy")]
    for peer in peers:
        peer.ask("join", room=code, password=password)
    moves(host, peers)
    play(peers)
    moves(host, peers)
    peers[0].close()
    zoe = new_phone(server).enter("Zoe", code)
    zoe.see("is locked" if password else "You are watching")
    zoe.page.reload()
    zoe.see("is locked" if password else "You are watching")
    host.press("Give seat")
    host.press("Give to Zoe")
    moves(zoe, peers[1:])
    zoe.page.locator(".log").click()
    story = zoe.front.inner_text()
    assert (story.count("Ann put"), story.count("You put")) == (1, 1)


@slow
def test_passwords_wrong_right_and_changed(new_server, connect, new_phone):
    server = new_server("--web-name", HOST, "--password", "one")
    host = connect(server.port).hello("Host", password="one")
    code = host.ask("create", game="riffifi", players=3, password="room")["room"]
    ann = new_phone(server)
    ann.page.goto(ann.url + code)
    ann.page.get_by_label("Name").fill("Ann")

    def types(label, text):
        ann.page.get_by_label(label).fill(text)
        ann.page.keyboard.press("Enter")

    types("Server password", "wrong")
    ann.see("Ask its host")
    types("Server password", "one")
    types("Room password", "wrong")
    ann.see("That is not this room's password")
    types("Room password", "room")
    ann.see("Waiting for 1 more")
    server.flags = (*server.flags[:-1], "two")
    server.restart()
    ann.see("Ask its host")
    types("Server password", "two")
    ann.see("Waiting for 1 more")


@slow
def test_a_watcher_gives_a_password_once(server, connect, new_phone):
    peers = [connect(server.port).hello(name) for name in ("Ben", "Cy", "Di")]
    code = seat_all(peers, "riffifi", password="sesame")
    ann = new_phone(server).enter("Ann", code)
    ann.page.get_by_label("Room password").fill("sesame")
    ann.press("Enter")
    ann.page.locator(".note", has_text="You are watching").wait_for()
    server.restart()
    ann.see("You are watching. If a seat was yours")
    assert ann.page.locator("dialog").count() == 0


@slow
def test_a_double_tap_sets_no_bot_on_the_next_player(table):
    ann, (host, cy), _ = table()
    cy.close()
    ann.page.locator(PICKS).first.click()
    ann.page.locator("[data-confirm]").evaluate(DOUBLE_TAP)
    assert host.all("notice") == []
    ann.press("Let a bot play")
    host.until(lambda message: message.get("kind") == "stand_in")


@slow
def test_each_refusal_gets_a_sentence(server, connect, new_phone):
    host = connect(server.port).hello("Host")
    codes = [host.ask("create", game="riffifi", players=3)["room"] for _ in range(2)]
    ann = new_phone(server).enter("Ann", "ZZZZZ")
    ann.see("No room has the code")
    ann.press("OK")
    ann.press(codes[0])
    ann.see("Waiting for 1 more")
    host.ask("kick", room=codes[0], name="Ann")
    ann.see("has kicked you out")
    ann.press("OK")
    ann.press(codes[1])
    ann.see("Waiting for 1 more")
    admin(server, "mute", "Ann")
    ann.press("Chat")
    ann.page.get_by_label("Message").fill("Hello")
    ann.press("Send")
    ann.see("The host has muted you")
    ann.press("Close")
    admin(server, "close", codes[1])
    ann.see("This room has closed")
    admin(server, "ban", "Ann")
    ann.see("The host has banned")


@slow
def test_a_full_server_says_so_and_lets_a_guest_in_later(new_server, connect, new_phone):
    server = new_server("--web-name", HOST, "--max-connections", "1")
    host = connect(server.port).hello("Host")
    ann = new_phone(server).enter("Ann")
    ann.see("This server takes")
    host.close()
    ann.see("Play with friends")


@slow
def test_a_server_that_requires_tls_points_to_https(server, new_phone):
    """Loopback is exempt from that rule, so the socket is a mock."""
    ann = new_phone(server)
    refusal = json.dumps({"type": "error", "code": "tls_required", "message": "Use TLS."})
    ann.page.route_web_socket("**/ws", lambda line: line.on_message(lambda _: line.send(refusal)))
    ann.enter("Ann").see(f"Open https://{HOST}:{server.port}/ instead")


@slow
def test_a_pause_stops_the_clock(table):
    ann, peers, code = table(turn_ms=50_000)
    peers[0].ask("pause", room=code)
    ann.see("Host paused the game")
    clock = ann.page.get_by_role("timer").inner_text()
    ann.page.clock.set_fixed_time("2099-01-01")
    ann.page.wait_for_timeout(600)
    assert ann.page.get_by_role("timer").inner_text() == clock != "0 s"
    ann.press("Go on")
    moves(ann, peers)


@slow
def test_someone_in_the_lobby_hears_of_the_start_and_of_their_turn(server, connect, new_phone):
    peers = [connect(server.port).hello(name) for name in ("Host", "Cy")]
    code = peers[0].ask("create", game="vabanque", players=3)["room"]
    ann = new_phone(server).enter("Ann", code)
    ann.press("Lobby")
    peers[1].ask("join", room=code)
    ann.see("Vabanque has started")
    play(peers)
    ann.see("Your turn in Vabanque")
    assert "Your turn" in ann.page.title()
    ann.page.get_by_role("button", name="Open", exact=True).click()
    moves(ann, peers)


@slow
@pytest.mark.heavy
def test_an_ending_its_link_and_a_rematch_for_all(server, table, new_phone):
    ann, peers, code = table(options={"rounds": 1})
    while play(peers)["type"] != "game_over":
        moves(ann, peers)
    late = new_phone(server).enter("Late", code)
    for phone in (late, ann):
        assert phone.final_scores() == sorted(peers[0].push()["scores"], reverse=True)
    ann.press("See the board")
    rematch = peers[0].ask("rematch", room=code)["room"]
    ann.press("Join the rematch")
    late.press("Watch the rematch")
    ann.see("held for Cy")
    peers[1].ask("rematch", room=code)
    play(peers)
    moves(ann, peers)
    late.see("You are watching")
    assert ann.page.url == late.page.url == ann.url + rematch


@slow
@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_no_notice_covers_a_control(server, table, game):
    ann, peers, code = table(game)
    peers[0].ask("say", room=code, text="long words " * 27)
    for size in [(360, 560), (640, 300)]:
        ann.page.set_viewport_size({"width": size[0], "height": size[1]})
        admin(server, "announce", f"{size} " + "long words " * 25)
        ann.see(f"The host: {size}")
        assert ann.hidden_controls() == []
