"""This module sets up a new tournament, from a form or from one typed line."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from vabanque_protocol import limits
from vabanque_protocol.errors import Refusal
from vabanque_protocol.text import isolate
from vabanque_protocol.validation import line
from vabanque_protocol.wire.requests import CreateTournament

from ...durations import format_duration
from ...errors import UserError
from ..game_form import CLOCKS, YES_OR_NO, GameForm

_BREAKS = (0, 30, 60, 120, 300, 600, 900)
_NAME = re.compile(
    r"""(?ix) (?<!\S) (?<!password\s) (?<!=\s) name (?:\s*=\s*|\s+)
    (?: ["“](?P<double>[^"”]*)["”] | '(?P<single>.*?)'(?!\S)
      | (?P<bare>.*?) (?=\s*(?<!\S)[\w-]+\s*=|$) )"""
)
_REMARKS = {
    "players": "the size to aim for",
    "final": "seats the last round by standing",
    "break": "until a round starts by itself",
    "name": "type: name=Friday night",
}


class NewTournament(GameForm):
    """This form sets up a tournament, and builds its `CreateTournament` request."""

    example = "riffifi rounds=4 final name=Friday"

    def __init__(
        self, create: Callable[[CreateTournament], None], back: Callable[[], None]
    ) -> None:
        own = {"rounds": 3, "final": False, "break": 0, "name": "", "rated": True}
        super().__init__(back, own)
        self._create = create

    def title(self) -> str:
        return "Create a tournament"

    def handle_text(self, typed: str) -> None:
        """Apply typed settings. A name without quotes runs to the next `KEY=`, or to the end."""
        name = self._values["name"]
        if found := _NAME.search(typed):
            name = _checked_name(found["double"] or found["single"] or found["bare"] or "")
            typed = f"{typed[: found.start()]} {typed[found.end() :]}"
        super().handle_text(typed)
        self._values["name"] = name

    def _submit(self) -> None:
        values = self._values
        game, players, options = self._setup()
        # Only the chosen options, since a default may depend on a table's size.
        chosen = {
            option: options[option] for key, option in self._options().items() if key in values
        }
        request = CreateTournament(
            game.name,
            values["rounds"],
            players,
            final=values["final"],
            name=values["name"] or None,
            options=chosen,
            turn_ms=1000 * values["clock"],
            rated=values["rated"],
            break_ms=1000 * values["break"],
            password=values["password"],
        )
        self._create(request)

    def _options(self) -> dict[str, str]:
        return {"game_rounds" if key == "rounds" else key: key for key in super()._options()}

    def _fields(self) -> dict[str, Sequence[Any]]:
        return {
            **self._game_fields(),
            "rounds": range(1, limits.TOURNAMENT_ROUNDS + 1),
            "final": YES_OR_NO,
            "break": _BREAKS,
            **self._option_fields(),
            "clock": CLOCKS,
            "rated": YES_OR_NO,
            "name": [self._values["name"]],
            "password": [""],
        }

    def _label(self, key: str) -> str:
        own = {"players": "Players at a table", "game_rounds": "Rounds in each game"}
        return own.get(key) or super()._label(key)

    def _remark(self, key: str) -> str:
        if key == "name" and self._values["name"]:
            return ""
        return _REMARKS.get(key) or super()._remark(key)

    def _shown(self, key: str) -> str:
        if key == "break":
            return format_duration(self._values[key]) if self._values[key] else "none"
        if key == "name":
            return isolate(self._values[key]) or "none"
        return super()._shown(key)


def _checked_name(typed: str) -> str:
    try:
        return str(line(limits.TITLE_CHARACTERS)("name", typed)) if typed.strip() else ""
    except Refusal:
        most = limits.TITLE_CHARACTERS
        raise UserError(f"A tournament's name has up to {most} printable characters.") from None
