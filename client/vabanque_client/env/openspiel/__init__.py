"""This package holds the registry of the games, adapted to OpenSpiel."""

import pyspiel

from .riffifi.game import RiffifiGame
from .vabanque.game import VabanqueGame


def register() -> None:
    for game in (VabanqueGame, RiffifiGame):
        pyspiel.register_game(game.game_type(), game)
