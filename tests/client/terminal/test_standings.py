"""These tests page through standings, from servers with and without the `provisional` filter."""

import pytest

from vabanque_client.terminal.screens.club.listing import PageLinks
from vabanque_client.terminal.screens.club.standings import PAGE, StandingsScreen
from vabanque_client.terminal.state.standings import StandingsTable
from vabanque_client.terminal.styled_text import read_aloud
from vabanque_protocol.wire.messages import StandingsReply, StandingsRow


def page(table, rows, filters, start):
    while request := table.next_request(start + PAGE):
        kept = [row for row in rows if not filters or row.provisional == request.provisional]
        table.add(request, StandingsReply("riffifi", 1, 1, len(kept), kept[request.start :][:100]))
    return StandingsScreen(PageLinks(print, None), table, start, "Ann")


@pytest.mark.parametrize("filters", [True, False])
@pytest.mark.parametrize("established", [0, 1, 24, 130, 250])
def test_the_established_are_ranked_and_the_provisional_follow(filters, established):
    rows = [StandingsRow(f"P{n}", 2000 - n, 9, 1, n < 250 - established) for n in range(250)]
    table, shown = StandingsTable("riffifi", None), []
    for start in range(0, 250, PAGE):
        screen = page(table, rows, filters, start)
        assert screen.footer().endswith("of 250.")
        shown += [text.split(":")[0] for text in screen.describe() if "rating" in text]
    ranked = [f"{rank}. P{n}" for rank, n in enumerate(range(250 - established, 250), 1)]
    assert shown == ranked + [f"P{n}" for n in range(250 - established)]


def test_a_page_sets_the_provisional_apart_and_marks_programs():
    rows = [StandingsRow("Deep", 1900, 2, 2, True, program=True)]
    rows += [StandingsRow("Ann", 1600, 9, 4, False)]
    screen = page(StandingsTable("riffifi", None), rows, True, 0)
    assert read_aloud(screen.draw(72, 18))[1:4] == [
        "▶ 1. Ann (you) 1600 9 4",
        "Provisional, with no rank before 5 games:",
        "Deep (program) 1900 2 2",
    ]
