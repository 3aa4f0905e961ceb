"""This module sets up a new game, from a form or from one typed line."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from vabanque_protocol.text import isolate
from vabanque_protocol.wire.messages import ProgramList
from vabanque_protocol.wire.requests import Create

from ..errors import UnknownWord
from ..settings import LEVELS
from ..state.people import name_key
from ..state.programs import Place, Programs
from ..styled_text import Line, indented, line
from .game_form import CLOCKS, YES_OR_NO, GameForm
from .people import programs_line, rating_in_words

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
        programs: Programs | None = None,
    ) -> None:
        """Set up the form. `start` gets the request, and a level or a program's name, if any."""
        super().__init__(back, {"bots": level if solo else _NO_BOTS})
        self._has_unrated = has_unrated
        self._solo = solo
        self._start = start
        self._ratings = ratings
        self._programs = programs
        self._level = level

    def title(self) -> str:
        return "Play against bots" if self._solo else "Create a room"

    def draw(self, width: int, height: int) -> list[Line]:
        offer = [line("  ") + row for row in indented([self._offer(width)], width - 2)]
        below = offer if self._listed.programs else [line(f"    {self._ratings()}", "faint")]
        return [*super().draw(width, height), [], *below]

    def describe(self) -> list[str]:
        return [*super().describe(), self._offer(400)]

    def set_shown(self, shown: bool) -> None:
        if shown and self._programs:
            self._programs.refresh()

    def completions(self) -> list[str]:
        return [*super().completions(), *LEVELS, *(f"bots={name}" for name in self._names())]

    def handle_text(self, typed: str) -> None:
        """Take a program's name out first, since it may be several words."""
        for name in sorted(self._names(), key=len, reverse=True):
            words = r"\s+".join(map(re.escape, name.split()))
            rest, found = re.subn(rf"(?i)(?<!\S)bots?[=\s]+{words}(?!\S)", " ", typed)
            if found:
                super().handle_text(rest)
                self._change("bots", name)
                return
        super().handle_text(typed)

    @property
    def _listed(self) -> ProgramList:
        place = Place(self._values["game"])
        return self._programs.at(place) if self._programs else ProgramList([], [])

    def _names(self) -> list[str]:
        """List the programs of all games. One that is called as a level is left to `invite`."""
        rows = self._programs.rows if self._programs else []
        return [row.name for row in rows if name_key(row.name) not in (*LEVELS, _NO_BOTS)]

    def _offer(self, width: int) -> str:
        return programs_line(self._listed, "bots=NAME", width)

    def _set(self, word: str) -> None:
        try:
            super()._set(word)
        except UnknownWord:  # a program's name alone does as a level's does
            named = [name for name in self._names() if name_key(name) == name_key(word)]
            if not named:
                raise
            self._change("bots", named[0])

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
        self._start(request, None if values["bots"] == _NO_BOTS else values["bots"])

    def _fields(self) -> dict[str, Sequence[Any]]:
        names = self._names()
        programs = [row.name for row in self._listed.programs if row.name in names]
        return {
            **self._game_fields(),
            "bots": [*LEVELS] if self._solo else [_NO_BOTS, *LEVELS, *programs],
            **self._option_fields(),
            "clock": CLOCKS,
            **({} if self._solo else {"password": [""]}),
            **({"rated": YES_OR_NO} if self._has_unrated() else {}),
        }

    def _value(self, key: str) -> Any:
        if key == "rated":  # a quick game against bots is not
            return self._values.get(key, self._values["bots"] == _NO_BOTS)
        return super()._value(key)

    def _shown(self, key: str) -> str:
        return isolate(self._values[key]) if key == "bots" else super()._shown(key)

    def _remark(self, key: str) -> str:
        if key == "bots":
            return self._about_bots()
        if key == "rated" and self._solo:
            return "only an unrated game has hints"
        return super()._remark(key)

    def _about_bots(self) -> str:
        chosen, listed = self._values["bots"], self._listed
        if chosen == _NO_BOTS or (chosen in LEVELS and not listed.programs):
            return ""
        if chosen in LEVELS:
            return "".join(rating_in_words(r) for r in listed.house if r.name == LEVELS[chosen])
        row = next((row for row in listed.programs if row.name == chosen), None)
        return f"rating {row.rating}; {self._level} bots fill up" if row else "not on for this game"
