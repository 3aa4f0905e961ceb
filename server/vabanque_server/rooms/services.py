"""What all rooms share."""

from random import Random

from attrs import frozen

from ..clients.outbox import Outbox
from ..clock import Clock
from ..club.results import Results
from ..quota import Usage
from ..rate_limit import Limiter
from ..settings import Settings
from ..storage.calendar import Calendar
from ..storage.store import Store
from .archive import Archive
from .house_bots import HouseBots


@frozen
class RoomServices:
    """Owns nothing: it hands a room the parts of the server that a room uses."""

    store: Store
    clock: Clock
    settings: Settings
    rng: Random
    outbox: Outbox
    house_bots: HouseBots
    calendar: Calendar
    archive: Archive
    results: Results
    watchers: Usage
    room_pushes: Limiter  # by room
