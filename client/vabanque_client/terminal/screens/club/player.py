"""A player's page shows their ratings, their record against you, and their last games."""

from attrs import define

from vabanque_protocol.text import counted, isolate
from vabanque_protocol.wire.messages import PlayerRating, PlayerReply

from ...boards import title_of
from ...styled_text import Line, line, paragraphs
from ..bars import bars
from .history import GameListing
from .standings import bot_label


@define(eq=False)
class PlayerScreen(GameListing):
    """This screen shows one player's ratings and last games."""

    _player: PlayerReply
    _is_me: bool

    def title(self) -> str:
        player = self._player
        label = bot_label(player.name) if player.bot else "(you)" if self._is_me else ""
        mark = " (program)" if player.program else ""
        return f"Player · {isolate(player.name)}{mark} {label}".strip()

    def heading(self, width: int) -> list[Line]:
        rows: list[Line] = [[]]
        for rating in self._player.ratings:
            rows += [*paragraphs([_summary(rating)], width, "strong"), *chart(rating.chart, width)]
        rows += paragraphs(self._notes(), width)
        return [*rows, [], line("Last games:" if self.games else "No ended games.", "faint")]

    def item(self, index: int, width: int, picked: bool) -> list[Line]:
        rows = super().item(index, width, picked)
        return rows if picked else rows[:1]

    def describe(self) -> list[str]:
        rated = [f"{_summary(r)} {_describe_chart(r.chart)}".strip() for r in self._player.ratings]
        games = ["Last games:", *super().describe()] if self.games else ["No ended games."]
        return [*rated, *self._notes(), *games]

    def prompt(self) -> Line:
        return line("Type replay CODE, history NAME or back." if self.games else "Type back.")

    def _notes(self) -> list[str]:
        player, notes = self._player, []
        if not player.ratings:
            is_rated = player.member or player.bot
            notes.append("No rating in this season yet." if is_rated else "A guest has no rating.")
        if self._is_me:
            return notes
        if player.ahead or player.level or player.behind:
            counts = f"ahead {player.ahead}, level {player.level}, behind {player.behind}"
            notes.append(f"Their record against you: {counts}.")
        else:
            notes.append("You have not met in a rated game.")
        return notes


def chart(ratings: list[int], width: int) -> list[Line]:
    """Draw a bar for each game, oldest first, from the lowest rating to the highest."""
    if len(ratings) < 2:
        return []
    low, high = min(ratings), max(ratings)
    wide = 2 if 2 * len(ratings) <= width - 8 else 1
    shares = [(rating - low) / max(1, high - low) for rating in ratings for _ in range(wide)]
    return [
        line(f"{label:>6} ", "faint") + line(row, "blue")
        for label, row in zip((high, low), bars(shares, 2), strict=True)
    ]


def _summary(rating: PlayerRating) -> str:
    place = " (provisional)" if rating.provisional else f", place {rating.place}"
    return (
        f"{title_of(rating.game)}: {rating.rating}{place}, "
        f"{counted(rating.wins, 'win')} in {counted(rating.games, 'game')}."
    )


def _describe_chart(ratings: list[int]) -> str:
    if len(ratings) < 2:
        return ""
    return (
        f"Lately it went from {ratings[0]} to {ratings[-1]}; "
        f"the lowest was {min(ratings)}, and the highest {max(ratings)}."
    )
