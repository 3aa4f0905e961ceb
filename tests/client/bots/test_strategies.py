import copy
import logging

import attrs
import pytest
import trio

import vabanque
from tests.helpers.games import SIZES, every_setup
from tests.helpers.turns import turn_at, turns
from vabanque_client.bots.online import scheduler
from vabanque_client.bots.strategies import choose
from vabanque_client.bots.strategies.budget import Budget
from vabanque_protocol import STRATEGIES
from vabanque_protocol.games import GAMES, Setup

FEW = Budget(samples=30)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), SIZES)
def test_every_strategy_plays_every_size_with_every_switch_on(game, players):
    switches = [k for k, v in GAMES[game].default_options(players).items() if v is False]
    for options in ({}, dict.fromkeys(switches, True)):
        bots = [vabanque.HouseBot(STRATEGIES[-1 - n % 4], samples=0) for n in range(players)]
        assert vabanque.play(game, bots, options=options, seed=1).winners


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize("setup", every_setup())
def test_an_imagined_position_gives_back_the_turn_and_seeded_bots_repeat(setup):
    differed = False
    for match, history, turn in turns(setup, 1, every=29):
        twin = copy.copy(match)
        twin.position = turn.imagine()._position
        differed |= twin.position != match.position
        assert setup.game.to_move(twin.position) == match.to_move
        assert turn_at(setup, twin, history) == turn
        for strategy in STRATEGIES:
            moves = [choose(strategy, turn_at(setup, m, history), FEW) for m in (match, twin)]
            assert moves[0] == moves[1] in turn.legal
    assert differed


def test_passed_hands_are_known_after_the_first_round():
    setup = Setup.of("riffifi", 3, {"pass_hands": True})
    for match, _, turn in turns(setup, 1):
        if turn.view["round"] > 1:
            assert turn.imagine()._position == match.position


def test_steady_stops_at_no_empty_table_while_it_can_reach_chips():
    for seed in range(6):
        for _, _, turn in turns(Setup.of("vabanque", 6, {}), seed):
            if turn.view["phase"] == "walk":
                chips, pawn = turn.view["chips"], turn.view["pawns"][turn.seat]
                # A rival's card lies at every table that could pay, and the others are empty.
                laid = {card["table"] for card in turn.view["cards"] if card["seat"] != turn.seat}
                chips = [count * (table in laid) for table, count in enumerate(chips)]
                chips[(pawn + 2) % 12] = 0
                near = [chips[(pawn + steps) % 12] for steps in range(5)]
                move = choose("steady", attrs.evolve(turn, view=turn.view | {"chips": chips}), FEW)
                assert near[move["steps"]] or not any(near)


@pytest.mark.slow
@pytest.mark.parametrize("setup", every_setup("vabanque"))
@pytest.mark.parametrize("seed", [1, 2])
def test_greedy_at_vabanque_is_the_yardstick(setup, seed):
    for _, _, turn in turns(setup, seed):
        if turn.view["phase"] == "start":
            continue
        chips, pawn = turn.view["chips"], turn.view["pawns"][turn.seat]
        _, steps = min((-chips[(pawn + steps) % len(chips)], steps) for steps in range(5))
        target = (pawn + steps) % len(chips)
        _, other = min((-count, table) for table, count in enumerate(chips) if table != target)
        move = choose("greedy", turn, FEW)
        assert move.get("card") == (turn.private["hand"][0] if "card" in move else None)
        wanted = {"chip": target, "raise": target, "cheat": other, "walk": steps}
        assert move.get("table", move.get("steps")) == wanted.get(
            move.get("card", move["action"]), move.get("table")
        )


@pytest.mark.slow
@pytest.mark.parametrize("setup", every_setup("riffifi"))
@pytest.mark.parametrize("seed", [1, 2])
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
        assert choose("greedy", turn, FEW) == wanted


async def test_a_strategy_that_raises_is_logged_and_played_for(monkeypatch, caplog):
    monkeypatch.setattr(scheduler, "choose", lambda *_: {}["red 4"])
    _, _, turn = next(turns(Setup.of("riffifi", 3, {}), 1))
    assert await scheduler.TurnScheduler(Budget()).policy("expert")(turn) in turn.legal
    assert [(r.levelno, "red 4" in r.getMessage()) for r in caplog.records] == [
        (logging.ERROR, False)
    ]


async def test_thinking_is_cut_to_the_clock_and_the_queue(monkeypatch):
    limits = []

    def note(strategy, turn, budget):
        limits.append(budget.limit)
        return choose("random", turn, budget)

    monkeypatch.setattr(scheduler, "choose", note)
    _, _, turn = next(turns(Setup.of("riffifi", 3, {}), 1))
    policy = scheduler.TurnScheduler(Budget()).policy("expert")
    await policy(attrs.evolve(turn, ms_left=100))
    async with trio.open_nursery() as crowd:
        for _ in range(20):
            crowd.start_soon(policy, attrs.evolve(turn, ms_left=1000))
    assert limits[0] <= 0.05
    assert limits[1] <= 0.025


@pytest.mark.slow
async def test_one_payers_crowd_neither_delays_nor_weakens_another(monkeypatch, mock_clock):
    thoughts = []

    def note(strategy, turn, budget):
        thoughts.append((strategy, budget.limit))
        trio.from_thread.run_sync(mock_clock.jump, max(0.001, min(budget.seconds, budget.limit)))
        return choose("random", turn, budget)

    monkeypatch.setattr(scheduler, "choose", note)
    _, _, turn = next(turns(Setup.of("riffifi", 3, {}), 1))
    shared = scheduler.TurnScheduler(Budget())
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
