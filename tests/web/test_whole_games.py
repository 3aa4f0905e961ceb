"""Whole games, with a browser beside the real terminal and a real bot."""

import re

import pytest

from tests.helpers.browser import PICKS
from tests.helpers.processes import command, kill, posix_only, start
from tests.helpers.terminal import Window

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("(it) => document.activeElement.matches(it)", selector):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {selector}")


def move_by_keys(page):
    for _ in range(30):
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Space")
        if page.locator("[data-confirm]").is_enabled():
            break
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.matches('[data-confirm]')")
    page.keyboard.press("Enter")


def follow_the_example(window):
    """Types the move that the prompt gives. The page after it marks that the screen has changed."""
    window.enter(window.wait_for(r"Your turn.*: (\w+ \w)")[1] + "\rrules")
    window.wait_for("Rules")
    window.enter("back")
    window.wait_for(r"(?s)room .*\n>\n.*help")


@posix_only
@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_a_browser_a_terminal_and_a_bot_play_to_the_end(server, connect, new_phone, game):
    host = connect(server.port).hello("Host")
    options = {"rounds": 1} if game == "riffifi" else {}
    code = host.ask("create", game=game, players=3, sit=False, options=options)["room"]
    ann = new_phone(server).enter("Ann", code)
    ann.see("Waiting for 2 more")
    invitation = f"vabanque://{server.address}/{code}#{server.fingerprint}"
    ben = Window(command("vabanque"), invitation, "--name", "Ben", "--fast")
    ann.see("Waiting for 1 more")
    bot = start("vabanque-bot", server.address, "--room", code, "--strategy", "greedy")
    try:
        while (push := host.expect("update", "game_over"))["type"] == "update":
            if push["to_move"] == [0]:
                ann.move()
            elif push["to_move"] == [1]:
                follow_the_example(ben)
        assert bot.wait(30) == 0
        ben.wait_for("Game over")
    finally:
        kill(bot)
        bot.stdout.close()
        ben.child.close(force=True)
    assert ann.final_scores() == sorted(push["scores"], reverse=True)
    moves = host.ask("get_record", room=code)["record"]["moves"]
    assert not [move for move in moves if move.get("stand_in") or move.get("timeout")]


def test_the_keyboard_alone_plays_a_game_and_a_screen_reader_hears_it(server, new_phone):
    ann = new_phone(server, has_touch=False, size=(1280, 720))
    page = ann.page
    page.goto(ann.url)
    page.locator("input:focus").wait_for()
    page.keyboard.type("Ann\n")
    page.locator(".tile").first.wait_for()
    tab_to(page, ".tile")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.locator(PICKS).first.wait_for()
    tab_to(page, PICKS)
    heard = set()
    while True:
        page.locator(f"{PICKS}, .scores").first.wait_for()
        heard |= set(page.locator("body > .announcer p").all_text_contents())
        if page.locator(".scores").count():
            break
        move_by_keys(page)
    assert any(line.startswith("Your turn.") for line in heard)
    assert any(re.search(r"\bwalks\b", line) for line in heard)
    page.keyboard.press("Escape")
    tab_to(page, "[data-key=next]")
    before = page.url
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: url != before)
