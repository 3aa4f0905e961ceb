from pathlib import Path
from random import Random

import attrs
import numpy as np
import pytest

import vabanque
from tests.helpers.games import every_setup, positions
from tests.helpers.turns import turns
from vabanque.env import action_of, observe
from vabanque_client.bots.strategies.playouts import Playouts
from vabanque_client.review import verdicts
from vabanque_client.review.api import review_with_progress
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.record import Record
from vabanque_protocol.games.vabanque.rules import CARDS

pytestmark = pytest.mark.usefixtures("small_searches")

SAMPLES = Path(__file__).parents[2] / "samples"
NAMES = ["Ann", "Ben", "Cleo", "Dev", "Eve", "Fay"]
ONE_ROUND = Setup.of("riffifi", 4, {"rounds": 1})


def record_of(setup, deals, moves):
    match = Match(setup, deals)
    for seat, move, *_ in moves:
        match.play(seat, move)
    return vabanque.load_record(Record.of(setup, match, NAMES[: setup.players]).dumps())


def random_match(setup, steps=None, seed=1):
    return next(m for m, _ in positions(setup, seed) if m.step == steps or not m.to_move)


def random_record(setup, steps=None):
    match = random_match(setup, steps)
    return record_of(setup, match.deals, match.moves)


def marked_record(match, marks):
    """Return the match's record, with the marks that `marks` gives for some steps."""
    record = Record.of(Setup.of(match.game.name, 4, {}), match, NAMES[:4])
    moves = [attrs.evolve(made, **marks.get(step, {})) for step, made in enumerate(record.moves)]
    return vabanque.load_record(attrs.evolve(record, moves=moves).dumps())


@pytest.mark.slow
def test_moves_made_for_a_player_are_not_judged():
    match = random_match(Setup.of("riffifi", 4, {}), 24)
    marks = {2: {"stand_in": True}, 3: {"stand_in": True}, 10: {"timeout": True}}
    whole, part = (vabanque.review(marked_record(match, m), 2, samples=8) for m in ({}, marks))
    assert (whole.skipped, part.skipped) == ([], [2, 10])
    assert part.moves == [move for move in whole.moves if move.step not in (2, 10)]
    assert part.start + part.luck - part.cost == pytest.approx(part.result)


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_a_bot_sees_the_same_game_with_and_without_the_mark(game):
    match = random_match(Setup.of(game, 4, {}), 45)
    marks = {step: {"stand_in": True} for step in range(45)}
    plain, marked = (marked_record(match, m).turn(44) for m in ({}, marks))
    assert marked.events == plain.events
    as_sent = attrs.evolve(plain, events=[{**event, "stand_in": True} for event in plain.events])
    assert np.array_equal(observe(as_sent), observe(plain))


def test_a_review_holds_each_choice_and_its_figures_add_up():
    record, told = random_record(ONE_ROUND), []
    found = review_with_progress(record, 2, samples=40, progress=lambda *done: told.append(done))
    assert [move.step for move in found.moves] == list(range(2, 38, 4))  # the last card is forced
    assert told == [(done, 9) for done in range(1, 10)]
    for move in found.moves:
        assert move.played == record.moves[move.step]
        assert move.best in record.turn(move.step).legal
        assert (move.best != move.played) == (move.loss > 0) == bool(move.reason)
        assert 0 <= move.chance <= move.chance + move.loss <= 1
    assert found.worst(1)[0].loss == max(move.loss for move in found.moves) > 0
    assert found.cost == pytest.approx(sum(move.loss for move in found.moves))
    assert 0 < found.error == pytest.approx(sum(move.level_loss for move in found.moves) / 9)
    assert 0.25 + found.luck - found.cost == pytest.approx(found.result)
    assert found.result == (2 in record.winners) / len(record.winners)


def test_a_review_repeats_unless_its_seed_differs():
    record = random_record(Setup.of("riffifi", 5, {}), 1)
    first, again, other = (vabanque.review(record, 0, samples=4, seed=s) for s in (None, None, 2))
    assert first == again != other


def test_riffifi_twins_get_the_same_verdicts():
    setup = Setup.of("riffifi", 4, {"rounds": 2})
    match = random_match(setup, 10)
    played = [{"colour": m["colour"], "value": m["value"]} for _, m, *_ in match.moves]
    own, *hands = match.deals[0]
    unseen = [card for hand in hands for card in hand if card not in played]
    Random(1).shuffle(unseen)
    hands = [[card if card in played else unseen.pop() for card in hand] for hand in hands]
    twin = [[own, *hands], random_match(setup, 0, seed=2).deals[1]]
    one, other = (record_of(setup, deals, match.moves) for deals in (match.deals, twin))
    assert one.position(10) != other.position(10)
    assert vabanque.review(one, 0, samples=8) == vabanque.review(other, 0, samples=8)


def test_vabanque_twins_get_the_same_verdicts_whatever_the_cards_turn_out_to_be():
    setup, swap = (
        Setup.of("vabanque", 3, {}),
        {"raise": "cheat", "cheat": "bluff", "bluff": "raise"},
    )
    moves = random_match(setup, 24).moves  # to the first payout
    twin = [
        (seat, {**move, "card": swap[move["card"]]} if seat and "card" in move else move, late)
        for seat, move, late, _ in moves
    ]
    one, other = record_of(setup, [], moves), record_of(setup, [], twin)
    assert one.scores != other.scores
    assert vabanque.review(one, 0, samples=4) == vabanque.review(other, 0, samples=4)


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize("setup", every_setup())
def test_an_abandoned_game_of_any_setup_ends_on_its_last_estimate(setup):
    players = setup.players
    found = vabanque.review(random_record(setup, players + 1), 0, samples=1)
    assert (len(found.moves), found.ending) == (2, "abandoned")
    assert 0 < found.result == found.moves[-1].chance < 1
    unplayed = vabanque.review(random_record(setup, 0), 0)
    assert (unplayed.moves, unplayed.error, unplayed.luck) == ([], 0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["1-vabanque", "1-riffifi", "2-riffifi"])
def test_a_stored_record_is_reviewed(name):
    record = vabanque.load_record((SAMPLES / f"record-{name}.json").read_bytes())
    found = vabanque.review(record, record.winners[0], samples=2)
    assert found.moves
    assert found.result == 1 / len(record.winners)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"record": "{}"}, "`record` must be a Record from load_record"),
        ({"seat": 4}, "`seat` must be an integer from 0 to 3, not 4"),
        ({"seat": -1}, "`seat` must be"),
        ({"samples": 0}, "`samples` must be an integer from 1 to 100000"),
        ({"seed": []}, "`seed` must be"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        vabanque.review(**{"record": random_record(ONE_ROUND, 0), "seat": 0} | arguments)


def test_noise_is_not_beyond_the_error_and_a_true_loss_is():
    noise = np.random.default_rng(1).normal(0, 0.3, (400, 160))
    assert sum(verdicts.clear_loss(losses, 0) > 0 for losses in noise) < 8
    assert sum(verdicts.clear_loss(losses, 0) > 0 for losses in noise + 0.12) > 380
    assert verdicts.clear_loss(np.array([0.05, 0.05]), 0) == 0


def last_walk(behind=50_000):
    """Table B is clear, C holds a sure cheat, and D is empty."""
    *_, (_, _, turn) = turns(Setup.of("vabanque", 3, {}), 1)
    rival, other = (seat for seat in range(3) if seat != turn.seat)
    pawns, money = [6, 6, 6], [0, 0, 0]
    pawns[turn.seat], money[rival] = 0, behind
    tables = {turn.seat: 5, rival: 2, other: 6}
    view = turn.view | {
        "chips": [0, 100, 150, 0, 0, 0, 0],
        "pawns": pawns,
        "money": money,
        "cards": [{"seat": s, "table": tables[s]} for _ in CARDS for s in turn.view["order"]],
    }
    private = {"hand": [], "laid": [{"card": card, "table": 5} for card in CARDS]}
    return attrs.evolve(turn, view=view, private=private, events=[])


@pytest.mark.parametrize(
    ("steps", "flaw"),
    [
        (2, "With three cards from Ann at C, a cheat is all but certain."),
        (3, "Table D has no chips, so it pays nothing."),
    ],
)
def test_a_walk_that_throws_the_game_away_is_marked_with_its_reason(steps, flaw):
    best, chance, loss, _, reason, *_ = verdicts.judge(
        last_walk(), {"action": "walk", "steps": steps}, NAMES, 8
    )
    assert (best["steps"], loss, chance) == (1, 1, 0)
    assert reason == f"{flaw} By contrast, no rival's card lies at B, so its 100,000 is sure."


def test_a_blunder_in_a_lost_game_is_marked_by_its_points():
    verdict = verdicts.judge(last_walk(behind=900_000), {"action": "walk", "steps": 3}, NAMES, 8)
    assert (verdict.best["steps"], verdict.points, verdict.points_text) == (1, 100_000, "100,000")
    assert 0 < verdict.loss < 0.001
    assert verdict.level_loss == pytest.approx(100_000 / 110_000 * 1 / 3 * 2 / 3)


@pytest.mark.slow
def test_a_seat_that_is_far_behind_is_shown_several_mistakes_the_costliest_first():
    played = vabanque.play("riffifi", ["random", "steady", "steady", "steady"], seed=3)
    found = vabanque.review(vabanque.load_record(played.record), 0, samples=64)
    points = [move.points for move in found.worst(36) if move.points_text]
    assert len(points) >= 3
    assert points == sorted(points, reverse=True)


def test_a_hint_gives_the_move_its_reason_and_its_chance():
    found = vabanque.hint(last_walk(), NAMES)
    assert (found.move["steps"], found.chance, found.fine) == (1, 1, [])
    assert found.reason.startswith("No rival's card lies at B, so its 100,000 is sure. By contrast")
    assert found.text == f"{found.reason} Your chance to win is over 99%."


def summary_of(losses, result, **more):
    figures = {"played": {}, "best": {}, "level_loss": 0, "chance": 0.11, "reason": ""}
    moves = [vabanque.ReviewedMove(step=0, loss=loss, **figures) for loss in losses]
    return vabanque.Review(seat=0, moves=moves, start=0.25, result=result, **more).summary


def test_a_summary_tells_the_result_the_play_and_the_luck():
    assert summary_of([0, 0.15, 0.02], 0) == [
        "You lost.",
        "The expert finds 2 mistakes in your 3 choices.",
        "The worst cut your chance to win from 26% to 11%.",
        "Luck, meaning the hidden cards and the others' moves, went against you, "
        "but the mistakes mattered more.",
    ]


@pytest.mark.parametrize(
    ("losses", "result", "ending", "first", "last"),
    [
        ([0], 0, "played", "You lost.", "against you, and no single move lost this game."),
        ([0.1], 0, "played", "You lost.", "against you, and cost more than the mistakes did."),
        ([0.25], 0, "played", "You lost.", "was about even, so the mistakes mattered more."),
        ([0.5, 0.49], 0, "played", "You lost.", "favoured you, but the mistakes mattered more."),
        ([0.3], 1, "played", "You won.", "favoured you, and made up for the mistakes."),
        ([0], 0.5, "played", "You shared the win.", "favoured you, and sound play used it."),
        ([0], 1, "forfeited", "a forfeit counts as a loss.", "and sound play used it."),
        ([], 0.25, "abandoned", "your chance to win was about 25%.", "was about even."),
    ],
)
def test_a_summary_weighs_luck_against_mistakes(losses, result, ending, first, last):
    said = summary_of(losses, result, ending=ending)
    assert said[0].endswith(first)
    assert said[-1].endswith(last)


def test_a_card_that_the_expert_mixes_in_is_never_marked(monkeypatch):
    monkeypatch.setattr(verdicts, "clear_loss", lambda *_: 0.5)
    *_, (_, _, turn) = (t for t in turns(Setup.of("vabanque", 3, {}), 2) if "card" in t[2].legal[0])
    logits = np.full(65, -3.0)
    logits[action_of("vabanque", turn.legal[0])] = 0
    monkeypatch.setattr(Playouts, "logits", logits)
    move = next(move for move in turn.legal[1:] if verdicts.judge(turn, move, NAMES, 1).loss)
    logits[action_of("vabanque", move)] = -1
    assert verdicts.judge(turn, move, NAMES, 1).best == move
