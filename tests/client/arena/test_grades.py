import re
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tests.helpers.arena import SHORT
from tests.helpers.course import moodle, save_folder, save_zip
from tests.helpers.league import BOT, by_entrant, rows, submit
from tests.helpers.processes import ROOT, SAMPLES, run
from vabanque_client.arena.course.causes import cause_of, missing_library
from vabanque_client.arena.course.labels import with_league_labels
from vabanque_client.arena.entrants import read_entrants
from vabanque_client.arena.league.ratings import fit
from vabanque_client.arena.schedule import Schedule

PATIENT = ["--turn-ms", 30_000, "--start-ms", 60_000]
HOUSE = "from vabanque import HouseBot\nclass Bot:\n    move = HouseBot('greedy').move\n"
ROSTER = "Identifier,Full name\n" + "".join(
    f"Participant {id},{name}\n"
    for id, name in enumerate(["Ann Lee", "Ann Lee", "=Cy", "Di", "Eve", "Fay"], start=1)
)
CLASS = {
    moodle("Ann Lee", 1): BOT,
    moodle("=Cy", 3): "import sklearn_2\n" + BOT,
    moodle("Di", 4): HOUSE,
    "Eve_5_assignsubmission_onlinetext/onlinetext.html": "",
    moodle("Gus", 9, "hw.zip"): {"hw/my_bot.py": BOT},
}


def league(*arguments, status=0):
    result = run("vabanque-arena", "--league", "L", *arguments)
    assert result.returncode == status, result.stderr
    return result


def grades():
    return {row["id"] or row["name"]: row for row in rows("L/grades.csv")}


def sample(version):
    Path("L").mkdir()
    shutil.copy(SAMPLES / f"league-{version}.sqlite3", "L/league.sqlite3")


@pytest.mark.slow
def test_from_a_download_to_the_grades_and_on_to_a_later_download():
    Path("roster.csv").write_text(ROSTER)
    flags = ["--roster", "roster.csv", "--anchor", "Steady", "--forbid-house-bots"]
    league(*SHORT, *PATIENT, "--games", 1, *flags, save_zip("a.zip", CLASS), "steady")
    first = grades()
    assert [(row["name"], row["status"], row["games"]) for row in first.values()] == [
        *[("Ann Lee", "rated", "1"), ("Ann Lee", "missing", "0"), ("'=Cy", "cannot load", "0")],
        *[("Di", "cannot load", "0"), ("Eve", "cannot load", "0"), ("Fay", "missing", "0")],
        ("Gus", "rated", "1"),
    ]
    notes = {"1": "work of Gus", "3": "pip install sklearn_2", "4": "forbidden", "9": "Not on"}
    assert [id for id, note in notes.items() if note not in first[id]["note"]] == []
    assert len({row["page"] for row in first.values()}) == 7
    assert float(by_entrant("L/standings.csv")["steady"]["rating"]) == 1500

    # Ann packs the same work anew, a namesake hands in, and Gus mends his.
    later = {name: text for name, text in CLASS.items() if "Ann" not in name and "Gus" not in name}
    later[moodle("Ann Lee", 1, "new.zip")] = {"x/bot.py": BOT, "x/.DS_Store": ""}
    later |= {moodle("Ann Lee", 2): BOT + "1", moodle("Gus", 9): BOT + "2"}
    league(save_folder("later", later), "steady")
    assert [grades()[id]["status"] for id in "1249"] == [
        *["rated", "not played", "cannot load", "not played"]
    ]
    assert (grades()["1"]["rating"], grades()["1"]["note"]) == (first["1"]["rating"], "")
    assert [label for label in by_entrant("L/standings.csv") if "(v" in label] == ["Gus (v1)"]


@pytest.mark.slow
def test_the_grading_pages_commands_work():
    save_zip("download.zip", {moodle("Ann Lee", 1): BOT, moodle("Di", 4): BOT + "1"})
    Path("roster.csv").write_text(ROSTER)
    page = (ROOT / "docs" / "grading.md").read_text(encoding="utf-8")
    results = []
    for line in re.findall(r"(?m)^vabanque-arena (.*)", page):
        line = re.sub(r"--games \d+", "--games 1", line).replace("--sandbox", "")
        results.append(run("vabanque-arena", *line.split(), "--option", "rounds=1", *PATIENT))
    assert [result.returncode for result in results] == [1, 0, 0]
    assert "2 of 6 students pass" in results[0].stdout
    people = [[(r["name"], r["id"]) for r in rows(f)] for f in ("check.csv", "league/grades.csv")]
    assert people[0] == people[1]


def test_the_check_counts_the_same_people_and_writes_them_down():
    Path("roster.csv").write_text(ROSTER)
    download = save_zip("a.zip", {moodle("Di", 4): HOUSE, moodle("=Cy", 3, "a.pdf"): ""})
    flags = ["--roster", "roster.csv", "--forbid-house-bots", "--csv", "out.csv"]
    result = run("vabanque-arena", "--check", "--option", "rounds=1", *flags, download)
    assert (result.returncode, "0 of 6 students pass" in result.stdout) == (1, True)
    assert "Ann Lee (2) is missing" in result.stdout
    assert rows("out.csv") == rows(SAMPLES / "check-1.csv")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--check --option runds=1", '"runds"'),
        ("--check --csv no/such/folder.csv", "Cannot write"),
        ("--check --roster a.csv --csv a.csv", "write over the roster"),
        ("--game riffifi --anchor steady", "need --league"),
        ("--game riffifi --league L --anchor stedy", "Did you mean steady"),
        ("--game riffifi --league L --anchor bo homework-1-bo=greedy", "mean homework-1-bo"),
        ("--game riffifi --league L --anchor class/ann class/ann", "anchor ann cannot load"),
        ("--game riffifi --league L --roster gone.csv", "Cannot read"),
    ],
)
def test_a_wrong_flag_is_refused_before_any_game(flags, cause):
    submit("ann", {})
    result = run("vabanque-arena", *flags.split(), "steady")
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("others", ["steady", "--league L steady greedy"])
def test_house_bots_do_not_play_on_alone_when_the_bot_cannot_load(others):
    me = submit("me", {"bot.py": "class Bot(:"})
    result = run("vabanque-arena", "--game", "riffifi", *PATIENT, me, *others.split())
    assert (result.returncode, "0 of 100 games" in result.stdout) == (1, True)
    assert "loading.py" not in result.stdout
    assert ("SyntaxError" in result.stdout, "me cannot load" in result.stderr) == (True, True)


def test_a_bot_in_a_package_can_import_its_neighbours_either_way():
    bot = "from . import a\nfrom src import b\nimport c\nraise SystemExit('all there')\n" + BOT
    files = {"src/bot.py": bot, "src/a.py": "", "src/b.py": "", "src/c.py": ""}
    result = run("vabanque-arena", "--check", *PATIENT, save_zip("ann.zip", files))
    assert "SystemExit: all there" in result.stdout


def test_a_league_of_version_1_takes_a_roster_and_an_anchor_and_keeps_a_teachers_file():
    sample(1)
    Path("L/grades.csv").write_text("name,my grade\n")
    Path("roster.csv").write_text("Name,ID\nZoe,1\nHal,2\n")
    league("--roster", "roster.csv", "--anchor", "gus")
    assert [(id, row["status"]) for id, row in grades().items()] == [
        *[("1", "rated"), ("2", "missing"), ("eve", "cannot load"), ("gus", "rated")]
    ]
    assert [float(grades()["gus"][c]) for c in ("rating", "rating_low")] == [1500, 1500]
    assert Path("L/grades-kept-1.csv").read_text() == "name,my grade\n"


def test_the_sample_of_version_2_opens():
    sample(2)
    said = league().stdout
    assert "steady is held at 1500" in said
    assert "7 students: 3 rated, 2 cannot load and 2 missing" in said
    assert ",".join(grades()["1"]) == "name,id,status,games,rating,rating_low,rating_high,note,page"
    assert [(id, row["status"]) for id, row in grades().items()] == [
        *[("1", "rated"), ("2", "missing"), ("3", "cannot load"), ("4", "rated")],
        *[("5", "cannot load"), ("6", "missing"), ("9", "rated")],
    ]
    assert "house bot" in grades()["4"]["note"]
    league("--forbid-house-bots")
    assert (grades()["4"]["status"], grades()["4"]["rating"]) == ("cannot load", "")


def test_a_student_keeps_the_label_of_a_league_of_version_1():
    old = "Ann Lee_1_assignsubmission_file"
    entrants = read_entrants([save_zip("a.zip", {f"{old}/bot.py": BOT})])
    assert with_league_labels(entrants, {old: None}, [])[0].label == old


def test_a_roster_finds_the_students_of_a_league_of_version_1_by_their_folders():
    sample(1)
    with closing(sqlite3.connect("L/league.sqlite3")) as db, db:
        db.execute("UPDATE entrants SET name = 'Di_4_assignsubmission_file' WHERE name = 'gus'")
    Path("roster.csv").write_text(ROSTER)
    league("--roster", "roster.csv")
    assert (grades()["4"]["name"], grades()["4"]["status"]) == ("Di", "rated")


@pytest.mark.slow
def test_work_that_a_later_download_lacks_is_noted():
    files = {moodle("Ann", 1, "a.pdf"): "", moodle("Bo", 2, "a.pdf"): ""}
    for download, absent in [(files, []), ({moodle("Bo", 2, "a.pdf"): ""}, ["1"]), (files, [])]:
        league("--game", "riffifi", save_zip("a.zip", download), status=1)
        assert [id for id, row in grades().items() if "withdrawn" in row["note"]] == absent


@pytest.mark.slow
@pytest.mark.heavy
def test_an_anchor_typed_as_its_file_may_use_a_house_bot_and_need_not_have_played():
    save_folder(".", {"reference.py": HOUSE})
    flags = ["--forbid-house-bots", "--anchor", "reference.py"]
    league(*SHORT, *PATIENT, "--games", 1, *flags, "reference.py", "steady")
    assert grades()["reference"]["rating"] == "1500.0"
    save_folder(".", {"reference.py": HOUSE + "1"})
    league("reference.py", "steady")  # its new version has no game
    assert "has not played yet" in league().stderr


def test_an_anchor_moves_the_scale_and_no_gap():
    rng = Random(0)
    lineups = [sorted(range(4), key=lambda id: id + 3 * rng.random()) for _ in range(40)]
    games = Counter(tuple(enumerate(lineup, start=1)) for lineup in lineups)
    free, held = fit(games), fit(games, anchor=2)
    shift = 1500 - free.ratings[2].value
    assert held.ratings[2] == (1500, 1500, 1500) and abs(shift) > 50
    assert [r.value for r in held.ratings.values()] == pytest.approx(
        [r.value + shift for r in free.ratings.values()]
    )
    assert held.real_gaps == free.real_gaps != set()


def test_the_anchor_plays_first_and_more_often_and_the_others_alike():
    schedule = Schedule(4, Random(0), 24, 5)
    lineups = [schedule.next(range(25)) for _ in range(290)]
    games = Counter(entrant for lineup in lineups for entrant in lineup)
    assert (24 in lineups[0], games.pop(24)) == (True, pytest.approx(200, abs=5))
    assert max(games.values()) - min(games.values()) <= 1


def test_a_note_says_where_an_error_is():
    problem = '  File "/bot/bot.py", line 3\n    class Bot(:\nSyntaxError: invalid syntax'
    assert cause_of(problem) == "SyntaxError: invalid syntax (bot.py, line 3)"


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("ModuleNotFoundError: No module named 'sklearn'", "pip install scikit-learn"),
        ("Error: Cannot find module '@msgpack/msgpack'", "npm install @msgpack/msgpack"),
        ("ModuleNotFoundError: No module named 'vabanque.bots'", ""),
        ("ModuleNotFoundError: No module named 'winreg'", ""),
        ("Error: Cannot find module './util'", ""),
    ],
)
def test_a_missing_library_is_named(error, advice):
    assert missing_library(error).rpartition(": ")[2] == advice
