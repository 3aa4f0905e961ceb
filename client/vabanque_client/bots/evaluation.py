"""`evaluate` measures how often one bot beats another, over many games with no server."""

import itertools
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from attrs import field, frozen

from vabanque_protocol.games import Setup

from ..confidence import interval
from ..parallel import MOST_JOBS, CannotSend, WorkerDied, map_in_processes, with_progress
from .api import Bot
from .arguments import check_integer, check_seed, check_setup, wrong
from .offline import Result, as_bot, name_of, play_named

Entry = Bot | type[Bot] | str


@frozen
class Evaluation:
    """This is a bot's share of the wins, with its 95% interval. An even share is 1 / players."""

    share: float
    low: float
    high: float
    games: int
    records: list[str] = field(factory=list, repr=False, eq=False)
    """Each game's JSON, as in `Result.record`. In game `i` the bot has seat `i % players`."""

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write each record to a new file, for `vabanque --review FOLDER`. Raises `OSError`."""
        if not isinstance(folder, str | os.PathLike):
            raise wrong("folder", "a folder's path", folder)
        folder = Path(folder).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        # They go after any that are there, since a review takes the last as the newest.
        numbers = (path.stem.removeprefix("game-") for path in folder.glob("game-*.json"))
        last = max((int(number) for number in numbers if number.isdecimal()), default=0)
        for number, record in zip(itertools.count(last + 1), self.records):
            with (folder / f"game-{number:05}.json").open("x", encoding="utf-8") as file:
                file.write(record)


def evaluate(
    game: str,
    bot: Entry,
    rival: Entry,
    *,
    games: int,
    players: int = 4,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
    jobs: int = 1,
) -> Evaluation:
    """Play `bot` in each seat in turn, with `rival` in all the others. A tie is split.

    Each is a built-in strategy's name, an instance, or a class, which is made anew for each seat
    and game. `jobs` processes play, each with its own copy of both. Raises `ValueError` for a
    wrong argument, and `BotError`.
    """
    setup = check_setup(game, players, options)
    games, jobs = check_integer("games", games, 1), check_integer("jobs", jobs, 1)
    seeds = Random(check_seed(seed))
    schedule = [
        (number % setup.players, None if seed is None else seeds.getrandbits(64))
        for number in range(games)
    ]
    with _sent_by_value([bot, rival] if jobs > 1 else []):
        played = map_in_processes(partial(_play, setup, bot, rival), schedule, min(jobs, MOST_JOBS))
        try:
            results = list(with_progress(played, games))
        except CannotSend as error:
            raise ValueError(
                f"With jobs={jobs} both bots are copied to other processes, and one cannot be "
                f"({error}). Give its class, and let `__init__` open what it needs. Or use jobs=1."
            ) from error
        except WorkerDied as error:
            raise RuntimeError(f"{error} With jobs=1 you may see why.") from error
    wins = sum(
        1 / len(result.winners)
        for (seat, _), result in zip(schedule, results, strict=True)
        if seat in result.winners
    )
    share = wins / games
    low, high = interval(wins, games)
    # Rounding can leave a share of 0 or 1 just outside its interval.
    low, high = min(low, share), max(high, share)
    return Evaluation(share, low, high, games, [result.record for result in results])


def instance_of(entry: Entry) -> Bot | str:
    return entry() if isinstance(entry, type) else entry


def _play(setup: Setup, bot: Entry, rival: Entry, game: tuple[int, int | None]) -> Result:
    """Play one game. Only the rivals' names get a number, so a review can tell the bot by name."""
    own_seat, seed = game
    seats = range(setup.players)
    entries = [(bot, "bot") if seat == own_seat else (rival, "rival") for seat in seats]
    bots = [as_bot(instance_of(entry), argument) for entry, argument in entries]
    names = [name_of(bots[seat]) + ("" if seat == own_seat else f" {seat + 1}") for seat in seats]
    return play_named(setup, bots, names, seed)


@contextmanager
def _sent_by_value(entries: list[Entry]) -> Iterator[None]:
    """Have the code of a bot copied too if it was loaded from a path, and cannot be imported."""
    with ExitStack() as undo:
        kinds = (entry if isinstance(entry, type) else type(entry) for entry in entries)
        for name in {base.__module__ for kind in kinds for base in kind.__mro__}:
            if name in sys.modules and name != "__main__" and not _can_be_imported(name):
                import cloudpickle

                if name not in cloudpickle.list_registry_pickle_by_value():
                    cloudpickle.register_pickle_by_value(sys.modules[name])
                    undo.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        yield


def _can_be_imported(name: str) -> bool:
    """Return whether a new process would find this module, or its package, where we did."""
    top = name.partition(".")[0]
    specs = (finder.find_spec(top, None) for finder in sys.meta_path)
    found, own = next(filter(None, specs), None), getattr(sys.modules.get(top), "__spec__", None)
    return bool(found and own and found.origin == own.origin)
