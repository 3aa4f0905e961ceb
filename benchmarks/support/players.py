"""These rule-of-thumb players stand for people whom the expert has never met.

They were written from docs/rules.md, without a look at the house's strategies or the training's
rivals. Their constants were set in games against each other and `steady`, never the expert. Keep
them out of training, or they measure nothing.

Vabanque's keeper, raider and counter were no rivals in training either. But the games against them
showed what the training's rivals lacked, so only its other three are a fair test. Of those,
the games against the sphinx and the hermit helped to set the search's price of a habit. Those
against the sphinx also helped to choose between weights.
"""

from collections.abc import Callable
from typing import Any

from vabanque import Move, Turn

from . import riffifi_players, vabanque_people, vabanque_players

_BOTH = ("keeper", "raider", "counter")
STYLES: dict[str, dict[str, Callable[[Any], Move]]] = {
    "vabanque": {name: getattr(vabanque_players, name) for name in _BOTH} | vabanque_people.PEOPLE,
    "riffifi": {name: getattr(riffifi_players, name) for name in _BOTH},
}


class Player:
    """This bot plays in one of a game's `STYLES`."""

    def __init__(self, style: str) -> None:
        self.style = style

    def move(self, turn: Turn[Any, Any]) -> Move:
        if turn.legal[0]["action"] == "start":  # the casino is still empty
            return turn.rng.choice(turn.legal)
        return STYLES[turn.game][self.style](turn)
