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
from ..errors import UnknownWord, UserError, unknown_name
from ..settings import LEVELS
from ..styled_text import Line, cell, line
from .base import Command, Screen

_CLOCKS = (0, 10, 20, 30, 60, 120, 300)
_LONGEST_CLOCK = 24 * 3600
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
    ) -> None:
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
                + line("  type: password=WORD" if key == "password" else "", "faint")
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
        return [*GAMES, *LEVELS, *(f"{key}=" for key in list(self._fields())[1:])]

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
        request = Create(game.name, players, options, 1000 * values["clock"], values["password"])
        self._start(request, values["bots"] if values["bots"] in LEVELS else None)

    def handle_text(self, typed: str) -> None:
        before = dict(self._values)
        words = re.sub(r"\s*=\s*", "=", typed).split()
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
        }

    def _value(self, key: str) -> Any:
        defaults = GAMES[self._values["game"]].default_options(self._values["players"])
        return {**defaults, **self._values}[key]

    def _shown(self, key: str) -> str:
        value = self._value(key)
        if key == "game":
            return BOARDS[value].title
        if key == "clock":
            return f"{value} seconds a move" if value else "none"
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
        fields = self._fields()
        if key not in fields:
            advice = f"Type {listing(GAMES)}, or set {listing(fields)}."
            raise UnknownWord(key, f"{quote(word)} is no setting.", advice)
        if key == "password":
            value = word.partition("=")[2]
            if len(value) > limits.PASSWORD_CHARACTERS:
                raise UserError(f"A password has at most {limits.PASSWORD_CHARACTERS} characters.")
        elif key == "clock":
            value = 0 if value in ("none", False) else value
            if type(value) is not int or value > _LONGEST_CLOCK:
                raise UserError(f"Give the clock in seconds, up to {_LONGEST_CLOCK}: clock=30")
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
