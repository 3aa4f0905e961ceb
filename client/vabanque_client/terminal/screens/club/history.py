"""These screens list ended games: when they were, who won, and the scores."""

from collections.abc import Callable
from datetime import datetime

from attrs import define

from vabanque_protocol.text import isolate, listing, printable
from vabanque_protocol.wire.messages import PastGame

from ...arguments import typed_room
from ...boards import title_of
from ...errors import UserError
from ...state.room import rated_word
from ...styled_text import Line, cell, line, shorten, wrap
from ..base import Command
from .listing import Listing

PAGE = 6


@define(eq=False)
class GameListing(Listing):
    """This screen lists a page of ended games, which can be replayed and saved."""

    opens = "replay"

    games: list[PastGame]
    _replay: Callable[[str], None]
    _save: Callable[[str, str], None]

    def item(self, index: int, width: int, picked: bool) -> list[Line]:
        game = self.games[index]
        rated = "" if game.rated is None else f"{rated_word(game.rated):9}"
        text = f"{game.room:5} {_date(game):16}  {title_of(game.game):8}  {rated}{_outcome(game)}"
        rows = [cell(text, width, "selected" if picked else "")]
        if picked:
            return rows + [line("      ") + row for row in wrap(line(_scores(game, 24)), width - 6)]
        return [*rows, line("      ") + cell(_scores(game, 12), width - 6, "faint")]

    def describe(self) -> list[str]:
        return [
            f"{game.room}, {_date(game)}, {title_of(game.game)}"
            f"{'' if game.rated is None else ', ' + rated_word(game.rated)}: {_outcome(game)}. "
            f"{_scores(game, 48)}."
            for game in self.games
        ]

    def commands(self) -> list[Command]:
        return [
            *super().commands(),
            Command("replay CODE", "steps through a game", self._open),
            Command(
                "save [CODE]",
                "saves a game's record; a file's name may follow",
                self._save_typed,
                in_toolbar=bool(self.games),
            ),
        ]

    def choices(self) -> list[list[str]]:
        return [[f"replay {game.room}"] for game in self.games]

    def chosen(self) -> str:
        if not self.games:
            raise UserError("No game is listed here. Type history all for everyone's.")
        return self.selected.split()[-1]

    def _open(self, typed: str) -> None:
        self._replay(typed_room(typed) or self.chosen())

    def _save_typed(self, typed: str) -> None:
        first, _, rest = typed.partition(" ")
        listed = any(game.room == typed_room(first) for game in self.games)
        if listed or (first.isalpha() and first.isupper()):
            self._save(typed_room(first), rest.strip())
        else:
            self._save(self.chosen(), typed)


class HistoryScreen(GameListing):
    """This screen lists a page of one player's games, or of everyone's."""

    whose = "everyone's games"

    def title(self) -> str:
        return f"History · {self.whose}"

    def heading(self, width: int) -> list[Line]:
        return [[]] if self.games else [[], line("No ended games.")]

    def describe(self) -> list[str]:
        return super().describe() or ["No ended games."]

    def prompt(self) -> Line:
        other = "mine" if self.whose == HistoryScreen.whose else "all"
        words = ["replay CODE", "review CODE", "save CODE"] if self.games else []
        return line(f"Type {listing([*self.paging_words(), other, *words, 'back'])}.")


def _date(game: PastGame) -> str:
    try:
        return f"{datetime.fromisoformat(game.ended or '').astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):
        return "no date"


def _outcome(game: PastGame) -> str:
    if game.reason != "finished":
        return game.reason
    winners = [
        isolate(name) for seat, name in enumerate(game.names) if seat in (game.winners or [])
    ]
    return f"won by {listing(winners, 'and')}" if winners else "locked"


def _scores(game: PastGame, name_width: int) -> str:
    """List the scores, best first. For others' locked games the server sends only names."""
    names = [shorten(isolate(printable(name)), name_width) for name in game.names]
    ranked = sorted(zip(names, game.scores or [], strict=False), key=lambda pair: -pair[1])
    return ", ".join([f"{name} {score:,}" for name, score in ranked] or names)
