"""A game's end: the score by round, and the round that decided it."""

import re
from types import SimpleNamespace

import pytest
from attrs import evolve

from tests.helpers.games import SIZES, positions
from tests.helpers.terminal import NAMES, RoomUI, joined_for, push_for
from vabanque_client.terminal.boards import BOARDS
from vabanque_client.terminal.boards.base import Roster
from vabanque_client.terminal.screens.game.rounds import by_round
from vabanque_client.terminal.styled_text import text_of, width_of
from vabanque_protocol.games import Setup
from vabanque_protocol.wire.messages import RatingChange


def board_after(won, game="riffifi", names=NAMES):
    board = BOARDS[game](Roster(list(names[: len(won[0])]), me=0), {})
    board.won_by_round = dict(enumerate(won, start=1))
    return board


@pytest.mark.parametrize(
    ("won", "winners", "forfeited", "said"),
    [
        (
            [[9, 1, 0], [0, 9, 0], [5, 0, 1], [1, 1, 1]],
            [0],
            [],
            "Round 3 decided it: it left you 4 points ahead of Ben, a lead that was never lost.",
        ),
        ([[3, 3, 0], [0, 1, 0]], [1], [], "Round 2 decided it: it left Ben 1 point ahead of you."),
        ([[1, 2, 7]], [2], [], "Round 1 decided it: it left Cy 5 points ahead of Ben."),
        (
            [[3, 1, 0], [0, 2, 1]],
            [0, 1],
            [],
            "Round 2 decided it: it left you and Ben level at the top.",
        ),
        (
            [[9, 1, 2], [9, 3, 0]],
            [1],
            [0],
            "Forfeits aside, round 2 decided it: it left Ben 2 points ahead of Cy.",
        ),
        ([[9, 1, 2]], [1], [0, 2], "No round decided it: all the others forfeited."),
        ([[9, 1, 2]], [], [0, 1, 2], "Round 1: you 9, Ben 1, Cy 2."),
        ([[9, 1, 2], [0, 4, 4]], [], [], "Round 2: you 0, Ben 4, Cy 4."),
    ],
)
def test_the_round_that_decided_it(won, winners, forfeited, said):
    assert text_of(by_round(board_after(won), winners, forfeited, spoken=True)[-1]) == said


@pytest.mark.parametrize(
    ("game", "players", "options"),
    [
        *((game, players, {}) for game, players in SIZES),
        *(("riffifi", players, {"rounds": n}) for players, n in [(3, 1), (4, 6), (5, 20)]),
    ],
)
def test_the_rounds_on_the_screen_add_up_to_the_scores(game, players, options):
    setup = Setup.of(game, players, options)
    *_, (match, history) = positions(setup, seed=2)
    ui = RoomUI(joined_for(setup), push_for(match, history))
    rows, rounds = ui.rows(72, 22), setup.options.get("rounds", 4)
    top = next(y for y, row in enumerate(rows) if row.split()[:1] == ["Round"] and ":" not in row)
    count = players if rounds > 5 else rounds
    grid = [[int(n.replace(",", "")) for n in row.split()[1:]] for row in rows[top + 1 :][:count]]
    by_seat = grid if rounds > 5 else list(zip(*grid, strict=True))
    assert [len(gains) for gains in by_seat] == [rounds] * players
    assert list(map(sum, by_seat)) == match.outcome.scores
    assert f"▶{re.search(r'Round (.?.) decided it', ui.text(72, 22))[1]} " in ui.text(72, 22)


@pytest.mark.parametrize(
    ("game", "won"),
    [("vabanque", [[29_400_000] * 6] * 4), ("riffifi", [[12] * 5] * 19 + [[13, 12, 12, 12, 11]])],
)
def test_the_largest_scores_and_names_fit(game, won):
    winners = [seat for seat, gain in enumerate(won[-1]) if gain == max(won[-1])]
    rows = by_round(board_after(won, game, ["W" * 24] * 6), winners, [], spoken=False)
    assert max(map(width_of, rows)) <= 72


@pytest.mark.parametrize("bots", [("greedy", "greedy"), ("greedy", "steady")])
def test_a_rating_that_two_bots_share_is_explained(bots):
    setup = Setup.of("riffifi", 3, {"rounds": 1})
    *_, (match, history) = positions(setup, seed=2)
    joined = joined_for(setup)
    joined.seats[1:] = [evolve(seat, bot=bots[seat.seat - 1]) for seat in joined.seats[1:]]
    ui = RoomUI(joined, push_for(match, history))
    ratings = [RatingChange(seat, name, 1486, -14) for seat, name in enumerate(["Ann", *bots])]
    ui.room.result = SimpleNamespace(ratings=ratings, series_wins=None)
    assert ("share one rating" in ui.text(72, 22)) == (bots[0] == bots[1])
