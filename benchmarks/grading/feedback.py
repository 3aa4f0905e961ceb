"""This benchmark times the writing of 300 students' pages, and measures their size.

For each game, it stores a league of 3,000 games for four under the default rules. The games are
drawn from 40 real ones between house bots. Every fifth student's bot crashes in three ways, and
every seventh is late, so that their pages hold more games. It then times `vabanque-arena --league
DIR`, which opens the league and writes its tables, its report and every page. That time is the
median of three runs.

It exits 1 at 30 s, or at a page of 1 MB.
"""

import argparse
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

import vabanque
from vabanque_client.arena.entrants import read_entrants
from vabanque_client.arena.league.league import League
from vabanque_client.arena.league.store import LeagueStore
from vabanque_client.arena.league.versions import VersionTracker
from vabanque_client.arena.output import WriteErrors
from vabanque_client.arena.play.conduct import Conduct, Fault, FaultKind
from vabanque_client.arena.play.job import TURN_MS, Outcome
from vabanque_client.arena.results import game_of
from vabanque_client.arena.schedule import Schedule
from vabanque_client.bots.strategies.budget import THINK_MS
from vabanque_protocol.games import GAMES
from vabanque_protocol.games.record import load_record

ARENA = str(Path(sysconfig.get_path("scripts"), "vabanque-arena"))
MOST_SECONDS, MOST_BYTES = 30, 1_000_000
BOT = "class Bot:\n    def move(self, turn):\n        return turn.legal[0]\n"
CRASH = Fault(FaultKind.EXITED, "it exited with status 1 before the game's end")


def conduct_of(student: int, folder: Path, rng: Random) -> Conduct:
    if student % 5 == 0 and rng.random() < 0.3:
        frame = f'  File "{folder / "bot.py"}", line {rng.randint(1, 3)}, in move'
        trace = f"Traceback (most recent call last):\n{frame}\nKeyError: {rng.randrange(9)}"
        return Conduct(CRASH, disqualified=True, error_output=trace, log=trace)
    return Conduct(timeouts=int(student % 7 == 0 and rng.random() < 0.2))


def build(folder: Path, game: str, students: int, games: int) -> Path:
    works, rng = [folder / "class" / f"Student {n + 1}" for n in range(students)], Random(1)
    for work in works:
        work.mkdir(parents=True)
        (work / "bot.py").write_text(f"{BOT}# {work.name}")
    bots = ["steady", "greedy", "random", "random"]
    records = [load_record(vabanque.play(game, bots, seed=seed).record) for seed in range(40)]
    (folder := folder / "league").mkdir()
    with closing(LeagueStore(folder)) as store:
        clocks = {"turn_ms": TURN_MS, "think_ms": THINK_MS}
        store.save_settings({"game": game, "players": 4, "options": records[0].options, **clocks})
        entrants = read_entrants(list(map(str, works)))
        tracker = VersionTracker(store, folder, entrants)
        league = League(folder, store, tracker, entrants, WriteErrors())
        schedule = Schedule(4, rng)
        for _ in range(games):
            lineup = sorted(schedule.next(range(students)))  # so the first are the strongest
            outcome = Outcome(rng.choice(records), [conduct_of(n, works[n], rng) for n in lineup])
            league.add(game_of(lineup, outcome), outcome)
    return folder


def seconds_to_write(league: Path) -> tuple[float, float]:
    """Return the seconds on the clock, and those of CPU, which Windows does not tell."""
    began, cpu = time.perf_counter(), sum(os.times()[2:4])
    command = [ARENA, "--league", str(league)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - cpu


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the leagues in")
    args = parser.parse_args()
    passed = True
    for game in GAMES:
        with tempfile.TemporaryDirectory() as scratch:
            league = build(Path(args.keep or scratch, game), game, args.students, args.games)
            runs = [seconds_to_write(league) for _ in range(args.runs)]
            seconds, cpu = map(statistics.median, zip(*runs, strict=True))
            sizes = [page.stat().st_size for page in (league / "feedback").iterdir()]
            print(
                f"{game}: {len(sizes)} pages in {seconds:.1f} s ({cpu:.1f} of CPU). A page has "
                f"{statistics.median(sizes) / 1000:.0f} kB in the median, and at most "
                f"{max(sizes) / 1000:.0f} kB. The report has "
                f"{(league / 'report.html').stat().st_size / 1000:,.0f} kB.",
                flush=True,
            )
        passed &= len(sizes) == args.students and seconds < MOST_SECONDS and max(sizes) < MOST_BYTES
    sys.exit(0 if passed else "A target was missed.")


if __name__ == "__main__":
    main()
