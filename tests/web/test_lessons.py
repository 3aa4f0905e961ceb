"""The lessons in the page: each step on a phone, who is offered one, and how it gives way."""

import pytest

from tests.helpers.browser import PICKS
from tests.helpers.lessons import shown_too_early
from vabanque_client.terminal.boards import BOARDS

# After every change, it notes all that an eye or a screen reader can get from the lesson.
RECORD = """() => {
  const wait = setTimeout;
  window.setTimeout = (then, ms) => wait(then, document.querySelector(".watching") ? ms / 50 : ms);
  window.screens = [];
  new MutationObserver(() => {
    const lesson = document.querySelector(".lesson");
    if (!lesson) return;
    const labels = [...lesson.querySelectorAll("[aria-label], [title]")]
      .filter((it) => it.checkVisibility({visibilityProperty: true}))
      .map((it) => `${it.ariaLabel ?? ""} ${it.title}`);
    screens.push([lesson.innerText, ...labels].join(" "));
  }).observe(document.body, {subtree: true, childList: true, attributes: true});
}"""
OVERFLOWING = """() => [...document.querySelectorAll(".lesson, .lesson .table, .coach, .lesson h1")]
  .filter((it) => it.scrollHeight > it.clientHeight + 2 || it.scrollWidth > it.clientWidth + 2)
  .map((it) => it.className || it.tagName)"""


def steps_of(phone, game, first=0):
    """Each step once its text is there. Then its move is made, by taps."""
    for step in BOARDS[game].lesson.steps[first:]:
        phone.page.locator(".coach").get_by_text(step.text).wait_for()
        yield step
        picks = phone.page.locator(f".lesson {PICKS}")
        assert picks.count() == step.tap.count("then") + bool(step.move)
        for pick in picks.all():
            assert not phone.page.locator("[data-confirm]").is_enabled()
            pick.tap()
        phone.page.locator(".lesson .primary:visible").tap()


def open_from_the_lobby(phone, game):
    phone.enter("Ann").see("First time here?")
    phone.page.evaluate(RECORD)
    phone.press("Learn")
    phone.see("Which game")
    phone.press(BOARDS[game].title)


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_a_lesson_teaches_each_term_before_it_shows_it_and_ends_in_a_game(game, server, new_phone):
    ann = new_phone(server, reduced_motion="reduce")
    open_from_the_lobby(ann, game)
    for step in steps_of(ann, game):
        faults = ann.small_targets() + ann.hidden_controls() + ann.page.evaluate(OVERFLOWING)
        assert faults == [], step.topic
    ann.see("Lesson done")
    assert shown_too_early(game, ann.page.evaluate("screens")) == {}
    ann.press("Play against easy bots")
    ann.see({"vabanque": "Round 1 of 4", "riffifi": "Round 1 of 1"}[game])
    assert ann.page.locator(".lesson").count() == 0
    ann.press("Lobby")
    ann.see("Learn to play")
    assert not ann.page.get_by_text("First time").is_visible()


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize(("game", "size"), [("vabanque", (640, 300)), ("riffifi", (1280, 720))])
def test_enter_alone_leads_through_a_lesson_that_is_read_aloud(game, size, server, new_phone):
    ann = new_phone(server, size=size, has_touch=False, reduced_motion="reduce")
    open_from_the_lobby(ann, game)
    for step in BOARDS[game].lesson.steps:
        ann.page.locator(".lesson .announcer").get_by_text(step.text).wait_for()
        faults = ann.hidden_controls() + ann.page.evaluate(OVERFLOWING)
        assert faults + (ann.serious_violations() if step.teaches else []) == [], step.topic
        for _ in range(1 + bool(step.move) + step.tap.count("then")):
            ann.page.keyboard.press("Enter")
    ann.see("Lesson done")
    assert ann.serious_violations() == []
    ann.page.keyboard.press("Escape")
    ann.page.locator(".lesson").wait_for(state="detached")


@pytest.mark.slow
def test_a_lesson_gives_way_to_the_game_and_keeps_its_place(server, connect, new_phone):
    ben = connect(server.port).hello("Ben")
    code = ben.ask("create", game="riffifi", players=3)["room"]
    ann = new_phone(server, reduced_motion="reduce").enter("Ann", code)
    ann.see("Waiting for 1 more")  # she has her seat before any lesson
    ann.page.evaluate(RECORD)
    ann.press("First time at Riffifi?")
    next(step for step in steps_of(ann, "riffifi") if step.topic == "Your loot")
    ben.ask("add_bot", room=code)
    ann.page.locator(".lesson").wait_for(state="detached")
    ann.see("Round 1 of 3")
    ann.press("Rules")
    ann.see("How to play")
    assert not ann.page.get_by_text("Learn on the board").is_visible()
    ann.press("Close")

    ann.press("Lobby")
    second = ben.ask("create", game="riffifi", players=3)["room"]
    ann.press(second)
    ann.see("Waiting for 1 more")
    ann.press("Rules")
    ann.see("How to play")
    ann.press("Learn on the board")
    list(steps_of(ann, "riffifi", first=2))
    ann.press("Back to your table")
    ann.page.get_by_text("First time").wait_for(state="hidden")

    ann.press("Lobby")
    ann.press("Learn to play")
    ann.see("Which game")
    ann.press("Vabanque")
    ann.see("The casino")
    ben.ask("add_bot", room=second)
    ann.page.wait_for_url(f"**/{second}")
    ann.page.locator(".lesson").wait_for(state="detached")


def test_a_wrong_tap_plays_nothing_and_a_step_can_be_seen_again(server, new_phone):
    ann = new_phone(server)
    open_from_the_lobby(ann, "vabanque")
    ann.press("Next")
    ann.page.get_by_role("button", name="Table C").tap(force=True)
    ann.page.locator(".lesson .announcer").get_by_text("Not that one. Tap table B.").wait_for()
    assert not ann.page.locator("[data-confirm]").is_enabled()
    ann.move()
    ann.see("Table B: 10 in chips")
    ann.press("Previous step")
    ann.see("Table B: 0 in chips")
    ann.page.reload()
    ann.press("First time here?")
    ann.see("Which game")
    ann.press("Vabanque")
    ann.see("step 2 of 14")
