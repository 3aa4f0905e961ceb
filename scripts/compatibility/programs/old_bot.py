"""This bot uses every public name of 62d7fc9's `vabanque` package. Do not update it."""

import json
from typing import Any

import vabanque
from vabanque import (
    Bot,
    BotError,
    Event,
    HouseBot,
    Move,
    Position,
    Result,
    RiffifiTurn,
    Turn,
    VabanqueTurn,
)


class Searcher:
    def move(self, turn: Turn[Any, Any]) -> Move:
        first: Event = turn.events[0]
        assert first["kind"] == "round" and turn.step >= 0 and turn.ms_left is None
        assert turn.game in ("vabanque", "riffifi") and turn.options
        position: Position = turn.imagine()
        assert position.to_move == turn.seat and list(position.legal) == list(turn.legal)
        assert position.view == turn.view and position.private(turn.seat) == turn.private
        assert len(position.scores) == turn.players and not position.winners
        return max(turn.legal, key=lambda move: position.play(move).scores[turn.seat])


class Gambler:
    def move(self, turn: VabanqueTurn | RiffifiTurn) -> Move:
        return turn.rng.choice(turn.legal)


class Cheater:
    def move(self, turn: Turn[Any, Any]) -> Move:
        return {"action": "win"}


def main() -> None:
    assert vabanque.__version__
    searchers: list[Bot | str] = [Searcher(), HouseBot("expert", samples=2), "steady"]
    assert vabanque.play("riffifi", searchers, options={"rounds": 1}).winners
    try:
        vabanque.play("vabanque", [Cheater(), "random", HouseBot("expert", think_ms=1)])
    except BotError as error:
        assert error.turn.seat == 0
    else:
        raise AssertionError("an illegal move was let through")

    # Only bots that never change play these, so that both releases must print the same.
    games = []
    for game in ("vabanque", "riffifi"):
        result: Result = vabanque.play(game, [Gambler(), "greedy", HouseBot("greedy")], seed=1)
        games.append([result.scores, result.winners, json.loads(result.record)])
    print(json.dumps(games))


if __name__ == "__main__":
    main()
