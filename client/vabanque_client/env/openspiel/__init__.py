"""This package adapts the games to OpenSpiel. Importing it registers them.

That holds in a process that only unpickles a bridge or a state, too.
"""

import pyspiel

from .riffifi.game import RiffifiGame
from .vabanque.game import VabanqueGame

for _game in (VabanqueGame, RiffifiGame):
    pyspiel.register_game(_game.game_type(), _game)
