"""This package registers the games, and validates a room's game, player count and options."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import bad_request
from ..text import listing, quote
from ..validation import between, one_of
from .base import Game, Options
from .riffifi.game import Riffifi
from .vabanque.game import Vabanque

GAMES: dict[str, Game[Any]] = {game.name: game for game in (Vabanque(), Riffifi())}


class Setup(NamedTuple):
    """A setup holds a game's validated settings: which game, how many players, and every option."""

    game: Game[Any]
    players: int
    options: Options

    @classmethod
    def of(cls, name: str, players: int, options: Mapping[str, Any]) -> "Setup":
        """Validate the settings and fill in the default options, or raise `Refusal`."""
        game = GAMES[one_of("game", name, list(GAMES))]
        players = between("players", players, game.player_counts[0], game.player_counts[-1])
        filled = game.default_options(players)
        for key, value in options.items():
            if value is None:
                continue
            if key not in filled:
                known = listing(f"`{option}`" for option in filled)
                raise bad_request(
                    f"`options` of {name} may hold {known}, but it holds {quote(str(key))}."
                )
            filled[key] = value
        return cls(game, players, game.check_options(players, filled))
