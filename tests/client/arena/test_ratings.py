import itertools
import math
from collections import Counter
from random import Random

import pytest

from support import league_model as model
from tests.helpers.arena import SEAT_COUNTS
from vabanque_client.arena.comparison import Comparison, Decision
from vabanque_client.arena.league.leaderboard import Leaderboard
from vabanque_client.arena.league.ratings import POINTS, PRIOR_DEVIATION, fit
from vabanque_client.arena.results import FORFEITED, ranking_of
from vabanque_client.arena.schedule import comparison_lineup
from vabanque_client.arena.standings import Standings


def league(strengths, games, seed=0, seats=4, grain=0):
    rng = Random(seed)
    lineups = model.lineups(len(strengths), seats, games, rng)
    return [model.play(lineup, strengths, rng, grain) for lineup in lineups]


def leaderboard(games, entrants):
    standings = Standings(f"e{number}" for number in range(entrants))
    for game in games:
        standings.add(game)
    return Leaderboard(standings, Counter(map(ranking_of, games)))


def gap(fitted, a, b):
    return (fitted.ratings[a].value - fitted.ratings[b].value) / POINTS


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_the_fit_is_that_of_choix(seats):
    import choix  # takes a second

    games = league([-1, -0.5, 0, 0, 0.3, 2], 60, seats=seats)
    orders = [[entrant for _, entrant in ranking_of(game)] for game in games]
    oracle = choix.opt_rankings(6, orders, alpha=0.5 / PRIOR_DEVIATION**2, tol=1e-9)
    fitted = model.fit_games(games)
    assert [gap(fitted, e, 0) for e in range(6)] == pytest.approx(oracle - oracle[0], abs=1e-4)


def test_the_order_of_games_and_seats_does_not_matter():
    games = league([0, 1, 2, 0, 1], 80, grain=0.5)
    assert model.fit_games([game[::-1] for game in games[::-1]]) == model.fit_games(games)


def test_tied_winners_gain_alike_and_more_than_the_third():
    fitted = fit({((1, 0), (1, 1), (3, 2), (4, 3)): 5})
    assert gap(fitted, 0, 1) == pytest.approx(0, abs=1e-6)
    assert min(gap(fitted, 1, 2), gap(fitted, 2, 3)) > 1


def test_a_tie_counts_as_both_orders_half_each():
    upset = {((1, 2), (2, 0), (3, 1)): 3, ((1, 2), (2, 1), (3, 0)): 3}
    tied = fit(upset | {((1, 0), (1, 1), (3, 2)): 20})
    split = fit(upset | {((1, 0), (2, 1), (3, 2)): 10, ((1, 1), (2, 0), (3, 2)): 10})
    assert gap(tied, 0, 2) == pytest.approx(gap(split, 0, 2))


def test_those_who_forfeit_are_last_and_in_no_order():
    played = {((1, 0), (2, 1), (3, 2)): 30, ((1, 1), (2, 2), (3, 0)): 30}
    forfeits = {((1, 3), (FORFEITED, 1), (FORFEITED, 2)): 200}
    before, after = fit(played), fit(played | forfeits)
    assert gap(after, 1, 2) == pytest.approx(gap(before, 1, 2), abs=0.05)
    assert (3, 1) in after.real_gaps
    nobody = fit({((FORFEITED, 0), (FORFEITED, 1), (FORFEITED, 1)): 9})
    assert (gap(nobody, 0, 1), nobody.real_gaps) == (0, set())


def test_an_unbeaten_entrant_is_finite_and_clearly_ahead():
    fitted = fit({((1, 0), (2, 1), (3, 2)): 6, ((1, 0), (2, 2), (3, 1)): 6})
    value, low, high = fitted.ratings[0]
    assert fitted.ratings[1].high < low < value < high < math.inf
    assert high - value > value - low
    assert fitted.real_gaps == {(0, 1), (0, 2)}


def test_one_entrant_in_three_seats_is_rated_by_the_seat():
    assert gap(model.fit_games(league([1, 0], 3000)), 0, 1) == pytest.approx(1, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("gambler", [False, True])
def test_intervals_cover_95_times_in_100(gambler):
    """A gambler comes first or last. Its true rating is the one that endless games would give."""
    rng, covered = Random(2), []
    first, last = ((1, 0), (2, 1), (3, 1), (4, 1)), ((1, 1), (2, 1), (3, 1), (4, 0))
    strengths = [gap(fit({first: 10**6, last: 10**6}), 0, 1), 0] if gambler else [0, 0.5, 1, -1]
    for _ in range(400):
        if gambler:
            fitted = fit(Counter(rng.choices([first, last], k=100)))
        else:
            fitted = model.fit_games([model.play(range(4), strengths, rng) for _ in range(40)])
        covered += model.covered(fitted, strengths)
    assert 0.925 < sum(covered) / len(covered) < 0.975


@pytest.mark.slow
def test_the_gaps_are_told_in_a_few_lines():
    tiers = leaderboard(league([3, 3, 0, 0, -3], 300), 5)
    assert [tiers.ahead_of(row) for row in tiers.rated] == ["3-5", "3-5", "5", "5", ""]
    assert tiers.breaks() == [2, 4]
    assert "follows ranks 2 and 4" in tiers.gaps()[1]
    assert leaderboard(league([0] * 100, 500), 100).gaps()[0].startswith("No gap is real")
    lines = leaderboard(league([n / 20 for n in range(100)], 500), 100).gaps()
    assert len(lines) <= 4
    assert max(map(len, lines)) < 120


@pytest.mark.parametrize(
    ("strengths", "verdict"),
    [([1, 0], Decision.FIRST), ([0, 1], Decision.SECOND), ([0, 0], Decision.EQUAL)],
)
def test_the_sequential_test_decides(strengths, verdict):
    rng = Random(3)
    games = (
        model.play(comparison_lineup([0, 1], 3, rng), strengths, rng) for _ in itertools.count()
    )
    verdicts = Counter(model.compare(map(ranking_of, games)).verdict for _ in range(40))
    assert verdicts[verdict] >= 35


def test_the_sequential_test_stops_at_walds_bound_and_stays_there():
    comparison = Comparison(0, 1)
    comparison.add(((1, 0), (2, 2), (3, 2)))
    comparison.add(((1, 0), (2, 1), (3, 1), (4, 0)))
    for _ in range(50):
        comparison.add(((1, 2), (2, 0), (FORFEITED, 1)))
    assert (comparison.won, comparison.drawn) == (math.ceil(math.log(0.95 / 0.025, 1.2)), 1)
    assert comparison.lines("a", "b")[0] == "Decided: a is stronger than b."


@pytest.mark.parametrize(("entrants", "seats"), [*itertools.product([2, 3, 6], SEAT_COUNTS)])
def test_the_two_that_are_compared_meet_on_equal_terms(entrants, seats):
    rng = Random(0)
    games = [comparison_lineup(range(entrants), seats, rng) for _ in range(1000)]
    assert all({0, 1} <= set(game) for game in games)
    sat = Counter(place for game in games for place in enumerate(game))
    assert all(abs(sat[seat, 0] - sat[seat, 1]) < 100 for seat in range(seats))
