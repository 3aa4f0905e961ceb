"""The league's report, as far as it can be checked without a browser."""

import re
import shlex
import shutil
from pathlib import Path
from random import Random
from unittest.mock import Mock
from xml.etree import ElementTree

import pytest

from tests.helpers.league import BOT, LEAGUE, Page, add_game, crashed, opened, outcome, rows, submit
from tests.helpers.processes import posix_only
from vabanque_client.arena.league.pages.plot import shortened
from vabanque_client.arena.play.conduct import Conduct, Fault, FaultKind
from vabanque_client.arena.results import SeatResult
from vabanque_protocol.games.record import load_record

REPORT = LEAGUE / "report.html"
THREE = ["ann=random", "ben=random", "cy=random"]


def card(entrant):
    """The text of an entrant's part of the report."""
    html = REPORT.read_text(encoding="utf-8")
    return Page(re.search(rf'(?s)<article[^>]* id="entrant-{entrant}".*?</article>', html)[0]).text


def add_scores(league, *seats):
    """Adds a game of (entrant, score) pairs."""
    best = [score for _, score in seats if score == max(score for _, score in seats)]
    game = [SeatResult(id, score, (score in best) / len(best)) for id, score in seats]
    league.add(game, outcome())


@posix_only
def test_text_stays_text_and_the_commands_work_in_a_moved_folder(monkeypatch):
    labels, folder = ["<script>a</script>", "$\\frac$ 李雷 {{1}}", "../-->&amp;"], Path("it's $L")
    error = crashed("</pre><img src=//x>", file=Path.cwd() / "class" / "bot.py")
    with opened(*(f"{label}=random" for label in labels), folder=folder) as league:
        add_game(league, [0, 1, 2], {1: error})
    page = Page.at(folder / "report.html")
    assert str(Path.cwd()) not in page.html
    monkeypatch.chdir(folder.rename("moved"))
    assert (page.tags.count("script"), {"img", "link"} & set(page.tags)) == (1, set())
    assert all(("text", label) in page.texts and ("bdi", label) in page.texts for label in labels)
    assert ("b", "</pre><img src=//x>") in page.texts
    assert {path.parts[0] for path in page.files} == {"logs", "records"}
    assert all(path.is_file() for path in page.files)
    (replay,) = {text for _, text in page.texts if text.startswith("vabanque --replay")}
    assert load_record(Path(shlex.split(replay)[2]).read_text()).names == labels
    reviews = [shlex.split(text) for _, text in page.texts if text.startswith("vabanque --review")]
    assert [words[2] for words in reviews] == ["records/riffifi-00001.json"] * 2
    asked = []
    review = lambda record, seat: asked.append(record.names[seat]) or Mock()  # noqa: E731
    monkeypatch.setattr("vabanque.review", review)
    for call in (text for _, text in page.texts if "vabanque.review" in text):
        exec(call, {})
    assert asked == [labels[int(words[-1])] for words in reviews]
    assert asked[-1] == labels[1]  # who forfeited comes last on the page


def test_deleted_logs_leave_no_dead_link():
    with opened(*THREE) as league:
        add_game(league, [0, 1, 2], {1: crashed("KeyError: 1")})
    shutil.rmtree(LEAGUE / "logs")
    with opened():
        pass
    assert {path.parts[0] for path in Page.at(REPORT).files} == {"records"}
    assert "KeyError: 1" in card(1)


def test_each_distinct_fault_has_its_traceback_and_games_and_late_moves_have_theirs():
    errors = [("KeyError: 'red'", 3), ("KeyError: 'blue'", 3), ("KeyError: 'red'", 4)]
    errors += [("IndexError: pop", 3), ("ZeroDivisionError: by zero", 7)]
    with opened(*THREE) as league:
        for error, line in errors:
            add_game(league, [0, 1, 2], {0: crashed(error, line)})
        for move in ("red 1", "red 2"):
            refused = Fault(FaultKind.BAD_REQUEST, f"it was refused with illegal_move: {move}")
            add_game(league, [0, 1, 2], {1: Conduct(refused, error_output=f"I like {move}")})
        add_game(league, [0, 1, 2], {2: Conduct(timeouts=2)})
    faults = card(0).split("Head to head")[0]
    assert faults.count("Traceback (most recent call last)") == 4
    assert re.findall(r"at bot.py, line (\d) In (\d) game", faults) == [
        ("3", "2"), ("4", "1"), ("3", "1"), ("7", "1")
    ]  # fmt: skip
    assert "KeyError: 'blue' (1 time)" in faults and "Games 1, 2." in faults
    assert "illegal_move: red 1. In 2 games." in card(1)
    assert "Late moves: 2 in game 8." in card(2)


def test_a_log_opens_at_its_end():
    with opened(*THREE) as league:
        add_game(league, [0, 1, 2], {1: crashed("KeyError: 1")})
    folded, shown = re.search(
        r"(?s)Earlier lines</summary><pre>(.*?)</pre></details>\s*<pre>(.*?)</pre>",
        REPORT.read_text(encoding="utf-8"),
    ).groups()
    assert ("KeyError" in folded, "KeyError" in shown) == (False, True)
    assert len(shown.splitlines()) < 20


def test_a_worst_game_is_never_one_that_the_entrant_won_in_any_seat():
    with opened(*THREE) as league:
        add_scores(league, (0, 9), (1, 9), (2, 1))
        add_scores(league, (0, 9), (0, 0), (1, 5))
    assert "It has lost no game." in card(0)
    assert [re.findall(r"Game (\d): place (\d)", card(id)) for id in range(3)] == [
        [], [("2", "2")], [("1", "3")]
    ]  # fmt: skip


def test_forfeits_leave_room_for_losses_that_were_played_out():
    with opened(*THREE) as league:
        for _ in range(3):
            add_game(league, [0, 1, 2], {0: crashed("KeyError"), 1: crashed("KeyError")})
        for score in (1, 3, 2):
            add_scores(league, (0, score), (1, 9), (2, 5))
    assert re.findall(r"Game (\d): (\w+)", card(0))[1:] == [("4", "place"), ("6", "place")]
    assert re.findall(r"Game \d: (\w+)", card(1)) == ["forfeited"] * 3


def test_head_to_head_counts_games_and_not_pairs_of_seats():
    with opened(*THREE) as league:
        add_scores(league, (0, 9), (0, 5), (1, 5))
        add_scores(league, (0, 9), (0, 8), (1, 5))
    assert "ben 88% of 2" in card(0) and "ann 12% of 2" in card(1)


def podium():
    html = re.search(r'(?s)<ol class="podium">.*?</ol>', REPORT.read_text(encoding="utf-8"))[0]
    return [Page(item).text for item in html.split("<li>")[1:]]


def test_the_podium_has_the_ranks_of_the_standings_and_says_when_they_are_open():
    with opened(submit("ann"), *THREE[1:]) as league:
        add_scores(league, (0, 3), (1, 2), (2, 1))
    assert "First place is open" in podium()[0]
    with opened("class/ann", *THREE[1:]) as league:
        for _ in range(40):
            add_scores(league, (0, 3), (1, 2), (2, 1))
    with opened(submit("ann", {"bot.py": BOT + "# new"}), *THREE[1:]) as league:
        add_scores(league, (3, 0), (1, 2), (2, 1))
    labels = [row["entrant"] for row in rows(LEAGUE / "standings.csv")]
    assert labels[0] == "ann (v1)" and "open" not in podium()[0]
    assert all(text.startswith(f"{n + 1} {labels[n]} ") for n, text in enumerate(podium()))


@pytest.mark.parametrize("name", ["Maximiliane von Hohenstein-Oberhausen", "李" * 40])
@pytest.mark.parametrize("columns", [18, 32])
def test_a_long_name_keeps_its_version(name, columns):
    short = shortened(f"{name} (v12)", columns)
    assert short.startswith(name[:3]) and short.endswith(" (v12)") and len(short) <= columns


@pytest.mark.parametrize(("entrants", "games"), [(1, 1), (4, 60), (25, 30)])
def test_the_plot_puts_each_dot_and_interval_at_its_rating_on_the_axis(entrants, games):
    rng = Random(0)
    with opened(*(f"<bot {number}>=random" for number in range(entrants))) as league:
        for game in range(games):
            lineup = [(game + seat) % entrants for seat in range(3)]
            league.add([SeatResult(id, id + rng.randrange(3), 0) for id in lineup], outcome())
    page = (LEAGUE / "report.html").read_text(encoding="utf-8")
    svg = ElementTree.fromstring(re.search(r"(?s)<svg.*</svg>", page)[0])

    def percent(element, attribute):
        return float(element.get(attribute).removesuffix("%"))

    ticks = [(percent(text, "x"), int(text.text)) for text in svg.findall("g[@class='tick']/text")]
    (left, low), (right, high) = ticks[0], ticks[-1]

    def rating(element, attribute):
        assert 0 <= percent(element, attribute) <= 100
        return low + (percent(element, attribute) - left) * (high - low) / (right - left)

    assert (left < right, low < high, 2 <= len(set(ticks)) <= 7) == (True, True, True)
    assert rating(svg.find("line[@class='average']"), "x1") == pytest.approx(1500, abs=0.5)
    groups, heights = svg.findall("g[@class='entrant']"), []
    for group, row in zip(groups, rows(LEAGUE / "standings.csv"), strict=True):
        dot, bar, label = map(group.find, ("circle", "line[@class='bar']", "text[@class='label']"))
        expected = [float(row[column]) for column in ("rating", "rating_low", "rating_high")]
        drawn = [rating(dot, "cx"), rating(bar, "x1"), rating(bar, "x2")]
        assert drawn == pytest.approx(expected, abs=0.5)
        assert label.text == row["entrant"]
        assert dot.get("cy") == bar.get("y1") == bar.get("y2") == label.get("y")
        heights.append(percent(dot, "cy"))
    assert heights == sorted(set(heights))
    if entrants == 4:
        breaks = [percent(line, "y1") for line in svg.findall("line[@class='break']")]
        assert breaks == [25, 50, 75]
