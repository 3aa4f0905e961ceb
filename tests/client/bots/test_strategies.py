import copy
import logging
from collections import Counter
from random import Random

import attrs
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

import vabanque
from tests.helpers.games import SIZES, positions, setups
from tests.helpers.terminal import joined_for, push_for
from vabanque_client.bots.api import turn_of
from vabanque_client.bots.online import scheduler
from vabanque_client.bots.strategies import advise
from vabanque_client.bots.strategies.budget import Budget
from vabanque_client.bots.strategies.riffifi import playout, steady
from vabanque_client.bots.strategies.riffifi.beliefs import Beliefs
from vabanque_client.bots.strategies.vabanque import beliefs, habits, sampling
from vabanque_client.bots.strategies.vabanque.playout import pay
from vabanque_protocol import STRATEGIES
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.games.riffifi import rules as riffifi
from vabanque_protocol.games.riffifi.cards import Card
from vabanque_protocol.games.vabanque.rules import CARDS, Laid, payouts

FEW = Budget(samples=40)
seeds = st.integers(0, 2**32)


def turn_at(setup, match, history, seed=1):
    (seat,) = match.to_move
    return turn_of(joined_for(setup, seat), push_for(match, history, seat), history, seed)


def turns(setup, seed, every=1):
    for match, history in positions(setup, seed):
        if match.to_move and match.step % every == 0:
            yield match, history, turn_at(setup, match, history)


@pytest.mark.parametrize(("game", "players"), SIZES)
def test_every_strategy_plays_every_size_with_every_switch_on(game, players):
    switches = [k for k, v in GAMES[game].default_options(players).items() if v is False]
    for options in ({}, dict.fromkeys(switches, True)):
        bots = [vabanque.HouseBot(STRATEGIES[-1 - n % 4], samples=20) for n in range(players)]
        assert vabanque.play(game, bots, options=options, seed=1).winners


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=12)
@given(data=st.data(), seed=seeds)
def test_an_imagined_position_gives_back_the_turn_and_seeded_bots_repeat(name, data, seed):
    setup = data.draw(setups(name))
    differed = False
    for match, history, turn in turns(setup, seed, every=7):
        twin = copy.copy(match)
        twin.position = turn.imagine()._position
        differed |= twin.position != match.position
        assert setup.game.to_move(twin.position) == match.to_move
        assert turn_at(setup, twin, history) == turn
        for strategy in STRATEGIES:
            moves = [advise(strategy, turn_at(setup, m, history), FEW).move for m in (match, twin)]
            assert moves[0] == moves[1] in turn.legal
    assert differed


def test_passed_hands_are_known_after_the_first_round():
    setup = Setup.of("riffifi", 3, {"pass_hands": True})
    for match, _, turn in turns(setup, 1):
        if turn.view["round"] > 1:
            assert turn.imagine()._position == match.position
            hands = Beliefs(turn, playout.Round(turn.view, turn.seat, False)).deal(Random(0))
            assert tuple(tuple(playout.cards_of(hand)) for hand in hands) == match.position.hands


@settings(max_examples=25)
@given(setup=setups("riffifi"), seed=seeds)
def test_the_fast_riffifi_playout_agrees_with_the_rules_and_its_deals_fit_the_view(setup, seed):
    for match, _, turn in turns(setup, seed, every=5):
        table = playout.Round(turn.view, turn.seat, setup.options["last_cards_pay"])
        hands = Beliefs(turn, table).deal(Random(seed))
        dealt = tuple(tuple(playout.cards_of(hand)) for hand in hands)
        position = match.position._replace(hands=dealt)
        assert setup.game.view(position) == turn.view
        assert setup.game.private(position, turn.seat) == turn.private
        assert max(Counter([*sum(dealt, ()), *(c for _, c in position.played)]).values()) == 1
        card = Card.read(turn.legal[0])
        players, luck = [[(steady.STYLE, 1.0)]] * setup.players, [0.5] * 40
        chips = table.play_out(hands, card, players, luck)
        while True:
            position, events = riffifi.play(position, card)
            if scored := [event["points"] for event in events if event["kind"] == "score"]:
                break
            hand = setup.game.private(position, position.mover)["hand"]
            keys = playout.Round(setup.game.view(position), position.mover, False).keys
            card = steady.STYLE.choose(playout.masks(hand), keys, len(hand))
        assert [chips] == scored


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=3, max_size=6))
def test_the_fast_vabanque_payout_agrees_with_the_rules(seats):
    raises, cheats, stops = map(list, zip(*seats, strict=True))
    cards = [Laid(s, t, "raise") for s, t in enumerate(raises)]
    cards += [Laid(s, t, "cheat") for s, t in enumerate(cheats)]
    money = [0] * len(seats)
    for payout in payouts([5, 20, 75], cards, stops):
        money[payout.seat] += payout.amount // 1000
    assert pay([0] * len(seats), [5, 20, 75], raises, cheats, stops) == money


@settings(max_examples=10)
@given(setup=setups("vabanque"), seed=seeds)
def test_the_experts_vabanque_samples_fit_the_view(setup, seed):
    for _, _, turn in turns(setup, seed):
        if turn.view["phase"] in ("cards", "walk"):
            read = beliefs.Beliefs(turn, habits.study(turn))
            sampled = sampling.Sample(sampling.Sampler(read, read.chips), Random(seed))
            for seat, cards in sampled.cards.items():
                seen = [card["table"] for card in turn.view["cards"] if card["seat"] == seat]
                assert [table for _, table in cards[: len(seen)]] == seen
                assert sorted(card for card, _ in cards) == [0, 1, 2]


def test_the_expert_learns_greedys_habits():
    class Spy:
        def move(self, turn):
            if (turn.view["round"], turn.view["phase"]) == (4, "walk"):
                self.beliefs = beliefs.Beliefs(turn, habits.study(turn))
            return turn.legal[0]

    spy = Spy()
    vabanque.play("vabanque", [spy, "greedy", "greedy", "greedy"], seed=1)
    assert min(spy.beliefs.odds[seat][0] for seat in (1, 2, 3)) > 0.7  # raise, cheat, bluff


@settings(max_examples=15)
@given(setup=setups("vabanque"), seed=seeds)
def test_greedy_at_vabanque_is_the_yardstick(setup, seed):
    for _, _, turn in turns(setup, seed):
        if turn.view["phase"] == "start":
            continue
        chips, pawn = turn.view["chips"], turn.view["pawns"][turn.seat]
        _, steps = min((-chips[(pawn + steps) % len(chips)], steps) for steps in range(5))
        target = (pawn + steps) % len(chips)
        _, other = min((-count, table) for table, count in enumerate(chips) if table != target)
        move = advise("greedy", turn, FEW).move
        assert move.get("card") == (turn.private["hand"][0] if "card" in move else None)
        wanted = {"chip": target, "raise": target, "cheat": other, "walk": steps}
        assert move.get("table", move.get("steps")) == wanted.get(
            move.get("card", move["action"]), move.get("table")
        )


@settings(max_examples=15)
@given(setup=setups("riffifi"), seed=seeds)
def test_greedy_at_riffifi_is_the_yardstick(setup, seed):
    for _, _, turn in turns(setup, seed):
        seen = {(c["colour"], c["value"]) for c in turn.view["played"] + turn.private["hand"]}
        up = {card["colour"]: card["value"] for card in turn.view["face_up"]}
        safe = [
            move
            for move in turn.legal
            if move["value"] < up.get(move["colour"], 9)
            and all((move["colour"], lower) in seen for lower in range(1, move["value"]))
        ]
        wanted = (max if safe else min)(safe or turn.legal, key=lambda move: move["value"])
        assert advise("greedy", turn, FEW).move == wanted


@pytest.mark.parametrize("name", GAMES)
def test_without_time_the_expert_still_has_a_move(name):
    for _, _, turn in turns(Setup.of(name, 4, {}), 1, every=3):
        assert advise("expert", turn, Budget(limit=-1)).move in turn.legal


def test_the_expert_plays_to_win_not_for_the_best_mean():
    *_, (_, _, turn) = turns(Setup.of("vabanque", 3, {}), 1)
    rival, other = (seat for seat in range(3) if seat != turn.seat)
    pawns, money = [6, 6, 6], [0, 0, 0]
    pawns[turn.seat], money[rival] = 0, 170_000
    tables = {turn.seat: (5, 5, 5), rival: (2, 2, 6), other: (6, 6, 6)}
    view = turn.view | {
        "chips": [0, 100, 100, 0, 0, 0, 0],
        "pawns": pawns,
        "money": money,
        "cards": [{"seat": s, "table": tables[s][n]} for n in range(3) for s in turn.view["order"]],
    }
    private = {"hand": [], "laid": [{"card": card, "table": 5} for card in CARDS]}
    walks = [{"kind": "walk", "seat": seat, "steps": 0, "table": 6} for seat in (rival, other)]
    turn = attrs.evolve(turn, view=view, private=private, events=walks)
    assert advise("steady", turn, FEW).move["steps"] == 1  # a safe 100,000, and second place
    assert advise("expert", turn, Budget(samples=2000)).move["steps"] == 2


async def test_a_strategy_that_raises_is_logged_and_played_for(monkeypatch, caplog):
    monkeypatch.setattr(scheduler, "advise", lambda *_: {}["red 4"])
    _, _, turn = next(turns(Setup.of("riffifi", 3, {}), 1))
    assert await scheduler.Scheduler(Budget()).policy("expert")(turn) in turn.legal
    assert [(r.levelno, "red 4" in r.getMessage()) for r in caplog.records] == [
        (logging.ERROR, False)
    ]


async def test_thinking_is_cut_to_the_clock_and_the_queue(monkeypatch):
    limits = []

    def note(strategy, turn, budget):
        limits.append(budget.limit)
        return advise("random", turn, budget)

    monkeypatch.setattr(scheduler, "advise", note)
    _, _, turn = next(turns(Setup.of("riffifi", 3, {}), 1))
    policy = scheduler.Scheduler(Budget()).policy("expert")
    await policy(attrs.evolve(turn, ms_left=100))
    async with trio.open_nursery() as crowd:
        for _ in range(20):
            crowd.start_soon(policy, attrs.evolve(turn, ms_left=1000))
    assert limits[0] <= 0.05
    assert limits[1] <= 0.025


async def test_one_payers_crowd_neither_delays_nor_weakens_another(monkeypatch, mock_clock):
    thoughts = []

    def note(strategy, turn, budget):
        thoughts.append((strategy, budget.limit))
        trio.from_thread.run_sync(mock_clock.jump, max(0.001, min(budget.seconds, budget.limit)))
        return advise("random", turn, budget)

    monkeypatch.setattr(scheduler, "advise", note)
    _, _, turn = next(turns(Setup.of("riffifi", 3, {}), 1))
    shared = scheduler.Scheduler(Budget())
    async with trio.open_nursery() as nursery:
        for _ in range(1500):
            nursery.start_soon(shared.policy("of the crowd", "192.0.2.1"), turn)
        while len(thoughts) < 1000:  # until it has spent its credit
            await trio.lowlevel.checkpoint()
        for _ in range(3):
            await shared.policy("of the few", "192.0.2.2")(turn)
        assert len(thoughts) < 1020
    limits = [limit for strategy, limit in thoughts if strategy == "of the few"]
    assert (len(thoughts), min(limits) > Budget().seconds) == (1503, True)
