import itertools
import json
import shlex
import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from attrs import evolve

from support.league_model import play
from tests.helpers.arena import SHORT, program
from tests.helpers.league import by_entrant, outcome
from tests.helpers.processes import SAMPLES, linux_only, run
from vabanque_client.arena.output import WriteErrors, save_record, write_csv
from vabanque_client.arena.results import SeatResult, game_of, record_of
from vabanque_client.arena.schedule import Schedule
from vabanque_client.arena.standings import Standings
from vabanque_protocol.games.record import BadRecord, load_record


@pytest.mark.slow
def test_a_tournament_with_every_kind_of_entrant():
    Path("mine.py").write_text("class Mine:\n    move = lambda self, turn: turn.legal[0]\n")
    Path("class.txt").write_text(f"# the class\r\n\r\n mine.py:Mine \r\n{program('raw')}", "utf-16")
    flags = "--games 3 --jobs 2 --csv out.csv --records kept --turn-ms 20000".split()  # noqa: SIM905
    result = run("vabanque-arena", *SHORT, *flags, "--trace", "=1+1=Steady", "@class.txt")
    assert result.returncode == 0
    rows = by_entrant()
    assert set(rows) == {"'=1+1", "mine.py:Mine", "raw"}
    assert [(row["games"], row["faults"]) for row in rows.values()] == [("3", "0")] * 3
    records = [load_record(path.read_text()) for path in Path("kept").iterdir()]
    assert sorted(record.names.index("raw") for record in records) == [0, 1, 2]
    scores = [record.scores[record.names.index("raw")] for record in records]
    assert float(rows["raw"]["mean_score"]) == pytest.approx(sum(scores) / 3)
    assert "not yet significant" in result.stdout
    frames = [json.loads(line) for line in result.stderr.splitlines()]
    assert sum(f.get("sent", {}).get("type") == "move" for f in frames) == 3 * 39


@pytest.mark.slow
def test_a_forfeit_earns_nothing_and_what_cannot_load_plays_no_game():
    Path("out.csv").write_text("an earlier table")
    Path("typo.py").write_text("class Typo:\n    def move(self, turn)\n")
    idle = f"idle={shlex.quote(sys.executable)} -c pass"
    flags = ["--games", 1, "--records", "kept", "--csv", "out.csv"]
    result = run("vabanque-arena", *SHORT, *flags, "typo.py:Typo", idle, "random")
    assert result.returncode == 0
    assert "its command has no {address} or {room}" in result.stdout
    assert "typo.py:Typo cannot load" in result.stdout
    assert "SyntaxError" in result.stdout
    assert "replaces the table in out.csv" in result.stderr
    assert "--league" in result.stderr
    assert [(label, row["games"]) for label, row in by_entrant().items()] == [
        ("random", "2"),
        ("idle", "1"),
        ("typo.py:Typo", "0"),
    ]
    assert float(by_entrant()["idle"]["mean_score"]) == 0
    record = load_record(Path("kept/riffifi-00001.json").read_text())
    (forfeit,) = record.forfeits
    assert record.names[forfeit.seat] == "random for idle"
    assert forfeit.seat not in record.winners
    assert all(bool(made.stand_in) == (made.seat == forfeit.seat) for made in record.moves)


@pytest.mark.slow
@linux_only
def test_it_plays_with_standard_error_closed():
    closed = "import os, sys; os.close(2); sys.stderr = None"  # as Python starts after `2>&-`
    result = run("vabanque-arena", *SHORT, "--games", 1, "random", first=closed)
    assert (result.returncode, "1 of 1 games" in result.stdout) == (0, True)


def test_the_disqualified_cannot_win_and_ties_are_split():
    def shares(scores, out):
        ended = outcome(out=out)
        ended = evolve(ended, record=evolve(ended.record, scores=scores))
        return [(seat.win, seat.score) for seat in game_of(range(3), ended)]

    assert shares([9, 5, 5], out=[0]) == [(0, 0), (0.5, 5), (0.5, 5)]
    assert shares([9, 5, 5], out=[0, 1, 2]) == [(0, 0)] * 3


def test_the_record_has_the_forfeit_and_only_then_a_new_version():
    plain = record_of(outcome())
    assert (plain.version, "forfeits" in plain.dumps()) == (1, False)
    record = record_of(outcome(out=plain.winners))
    assert record.dumps() == (SAMPLES / "record-2-riffifi.json").read_text()
    assert load_record(record.dumps()) == record
    assert [record.scores[seat] for seat in record.winners] == [sorted(record.scores)[-2]]

    said = run("vabanque", "--plain", "--replay", SAMPLES / "record-2-riffifi.json", input="end\n")
    out, winner = record.names[plain.winners[0]], record.names[record.winners[0]]
    assert said.stdout.count(f"{out} forfeited: it left the game") == 2
    assert f"1. {winner}" in said.stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 1}, "`version` does not fit"),
        ({"forfeits": None}, "`version` does not fit"),
        ({"winners": []}, "`winners` does not fit"),
        ({"forfeits": [{"seat": 3, "reason": ""}]}, "seats of the game"),
        ({"forfeits": [{"seat": 0, "reason": ""}] * 2}, "each once"),
    ],
)
def test_a_damaged_forfeit_is_named(change, cause):
    record = json.loads((SAMPLES / "record-2-riffifi.json").read_text())
    with pytest.raises(BadRecord, match=cause):
        load_record(json.dumps(record | change))


@pytest.mark.parametrize("forfeited", [False, True])
def test_the_line_on_the_disqualified_needs_one(forfeited):
    standings = Standings("ab")
    standings.add([SeatResult(0, 1, 1), SeatResult(1, 0, 0, forfeited, "it flooded its output")])
    assert any("cannot win" in line for line in standings.lines()) == forfeited


def test_a_lost_record_stays_an_error_and_a_table_written_later_does_not(capsys):
    errors = WriteErrors()
    for folder in ("gone", "gone", "."):
        with errors.writing(Path("kept"), repairs=False):
            save_record(Path(folder), 1, outcome())
        with errors.writing(Path("out.csv")):
            write_csv(Path(folder, "out.csv"), "table")
    record = Path("gone/riffifi-00001.json")
    assert list(errors.unresolved.values()) == [
        f"Cannot write {record}: No such file or directory."
    ]
    assert len(capsys.readouterr().err.splitlines()) == 2


def lineups(schedule, entrants, games):
    return [schedule.next(range(entrants)) for _ in range(games)]


@pytest.mark.slow
@pytest.mark.parametrize(("entrants", "seats"), [(2, 4), (4, 4), (7, 3), (8, 4), (13, 5), (9, 6)])
@pytest.mark.parametrize("run_length", [240, 15])
def test_all_meet_and_sit_everywhere_about_equally_often(entrants, seats, run_length):
    games = []
    while len(games) < 240:
        schedule = Schedule(seats, Random(len(games)))
        for game in games:
            schedule.count(game)
        games += lineups(schedule, entrants, run_length)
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


@pytest.mark.parametrize(("early", "late"), [(8, 1), (8, 4), (4, 12), (1, 11)])
def test_late_entrants_catch_up_first_and_meet_the_others(early, late):
    schedule = Schedule(4, Random(0))
    before = lineups(schedule, early, 30)
    after = lineups(schedule, early + late, 200)
    assert all(sum(e >= early for e in game) >= min(late, 3) for game in after[:15])
    assert any(min(game) < early for game in after[:15])
    played = Counter(entrant for game in before + after for entrant in set(game))
    assert max(played.values()) - min(played.values()) <= 3


@pytest.mark.slow
@pytest.mark.parametrize("lineup", [[0, 1, 2, 3], [0, 1, 1, 1]])
def test_intervals_cover_an_even_share_95_times_in_100(lineup):
    rng, covered = Random(1), []
    for _ in range(600):
        standings = Standings("abcd"[: max(lineup) + 1])
        for _ in range(rng.randrange(20, 120)):
            standings.add(play(lineup, [0] * 4, rng, grain=0.1))
        covered += [low <= 0.25 <= high for low, high in (r.interval() for r in standings.ranked())]
    assert 0.935 < sum(covered) / len(covered) < 0.975


def test_the_csv_is_as_its_sample_of_version_1():
    standings = Standings(["@ann", "b;=1", "cy"])
    for _ in range(10):
        standings.add([SeatResult(0, 3, 1.0), SeatResult(1, 2, 0.0), SeatResult(2, 1, 0.0)])
    assert standings.csv().splitlines() == (SAMPLES / "results-1.csv").read_text().splitlines()
    assert [line for line in standings.lines() if "significant" in line] == [
        "The difference between b;=1 and cy is not yet significant."
    ]
