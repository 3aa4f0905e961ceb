"""This module has what the forms for a room and a tournament share. Each takes typed lines too."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from vabanque_protocol import cli_args, limits
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import fold, listing, quote

from ..boards import BOARDS
from ..durations import DAY, PART, format_duration, parse_duration
from ..errors import UnknownWord, UserError, unknown_name
from ..settings import LEVELS
from ..state.club import NO_UNRATED
from ..styled_text import Line, cell, line
from .base import Command, Screen

CLOCKS = (0, 10, 20, 30, 60, 120, 300, 3600, DAY)
YES_OR_NO = (False, True)
_LISTED_VALUES = 12
_TIME_WITH_UNITS = re.compile(
    rf"(?i)(?<!\S)(?P<key>clock|break)[=\s]+(?P<time>(?:{PART}\s*)+)(?!\S)"
)


class GameForm(Screen):
    """This is the base class of the forms that choose a game, its options and other settings."""

    example = ""  # of a typed line

    def __init__(self, back: Callable[[], None], defaults: dict[str, Any]) -> None:
        self._back = back
        self._values: dict[str, Any] = {
            "game": next(iter(GAMES)),
            "players": 4,
            "clock": 0,
            "password": "",
            **defaults,
        }

    @abstractmethod
    def _fields(self) -> dict[str, Sequence[Any]]:
        """Return the form's rows, each with the values among which the arrow keys choose."""

    @abstractmethod
    def _submit(self) -> None: ...

    def arrow_hint(self) -> str:
        return "↑↓ choose · ←→ change · Enter start"

    def draw(self, width: int, height: int) -> list[Line]:
        rows: list[Line] = [[]]
        board = BOARDS[self._values["game"]]
        for index, key in enumerate(self._fields()):
            picked = height > 0 and self.cursor == (index, 0)
            value = f"‹ {self._shown(key)} ›" if picked else f"  {self._shown(key)}"
            rows.append(
                line(f"  {'▶' if picked else ' '} ", "turn")
                + cell(self._label(key), 21)
                + line(value, "selected" if picked else "strong")
                + line(f"  {self._remark(key)}", "faint")
            )
        pitch = line(f"    {board.title}: {board.pitch}.")
        return [*rows, [], pitch]

    def describe(self) -> list[str]:
        settings = " ".join(f"{key}={self._shown(key)}," for key in self._fields())
        return [f"Now: {settings[:-1]}.", f"Games: {listing(GAMES)}."]

    def content_key(self) -> object:
        return tuple(self._values.items())

    def prompt(self) -> Line:
        return line(f"Enter starts. Or type changes, such as: {self.example}")

    def commands(self) -> list[Command]:
        return [
            Command("start", "starts with these settings", self.start),
            Command("back", "goes back", lambda _: self._back(), "escape"),
        ]

    def choices(self) -> list[list[str]]:
        return [["start"] for _ in self._fields()]

    def completions(self) -> list[str]:
        return [*GAMES, "unrated", *(f"{key}=" for key in list(self._fields())[1:])]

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
        self._submit()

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

    def _options(self) -> dict[str, str]:
        """Map the fields that are the game's options to the names of those options."""
        return {option: option for option in BOARDS[self._values["game"]].option_words}

    def _game_fields(self) -> dict[str, Sequence[Any]]:
        return {"game": list(GAMES), "players": GAMES[self._values["game"]].player_counts}

    def _option_fields(self) -> dict[str, Sequence[Any]]:
        values = BOARDS[self._values["game"]].option_values
        return {key: values.get(option, YES_OR_NO) for key, option in self._options().items()}

    def _value(self, key: str) -> Any:
        if key in self._values:
            return self._values[key]
        defaults = GAMES[self._values["game"]].default_options(self._values["players"])
        return defaults[self._options()[key]]

    def _label(self, key: str) -> str:
        words = BOARDS[self._values["game"]].option_words
        return words[self._options()[key]] if key in self._options() else key.title()

    def _remark(self, key: str) -> str:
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
        elif key in ("clock", "break"):
            value = 0 if value in ("none", False) else _seconds(key, str(value))
        elif key in ("rated", "final") and type(value) is not bool:
            raise UserError(f"{key} must be yes or no.")
        elif value not in fields[key] or type(value) is not type(fields[key][0]):  # True == 1
            names = [choice for choice in fields[key] if isinstance(choice, str)]
            raise unknown_name(str(value), names, f"{key} must be {_allowed(fields[key])}.")
        self._change(key, value)

    def _change(self, key: str, value: Any) -> None:
        """Set a field, and clamp the number of players to what the game allows."""
        self._values[key] = value
        counts, players = GAMES[self._values["game"]].player_counts, self._values["players"]
        self._values["players"] = min(counts, key=lambda count: abs(count - players))

    def _setup(self) -> Setup:
        values = self._values
        options = {option: values.get(key) for key, option in self._options().items()}
        try:
            return Setup.of(values["game"], values["players"], options)
        except Refusal as refusal:
            raise UserError(refusal.message.replace("`", "").replace("options.", "")) from None


def _allowed(values: Sequence[Any]) -> str:
    is_long = len(values) > _LISTED_VALUES
    return f"from {values[0]} to {values[-1]}" if is_long else listing(values)


def _seconds(key: str, typed: str) -> int:
    seconds = parse_duration(typed)
    if seconds is None or seconds > DAY:
        raise UserError(
            f"Give the {key} in whole seconds or with units, up to {format_duration(DAY)}: "
            f"{key}=30, {key}=2m or {key}=1h30m"
        )
    return seconds


def _words(typed: str) -> list[str]:
    """Split a line into words, keeping `rounds = 2`, `clock=1 h 30 min` and `rated no` whole."""
    typed = re.sub(r"\s*=\s*", "=", typed)
    typed = re.sub(r"(?i)(?<!\S)(rated|final)\s+(yes|no|on|off|true|false)(?!\S)", r"\1=\2", typed)
    typed = _TIME_WITH_UNITS.sub(
        lambda found: f"{found['key']}={''.join(found['time'].split())} ", typed
    )
    return typed.split()


def _paired(words: list[str]) -> list[str]:
    """Join keys to their values, so that `clock 30` becomes `clock=30`."""
    valued = {"game", "players", "bots", "clock", "password", "rounds", "game_rounds", "break"}
    valued |= {key for board in BOARDS.values() for key in board.option_values}
    paired: list[str] = []
    for word in words:
        if paired and fold(paired[-1]).replace("-", "_") in valued:
            paired[-1] += f"={word}"
        else:
            paired.append(word)
    return paired
