"""These rule-of-thumb players stand for people whom the expert has never met.

They were written from docs/rules.md, without a look at the house's strategies or the training's
rivals. Their constants were set in games against each other and `steady`, never the expert. Keep
them out of training, or they measure nothing.

- A `keeper` takes few risks, and looks after its own.
- A `raider` lives off the others, and goes for the leader.
- A `counter` remembers what was played, and works out the odds.
"""

from typing import Any

from vabanque import Move, Turn

from . import riffifi_players, vabanque_players

STYLES = ("keeper", "raider", "counter")


class Player:
    """This bot plays either game in one of the `STYLES`."""

    def __init__(self, style: str) -> None:
        self.style = style

    def move(self, turn: Turn[Any, Any]) -> Move:
        if turn.legal[0]["action"] == "start":  # the casino is still empty
            return turn.rng.choice(turn.legal)
        game = vabanque_players if turn.game == "vabanque" else riffifi_players
        move: Move = getattr(game, self.style)(turn)
        return move
