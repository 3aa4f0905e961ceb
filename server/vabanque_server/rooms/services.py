"""What all rooms share."""

from random import Random, SystemRandom

from attrs import Factory, frozen

from vabanque_protocol import limits

from ..clients.client import Outbox
from ..clients.players import Players
from ..clock import Clock
from ..storage.store import Store
from .house_bots import HouseBots


@frozen
class Settings:
    password: str = ""
    connections: int = limits.CONNECTIONS
    connections_per_address: int = limits.CONNECTIONS_PER_ADDRESS
    stand_in_after: float = limits.STAND_IN_AFTER


@frozen
class RoomServices:
    store: Store
    clock: Clock
    settings: Settings = Settings()
    # Deals and late players' moves must be beyond any client's guess.
    rng: Random = Factory(SystemRandom)
    outbox: Outbox = Factory(Outbox)
    house: HouseBots = Factory(lambda self: HouseBots(self.outbox), takes_self=True)
    players: Players = Factory(lambda self: Players(self.store), takes_self=True)
