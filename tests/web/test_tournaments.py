"""Tournaments in the page, for players and the organiser, beside raw clients."""

import pytest

from tests.helpers.browser import PICKS
from tests.helpers.clients import play
from tests.helpers.processes import run

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=a()>"
SHORT = {"game": "riffifi", "players": 3, "options": {"rounds": 1}}
SIZES = [(360, 560), (640, 360), (1280, 800)]


@pytest.fixture
def host(server, connect):
    return connect(server.port).hello("Host")


def create(host, rounds=2, **settings):
    return host.ask("create_tournament", rounds=rounds, **SHORT, **settings)["tournament"]


def entrants(server, connect, code, *names):
    peers = [connect(server.port).hello(name) for name in names]
    for peer in peers:
        assert peer.ask("join_tournament", tournament=code)["type"] == "tournament"
    return peers


def look(peer, code):
    return peer.ask("watch_tournament", tournament=code)


def rows(peer, code):
    return {row["name"]: row for row in look(peer, code)["standings"]}


def finish_round(host, code):
    for table in look(host, code)["tables"]:
        assert host.ask("finish_game", room=table["room"])["type"] == "ok"
    if look(host, code)["state"] == "playing":
        host.until(lambda it: it["type"] == "tournament" and it["state"] != "playing")


def at_table(phone):
    phone.page.locator("[data-confirm]").wait_for(state="attached")
    return phone.page.url[-4:]


def is_sound(phone):
    for width, height in [*SIZES[1:], SIZES[0]]:
        phone.page.set_viewport_size({"width": width, "height": height})
        assert phone.small_targets() == []
        assert phone.page.locator("main").evaluate("it => it.scrollWidth <= it.clientWidth")
    assert phone.serious_violations() == []
    assert phone.page.locator("img[src=x]").count() == 0


def test_an_evening_with_a_latecomer_a_sleeping_phone_and_a_restart(
    server, connect, new_phone, host
):
    code = create(host, name=MARKUP, final=True)
    peers = entrants(server, connect, code, MARKUP, "Cy")
    ann = new_phone(server, reduced_motion="reduce").enter("Ann", code.lower())
    ann.see("When Host starts round 1")
    is_sound(ann)
    ann.press("First time at Riffifi")
    ann.page.get_by_role("dialog", name="Lesson").wait_for()
    host.ask("start_round", tournament=code)
    first = at_table(ann)

    lee = new_phone(server).enter("Lee", code)
    lee.see("You play in the final")
    is_sound(lee)
    lee.press("Table 1")
    lee.see("You are watching")
    lee.press("Tournament")
    lee.see("Round 1 of 2")

    while (push := play(peers))["type"] != "game_over":
        ann.move()
        peers[0].until(lambda it, step=push["step"]: it.get("step", 0) > step)
    points = rows(host, code)["Ann"]["points"]
    ann.page.locator(".last .skip").dispatch_event("click")
    ann.see("The standings follow in a moment.")
    assert (
        f"+{points} for the standings"
        in ann.page.locator(".scores li", has_text="you").inner_text()
    )
    assert "Rematch" not in ann.front.inner_text()
    ann.see("After round 1 of 2")
    assert ann.page.locator(".ladder .you .rating").inner_text() == str(points)
    assert not rows(host, code)["Ann"].get("out")
    is_sound(ann)

    ann.press("Lobby")
    ann.see("Yours")
    sleep = ann.context.new_cdp_session(ann.page)
    sleep.send("Page.setWebLifecycleState", {"state": "frozen"})
    server.restart()
    host = connect(server.port).hello("Host", token=host.token)
    assert host.ask("start_round", tournament=code)["type"] == "ok"
    second = at_table(lee)
    sleep.send("Page.setWebLifecycleState", {"state": "active"})
    assert at_table(ann) == second != first

    finish_round(host, code)
    ann.press("Standings")
    ann.see("It is over, and you finish in place")
    assert ann.page.locator(".podium bdi").all_inner_texts() == list(rows(host, code))[:3]
    is_sound(ann)
    ann.press("Lobby")
    ann.press("History")
    ann.press("Tournaments")
    tabs = ann.page.locator("nav button")
    assert tabs.evaluate_all("all => all.every((it) => it.scrollWidth <= it.clientWidth)")
    ann.press("Results")
    ann.see("It is over")


def test_whoever_has_left_or_only_watches_is_not_joined_again(server, connect, new_phone, host):
    code = create(host, password="sesame")
    ann = new_phone(server).enter("Ann", code)
    for password in ("wrong", "sesame"):
        ann.page.get_by_label("Tournament password").fill(password)
        ann.page.keyboard.press("Enter")
        ann.see("Who has come (1)" if password == "sesame" else "That is not this tournament's")
    host.ask("join_tournament", tournament=code)
    host.ask("start_round", tournament=code)
    at_table(ann)
    ann.press("Players and settings")
    assert ann.front.get_by_role("button", name="Pause").count() == 0
    ann.press("Leave the game")
    ann.see("You score 0, and sit out until you join again.")
    ann.press("Leave the game")
    ann.see("You sit out until you join again.")
    ann.page.goto("about:blank")
    ann.page.goto(ann.url + code)
    ann.press("Table 1")
    ann.see("You are watching")
    ann.press("Tournament")
    ann.page.get_by_role("button", name="Join again").press("Enter")
    ann.see("You play in round 2")
    assert ann.page.evaluate("document.activeElement.tagName") == "H1"
    ann.press("Leave the tournament")
    ann.press("Leave the tournament")
    ann.see("You sit out until you join again.")

    other = create(host)
    ann.press("Lobby")
    ann.press(f"Only watch {other}")
    ann.see("You are watching")
    ann.page.reload()
    ann.see("You are watching")
    assert rows(host, other) == {}
    ann.press("Lobby")
    host.ask("invite", tournament=other, name="Ann")
    ann.page.locator(".toast").get_by_role("button", name="Join").click()
    ann.see("Who has come (1)")


@pytest.mark.heavy
def test_an_organiser_who_plays_runs_the_evening(server, connect, new_phone):
    olga = new_phone(server).enter("Olga")
    olga.press("New tournament")
    olga.front.get_by_label("Riffifi").check()
    olga.front.get_by_label("Break").select_option("5 min")
    olga.front.get_by_label("Name").fill("Friday")
    is_sound(olga)
    olga.page.keyboard.press("Enter")
    olga.see("Who has come (1)")
    code = olga.page.url[-4:]
    ben, cy = entrants(server, connect, code, "Ben", "Cy")
    created = look(cy, code)
    assert (created["name"], created["game"], created["break_ms"]) == ("Friday", "riffifi", 300_000)
    ben.close()
    olga.see("3 to play. Away: Ben")
    olga.press("Start round 1")
    table = at_table(olga)

    olga.press("Players and settings")
    olga.press("Organise the tournament")
    olga.press("Pause all tables")
    olga.see("Round 1 of 3, paused")
    olga.press("Add a round")
    olga.see("Round 1 of 4")
    is_sound(olga)
    olga.press("Close")
    olga.press("Close")
    olga.press("Go on")
    olga.press("Tournament")
    ben = new_phone(server).enter("Ben", code)
    ben.see("You play in round 2")
    olga.page.locator(".ladder button", has_text="away").click()
    olga.press("Give to Ben 2")
    assert at_table(ben) == table
    olga.page.locator(".ladder button", has_text="Cy").click()
    olga.press("Remove from the tournament")
    olga.press("Remove Cy")
    olga.see("removed")

    assert run("vabanque-admin", "--data", server.data, "handover", code, "Ben 2").returncode == 0
    olga.page.get_by_role("button", name="Organise").wait_for(state="detached")
    ben.press("Open")
    ben.press("Organise")
    ben.press("Finish early")
    ben.press("Finish early")
    olga.see("Round 1 of 1")


def test_the_organiser_has_bots_finish_a_game_and_holds_the_break(server, connect, new_phone, host):
    code = create(host, break_ms=300_000)
    entrants(server, connect, code, "Ben")
    host.ask("start_round", tournament=code)
    olga = new_phone(server).enter("Olga")
    olga.press(f"Only watch {code}")
    olga.see("You are watching")
    assert run("vabanque-admin", "--data", server.data, "handover", code, "Olga").returncode == 0
    olga.see("You are now the organiser")
    olga.press("Organise")
    olga.press("Let bots finish")
    olga.press("Let bots finish table 1")
    olga.see("After the break, round 2 starts by itself.")
    olga.see("4 min 5")
    olga.press("Organise")
    olga.press("Hold the break")
    olga.see("Restart the break")
    assert "ms_left" not in look(host, code)


@pytest.mark.heavy
def test_results_name_the_entrants_of_a_game_that_bots_finished(server, connect, new_phone, host):
    code = create(host)
    entrants(server, connect, code, "Ben", "Cy")
    ann = new_phone(server).enter("Ann", code)
    ann.see("Who has come (3)")
    host.ask("start_round", tournament=code)
    at_table(ann)
    finish_round(host, code)
    ann.see("a bot finished")
    points = {name: row["points"] for name, row in rows(host, code).items()}
    best = [name.replace("Ann", "You") for name in points if points[name] == max(points.values())]
    assert all(name in ann.front.locator("h2").inner_text() for name in best)
    assert sorted(ann.page.locator(".scores bdi").all_inner_texts()) == ["Ann", "Ben", "Cy"]
    ann.press("Standings")
    host.ask("remove_entrant", tournament=code, name="Ann")
    ann.see("Host has removed you. You can still watch.")
    assert ann.page.get_by_role("button", name="Join again").count() == 0


def test_the_next_round_waits_for_the_last_payout(server, connect, new_phone, host):
    code = create(host)
    peers = entrants(server, connect, code, "Ben", "Cy")
    ann = new_phone(server).enter("Ann", code)
    ann.see("Who has come (3)")
    host.ask("start_round", tournament=code)
    first = at_table(ann)
    while (push := play(peers))["type"] != "game_over":
        ann.move()
        peers[0].until(lambda it, step=push["step"]: it.get("step", 0) > step)
    host.ask("start_round", tournament=code)
    ann.see("for the standings")
    assert ann.page.url.endswith(first)
    ann.page.wait_for_url(lambda url: url[-4:] not in (first, code))
    ann.see("Round 1 of 1")


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_little_is_loaded_before_a_tournaments_first_move(server, connect, new_phone, host, game):
    code = host.ask("create_tournament", game=game, rounds=3)["tournament"]
    peers = entrants(server, connect, code, *(f"Guest {number}" for number in range(11)))
    for number in range(10):
        connect(server.port).hello(f"Program {number}", stand={})
    ann = new_phone(server)
    sizes = ann.count_bytes()
    ann.enter("Ann", code).see("Who has come (12)")
    host.ask("start_round", tournament=code)
    play(peers)
    ann.page.locator(PICKS).first.wait_for()
    print(f"It took {sum(sizes)} bytes.")
    assert 50_000 < sum(sizes) < 100_000
