import csv
import itertools
import json
import shlex
import sys
from collections import Counter
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from tests.helpers.arena import SHORT, program
from tests.helpers.processes import SAMPLES, run
from vabanque_client.arena.entrants import BadEntrant, read_entrants
from vabanque_client.arena.play.conduct import Conduct
from vabanque_client.arena.play.job import Outcome
from vabanque_client.arena.schedule import lineups
from vabanque_client.arena.standings import Standings
from vabanque_protocol.games.record import load_record


def table():
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return {row["entrant"]: row for row in csv.DictReader(file)}


def outcome(scores, out=()):
    conduct = [Conduct(disqualified=seat in out) for seat in range(len(scores))]
    return Outcome(SimpleNamespace(scores=scores), conduct)


def test_a_tournament_with_every_kind_of_entrant():
    Path("mine.py").write_text("class Mine:\n    move = lambda self, turn: turn.legal[0]\n")
    Path("class.txt").write_text(f"# the class\r\n\r\n mine.py:Mine \r\n{program('raw')}", "utf-16")
    flags = [
        "--games",
        3,
        "--jobs",
        2,
        "--csv",
        "out.csv",
        "--records",
        "kept",
        "--turn-ms",
        20_000,
    ]
    result = run("vabanque-arena", *SHORT, *flags, "--trace", "=1+1=Steady", "@class.txt")
    assert result.returncode == 0
    rows = table()
    assert set(rows) == {"'=1+1", "mine.py:Mine", "raw"}
    assert [(row["games"], row["faults"]) for row in rows.values()] == [("3", "0")] * 3
    records = [load_record(path.read_text()) for path in Path("kept").iterdir()]
    assert sorted(record.names.index("raw") for record in records) == [0, 1, 2]
    scores = [record.scores[record.names.index("raw")] for record in records]
    assert float(rows["raw"]["mean_score"]) == pytest.approx(sum(scores) / 3)
    assert "not yet significant" in result.stdout
    frames = [json.loads(line) for line in result.stderr.splitlines()]
    assert sum(f.get("sent", {}).get("type") == "move" for f in frames) == 3 * 39


def test_a_record_does_not_credit_a_disqualified_entrant():
    entrant = f"idle={shlex.quote(sys.executable)} -c pass"
    result = run("vabanque-arena", *SHORT, "--games", 1, "--records", "kept", entrant, "random")
    assert "its command has no {address} or {room}" in result.stdout
    assert "random for idle" in load_record(Path("kept/riffifi-00001.json").read_text()).names


def test_the_disqualified_cannot_win_and_ties_are_split():
    assert outcome([9, 5, 5, 0], out=[0]).shares == [0, 0.5, 0.5, 0]
    assert outcome([0, 0, 0], out=[0, 1, 2]).shares == [0, 0, 0]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gredy", "Did you mean greedy"),
        ("mine.py", "mine.py:MyBot"),
        ("me=no-such-program {address}", "no program"),
        (f"me={shlex.quote(sys.executable)} -u gone.py", "no file gone.py"),
        (f"me={shlex.quote(sys.executable)} mine.py {{adress}}", "not {adress}"),
        ("me='unclosed", "closing quotation"),
        ("@gone.txt", "Cannot read"),
    ],
)
def test_a_mistyped_entrant_is_refused(spec, cause):
    Path("mine.py").write_text("class Mine:\n    def move(self, turn): ...\n")
    with pytest.raises(BadEntrant, match=cause):
        read_entrants(["random", spec])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_list_of_entrants_however_it_was_saved(encoding):
    Path("list").write_bytes("Zoë = GREEDY\r\n\r\n“random”\rrandom\t\n".encode(encoding))
    assert [(e.label, e.strategy) for e in read_entrants(["@list"])] == [
        ("Zoë", "greedy"),
        ("random", "random"),
        ("random 2", "random"),
    ]


@pytest.mark.parametrize(("entrants", "seats"), [(2, 4), (4, 4), (7, 3), (8, 4), (13, 5)])
def test_all_meet_and_sit_everywhere_about_equally_often(entrants, seats):
    games = list(itertools.islice(lineups(entrants, seats, Random(0)), 240))
    sat = Counter(place for game in games for place in enumerate(game))
    for entrant in range(entrants):
        counts = [sat[seat, entrant] for seat in range(seats)]
        assert max(counts) - min(counts) <= 3
    if entrants < seats:
        assert all(sorted(game) == [0, 1, 1, 1] for game in games)
    else:
        met = Counter(pair for game in games for pair in itertools.combinations(sorted(game), 2))
        assert len(met) == entrants * (entrants - 1) // 2
        assert max(met.values()) - min(met.values()) <= 5


@pytest.mark.parametrize("lineup", [[0, 1, 2, 3], [0, 1, 1, 1]])
def test_intervals_cover_an_even_share_95_times_in_100(lineup):
    rng, covered = Random(1), []
    for _ in range(600):
        standings = Standings("abcd"[: max(lineup) + 1])
        for _ in range(rng.randrange(20, 120)):
            standings.add(lineup, outcome([rng.randrange(40) for _ in lineup]))
        covered += [low <= 0.25 <= high for low, high in (r.interval() for r in standings.ranked())]
    assert 0.935 < sum(covered) / len(covered) < 0.975


def test_the_csv_is_as_its_sample_of_version_1():
    standings = Standings(["@ann", "b;=1", "cy"])
    for _ in range(10):
        standings.add([0, 1, 2], outcome([3, 2, 1]))
    assert standings.csv().splitlines() == (SAMPLES / "results-1.csv").read_text().splitlines()
    assert [line for line in standings.table() if "significant" in line] == [
        "The difference between b;=1 and cy is not yet significant."
    ]
