"""`--check` tests each entrant on every game and unusual frame delivery, and reports failures."""

from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.base import Options
from vabanque_protocol.text import listing
from vabanque_protocol.wire.requests import Terms

from .play.conduct import Conduct, FaultKind, quoted
from .play.deliveries import ODD_DELIVERIES, Delivery, LostConnection
from .play.job import Entrant, GameJob, JobSettings, Outcome, StandingResult, StandingTrial
from .play.runner import GameRunner

Size = tuple[str, int]  # a game, and its number of players
Play = Callable[[GameJob], Outcome]
Stand = Callable[[GameJob, int], StandingResult]

_RESUME_MS = 1500  # the clock for that trial, which runs out three times if it does not resume
_LONGEST_CLAIM_MS = 10_000  # the most time that a standing bot's terms can get it
_RIVAL = Entrant("random", "random")
_FIXES = {
    FaultKind.BAD_REQUEST: "Do as that message says. PROTOCOL.md has every request.",
    FaultKind.EXITED: "Play on until `game_over`, then exit 0. Its error output, if any, follows.",
    FaultKind.FLOODED: "Print less: under 1 MiB in a game.",
    FaultKind.LEFT: "Stay connected and in the room until `game_over`.",
    FaultKind.NO_SEAT: (
        "Connect to {address}, which is HOST:PORT. Send `hello`, then `join` with `room` {room}. "
        "A frame is a 4-byte big-endian length and a msgpack map."
    ),
    FaultKind.OVER_LIMIT: "Use less, or ask the organiser for a higher limit.",
    FaultKind.TOO_SLOW: (
        "Answer each `turn` with a `move` that has its `room`, its `step` and one of its `legal`."
    ),
}
# The author of a class writes no frames.
_CLASS_FIXES = _FIXES | {
    FaultKind.EXITED: "Return one of `turn.legal` from every call of `move`. Its error follows.",
    FaultKind.NO_SEAT: "Make the import and `__init__` quick, and free of errors.",
    FaultKind.TOO_SLOW: "Return from `move` within `turn.ms_left`. Look for an endless loop.",
}
_STANDING_FIXES = {
    StandingTrial.INVITATION: (
        "`joined` comes unasked. Answer each `turn` with its own `room`. "
        "Without a clock, it has no `ms_left`."
    ),
    StandingTrial.REMATCH: "Stay connected after `game_over`, and play in the next room.",
    StandingTrial.SEVERAL: (
        "Turns of several rooms come mixed. Keep what you know by `room`, or set `at_once` to 1."
    ),
    StandingTrial.LOST_SEAT: "The error `kicked` ends one room. Forget that room, and stay on.",
    StandingTrial.TOURNAMENT: "Skip `tournament` pushes, which have no `room`, and play on.",
    StandingTrial.LOST_CONNECTION: (
        "Connect again about once a second. Say `hello` with the `token` of your `welcome`, "
        "and with `stand`. Your turn is then sent again."
    ),
    StandingTrial.REPLACED: "Exit on `replaced`, or two copies will keep throwing each other out.",
}
_HELD = (
    "It writes a frame's length and body apart, so TCP holds each move back for about 40 ms. "
    "Write both at once, or set TCP_NODELAY."
)


def sizes(game: str | None, players: int | None) -> list[Size]:
    """Return the games and player counts to check. Raises `ValueError` if there are none."""
    games = [game] if game else list(GAMES)
    every = [(name, count) for name in games for count in GAMES[name].player_counts]
    if chosen := [size for size in every if players in (None, size[1])]:
        return chosen
    counts = listing(sorted({count for _, count in every}))
    raise ValueError(f"--players must be {counts} for {listing(games)}.")


def check_options(sizes: Sequence[Size], options: Options) -> None:
    """Raise `Refusal` unless some game has each option, and it suits all that have it."""
    known = {key for game, players in sizes for key in GAMES[game].default_options(players)}
    for game, players in sizes:
        foreign = known - GAMES[game].default_options(players).keys()
        Setup.of(game, players, {key: options[key] for key in options if key not in foreign})


def check_all(
    runner: GameRunner, entrants: Sequence[Entrant], sizes: Sequence[Size], options: Options
) -> list["Check"]:
    """Check the entrants, and print the findings. Return the checks that ran to their end."""
    checks = [Check(entrant, sizes, runner.settings, options) for entrant in entrants]

    def run(check: Check) -> list[str]:
        """Print a lone entrant's lines at once, but buffer those of several so they do not mix."""
        if len(checks) > 1:
            return [f"== {check.label}", *check.run(runner.play, runner.try_standing), ""]
        for line in check.run(runner.play, runner.try_standing):
            print(line, flush=True)
        return []

    finished = []
    for index, block in runner.each(run, enumerate(checks)):
        finished.append(index)
        for line in block:
            print(line, flush=True)
    return [checks[index] for index in sorted(finished)]


class Check:
    """This conformance check plays one entrant's trials, and collects the failures."""

    def __init__(
        self,
        entrant: Entrant,
        sizes: Sequence[Size],
        settings: JobSettings,
        options: Options | None = None,
    ) -> None:
        self.label = entrant.label
        self.failed: list[str] = []
        self._entrant = entrant
        self._sizes = sizes
        self._options = options or {}
        self._settings = evolve(settings, strict=True)
        self._notes: list[str] = []

    @property
    def passed(self) -> bool:
        return not self.failed

    def run(self, play: Play, stand: Stand) -> Iterator[str]:
        """Play the trials, and yield the lines to print as each game ends."""
        if self._entrant.problem:
            self.failed.append("loading")
            yield "FAIL  loading: it cannot load."
            yield from quoted(self._entrant.problem)
            return
        yield from self._trials(play, stand)
        yield from (f"note  {note}" for note in dict.fromkeys(self._notes))
        if self.failed:
            yield f"{len(self.failed)} failed. --trace shows every frame."
        else:
            yield f"{self.label} passes every check."

    def _trials(self, play: Play, stand: Stand) -> Iterator[str]:
        good = []
        first = play(self._job(self._sizes[0], Delivery)).conduct[-1]
        is_changed = first.terms and self._keep_to(first.terms)
        if not self._sizes:
            self.failed.append("its terms")
            yield "FAIL  its terms: its `stand` takes none of the games and sizes that are checked."
            return
        for size in self._sizes:
            is_played = size == self._sizes[0] and not is_changed
            conduct = first if is_played else play(self._job(size, Delivery)).conduct[-1]
            yield from self._verdict(f"{size[0]} for {size[1]}", Delivery, conduct)
            if not conduct.took_seat and size == self._sizes[0]:
                return  # nothing else could be told
            if not conduct.fault:
                good.append(size)
        # An odd delivery tells something only on a game that the entrant plays with plain frames.
        if not good:
            return
        for delivery in ODD_DELIVERIES:
            conduct = play(self._job(good[0], delivery)).conduct[-1]
            yield from self._verdict(delivery.trial, delivery, conduct)
        if first.terms:
            yield from self._standing_trials(stand, good[0])
        elif self._entrant.command:
            job = self._job(good[0], LostConnection)
            job = evolve(job, settings=evolve(job.settings, turn_ms=_RESUME_MS, strict=False))
            self._note_resuming(play(job).conduct[-1])

    def _keep_to(self, terms: Terms) -> bool:
        """Narrow the check to a standing bot's terms. Return whether the first game changes."""
        before = self._sizes[0], self._settings
        self._sizes = [
            (game, players)
            for game, players in self._sizes
            if game in (terms.games or [game]) and players in (terms.players or [players])
        ]
        turn_ms = max(self._settings.turn_ms, min(terms.least_turn_ms, _LONGEST_CLAIM_MS))
        self._settings = evolve(self._settings, turn_ms=turn_ms)
        return (*self._sizes[:1], self._settings) != before

    def _standing_trials(self, stand: Stand, size: Size) -> Iterator[str]:
        job = self._job(size, Delivery)
        is_long = "rounds" in GAMES[job.game].default_options(size[1])
        options = {"rounds": 1} if is_long else {}
        result = stand(evolve(job, options=options, entrants=[self._entrant]), size[1])
        for trial in result.tried:
            name, fault = f"standing, {trial}", result.conduct.fault
            if fault and trial == result.tried[-1]:
                yield from self._failure(name, result.conduct, _STANDING_FIXES[trial])
            else:
                yield f"ok    {name}"

    def _job(self, size: Size, delivery: type[Delivery]) -> GameJob:
        game, players = size
        # The largest table also has every option that is a switch turned on.
        is_largest = players == GAMES[game].player_counts[-1]
        defaults = GAMES[game].default_options(players)
        options: Options = {key: is_largest for key, value in defaults.items() if value is False}
        options |= {key: value for key, value in self._options.items() if key in defaults}
        seats = [_RIVAL] * (players - 1) + [self._entrant]
        settings = evolve(self._settings, delivery=delivery.trial)
        return GameJob(game, options, seats, settings)

    def _verdict(self, name: str, delivery: type[Delivery], conduct: Conduct) -> list[str]:
        self._note_habits(conduct)
        if not conduct.fault:
            return [f"ok    {name}"]
        return self._failure(name, conduct, self._fix(delivery, conduct.fault.kind))

    def _failure(self, name: str, conduct: Conduct, fix: str) -> list[str]:
        assert conduct.fault
        self.failed.append(name)
        return [
            f"FAIL  {name}: {conduct.fault.text}",
            f"      Fix: {fix}",
            *quoted(conduct.error_output),
        ]

    def _fix(self, delivery: type[Delivery], kind: FaultKind) -> str:
        if not self._entrant.file:
            return delivery.fix or _FIXES[kind]
        # A class reads no frames. If it fails only now, it has a fault that shows in some games.
        return (
            f"{delivery.fix} {_CLASS_FIXES[kind]}" if delivery.changes_turn else _CLASS_FIXES[kind]
        )

    def _note_habits(self, conduct: Conduct) -> None:
        """Record behaviour that is allowed, but that the author should know about."""
        if self._entrant.strategy:
            return
        if conduct.took_seat and conduct.asked_seat is None and not conduct.terms:
            self._notes.append("It does not ask for {seat}. The arena seats it there anyway.")
        if conduct.lingered and not conduct.fault and not conduct.terms:
            note = "It does not exit after `game_over`, so each game waits a second to end it."
            self._notes.append(note)
        if conduct.held_frames > max(2, conduct.moves / 2):
            self._notes.append(_HELD)

    def _note_resuming(self, conduct: Conduct) -> None:
        if conduct.resumed and not conduct.disqualified:
            note = "It resumes after a lost connection."
        else:
            note = (
                "It does not resume after a lost connection. The arena never needs that; "
                "for other servers, see Resuming in PROTOCOL.md."
            )
        self._notes.append(note)
