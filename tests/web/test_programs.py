"""Picking a standing program in the page, beside the house's bots."""

import re
import shlex

import pytest

from tests.helpers.browser import HOST, PICKS
from tests.helpers.clients import play
from tests.helpers.processes import ROOT, kill, start, with_limit

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=a()>"
ONLY_FIVE = "Picky declines: it plays only at tables of 5."


@pytest.fixture
def stand(server, connect):
    return lambda name, **terms: connect(server.port).hello(name, stand=terms)


def offers(phone):
    return phone.front.locator(".programs button bdi").all_inner_texts()


def test_a_quick_game_seats_the_programs_picked_or_says_why_not(server, stand, new_phone):
    ann = new_phone(server).enter("Ann")
    ann.press("Riffifi")
    ann.see("Riffifi against bots")
    stand("Other", games=["vabanque"])
    deep, picky, _ = stand(MARKUP), stand("Picky", players=[5]), stand("Zed")
    ann.front.locator(".programs").get_by_text("Zed").wait_for()  # the lobby behind names it first
    assert offers(ann) == [MARKUP, "Picky", "Zed"]
    ann.see("easy 1500 · medium 1500 · hard 1500")
    assert ann.small_targets() + ann.serious_violations() == []
    ann.front.get_by_label("3", exact=True).check()
    for name in ("Zed", MARKUP, "Picky"):  # the third pick takes the first one's place
        ann.press(name)
    ann.press("Start")
    ann.page.get_by_role("dialog").get_by_text(ONLY_FIVE).wait_for()
    ann.press("OK")
    ann.see("Waiting for 1 more")
    ann.press("Picky")
    ann.page.get_by_role("alert").get_by_text(ONLY_FIVE).wait_for()
    assert offers(ann) == ["Picky", "Zed"]
    assert ann.small_targets() + ann.serious_violations() == []
    ann.press("Remove")
    ann.see("Waiting for 2 more")
    ann.press(MARKUP)
    ann.see("Waiting for 1 more")
    ann.press("Start with bots")
    ann.move()
    assert deep.expect("turn")["room"] == ann.page.url[-4:]
    assert picky.all("joined") == []
    assert ann.page.locator("img[src=x]").count() == 0


def test_a_lapsed_seat_is_told_and_can_be_filled_again(new_server, connect, new_phone, tmp_path):
    server = new_server("--web-name", HOST, env=with_limit(tmp_path, "INVITATION_TIME", 1))
    deep = connect(server.port).hello("Deep", stand={})
    ann = new_phone(server).enter("Ann")
    ann.press("New room")
    ann.see("Programs that are on")
    ann.press("Create room")
    ann.see("Waiting for 3 more")
    for _ in range(2):
        ann.press("Deep 1500")
        assert deep.expect("error")["code"] == "kicked"
        ann.page.get_by_role("alert").get_by_text("Deep has gone, since").wait_for()


def test_an_organiser_enters_programs(server, stand, new_phone):
    deep, zed = stand("Deep"), stand("Zed")
    olga = new_phone(server).enter("Olga")
    olga.press("New tournament")
    olga.see("Programs that are on")
    olga.press("Deep")
    olga.press("Create tournament")
    olga.see("Who has come (2)")
    olga.press("Zed 1500")
    olga.see("Who has come (3)")
    olga.press("Start round 1")
    assert deep.expect("joined")["room"] == zed.expect("joined")["room"]


def test_a_small_phone_is_led_to_the_programs_and_told_who_sits_out(server, stand, new_phone):
    stand("Deep", players=[4])
    ann = new_phone(server).enter("Ann")
    ann.press("New room")
    ann.press("Create room")
    ann.see("Waiting for 3 more")
    for name in "Add a program", "Deep 1500":
        control = ann.front.get_by_role("button", name=name)
        assert control.bounding_box()["y"] < 450  # above the fixed buttons
        control.click()
    ann.see("Waiting for 2 more")
    assert ann.small_targets() + ann.serious_violations() == []
    ann.press("Lobby")
    ann.press("New tournament")
    ann.see("Programs that are on")
    ann.press("Deep")
    ann.press("Create tournament")
    ann.see("Deep plays only at tables of 4, so it sits out")


def test_the_ladder_stays_out_of_peoples_way(server, stand, new_phone):
    bots = [stand(name, ladder_ms=0) for name in ("Deep", "Zed", "Ada")]
    ann = new_phone(server).enter("Ann")
    ann.press("Become a member")
    code = bots[0].ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    for name in ("Zed", "Ada"):
        assert bots[0].ask("invite", room=code, name=name)["type"] == "ok"
    ann.page.reload()
    ann.see("Who is on (4)")
    assert ann.page.locator(".tags bdi").all_inner_texts()[0] == "Ann"
    assert code not in ann.front.inner_text()
    play(bots)
    ann.press("History")
    ann.see("No games yet")
    ann.press("Bots' ladder")
    ann.see(code)
    ann.press("Standings")
    ann.see("The top spot is free")
    ann.press("Riffifi")
    ann.see("Zed")
    ann.press("People")
    ann.see("The top spot is free")
    ann.press("Programs")
    ann.see("Zed")
    assert ann.small_targets() + ann.serious_violations() == []


def test_little_is_loaded_before_a_first_move_against_a_program(server, stand, new_phone):
    for number in range(10):
        stand(f"Program {number}")
    ann = new_phone(server)
    sizes = ann.count_bytes()
    ann.enter("Ann").press("Vabanque")
    ann.press("Program 1")
    ann.press("Start")
    ann.page.locator(PICKS).first.wait_for()
    print(f"It took {sum(sizes)} bytes.")
    assert 50_000 < sum(sizes) < 100_000


def test_the_tutorials_bot_plays_a_phone_and_its_rematch(server, new_phone, tmp_path):
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    (source := tmp_path / "my_bot.py").write_text(
        re.findall(r"(?s)```python\n(.*?)```", tutorial)[0]
    )
    (line,) = re.findall(r"(?m)^vabanque-bot .*", tutorial)
    words = shlex.split(line.replace("ADDRESS", f"http://{server.address}/"))
    bot = start(*(word.replace(source.name, str(source)) for word in words))
    try:
        assert "takes invitations" in bot.stdout.readline()
        ann = new_phone(server, reduced_motion="reduce").enter("Ann")
        ann.press("Riffifi")
        ann.front.get_by_label("easy").check()
        ann.press("Deep")
        ann.front.get_by_text("More options").click()
        ann.front.get_by_label("Rounds").select_option("1")
        ann.press("Start")
        for left in range(10, 0, -1):
            ann.page.wait_for_function(
                f"() => document.querySelectorAll('{PICKS}').length === {left}"
            )
            ann.move()
        first, scores = ann.page.url, ann.final_scores()
        said = next(line for line in bot.stdout if "scores" in line)
        assert sorted(map(int, re.findall(r"\d+", said.partition("scores")[2]))) == sorted(scores)
        ann.press("Rematch")
        ann.page.wait_for_url(lambda url: url != first)
        ann.page.locator(".robber", has_text="Deep").wait_for()
        assert ann.page.url[-4:] in bot.stdout.readline()
    finally:
        kill(bot)
        bot.stdout.close()
