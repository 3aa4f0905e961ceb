"""This module renders each student's page, which can be sent as it is.

A page is given nothing of another entrant's but ratings, scores and moves. What the student's own
bot printed could hold anything, so paths and names are taken out of it.
"""

import gc
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import define, field

from vabanque_protocol.text import printable

from ....bots.records import from_stored
from ....review.api import Review
from ....review.replay_page import ShownGame, has_board, replay_page
from ....review.weaknesses import ReviewedGame, sum_up
from .. import rules
from ..grades import Grade
from ..ratings import AVERAGE
from .context import Results, SeatOf, templates
from .plot import Plot
from .redaction import NameRemover

MARK = '<main class="feedback">'  # tells our pages from other files
_OPENING = 24  # characters. A note that begins with words of the load error only repeats it
_MOST_GAMES = 12  # in one page, so that it can be mailed


class Draft(NamedTuple):
    """A draft is a page whose games are still to be replayed, which is most of the work."""

    games: list[ShownGame]
    title: str
    body: str
    css: str

    def html(self) -> str:
        gc.disable()  # it would take a third of the time, and replays hold no cycles
        try:
            return replay_page(*self)
        finally:
            gc.enable()


@define(eq=False)
class _Games:
    """This class collects the games that a page can open, as its template asks for them."""

    _results: Results
    _reviews: Mapping[SeatOf, Review]
    shown: dict[SeatOf, ShownGame] = field(factory=dict)

    def index(self, number: int, seat: int) -> int:
        if (key := SeatOf(number, seat)) not in self.shown:
            reviews = [self._reviews[key]] if key in self._reviews else []
            self.shown[key] = ShownGame(self._results.unnamed_record(*key), reviews, seat)
        return list(self.shown).index(key)

    @property
    def has_room(self) -> bool:
        return len(self.shown) < _MOST_GAMES

    def first_step(self, number: int, seat: int, mark: str) -> int | None:
        """Return the seat's first move with a mark, which is `timeout` or `stand_in`."""
        moves = enumerate(self.shown[SeatOf(number, seat)].record.moves)
        return next((n for n, made in moves if made.seat == seat and getattr(made, mark)), None)


class FeedbackPages:
    """This class drafts the pages of one league's students."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._settings = results.store.settings()
        self._remove_names = NameRemover(name for each in results.grades for name in _names(each))
        self._css = templates().get_template("feedback.css").render()
        self._plot = Plot.of(results.leaderboard) if results.leaderboard.rated else None

    def draft(self, grade: Grade, reviews: Mapping[SeatOf, Review]) -> Draft:
        results, games = self._results, _Games(self._results, reviews)
        row = None if grade.entrant is None else results.rows[grade.entrant]
        reviewed = [
            ReviewedGame(from_stored(results.unnamed_record(*key)), review)
            for key, review in reviews.items()
        ]

        def clean(text: str) -> str:
            text = results.without_paths(text, row.id) if row else text
            return self._remove_names(text, _names(grade))

        league = f"{self._settings['game'].title()} league"
        page = templates().get_template("feedback.html")
        body = page.render(
            league=league,
            name=printable(grade.name),
            grade=grade,
            row=row,
            notes=[note for note in grade.notes if row and note[:_OPENING] not in row.problem],
            clean=clean,
            games=games,
            has_board=has_board(self._settings["game"]),
            reviewed=list(reviews),
            weaknesses=sum_up(reviewed) if reviewed else None,
            results=results,
            leaderboard=results.leaderboard,
            plot=self._plot,
            settings=self._settings,
            rules=rules.describe(self._settings),
            average=AVERAGE,
        )
        title = f"{league}: feedback for {grade.name}"
        return Draft(list(games.shown.values()), title, f"{MARK}{body}</main>", self._css)


def _names(grade: Grade) -> Sequence[str]:
    return [grade.name, grade.id, *(version.name for version in grade.versions[-1:])]
