"""This module lays out the sum of a player's reviews: findings, tables and the worst boards."""

from collections.abc import Callable, Sequence

from attrs import evolve, frozen

from vabanque_protocol.text import counted, isolate

from ...review.weaknesses import Choice, Part, ReviewedGame, sum_up
from ..boards import BOARDS
from ..screens.review.words import ReviewWords
from ..state.recorded import RecordedGame
from ..styled_text import Line, line, paragraphs, shorten
from .sources import Seat

_BAR = 20
_BOARD_HEIGHT = 24
_LEGEND = (
    "These are the expert's estimates, by what the seat knew. Error is what an average choice "
    "gave away, in points of the chance to win a level game. Share is of all that was given away."
)


@frozen
class Report:
    """This is the report on one player's games of one kind."""

    name: str
    seats: Sequence[Seat]
    games: Sequence[ReviewedGame]  # one for each seat
    width: int
    plain: bool  # sentences in place of tables and boards

    def lines(self, positions: int, how_to_open: Callable[[Seat], str]) -> list[Line]:
        found, name = sum_up(self.games), isolate(shorten(self.name, 40))
        title = BOARDS[self.seats[0].record.game].title
        wins = f"{round(found.wins, 1):g}"
        rows = self._text(f"{name} in {counted(found.games, 'game')} of {title}: {wins} won.", True)
        rows += self._text(" ".join(found.findings(name)))
        if found.whole.choices:
            rows += [[], *self._table("Phase", found.phases), []]
            rows += [*self._table("Round", found.rounds), [], *self._text(_LEGEND)]
        worst = found.worst(positions)
        for place, choice in enumerate(worst, 1):
            rows += [[], *self._position(f"Worst move {place} of {len(worst)}", choice)]
            rows.append(line(f"The whole game: {how_to_open(self.seats[choice.game])}"))
        return rows

    def _table(self, heading: str, parts: list[Part]) -> list[Line]:
        if self.plain:
            return [
                line(
                    f"{part.name.capitalize()}: {counted(part.mistakes, 'mistake')} in "
                    f"{counted(len(part.choices), 'choice')}, error {100 * part.error:.1f}, "
                    f"share {part.share:.0%}."
                )
                for part in parts
            ]
        rows = [line(f"{heading:<9}  Choices  Mistakes  Error  Share", "strong")]
        for part in parts:
            counts = f"{len(part.choices):>9,}{part.mistakes:>10,}"
            figures = f"{100 * part.error:>7.1f}{part.share:>7.0%}"
            rows.append(line(f"{part.name:<9}{counts}{figures}  {'█' * round(_BAR * part.share)}"))
        return rows

    def _position(self, heading: str, choice: Choice) -> list[Line]:
        seat, move = self.seats[choice.game], choice.move
        game = RecordedGame(seat.record, own_seat=seat.number)
        words = ReviewWords(game, self.games[choice.game].review)
        board, scenes = game.seen_by(seat.number, move.step)
        scene = evolve(scenes[-1], recap=())
        when = f"round {choice.round}, {choice.phase} phase, step {move.step}"
        rows = self._text(f'{heading}: {when}. "You" are {words.name}.', True)
        if self.plain:
            rows += map(line, board.describe(scene))
        else:
            rows += board.draw(scene, self.width, _BOARD_HEIGHT, move.best)
        return rows + self._text(words.verdict(move), True) + self._text(move.reason)

    def _text(self, text: str, is_strong: bool = False) -> list[Line]:
        style = "strong" if is_strong else ""
        return [line(text)] if self.plain else paragraphs([text], self.width, style)
