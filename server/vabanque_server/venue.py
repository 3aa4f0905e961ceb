"""What all rooms share."""

from random import Random, SystemRandom

from attrs import Factory, frozen

from vabanque_protocol import limits

from .clock import Clock
from .house import House
from .link import Outbox
from .players import Players
from .store import Store


@frozen
class Settings:
    password: str = ""
    connections: int = limits.CONNECTIONS
    connections_per_address: int = limits.CONNECTIONS_PER_ADDRESS
    stand_in_after: float = limits.STAND_IN_AFTER


@frozen
class Venue:
    store: Store
    clock: Clock
    settings: Settings = Settings()
    # Deals and late players' moves must be beyond any client's guess.
    rng: Random = Factory(SystemRandom)
    outbox: Outbox = Factory(Outbox)
    house: House = Factory(lambda self: House(self.outbox), takes_self=True)
    players: Players = Factory(lambda self: Players(self.store), takes_self=True)
