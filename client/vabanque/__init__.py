"""This package is the public API for writing bots. docs/bot-api.md describes it.

These names keep working from release to release. The `vabanque_*` packages are private.
"""

from vabanque_client.bots.api import Bot, Position, RiffifiTurn, Turn, VabanqueTurn
from vabanque_client.bots.evaluation import Evaluation, evaluate
from vabanque_client.bots.offline import BotError, HouseBot, Result, play
from vabanque_client.bots.records import Record, load_record
from vabanque_client.review.api import Review, ReviewedMove, review
from vabanque_client.review.hints import Hint, hint
from vabanque_protocol import __version__
from vabanque_protocol.games.base import Event, Move

__all__ = [
    "Bot",
    "BotError",
    "Evaluation",
    "Event",
    "Hint",
    "HouseBot",
    "Move",
    "Position",
    "Record",
    "Result",
    "Review",
    "ReviewedMove",
    "RiffifiTurn",
    "Turn",
    "VabanqueTurn",
    "__version__",
    "evaluate",
    "hint",
    "load_record",
    "play",
    "review",
]
