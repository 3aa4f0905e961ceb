import os
import re
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tests.helpers.arena import EXAMPLE, SHORT
from tests.helpers.league import BOT, LEAGUE, by_entrant, opened, outcome, rows, submit
from tests.helpers.processes import ROOT, SAMPLES, command, linux_only, run
from tests.helpers.runner import arena_process, wait_for
from vabanque_client.arena import cli
from vabanque_client.arena.league import rules
from vabanque_client.arena.league.folder import open_store
from vabanque_client.arena.league.store import LeagueError
from vabanque_client.arena.output import WriteErrors
from vabanque_client.arena.results import game_of
from vabanque_protocol.games.record import load_record


def play(league, **more):
    ended = outcome(**more)
    league.add(game_of([*league.playing][:3], ended), ended)


def games_by_label():
    return {row["entrant"]: int(row["games"]) for row in rows(LEAGUE / "standings.csv")}


def check_folder(games):
    """The two tables and the records tell of the same games."""
    seats = rows(LEAGUE / "games.csv")
    assert [(int(s["game"]), int(s["seat"])) for s in seats] == [
        (game + 1, seat) for game in range(games) for seat in range(3)
    ]
    files = sorted((LEAGUE / "records").iterdir())
    assert [file.name for file in files] == [f"riffifi-{n + 1:05}.json" for n in range(games)]
    rebuilt = []
    for record in (load_record(file.read_text()) for file in files):
        forfeits = {forfeit.seat: forfeit.reason for forfeit in record.forfeits or ()}
        for seat, name in enumerate(record.names):
            score = 0 if seat in forfeits else record.scores[seat]
            win = round(1 / len(record.winners), 6) if seat in record.winners else 0
            rebuilt.append((name, score, win, forfeits.get(seat, "")))
    assert rebuilt == [
        (s["entrant"], int(s["score"]), float(s["win"]), s["forfeit"]) for s in seats
    ]
    for row in rows(LEAGUE / "standings.csv"):
        own = [seat for seat in rebuilt if seat[0] == row["entrant"]]
        assert int(row["games"]) == len(own)
        assert float(row["wins"]) == pytest.approx(sum(seat[2] for seat in own), abs=1e-4)


def arena(*arguments):
    return run("vabanque-arena", "--league", LEAGUE, *arguments)


def stopped(arguments, number, games, delay=0.0):
    """Sends the signal once the league has that many games."""
    with arena_process("--league", LEAGUE, *arguments) as process:
        wait_for((LEAGUE / "records" / f"riffifi-{games:05}.json").exists)
        time.sleep(delay)
        process.send_signal(number)
        return process.stdout.read(), process.wait()


@pytest.mark.slow
def test_a_class_from_its_folders_to_the_report(monkeypatch):
    notes = BOT.replace("return", "print('<hi>'); open('notes', 'w').close(); return")
    submit("Zoë", {"bot.py": notes})
    submit("ben", {"command.txt": "python raw.py {address} {room}", "raw.py": EXAMPLE})
    submit("cy", {"bot.py": "class Bot(:"})
    submit("di", {})
    monkeypatch.setenv("PATH", str(Path(command("python")).parent), prepend=os.pathsep)
    flags = ["--league", LEAGUE, *SHORT, "--games", 1, "--turn-ms", 30_000, "--start-ms", 60_000]
    result = run("vabanque-arena", *flags, "class/*", "steady")
    assert (result.returncode, result.stderr) == (0, "")
    check_folder(1)
    table = rows(LEAGUE / "standings.csv")
    columns = (SAMPLES / "results-1.csv").read_text().splitlines()[0].split(",")
    assert list(table[0]) == [*columns, "rating", "rating_low", "rating_high"]
    assert ",".join(rows(LEAGUE / "games.csv")[0]) == "game,seat,entrant,score,win,forfeit"
    assert all(file.read_bytes().startswith(b"\xef\xbb\xbf") for file in LEAGUE.glob("*.csv"))
    assert [(row["entrant"], row["rating"]) for row in table[3:]] == [("cy", ""), ("di", "")]
    assert [row["faults"] for row in table] == ["0"] * 5
    ratings = [float(row["rating"]) for row in table[:3]]
    assert ratings == sorted(ratings, reverse=True)
    assert Path("class/Zoë/notes").exists()
    (log,) = (LEAGUE / "logs" / "Zoë").iterdir()
    assert "<hi>" in log.read_text(encoding="utf-8")
    page = (LEAGUE / "report.html").read_text(encoding="utf-8")
    assert all("SyntaxError" in text and "It is empty" in text for text in (result.stdout, page))


@pytest.mark.slow
@pytest.mark.heavy
def test_the_teachers_page_leads_from_the_example_class_to_the_report():
    shutil.copytree(ROOT / "examples" / "submissions", "submissions")
    page = (ROOT / "docs" / "arena.md").read_text(encoding="utf-8")
    commands = re.findall(r"(?m)^vabanque-arena (--league .*)", page)
    assert len(commands) == 3
    for line in commands:
        line = line.replace("400", "1").replace("600", "2").replace("--sandbox", "")
        result = run("vabanque-arena", *line.split(), "--turn-ms", 30_000, "--start-ms", 60_000)
        assert (result.returncode, result.stderr) == (0, "")
    played = by_entrant("league/standings.csv")
    assert [played[name]["games"] for name in ("ann", "ben", "cleo", "dev")] == ["2", "2", "2", "0"]
    assert [name for name, row in played.items() if row["faults"] != "0"] == ["cleo"]
    assert "IndexError" in Path("league/report.html").read_text(encoding="utf-8")


@linux_only
@pytest.mark.slow
def test_a_league_goes_on_after_kills_and_ctrl_c_and_a_late_entrant_catches_up():
    entrants, rng, kept = ["random", "greedy", "steady", "b=greedy"], Random(0), {}
    for jobs, number in ((1, signal.SIGKILL), (2, signal.SIGKILL), (1, signal.SIGINT)):
        arguments = ["--games", 1000, "--jobs", jobs, *entrants]
        output, status = stopped(arguments, number, len(kept) + 3, rng.random() / 10)
        now = {file: file.read_bytes() for file in (LEAGUE / "records").glob("*.json")}
        assert now.items() > kept.items()
        kept = now
    games = int(re.search(r"(\d+) of 1000 games \(stopped early\)", output)[1])
    assert (status, (LEAGUE / "report.html").exists()) == (130, True)
    check_folder(games)
    assert arena("--games", games + 5, *entrants, "late=steady").returncode == 0
    assert games_by_label()["late"] == 5
    result = arena("--games", 2, *entrants)
    assert (result.returncode, "raise --games" in result.stderr) == (0, True)
    assert f"{games + 5} of {games + 5} games" in result.stdout
    assert arena().stdout == result.stdout
    check_folder(games + 5)


@pytest.mark.slow
@pytest.mark.heavy
def test_a_comparison_stops_when_it_has_decided_and_stays_decided():
    results = [arena("--game", "vabanque", "--compare", "random", "steady") for _ in range(2)]
    assert "Decided: steady is stronger than random." in results[0].stdout
    assert results[1].stdout == results[0].stdout
    assert 20 <= len(list((LEAGUE / "records").iterdir())) < 100
    result = run("vabanque-arena", *SHORT, "--compare", "--games", 3, "random", "random")
    assert (result.returncode, "Undecided" in result.stdout) == (0, True)


@pytest.mark.slow
def test_without_a_league_the_heavy_libraries_stay_unloaded():
    script = "import sys, vabanque_client.arena.cli; print(*sys.modules)"
    loaded = set(run("python", "-c", script).stdout.split())
    assert loaded & {"numpy", "jinja2", "tqdm"} == {"tqdm"}


def test_a_second_arena_is_refused():
    with closing(open_store(LEAGUE, create=True)):
        result = arena(*SHORT, "random")
    assert (result.returncode, "Another arena" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("report.html", "would write over"),
        ("bot.py", "is a submission"),
        ("league.sqlite3", "not a database"),
    ],
)
def test_a_folder_that_is_something_else_is_left_alone(file, cause):
    folder = Path(submit("x", {file: "mine" * 100}))
    with pytest.raises(LeagueError, match=cause):
        open_store(folder, create=True)
    assert [path.read_text() for path in folder.iterdir()] == ["mine" * 100]


def test_a_submission_that_is_incomplete_fails_the_check():
    result = run("vabanque-arena", "--check", submit("ann", {}), submit("ben", {"a.pdf": ""}))
    assert result.returncode == 1
    assert all(part in result.stdout for part in ("It is empty", "It holds a.pdf", "0 of 2"))


def sample():
    LEAGUE.mkdir()
    shutil.copy(SAMPLES / "league-1.sqlite3", LEAGUE / "league.sqlite3")


def test_the_sample_of_version_1_opens_and_a_later_version_is_refused():
    sample()
    with opened():
        pass
    check_folder(6)
    assert games_by_label() == {"steady": 6, "gus": 6, "Zoë (v1)": 4, "Zoë": 2, "eve": 0}
    assert "thinking" in next((LEAGUE / "logs" / "Zoë").iterdir()).read_text(encoding="utf-8")
    with closing(sqlite3.connect(LEAGUE / "league.sqlite3")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(LeagueError, match="newer release"):
        open_store(LEAGUE, create=False)


def remembered(flags, monkeypatch):
    sample()
    monkeypatch.setattr("sys.argv", ["arena", "--league", "L", *flags.split(), "random"])
    parser = cli.parser()
    with closing(open_store(LEAGUE, create=False)) as store:
        return rules.with_remembered_flags(parser, parser.parse_intermixed_args(), store)


def test_a_flag_that_is_left_out_means_the_leagues_own(monkeypatch):
    args = remembered("--game RIFFIFI --start-ms 7 --jobs 2", monkeypatch)
    assert (args.players, args.turn_ms, args.games, args.start_ms) == (3, 5000, 6, 7)
    assert (dict(args.option)["rounds"], args.sandbox) == (1, False)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--game vabanque", "--game riffifi, not --game vabanque"),
        ("--players 4", "--players 3, not --players 4"),
        ("--turn-ms 1000", "--turn-ms 5000, not --turn-ms 1000"),
        ("--think-ms 5", "--think-ms 100, not --think-ms 5"),
        ("--memory-mb 64", "no --memory-mb, not --memory-mb 64"),
        ("--option rounds=2", "--option rounds=1, not --option rounds=2"),
    ],
)
def test_other_rules_are_refused_with_the_reason(flags, reason, monkeypatch):
    with pytest.raises(LeagueError, match=reason):
        remembered(flags, monkeypatch)


def edit(name, text="# new"):
    return lambda: submit("ann", {name: text})


def unpack_weights_saved_in_mid_run():
    edit("weights.txt")()
    shutil.copystat("class/ann/notes.txt", "class/ann/weights.txt")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "is_new"),
    [
        (edit("bot.py", BOT + "# new"), True),
        (edit("lib/helper.py"), True),
        (edit("weights.txt"), True),
        (edit("more.txt"), True),
        (unpack_weights_saved_in_mid_run, True),
        (lambda: Path("class/ann/weights.txt").unlink(), True),
        (edit("bot.py", BOT), False),
        (edit("__pycache__/bot.pyc"), False),
        (edit(".DS_Store"), False),
        (edit("notes.txt"), False),
        (edit("game-12.log"), False),
        (lambda: shutil.copytree(Path("class").rename("old"), "moved"), False),
    ],
)
@pytest.mark.parametrize("killed", [False, True])
def test_only_changed_files_start_a_new_version(change, is_new, killed):
    submit("ann", {"bot.py": BOT, "weights.txt": "1"})
    with opened("class/ann", "random", "greedy", killed=killed) as league:
        time.sleep(0.02)  # a file's time comes from a coarser clock
        submit("ann", {"notes.txt": "its own", "game-9.log": ""})
        play(league, out=[1])
        play(league)
    time.sleep(0.02)
    change()
    with opened(
        "moved/ann" if Path("moved").exists() else "class/ann", "random", "greedy"
    ) as league:
        play(league)
    others = {"random": 3, "greedy": 3}
    assert games_by_label() == others | ({"ann (v1)": 2, "ann": 1} if is_new else {"ann": 3})
    check_folder(3)


def test_no_file_is_the_own_of_an_entrant_that_runs_on_a_copy():
    submit("ann")
    for weights in "12":
        with opened("class/ann", "random", "greedy", on_copies=True) as league:
            time.sleep(0.02)
            edit("weights.txt", weights)()
            play(league)
    assert games_by_label()["ann (v1)"] == 1


def test_a_version_that_never_played_leaves_no_trace():
    for files, games in [({}, 0), ({"bot.py": BOT}, 1), ({"command.txt": ""}, 0)]:
        with opened(submit("ann", files), "random", "greedy") as league:
            for _ in range(games):
                play(league)
    assert games_by_label() == {"ann (v1)": 1, "random": 1, "greedy": 1, "ann": 0}


def test_an_entrant_that_changes_in_mid_run_sits_out(capsys):
    with opened(submit("ann"), submit("ben"), "greedy") as league:
        for name, text in (("ann", BOT + "# new"), ("ben", BOT)):
            os.utime(Path(submit(name, {"bot.py": text}), "bot.py"), (1, 1))
        assert not league.confirm([0, 1, 2])
        assert list(league.playing) == [1, 2]
    assert "ann has just changed" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["games.csv", "standings.csv", "records", "logs"])
def test_a_file_that_cannot_be_written_loses_nothing(name):
    errors, path = WriteErrors(), LEAGUE / name
    with opened("random", "greedy", "steady", errors=errors) as league:
        play(league, log="one")
        path.rename("held")
        path.mkdir() if path.suffix else path.touch()
        play(league, log="two")
    assert any(name in message for message in errors.unresolved.values())
    path.rmdir() if path.suffix else path.unlink()
    Path("held").rename(path)
    (LEAGUE / "records" / ".riffifi-00002.json.0123abcd.new").touch()
    with opened():
        pass
    check_folder(2)
    assert Counter(log.read_text() for log in LEAGUE.glob("logs/*/*")) == {"one\n": 3, "two\n": 3}


def test_every_system_takes_the_names_of_the_log_folders_and_tells_them_apart():
    labels = ["NUL", "com¹", "a:b?", "A*B.", "Zoe\u0308", "ZOË"]
    with opened(*(f"{label}=random" for label in labels)) as league:
        for lineup in ([0, 1, 2], [3, 4, 5]):
            ended = outcome(log="hello")
            league.add(game_of(lineup, ended), ended)
    folders = {path.name for path in (LEAGUE / "logs").iterdir()}
    assert folders == {"NUL_", "com¹_", "a_b_", "A_B_-2", "Zoë", "ZOË-2"}
