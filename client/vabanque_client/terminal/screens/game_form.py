"""This module sets up a new game, from a form or from one typed line."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from vabanque_protocol import cli_args, limits
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import fold, listing, quote
from vabanque_protocol.wire.requests import Create

from ..boards import BOARDS
from ..durations import DAY, PART, format_duration, parse_duration
from ..errors import UnknownWord, UserError, unknown_name
from ..settings import LEVELS
from ..state.club import NO_UNRATED
from ..styled_text import Line, cell, line
from .base import Command, Screen

_CLOCKS = (0, 10, 20, 30, 60, 120, 300, 3600, DAY)
_CLOCK_WITH_UNITS = re.compile(rf"(?i)(?<!\S)clock[=\s]+(?P<time>(?:{PART}\s*)+)(?!\S)")
_NO_BOTS = "none yet"
_EXAMPLE = "riffifi 4 rounds=2 clock=30 bots=hard"


class NewGame(Screen):
    """This form sets up a new game, and builds its `Create` request."""

    def __init__(
        self,
        solo: bool,
        level: str,
        start: Callable[[Create, str | None], None],
        back: Callable[[], None],
        ratings: Callable[[], str] = str,
        has_unrated: Callable[[], bool] = lambda: True,
    ) -> None:
        self._has_unrated = has_unrated
        self._solo = solo
        self._start = start
        self._back = back
        self._ratings = ratings
        self._values: dict[str, Any] = {
            "game": next(iter(GAMES)),
            "players": 4,
            "bots": level if solo else _NO_BOTS,
            "clock": 0,
            "password": "",
        }

    def arrow_hint(self) -> str:
        return "↑↓ choose · ←→ change · Enter start"

    def title(self) -> str:
        return "Play against bots" if self._solo else "Create a room"

    def draw(self, width: int, height: int) -> list[Line]:
        rows: list[Line] = [[]]
        board = BOARDS[self._values["game"]]
        for index, key in enumerate(self._fields()):
            picked = height > 0 and self.cursor == (index, 0)
            value = f"‹ {self._shown(key)} ›" if picked else f"  {self._shown(key)}"
            rows.append(
                line(f"  {'▶' if picked else ' '} ", "turn")
                + cell(board.option_words.get(key, key.title()), 21)
                + line(value, "selected" if picked else "strong")
                + line(f"  {self._remark(key)}", "faint")
            )
        pitch = line(f"    {board.title}: {board.pitch}.")
        return [*rows, [], pitch, [], line(f"    {self._ratings()}", "faint")]

    def describe(self) -> list[str]:
        settings = " ".join(f"{key}={self._shown(key)}," for key in self._fields())
        return [f"Now: {settings[:-1]}.", f"Games: {listing(GAMES)}."]

    def content_key(self) -> object:
        return tuple(self._values.items())

    def prompt(self) -> Line:
        return line(f"Enter starts. Or type changes, such as: {_EXAMPLE}")

    def commands(self) -> list[Command]:
        return [
            Command("start", "starts with these settings", self.start),
            Command("back", "goes back", lambda _: self._back(), "escape"),
        ]

    def choices(self) -> list[list[str]]:
        return [["start"] for _ in self._fields()]

    def completions(self) -> list[str]:
        return [*GAMES, *LEVELS, "unrated", *(f"{key}=" for key in list(self._fields())[1:])]

    def help(self) -> list[tuple[str, str]]:
        return list(BOARDS[self._values["game"]].rules.items())

    def arrow(self, down: int, right: int) -> None:
        if down:
            super().arrow(down, 0)
            return
        key, values = list(self._fields().items())[self.cursor_row]
        now = self._value(key)
        self._change(key, values[(values.index(now) + right if now in values else 0) % len(values)])

    def start(self, typed: str) -> None:
        self.handle_text(typed)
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

    def handle_text(self, typed: str) -> None:
        before = dict(self._values)
        words = _words(typed)
        try:
            # The game first, since it decides which options there are.
            for word in sorted(_paired(words), key=lambda word: fold(word) not in GAMES):
                self._set(word)
            self._setup()
        except UserError:
            self._values = before
            raise

    def _fields(self) -> dict[str, Sequence[Any]]:
        game, board = GAMES[self._values["game"]], BOARDS[self._values["game"]]
        return {
            "game": list(GAMES),
            "players": game.player_counts,
            "bots": [*LEVELS] if self._solo else [_NO_BOTS, *LEVELS],
            **{key: board.option_values.get(key, (False, True)) for key in board.option_words},
            "clock": _CLOCKS,
            **({} if self._solo else {"password": [""]}),
            **({"rated": (False, True)} if self._has_unrated() else {}),
        }

    def _value(self, key: str) -> Any:
        defaults = GAMES[self._values["game"]].default_options(self._values["players"])
        rated = self._values["bots"] == _NO_BOTS  # a quick game against bots is not
        return {**defaults, "rated": rated, **self._values}[key]

    def _remark(self, key: str) -> str:
        if key == "rated" and self._solo:
            return "only an unrated game has hints"
        return "type: password=WORD" if key == "password" else ""

    def _shown(self, key: str) -> str:
        value = self._value(key)
        if key == "game":
            return BOARDS[value].title
        if key == "clock":
            return f"{format_duration(value)} a move" if value else "none"
        if key == "password":
            return "set" if value else "none"
        if type(value) is bool:
            return "yes" if value else "no"
        return str(value)

    def _set(self, word: str) -> None:
        key, value = cli_args.option(word)
        if "=" not in word and (key in GAMES or key in LEVELS or key.isdecimal()):
            if key in GAMES:
                key = "game"
            elif key in LEVELS:
                key = "bots"
            else:
                key = "players"
            value = cli_args.option(f"{key}={word}")[1]
        if key == "unrated" and type(value) is bool:
            key, value = "rated", not value
        fields = self._fields()
        if key == "rated" and key not in fields:
            raise UserError(NO_UNRATED)
        if key not in fields:
            advice = f"Type {listing(GAMES)}, or set {listing(fields)}."
            raise UnknownWord(key, f"{quote(word)} is no setting.", advice)
        if key == "password":
            value = word.partition("=")[2]
            if len(value) > limits.PASSWORD_CHARACTERS:
                raise UserError(f"A password has at most {limits.PASSWORD_CHARACTERS} characters.")
        elif key == "clock":
            value = 0 if value in ("none", False) else _seconds(str(value))
        elif key == "rated" and type(value) is not bool:
            raise UserError("rated must be yes or no.")
        elif value not in fields[key]:
            names = [choice for choice in fields[key] if isinstance(choice, str)]
            raise unknown_name(str(value), names, f"{key} must be {listing(fields[key])}.")
        self._change(key, value)

    def _change(self, key: str, value: Any) -> None:
        """Set a field, and clamp the number of players to what the game allows."""
        self._values[key] = value
        counts, players = GAMES[self._values["game"]].player_counts, self._values["players"]
        self._values["players"] = min(counts, key=lambda count: abs(count - players))

    def _setup(self) -> Setup:
        values = self._values
        options = {key: values.get(key) for key in BOARDS[values["game"]].option_words}
        try:
            return Setup.of(values["game"], values["players"], options)
        except Refusal as refusal:
            raise UserError(refusal.message.replace("`", "").replace("options.", "")) from None


def _seconds(typed: str) -> int:
    seconds = parse_duration(typed)
    if seconds is None or seconds > DAY:
        raise UserError(
            f"Give the clock in whole seconds or with units, up to {format_duration(DAY)}: "
            "clock=30, clock=2m or clock=1h30m"
        )
    return seconds


def _words(typed: str) -> list[str]:
    """Split a line into words, keeping `rounds = 2`, `clock=1 h 30 min` and `rated no` whole."""
    typed = re.sub(r"\s*=\s*", "=", typed)
    typed = re.sub(r"(?i)(?<!\S)rated\s+(yes|no|on|off|true|false)(?!\S)", r"rated=\1", typed)
    typed = _CLOCK_WITH_UNITS.sub(lambda found: f"clock={''.join(found['time'].split())} ", typed)
    return typed.split()


def _paired(words: list[str]) -> list[str]:
    """Join keys to their values, so that `clock 30` becomes `clock=30`."""
    valued = {"game", "players", "bots", "clock", "password"}
    valued |= {key for board in BOARDS.values() for key in board.option_values}
    paired: list[str] = []
    for word in words:
        if paired and fold(paired[-1]) in valued:
            paired[-1] += f"={word}"
        else:
            paired.append(word)
    return paired
