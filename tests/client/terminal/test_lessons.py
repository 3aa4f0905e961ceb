"""The lessons: what each step says is true of its board, and no line breaks one."""

import pytest

from tests.helpers.lessons import shown_too_early
from tests.helpers.processes import run
from vabanque_client.terminal.boards import BOARDS
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.navigation.connection import Connector
from vabanque_client.terminal.navigation.start import StartNavigator
from vabanque_client.terminal.screens.game.lesson import LessonScreen
from vabanque_client.terminal.settings import Profile
from vabanque_client.terminal.shell import Output, Shell
from vabanque_client.terminal.styled_text import paragraphs, text_of
from vabanque_protocol.wire.address import Address

# By topic: words of the step, and what the rules and the board must then have said.
FACTS = {
    "vabanque": {
        "The casino": ("Bo's at C and Cy's at E", "C: 0 in chips; pawns: Bo", "pawns: Cy; walk 4"),
        "Chips": ("four chips worth 5", "Table B: 0 in chips; walk 1."),
        "Chips belong to nobody": ("holds 10", "Cy puts 5 on table B", "B: 10 in"),
        "Your reach": ("F and G are too far", "F: 10 in chips. Table G: 0 in chips."),
        "Your last chip": ("B holds 20", "B: 20 in"),
        "The raise": ("three cards", "raise, cheat, bluff in hand"),
        "The cheat": ("Bo has put 15 and a card on D", "D: 15 in chips; cards: Bo's card;"),
        "The bluff": ("F, which holds 15", "F: 15 in chips; cards: Cy's card."),
        "The walk": ("Bo's card at B", "B: 25 in chips; cards: your raise, Bo's card; walk 1."),
        "Your bluff scares": (
            "to G, which holds only 5",
            "G: 5 in chips; pawns: Cy",
            "D: 15 in chips; pawns: Bo; cards: Bo's card, your cheat",
        ),
        "Your raise pays": (
            "You get 50,000",
            "At B: your raise; Bo's bluff.",
            "holds 25, doubled by a raise: 50,000. You get 50,000.",
        ),
        "Your cheat steals": ("30,000 go to you", "takes Bo's share. You get 30,000.", "Bo 0,"),
        "The next round": ("You lead with 80,000", "money: you 80,000, Cy 5,000, Bo 0."),
        "Crowded tables": ("each is paid in full",),
    },
    "riffifi": {
        "The robbery": ("12 chips", "Supply: 12 red, 12 yellow, 12 blue, 12 orange, 12 green"),
        "Play a card": ("a high one", "Your hand: red 1 3 7,"),
        "Your loot": ("collected 7 red", "You take 7 red from the supply."),
        "What is due": ("Bo has 6 blue chips due", "Bo: 0 points; face up: blue 6;"),
        "The risk": ("your yellow 8", "yellow 4 8,"),
        "Knock one out": (
            "Cy's blue 5",
            "Bo's yellow 3 knocks out your yellow 8.",
            "Cy: 0 points; face up: blue 5;",
        ),
        "When the supply runs out": (
            "only 4 blue left, and Bo has 6",
            "Your blue 2 knocks out Cy's blue 5.",
            "Supply: 5 red, 9 yellow, 4 blue,",
            "face up: orange 6; loot: 3 yellow, 6 blue.",
        ),
        "The cards played": ("2, 5, 6 and 7", "4 from the supply, 3 from Bo.", "blue 2 5 6 7,"),
        "A safe card": ("green 1 and 2", "green 1 2 3."),
        "Guard your loot": (
            "4 of your 7",
            "You take 3 green from Cy.",
            "Supply: 3 yellow, 6 orange.",
            "face up: red 4; loot: 5 red,",
            "loot: 7 red,",
        ),
        "Ties": ("share the win",),
        "The round's end": ("hold 20 chips", "none; loot: 8 red, 9 blue, 3 green."),
    },
}


class Learner:
    """The start screen in the least window, on a clock of its own."""

    def __init__(self, home, paced=False):
        self.time = 0.0
        self.shell = Shell(None, Output(), paced, lambda: self.time)
        StartNavigator(self.shell, Profile(home, pytest.fail), "", False).start_screen()

    @property
    def text(self):
        return " ".join(" ".join(map(text_of, layout.above_input(self.shell, 72, 22))).split())

    def steps(self, game):
        """Each step once the board has reached it. Then its move is made."""
        self.shell.enter(f"learn {game}")
        while isinstance(screen := self.shell.screen, LessonScreen):
            self.time += 100
            if not screen.tick():
                yield screen, screen.step
                assert self.shell.enter(screen.step.move.upper())


@pytest.mark.parametrize("paced", [False, True])
@pytest.mark.parametrize("game", BOARDS)
def test_what_each_step_says_is_on_the_screen_and_true(game, paced, tmp_path):
    learner, topics = Learner(tmp_path, paced), []
    for screen, step in learner.steps(game):
        room = screen.room
        words, *facts = FACTS[game][step.topic]
        shown = " ".join([*map(text_of, list(room.log)[-7:]), *room.board.describe(room.scene)])
        assert words in step.text
        assert [fact for fact in facts if fact not in shown] == []
        assert step.text in learner.text
        assert len(paragraphs([step.text], 72)) <= 3
        assert learner.text.count("Goal: ") == bool(topics)  # the first step states it
        assert list(room.scene.known) == [0]
        topics.append(step.topic)
    assert topics == list(FACTS[game])
    assert f"1 Play {BOARDS[game].title} against easy bots" in learner.text


@pytest.mark.parametrize("window", [(72, 22), (140, 50), "plain"])
@pytest.mark.parametrize("game", BOARDS)
def test_no_term_is_shown_before_the_step_that_explains_it(game, window, tmp_path):
    learner, screens = Learner(tmp_path, paced=window != "plain"), []
    shell = learner.shell
    shell.enter(f"learn {game}")
    while isinstance(screen := shell.screen, LessonScreen):
        if window == "plain":
            log = map(text_of, screen.room.log)
            screens.append(" ".join([*log, screen.title(), *screen.describe()]))
        else:
            shown = " ".join(map(text_of, layout.above_input(shell, *window)))
            screens.append(" ".join([shown, *screen.completions()]))
        learner.time += 100
        if not screen.tick():
            shell.enter(screen.step.move)
    assert shown_too_early(game, screens) == {}


@pytest.mark.parametrize("game", BOARDS)
def test_any_other_line_gets_a_sentence_and_changes_nothing(game, tmp_path):
    learner = Learner(tmp_path)
    for screen, step in learner.steps(game):
        legal = map(screen.room.board.command, screen.room.turn.legal)
        others = {*legal, "chip z", "red 9", "walk 0", "what?"} - {step.move}
        for typed in others | ({"next"} if step.move else set()):
            learner.shell.enter(typed)
            assert learner.shell.message
            assert screen.step is step
        assert step.text in learner.text
        assert (step.move or "Enter") in learner.text
    assert "Lesson done" in learner.text


@pytest.mark.parametrize("game", BOARDS)
def test_a_lesson_can_be_left_at_every_step(game, tmp_path):
    for last in BOARDS[game].lesson.steps:
        learner = Learner(tmp_path)
        next(step for _, step in learner.steps(game) if step is last)
        learner.shell.enter("back")
        assert "Play against bots now" in learner.text


def test_the_lesson_comes_first_on_a_first_visit_and_moves_no_number(tmp_path):
    first = Learner(tmp_path)
    assert "▶ 6 Learn to play 1 Play against bots now 2 Host" in first.text
    assert first.shell.screen.selected == "6"
    first.shell.enter("4")
    assert first.shell.screen.title() == "Address"
    Profile(tmp_path, pytest.fail).save(visited=Address("club", 7531))
    text = Learner(tmp_path).text
    assert "First time" not in text
    assert "▶ 1 Play against bots now" in text
    assert "4 Type an address 5 Go back to club 6 Change your name" in text
    assert "7 Learn to play" in text


@pytest.mark.parametrize(("chosen", "kept"), [("", "easy"), ("hard", "hard")])
def test_only_a_newcomer_keeps_the_lessons_easy_bots(chosen, kept, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(Connector, "play_solo", lambda _, game: started.append(game))
    Profile(tmp_path, pytest.fail).choose_level(chosen)
    learner = Learner(tmp_path)
    list(learner.steps("riffifi"))
    learner.shell.enter("1")
    assert started == ["riffifi 3 easy rounds=1"]
    assert Profile(tmp_path, pytest.fail).settings.level == kept


@pytest.mark.slow
def test_a_lesson_through_a_pipe_ends_in_a_real_game():
    lines = ["6", "2", *(step.move for step in BOARDS["riffifi"].lesson.steps), "1", "log"]
    result = run("vabanque", input="\n".join(lines))
    assert (result.returncode, result.stderr) == (0, "")
    lesson, game = result.stdout.split("Lesson done")
    assert all(lesson.count(step.text) == 1 for step in BOARDS["riffifi"].lesson.steps)
    assert game.count("Goal: the most points after 1 round.") == 1
    assert "Your turn. Play a card from your hand" in game
