"""This module has the commands with which an organiser runs a tournament."""

import math
import re
from collections.abc import Callable
from functools import partial

from attrs import define, field

from vabanque_protocol.text import counted, isolate, listing, printable, quote
from vabanque_protocol.wire.messages import TableInfo, TournamentRow
from vabanque_protocol.wire.requests import (
    AddRound,
    FinishGame,
    FinishTournament,
    GivePlace,
    PauseTournament,
    RemoveEntrant,
    Request,
    StartRound,
)

from ...arguments import typed_name, typed_room
from ...errors import UserError, unknown_name
from ...state.people import name_key
from ...state.server import ServerState
from ...state.tournaments.tournament import TournamentState
from ..base import Command
from .drawing import some_names

_CONFIRM_TIME = 60

# It takes the word that agrees, what would happen, and the action.
Confirm = Callable[[str, str, Callable[[], None]], None]


def typed_table(tournament: TournamentState, typed: str, word: str) -> tuple[int, TableInfo]:
    """Find a table by a player's name, its number or its room's code, and return its number too."""
    tables, key = list(enumerate(tournament.info.tables, 1)), name_key(typed)
    number = re.sub(r"^table\s*", "", key)
    found = [(n, t) for n, t in tables if number == str(n) or typed_room(typed) == t.room]
    found = found or [(n, t) for n, t in tables if key in map(name_key, t.names)]
    if not typed and len(tables) == 1:
        return tables[0]
    if len(found) != 1:
        raise UserError(f"Type {word} and a table's number, up to {len(tables)}, or a name there.")
    return found[0]


@define(eq=False)
class OrganiserCommands:
    """These commands start rounds, and deal with people who come, go or get stuck."""

    _tournament: TournamentState
    _server: ServerState
    _confirm: Confirm
    _now: Callable[[], float]
    _warned_of: set[str] = field(factory=set, init=False)  # those who are away
    _warned_at: float = field(default=-math.inf, init=False)

    def offers(self) -> list[tuple[object, Command, str]]:
        """List each command with whether an organiser has it now, and when they do."""
        tournament, info = self._tournament, self._tournament.info
        playing, is_open = info.state == "playing", not tournament.ended
        start = Command("start", "starts the next round", self._start, in_toolbar=True)
        pause = Command("pause", "stops all tables, or holds the break", partial(self._pause, True))
        resume = Command("resume", "ends the pause", partial(self._pause, False), in_toolbar=True)
        bots = Command("bots [TABLE]", "has bots finish a stuck game", self._finish_game)
        remove = Command("remove NAME", "puts a player out for good", self._remove)
        give = Command("give NAME to OTHER", "gives a place back to who lost it", self._give)
        add = Command("add", "adds a round", self._add_round)
        finish = Command("finish", "starts no further round", self._finish)
        counts_down = tournament.next_round_at is not None
        return [
            (info.state == "waiting", start, "once all games of a round have ended"),
            ((playing and not info.paused) or counts_down, pause, "in a round or a timed break"),
            (info.paused or tournament.is_break_held, resume, "during a pause"),
            (playing, bots, "during a round"),
            *((is_open, command, "until the end") for command in (remove, give, add)),
            (tournament.has_round_to_come, finish, "while a round is still to come"),
        ]

    def _start(self, _: str) -> None:
        away = self._tournament.away
        names = {row.name for row in away}
        if names and (self._now() > self._warned_at + _CONFIRM_TIME or names - self._warned_of):
            self._warned_of, self._warned_at = names, self._now()
            raise UserError(
                f"Away: {some_names(away)}. Whoever never comes to their game scores 0, "
                "and a bot plays it. Enter start again to go on."
            )
        self._warned_at = -math.inf
        self._server.send(StartRound(self._tournament.code))

    def _pause(self, on: bool, _: str) -> None:
        self._server.send(PauseTournament(self._tournament.code, on))

    def _finish_game(self, typed: str) -> None:
        number, table = typed_table(self._tournament, typed, "bots")
        if table.points is not None:
            raise UserError(f"Table {number} has finished already.")
        names = listing(map(isolate, table.names), "and")
        what = f"Bots finish table {number} for {names}. The game counts for them as it ends."
        self._ask("bots", what, FinishGame(table.room), f"Bots are finishing table {number}.")

    def _remove(self, typed: str) -> None:
        row = self._entrant(typed_name(typed, "remove"))
        if row is self._tournament.own_row:
            raise UserError("That is you. Type leave to sit out.")
        name = isolate(row.name)
        what = f"{name} is put out of the tournament for good. Their past games still count."
        self._ask("remove", what, RemoveEntrant(self._tournament.code, row.name), f"{name} is out.")

    def _give(self, typed: str) -> None:
        # A name may have the word in it.
        splits = [
            (typed[: to.start()], typed[to.end() :]) for to in re.finditer(r"(?i) to ", typed)
        ]
        if not splits:
            raise UserError("Type give, a name in the standings, to, and their new name in who.")
        old, new = next((split for split in splits if self._find(split[0])), splits[0])
        row, heir = self._entrant(old), typed_name(new, "give NAME to")
        done = f"{isolate(heir)} has the place and the points of {isolate(row.name)}."
        self._server.send_and_say(GivePlace(self._tournament.code, row.name, heir), done)

    def _add_round(self, typed: str) -> None:
        if name_key(typed) not in ("", "round", "a round", "1"):
            raise UserError("Type add alone, for one round more. For a player, type invite NAME.")
        rounds = counted(self._tournament.info.rounds + 1, "round")
        self._server.send_and_say(AddRound(self._tournament.code), f"It has {rounds} now.")

    def _finish(self, typed: str) -> None:
        if typed:
            raise UserError("Type finish alone, for the tournament. For one game, type bots TABLE.")
        is_playing = self._tournament.info.state == "playing"
        when = "when this round's games have ended" if is_playing else "now"
        what = f"The tournament ends {when}, and every game that was played counts."
        self._ask("finish", what, FinishTournament(self._tournament.code), "No round follows.")

    def _ask(self, word: str, what: str, request: Request, done: str) -> None:
        self._confirm(word, what, partial(self._server.send_and_say, request, done))

    def _find(self, typed: str) -> TournamentRow | None:
        rows = self._tournament.info.standings
        return next((row for row in rows if name_key(row.name) == name_key(typed)), None)

    def _entrant(self, typed: str) -> TournamentRow:
        if row := self._find(typed):
            return row
        names = [row.name for row in self._tournament.info.standings]
        raise unknown_name(typed, names, f"{quote(printable(typed))} is not in this tournament.")
