"""This module sets up a new game, from a form or from one typed line."""

from collections.abc import Callable, Sequence
from typing import Any

from vabanque_protocol.wire.requests import Create

from ..settings import LEVELS
from ..styled_text import Line, line
from .game_form import CLOCKS, YES_OR_NO, GameForm

_NO_BOTS = "none yet"


class NewGame(GameForm):
    """This form sets up a new game, and builds its `Create` request."""

    example = "riffifi 4 rounds=2 clock=30 bots=hard"

    def __init__(
        self,
        solo: bool,
        level: str,
        start: Callable[[Create, str | None], None],
        back: Callable[[], None],
        ratings: Callable[[], str] = str,
        has_unrated: Callable[[], bool] = lambda: True,
    ) -> None:
        super().__init__(back, {"bots": level if solo else _NO_BOTS})
        self._has_unrated = has_unrated
        self._solo = solo
        self._start = start
        self._ratings = ratings

    def title(self) -> str:
        return "Play against bots" if self._solo else "Create a room"

    def draw(self, width: int, height: int) -> list[Line]:
        return [*super().draw(width, height), [], line(f"    {self._ratings()}", "faint")]

    def completions(self) -> list[str]:
        return [*super().completions(), *LEVELS]

    def _submit(self) -> None:
        values = self._values
        game, players, options = self._setup()
        request = Create(
            game.name,
            players,
            options,
            1000 * values["clock"],
            values["password"],
            rated=self._value("rated"),
            creator_starts=True,
        )
        self._start(request, values["bots"] if values["bots"] in LEVELS else None)

    def _fields(self) -> dict[str, Sequence[Any]]:
        return {
            **self._game_fields(),
            "bots": [*LEVELS] if self._solo else [_NO_BOTS, *LEVELS],
            **self._option_fields(),
            "clock": CLOCKS,
            **({} if self._solo else {"password": [""]}),
            **({"rated": YES_OR_NO} if self._has_unrated() else {}),
        }

    def _value(self, key: str) -> Any:
        if key == "rated":  # a quick game against bots is not
            return self._values.get(key, self._values["bots"] == _NO_BOTS)
        return super()._value(key)

    def _remark(self, key: str) -> str:
        if key == "rated" and self._solo:
            return "only an unrated game has hints"
        return super()._remark(key)
