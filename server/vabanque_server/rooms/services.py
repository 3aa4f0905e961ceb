"""This module bundles what rooms need from the rest of the server."""

from random import Random

import attrs

from ..clients.members import Members
from ..clients.outbox import Outbox
from ..clients.players import Players
from ..clock import Clock
from ..club.results import Results
from ..quota import CountQuota
from ..rate_limit import Limiter
from ..settings import Settings
from ..storage.calendar import Calendar
from ..storage.store import Store
from .archive import Archive
from .house_bots import HouseBots


@attrs.frozen
class RoomServices:
    """These are the parts of the server that every room uses."""

    store: Store
    clock: Clock
    settings: Settings
    rng: Random
    outbox: Outbox
    house_bots: HouseBots
    calendar: Calendar
    archive: Archive
    players: Players
    members: Members
    results: Results
    watchers: CountQuota
    room_pushes: Limiter  # by room
