"""The students' pages, as far as they can be checked without a browser."""

import base64
import gzip
import json
import re
import shutil
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers.league import (
    BOT,
    LEAGUE,
    SETTINGS,
    Page,
    add_game,
    add_games,
    crashed,
    opened,
    rows,
    submit,
)
from tests.helpers.processes import ROOT, SAMPLES, run
from vabanque_client.arena.course.roster import RosterRow
from vabanque_client.arena.league.folder import open_store
from vabanque_client.arena.league.pages.redaction import NameRemover, PathRemover
from vabanque_client.arena.league.pages.writer import ReviewOrder
from vabanque_client.arena.output import WriteErrors
from vabanque_client.arena.play.conduct import Conduct
from vabanque_client.review.api import Review, ReviewedMove

PAGES = "vabanque_client.arena.league.pages"
NAMES = ["Annika Quintero", "Benedikt Yoshida", "Cyrielle Zander"]


def pages():
    return [Page.at(LEAGUE / row["page"]) for row in rows(LEAGUE / "grades.csv")]


def games_in(page):
    packed = re.search(r'id="games">(.*?)<', page.html)
    return json.loads(gzip.decompress(base64.b64decode(packed[1]))) if packed else []


def all_of(page):
    """All that a reader could get out of the file."""
    return page.html + page.text + json.dumps(games_in(page), ensure_ascii=False)


def with_roster(*students):
    with closing(open_store(LEAGUE, create=True)) as store:
        store.save_settings(SETTINGS)
        store.save_roster([RosterRow(*student) for student in students])


def test_a_page_has_its_students_faults_and_losses_and_nothing_of_anybody_else():
    with_roster(*((name, f"9000{n}77") for n, name in enumerate(NAMES)))
    folders = [submit(name, {"bot.py": BOT, f"lib/own{n}.py": ""}) for n, name in enumerate(NAMES)]
    with opened(*folders, "steady") as league:
        for n, folder in enumerate(folders):
            spied = f"Secret{n}Error: {NAMES} 9000{(n + 1) % 3}77 in {LEAGUE.absolute()}"
            conduct = crashed(spied, file=Path(folder, f"lib/own{n}.py").absolute())
            conduct.fault = evolve(conduct.fault, text=f"it exited, saying utterance{n}")
            add_game(league, [0, 1, 2], {n: conduct})
        add_game(league, [3, 0, 1], {1: Conduct(timeouts=2)})
    ranks = [row["entrant"] for row in rows(LEAGUE / "standings.csv")]
    for n, page in enumerate(pages()):
        for owner, name in enumerate(NAMES):
            marks = [
                *name.split(),
                f"9000{owner}77",
                f"Secret{owner}",
                f"own{owner}.py",
                f"utterance{owner}",
            ]
            assert [mark in all_of(page) for mark in marks] == [owner == n] * len(marks)
        assert Path.cwd().name not in all_of(page) and page.files == []
        assert f'File "lib/own{n}.py", line 9' in page.text
        assert f"rank {ranks.index(NAMES[n]) + 1} of 4" in page.text
        for game in games_in(page):
            replay, seat = game["replay"], game["seat"]
            assert replay["names"][seat] == "Your bot"
            assert set(replay["names"]) <= {"Your bot", "Rival 1", "Rival 2", "steady"}
    assert "2 in game 4" in pages()[0].text


def test_every_student_gets_a_page_that_says_what_to_do():
    with_roster(("Ann Lee", "1"), ("Ann Lee", "2"), ("<b>CON</b>", "../x"), ("ben", "4"))
    with opened(submit("ben", {}), submit("cy"), "random"):
        pass
    assert len(list((LEAGUE / "feedback").iterdir())) == 5
    assert [next(text for tag, text in page.texts if tag == "h2") for page in pages()] == [
        *["Nothing was handed in"] * 3,
        "Your bot cannot load",
        "Your bot has not played yet",
    ]
    assert ("bdi", "<b>CON</b>") in pages()[2].texts and "It is empty" in pages()[3].text
    assert all("--check" in page.text and "script" not in page.tags for page in pages())
    assert "Missing (3)" in Page.at(LEAGUE / "report.html").text


def test_a_new_version_has_none_of_the_old_ones_faults():
    with opened(submit("ann"), "random", "greedy") as league:
        add_game(league, [0, 1, 2], {0: crashed("OldError")})
    with opened(submit("ann", {"bot.py": BOT + "# new"}), "random", "greedy") as league:
        add_game(league, [3, 1, 2])
    (page,) = pages()
    assert "OldError" not in all_of(page) and "version 2" in page.text


def test_a_page_that_no_student_has_any_more_is_removed_and_other_files_stay():
    with opened(submit("annlee"), "random"):
        (LEAGUE / "feedback").mkdir()
        (LEAGUE / "feedback" / "letter.html").write_text("Dear all")
    with_roster(("Ann Lee", "7"))
    with opened():
        pass
    names = {path.name for path in (LEAGUE / "feedback").iterdir()}
    assert names == {"letter.html", "Ann Lee 7.html"}
    assert "Ann Lee unranked annlee unranked" in Page.at(LEAGUE / "report.html").text


def test_pages_that_cannot_be_written_get_one_message_and_the_report_is_written():
    errors = WriteErrors()
    with opened(submit("ann"), submit("ben"), errors=errors):
        (LEAGUE / "feedback").touch()
    assert list(errors.unresolved) == [LEAGUE / "feedback"]
    assert Page.at(LEAGUE / "report.html").files == []


def test_a_league_of_version_1_gets_pages():
    LEAGUE.mkdir()
    (LEAGUE / "league.sqlite3").write_bytes((SAMPLES / "league-1.sqlite3").read_bytes())
    with opened():
        pass
    named = dict(zip([row["name"] for row in rows(LEAGUE / "grades.csv")], pages(), strict=True))
    assert "Your standing" in named["Zoë"].text and "cannot load" in named["eve"].text


def test_a_page_stays_small_with_any_number_of_faults():
    with opened(submit("ann"), "random", "greedy") as league:
        for line in range(40):
            add_game(league, [0, 1, 2], {0: crashed("KeyError", line)}, seed=line % 6)
    (page,) = pages()
    assert "Left out: 10 rarer faults" in page.text and len(games_in(page)) <= 15
    assert len(page.html) < 600_000


def test_a_game_with_no_board_and_no_expert_still_gets_its_pages(monkeypatch, capsys):
    monkeypatch.setattr(f"{PAGES}.feedback.has_board", lambda game: False)
    monkeypatch.setattr(f"{PAGES}.reviews.strategies_of", lambda game: ["random"])
    with opened(submit("ann"), "random", "greedy") as league:
        add_game(league, [0, 1, 2], {0: crashed("KeyError")})
        league.review_order = ReviewOrder(1)
    (page,) = pages()
    assert "Game 1: forfeited" in page.text and "button" not in page.tags
    assert "no expert" in capsys.readouterr().err


@pytest.mark.slow
def test_several_processes_write_the_same_pages_as_one(monkeypatch):
    with opened(*map(submit, NAMES)) as league:
        add_games(league, 4)
    alone = [page.html for page in pages()]
    shutil.rmtree(LEAGUE / "feedback")
    monkeypatch.setattr(f"{PAGES}.writer._FEW_PAGES", 0)
    monkeypatch.setattr(f"{PAGES}.writer.usable_cores", lambda: 2)
    with opened():
        pass
    assert [page.html for page in pages()] == alone


@pytest.fixture
def reviewed(monkeypatch):
    """Puts a quick review, with one mistake, in the expert's place. Lists the games asked for."""
    asked = []

    def review(record, seat):
        asked.append(record.names)
        step = next(step for step in range(9) if record.turn(step).seat == seat)
        judged = {"loss": 0.07, "level_loss": 0.07, "chance": 0.2, "reason": "A <sound> reason."}
        move = ReviewedMove(step=step, played=record.moves[step], best=record.moves[step], **judged)
        return Review(seat=seat, moves=[move], start=1 / 3, result=0)

    monkeypatch.setattr(f"{PAGES}.reviews.review", review)
    return asked


def review_games(count, **order):
    with opened() as league:
        league.review_order = ReviewOrder(count, **order)
    return [re.findall(r"choices in (\d+) game", page.text) for page in pages()]


def test_reviews_are_made_once_and_stay_on_the_page(reviewed):
    with opened(*map(submit, NAMES[:2]), "random") as league:
        add_games(league, 4)
    stop = threading.Event()
    stop.set()
    assert (review_games(2, stop=stop), len(reviewed)) == ([[], []], 0)
    assert (review_games(2), len(reviewed)) == ([["2"], ["2"]], 4)
    assert all(set(names) == {"Your bot", "Rival 1", "random"} for names in reviewed)
    assert "gives most away in the early phase" in pages()[0].text
    assert "A <sound> reason." in pages()[0].text
    assert (review_games(None), review_games(1), len(reviewed)) == ([["2"]] * 2, [["1"]] * 2, 4)
    min((LEAGUE / "reviews").iterdir()).write_text('{"version": 1, "review": {"seat"')
    assert (review_games(9), len(reviewed)) == ([["4"], ["4"]], 9)
    kept = min((LEAGUE / "reviews").iterdir())
    kept.write_text(json.dumps(json.loads(kept.read_text()) | {"deals": ["of another game"]}))
    assert sorted(review_games(None)) == [["3"], ["4"]]


def test_a_forfeited_game_is_reviewed_last(reviewed):
    with opened(submit("ann"), "random", "greedy") as league:
        add_game(league, [0, 1, 2], {0: crashed("KeyError")})
        add_game(league, [0, 1, 2])
    review_games(1)
    assert [path.name for path in (LEAGUE / "reviews").iterdir()] == ["game-00002-seat-0.json"]


def test_a_review_needs_a_league():
    result = run("vabanque-arena", "--game", "riffifi", "--review", 1, "random")
    assert (result.returncode, "goes with --league" in result.stderr) == (2, True)


@pytest.mark.slow
def test_real_crashes_and_reviews_reach_the_pages_without_a_path():
    deep = "import json\nclass Bot:\n    def move(self, turn):\n        return json.loads('{')\n"
    files = [deep, BOT, "open(__file__ + '.weights')"]
    folders = [submit(name, {"bot.py": text}) for name, text in zip(NAMES, files, strict=True)]
    flags = ["--game", "riffifi", "--players", 3, "--option", "rounds=1", "--games", 1]
    flags += ["--turn-ms", 30_000, "--start-ms", 60_000, "--review", 1, "--jobs", 2]
    result = run("vabanque-arena", "--league", LEAGUE, *flags, *folders, "steady")
    assert (result.returncode, result.stderr) == (0, "")
    crashes, sound, broken = pages()
    assert 'File "bot.py", line 4' in crashes.text and 'File "…/json/decoder.py"' in crashes.text
    assert "What that turn held view: {" in crashes.text and "Notes" not in broken.text
    assert "Where you give most away" in sound.text and "…/bot.py.weights" in broken.text
    for folder in (Path.cwd(), ROOT, tempfile.gettempdir(), sys.prefix, sys.base_prefix):
        assert not any(f"{folder}/" in page.text for page in pages())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('File "/home/prof/AI (2026)/O\'Neil, Zoë/lib/a.py", line 3', 'File "lib/a.py", line 3'),
        ('File "C:\\Users\\Prof X\\class\\zoe\\bot.py", line 3', 'File "bot.py", line 3'),
        ("No such file: 'C:\\\\Users\\\\prof\\\\zoe\\\\w.pt'", "No such file: '…/w.pt'"),
        ('No such file: "/home/o\'neil/zoe/w.pt"', 'No such file: "…/w.pt"'),
        ('File "\\\\server\\prof\\zoe\\bot.py"', 'File "bot.py"'),
        ('File "/opt/prof/lib/python3.12/json/bot.py"', 'File "…/json/bot.py"'),
        ('File "/a/lib/python3.12/site-packages/np/x.py"', 'File "…/np/x.py"'),
        ('File "/vabanque/prof/client/vabanque_client/a.py"', 'File "…/vabanque_client/a.py"'),
        ("at move (/home/prof/AI (2026)/zoe/lib/b.js:3:9)", "at move (lib/b.js:3:9)"),
        ("at file:///home/prof/Zo%C3%AB/lib/b.js:3:9", "at lib/b.js:3:9"),
        ("at file:///C:/Users/prof/zoe/lib/b.js:3", "at lib/b.js:3"),
        ("There is no file a.js in /home/prof/zoe.", "There is no file a.js in …."),
        (
            "cannot import name 'x' from 'y' (/bot/lib/a.py)",
            "cannot import name 'x' from 'y' (lib/a.py)",
        ),
        ("PATH=/home/prof/bin:/opt/prof/bin:~/course/x", "PATH=…:…:…"),
        ("['/home/prof', '/opt/prof/x']", "['…', '…']"),
        ("in {league} and {league}/logs/a.log", "in … and …/a.log"),
        *[(code, code) for code in ["a / b // c /d", "x.split('/')", "f(x)/g(y)/2", "lib/a.py"]],
        *[(code, code) for code in ["http://a.test/b/c", "at java.base/java.util.X(X.java:1)"]],
    ],
)
def test_paths_are_shortened_and_other_text_is_left_alone(text, shown):
    league = Path("Secret course 2026").absolute()
    own = {"bot.py", "lib/a.py", "lib/b.js"}
    assert PathRemover(league)(text.format(league=league), own) == shown


@given(
    st.sampled_from(["/", "C:\\", "file:///", "~/", "\\\\host\\"]),
    st.lists(st.text("ab é'(),.-_&1", min_size=1).map(str.strip).filter(bool), max_size=3),
    st.sampled_from(['File "{}", line 1', "at f ({}:1:2)", "{}", "in {}.", "x={} y", "('{}')"]),
)
def test_no_folder_of_a_path_is_left(root, folders, line):
    separator = root[-1]
    path = root + separator.join(["prof", *folders, "prof", "bot.py"])
    assert "prof" not in PathRemover(LEAGUE)(line.format(path), {"bot.py"})


def test_a_name_that_is_a_word_of_tracebacks_does_not_show_by_its_absence():
    text = """File "bot.py", line 1, in <module>\n  import json\nSyntaxError: invalid syntax"""
    assert NameRemover(["line", "module", "syntax", "json", "File"])(text, []) == text


def test_names_are_removed_but_the_readers_own_and_words_of_code_stay():
    remove = NameRemover(["Ann", "Ann Lee", "max", "李雷", "12", "123456", "", "ben"])
    text = "Ann Lee, Ann, Annual, max(李雷), line 12, 123456, ben_notes.txt"
    assert remove(text, ["Ann Lee"]) == (
        "Ann Lee, @, Annual, max(@), line 12, @, @_notes.txt".replace("@", "[a student]")
    )
