"""A league's report and a student's page in a browser, from a folder that was moved."""

import contextlib
import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from tests.helpers.league import BOT, LEAGUE, add_game, add_games, crashed, opened, rows, submit
from vabanque_client.arena.league.pages.writer import ReviewOrder
from vabanque_client.arena.play.conduct import Conduct

PHONE, PAPER = (390, 700), (703, 1030)  # A4, within the margins
LONG = "Zoë Maximiliane von Hohenstein-Oberhausen"
MARKUP = "<img></bdi><script>alert(1)</script>"
IN_SIGHT = """(element) => {
  const box = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""
CUT_OFF = """() => [...document.querySelectorAll("td, th, pre, li, svg text")]
  .filter((it) => it.checkVisibility())
  .filter((it) => it.getBoundingClientRect().right > innerWidth + 1).length"""


def moved_league(folder, entrants, games, reviews=None):
    """A league whose first entrant is a student with a second version, a crash and late moves."""
    others = [f"{MARKUP}=random", *(f"Student {n}=random" for n in range(entrants - 3))]
    with contextlib.chdir(folder):
        with opened(submit(LONG), *others) as league:
            add_game(league, [0, 1, 2])
        with opened(submit(LONG, {"bot.py": BOT + "# new"}), *others) as league:
            own = entrants - 1
            add_game(league, [own, 1, 2], {0: crashed(f"KeyError: {MARKUP}")})
            add_game(league, [1, own, 2], {1: Conduct(timeouts=1)})
            add_games(league, games)
            league.review_order = ReviewOrder(reviews)
        shutil.rmtree("class")
        return LEAGUE.rename("moved #1 50%").absolute()


@pytest.fixture(scope="module")
def hundred(tmp_path_factory):
    return moved_league(tmp_path_factory.mktemp("league"), 100, 300)


@pytest.fixture
def visit(new_phone):
    def open_file(path, size=PHONE, **settings):
        phone = new_phone(SimpleNamespace(port=0), size=size, offline=True, **settings)
        phone.page.goto(path.as_uri())
        return phone

    return open_file


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def page_alone(league, folder):
    (student,) = rows(league / "grades.csv")
    return Path(shutil.copy(league / student["page"], folder / "mailed.html"))


@pytest.mark.slow
def test_a_student_finds_herself_and_her_figures_by_keyboard(hundred, visit):
    page = visit(hundred / "report.html").page
    search = page.get_by_label("Find an entrant")
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.type("oberhausen, ZOE")
    assert page.locator("#find li:visible").count() == 2 and search.input_value()
    page.keyboard.press("Enter")
    card = page.locator("article:target")
    labels = [row["entrant"] for row in rows(hundred / "standings.csv")]
    assert card.locator("h3").inner_text() == f"{labels.index(LONG) + 1} {LONG} version 2"
    while page.evaluate("document.activeElement.textContent") != "Head to head":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    games = {}
    for seat in rows(hundred / "games.csv"):
        games.setdefault(seat["entrant"], set()).add(seat["game"])
    met = [len(games[LONG] & games[label]) for label in labels if label != LONG]
    shown = re.findall(r"%\s+of (\d+)", card.locator(".rivals").inner_text())
    assert list(map(int, shown)) == [count for count in met if count]
    card.get_by_role("link", name="In the standings").click()
    assert page.locator("tr:target th").evaluate(IN_SIGHT)
    links = page.evaluate("[...document.links].filter((it) => !it.hash).map((it) => it.href)")
    files = {Path(url2pathname(urlsplit(link).path)) for link in links}
    assert {file.relative_to(hundred).parts[0] for file in files} == {"feedback", "logs", "records"}
    assert all(file.is_file() for file in files) and page.locator("img").count() == 0


@pytest.mark.slow
def test_a_phone_keeps_the_names_in_sight_and_paper_cuts_nothing_off(hundred, visit):
    page = visit(hundred / "report.html").page
    assert fits(page)
    dot = page.locator(".plot circle").first
    dot.scroll_into_view_if_needed()
    assert dot.evaluate(IN_SIGHT)
    for table in page.locator(".scroll").all():
        table.evaluate("(it) => { it.scrollIntoView(); it.scrollTo(9999, 9999); }")
        for cell in ("tbody tr:last-child th", "thead th:last-child", "tbody tr:last-child td"):
            assert table.locator(cell).last.evaluate(IN_SIGHT)
    page.set_viewport_size(dict(zip(("width", "height"), PAPER, strict=True)))
    page.emulate_media(media="print")
    assert page.evaluate(CUT_OFF) == 0
    assert page.locator(".rivals li").last.evaluate("(it) => it.checkVisibility()")


def test_a_mailed_page_steps_through_a_loss_and_opens_at_a_crash(visit, tmp_path):
    zoe = visit(page_alone(moved_league(tmp_path, 4, 0), tmp_path))
    zoe.see(f"KeyError: {MARKUP}")
    assert fits(zoe.page) and zoe.page.locator("img").count() == 0
    zoe.press("See it in game 2")
    zoe.press("Step forward")
    zoe.see("The stand-in moved for Your bot")
    zoe.page.keyboard.press("Escape")
    assert zoe.page.evaluate("document.activeElement.textContent") == "See it in game 2"
    zoe.press("See it in game 3")
    zoe.press("Step forward")
    zoe.see("The referee moved for Your bot")
    zoe.press("Close")
    zoe.press("Step through game 2")
    zoe.see("The start")
    zoe.page.keyboard.press("End")
    zoe.see("Your bot forfeited")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_the_report(visit, tmp_path, scheme):
    teacher = visit(moved_league(tmp_path, 4, 30) / "report.html", color_scheme=scheme)
    teacher.page.locator("details").evaluate_all("(all) => all.map((it) => it.open = true)")
    assert teacher.serious_violations() == [] and fits(teacher.page)


@pytest.mark.slow
def test_a_mistake_opens_on_its_board_and_axe_finds_nothing_serious(visit, tmp_path):
    league = moved_league(tmp_path, 4, 9, reviews=1)
    zoe = visit(page_alone(league, tmp_path))
    zoe.press("on the board")
    zoe.see("Mistake 1 of")
    zoe.page.keyboard.press("Escape")
    zoe.see("Review of your play")
    zoe.press("Close")
    assert (zoe.serious_violations(), zoe.small_targets()) == ([], [])
    plain = visit(page_alone(league, tmp_path), java_script_enabled=False)
    plain.see("Where you give most away")
