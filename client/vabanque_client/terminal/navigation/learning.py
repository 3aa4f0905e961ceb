"""This module navigates into a lesson, and from its end to a real game."""

from collections.abc import Callable
from functools import partial

from attrs import define

from vabanque_protocol.text import fold, isolate, listing

from ..boards import BOARDS
from ..boards.lesson import CLOSING_WORDS
from ..errors import unknown_name
from ..screens.base import Command
from ..screens.game.lesson import LessonScreen
from ..screens.menu import Menu
from ..settings import Profile, Settings
from ..shell import Shell
from .own_server import is_newcomer

_INTRO = [
    "A few minutes on the real board, one idea at a time. You make each move, and can leave "
    "at any point."
]


@define(eq=False)
class LessonNavigator:
    """This navigator opens lessons. `play` starts a solo game from a line for the new-game form."""

    _shell: Shell
    _profile: Profile
    _play: Callable[[str], None]
    _back: Callable[[], None]

    def learn(self, typed: str) -> None:
        game = fold(typed).removeprefix("to play").strip()
        if game in BOARDS:
            name, finished = isolate(self._profile.settings.name), partial(self._offer_game, game)
            self._shell.show(LessonScreen(game, name, self._shell, finished, self._back))
        elif game:
            raise unknown_name(game, BOARDS, f"There are lessons for {listing(BOARDS, 'and')}.")
        else:
            items = [self._item(key, f"{b.title}: {b.pitch}") for key, b in BOARDS.items()]
            self._shell.show(Menu("Learn to play", _INTRO, items, self._back))

    def _item(self, game: str, words: str) -> Command:
        return Command(game, words, lambda _: self.learn(game))

    def _start(self, game: str) -> None:
        """Start a game against easy bots. That level is saved only for a newcomer."""
        if is_newcomer(self._profile) and self._profile.settings.level == Settings().level:
            self._profile.choose_level("easy")
        lesson = BOARDS[game].lesson
        options = [f"{key}={value}" for key, value in lesson.options.items()]
        self._play(" ".join([game, str(len(lesson.rivals) + 1), "easy", *options]))

    def _offer_game(self, game: str) -> None:
        board = BOARDS[game]
        others = [other for other in BOARDS if other != game]
        items = [
            Command("play", f"Play {board.title} against easy bots", lambda _: self._start(game)),
            *(self._item(other, f"Learn {BOARDS[other].title}") for other in others),
            Command("menu", "Go to the start screen", lambda _: self._back()),
        ]
        intro = [
            CLOSING_WORDS.format(title=board.title),
            "",
            "There, hint suggests a move and says why, and ? gives the rules.",
        ]
        self._shell.show(Menu("Lesson done", intro, items, self._back))
