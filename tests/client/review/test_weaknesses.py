"""The sum of many reviews, on reviews that are made up so that the right sum is known."""

from functools import cache

import attrs
import pytest

import vabanque
from vabanque_client.bots.records import from_stored, source_of
from vabanque_client.review.weaknesses import ReviewedGame, sum_up


@cache
def record_of(game, players=4):
    return vabanque.load_record(vabanque.play(game, ["random"] * players, seed=1).record)


def reviewed(record, loss_at, skipped=(), chance=0.2):
    """Make up a review of seat 0, in which a move gives away `loss_at(view)`."""
    moves = []
    for step, move in enumerate(record.moves):
        at = record.position(step)
        if at.to_move == 0 and len(at.legal) > 1 and step not in skipped:
            loss = loss_at(at.view)
            figures = {"loss": max(0, loss), "level_loss": loss, "chance": chance, "reason": ""}
            moves.append(vabanque.ReviewedMove(step=step, played=move, best=move, **figures))
    review = vabanque.Review(seat=0, moves=moves, start=0.25, result=0, skipped=list(skipped))
    return ReviewedGame(record, review)


def test_the_costliest_phase_and_round_are_named():
    def loss_at(view):
        return {"walk": 0.1 * view["round"], "cards": 0.01, "chips": -0.001}.get(view["phase"], 0)

    found = sum_up([reviewed(record_of("vabanque"), loss_at)] * 8)
    phases = {part.name: part for part in found.phases}
    assert list(phases)[-3:] == ["chips", "cards", "walk"]
    assert (phases["walk"].mistakes, phases["walk"].error) == (32, pytest.approx(0.25))
    assert (phases["chips"].share, phases["chips"].error) == (0, 0)
    assert [part.name for part in found.rounds] == [f"round {n}" for n in (1, 2, 3, 4)]
    assert found.findings("Deep")[:2] == [
        "Deep gives most away in the walk phase: 89%.",
        "Its worst round is round 4: 39%.",
    ]
    assert [(c.game, c.phase, c.round) for c in found.worst(2)] == [(0, "walk", 4), (1, "walk", 4)]


def test_a_lead_that_may_be_chance_is_not_called_sure():
    def only(phase, loss):
        return reviewed(record_of("vabanque"), lambda view: loss * (view["phase"] == phase))

    games = [only("walk", 0.31), only("cards", 0.1)] * 4
    assert sum_up(games).findings("Deep")[1:3] == [
        "But the cards phase is too close to tell from it.",
        "No one round stands out.",
    ]
    assert "only 1 game, so it may be chance" in sum_up(games[:1]).findings("Deep")[-1]


def test_points_that_are_given_up_in_a_won_game_hardly_count():
    found = sum_up([reviewed(record_of("vabanque"), lambda _: 0.5, chance=0.99)])
    assert found.whole.error == pytest.approx(0.01)


def test_one_of_the_worst_moves_is_from_the_costliest_phase():
    def loss_at(view):
        return {"walk": 0.2, "cards": 0.1}.get(view["phase"], 0)

    found = sum_up([reviewed(record_of("vabanque"), loss_at)])
    assert [choice.phase for choice in found.worst()] == ["walk", "walk", "cards"]


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_round_of_riffifi_is_split_into_thirds(players):
    record = record_of("riffifi", players)
    found = sum_up([reviewed(record, lambda view: 0.1 * (max(view["hand_sizes"]) == 2))])
    assert [(p.name, p.share) for p in found.phases] == [("early", 0), ("middle", 0), ("late", 1)]


def test_moves_made_for_the_player_are_counted_apart():
    source = source_of(record_of("riffifi"))
    marks = {0: {"timeout": True}, 4: {"stand_in": True}, 8: {"stand_in": True}}
    moves = [attrs.evolve(made, **marks.get(step, {})) for step, made in enumerate(source.moves)]
    record = from_stored(attrs.evolve(source, moves=moves))
    said = sum_up([reviewed(record, lambda _: 0, skipped=marks)]).findings("Deep")
    assert said == [
        "The expert finds no clear mistake in Deep's 33 choices.",
        "Not judged, since it did not make them: 2 moves by a stand-in and 1 move by the referee "
        "when time ran out.",
    ]


def test_no_games_and_sound_play_name_no_phase():
    assert "no move to judge" in sum_up([]).findings("Deep")[0]
    assert sum_up([]).worst() == []
    sound = sum_up([reviewed(record_of("riffifi"), lambda _: 0.0001)])
    assert sound.findings("Deep")[0] == "Deep gives next to nothing away in any phase."
