"""Every screen and dialog, for axe-core and for a thumb."""

import pytest

from tests.helpers.browser import PICKS
from tests.helpers.clients import play


def tour(ann, ben, cy):
    """Leads Ann through an evening, and yields a name wherever there is something to look at."""

    def dialog(label):
        ann.press(label)
        ann.page.locator("dialog[open]").wait_for()
        yield label
        ann.page.keyboard.press("Escape")

    locked = ben.ask("create", game="vabanque", players=5, password="x", turn_ms=60_000)["room"]
    ann.page.goto(ann.url)
    ann.see("Come in")
    yield "entry"
    ann.enter("Ann").see(locked)
    yield "lobby"
    for label in ("Invite friends", "Settings", "Riffifi", locked):
        yield from dialog(label)
    ann.press("New room")
    ann.page.get_by_role("radio", name="Riffifi").check()
    ann.page.get_by_role("radio", name="3").check()
    ann.page.get_by_text("More options").click()
    ann.page.get_by_label("Rounds").select_option("1")
    yield "new room"
    ann.press("Create room")
    ann.see("Waiting for 2 more")
    code = ann.page.url[-4:]
    ben.ask("join", room=code)
    ann.see("Waiting for 1 more")
    yield "waiting"
    yield from dialog("Kick Ben")
    cy.ask("join", room=code)
    play([ben, cy])
    ann.page.locator(PICKS).first.wait_for()
    ben.ask("say", room=code, text="Good luck, and may the best robber win!")
    ann.page.locator(".bubble").wait_for()
    yield "table"
    for label in ("Chat", "Rules", "Players and settings"):
        yield from dialog(label)
    ben.ask("pause", room=code)
    ann.see("Ben paused the game")
    yield "paused"
    ann.press("Go on")
    while (push := play([ben, cy]))["type"] != "game_over":
        ann.move()
        ben.until(lambda message: message.get("step", 0) > push["step"])
    ann.see("By round")
    yield "results"
    ann.press("See the board")
    yield "ended"
    ann.page.locator(".log").click()
    yield "log"
    ann.page.goto(f"{ann.url}ZZZZZ")
    ann.see("No room has")
    yield "wrong code"
    ann.new_tab().goto(ann.url)
    ann.page.bring_to_front()
    ann.see("Play here")
    yield "replaced"


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_every_screen_suits_a_thumb_and_a_screen_reader(server, connect, new_phone):
    ann = new_phone(server, reduced_motion="reduce")
    peers = [connect(server.port).hello(name) for name in ("Ben", "Cy")]
    faults = {name: ann.small_targets() + ann.serious_violations() for name in tour(ann, *peers)}
    assert {name: found for name, found in faults.items() if found} == {}
