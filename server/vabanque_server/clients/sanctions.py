"""This module keeps the host's bans, mutes and removals."""

import logging
from typing import Literal, NamedTuple

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import isolate

from ..clock import Clock
from ..storage.store import Store
from .names import FORGOTTEN, alike

log = logging.getLogger(__name__)

Kind = Literal["ban", "mute"]


class Sanction(NamedTuple):
    """A sanction is a ban or a mute. A ban covers the address too, if one is known."""

    kind: Kind
    player: str
    name: str
    address: str | None


class Sanctions:
    """This registry holds the stored bans and mutes, and the removals, which last a minute."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._removed_until: dict[str, float] = {}
        self._index([Sanction(*row) for row in store.rows("SELECT * FROM sanctions")])

    def check_hello(self, player: str | None, address: str | None) -> None:
        """Raise `Refusal` if the player or the address may not connect."""
        ban = self._by_player.get(("ban", player or ""))
        if ban and address and not ban.address:  # they were offline, and are first seen now
            self.add(ban._replace(address=address))
            log.warning("%s is banned, and so now is the address %s.", isolate(ban.name), address)
        if ban or address in self._banned_addresses:
            raise banned(is_in_person=bool(ban))
        if self._removed_until.get(player or "", 0) > self._clock.now():
            raise removed()

    def check_chat(self, player: str) -> None:
        if ("mute", player) in self._by_player:
            raise Refusal(Code.NOT_ALLOWED, "The host has muted you. You can still play.")

    def note_removal(self, player: str) -> None:
        """Keep a player out for a minute, since their client would reconnect at once."""
        self._removed_until[player] = self._clock.now() + limits.REMOVED_TIME

    def add(self, sanction: Sanction) -> None:
        if before := self._by_player.get(sanction[:2]):
            sanction = sanction._replace(address=sanction.address or before.address)
        self._replace([*(old for old in self.all if old[:2] != sanction[:2]), sanction])

    def lift(self, name: str) -> list[Sanction]:
        lifted = [sanction for sanction in self.all if alike(sanction.name, name)]
        self._replace([sanction for sanction in self.all if sanction not in lifted])
        for sanction in lifted:
            self._removed_until.pop(sanction.player, None)
        return lifted

    def forget_name(self, player: str) -> None:
        self._replace([s._replace(name=FORGOTTEN) if s.player == player else s for s in self.all])

    def _replace(self, sanctions: list[Sanction]) -> None:
        self._index(sanctions)
        self._store.write("DELETE FROM sanctions")
        for sanction in sanctions:
            self._store.write("INSERT INTO sanctions VALUES (?, ?, ?, ?)", *sanction)

    def _index(self, sanctions: list[Sanction]) -> None:
        self.all = sanctions
        self._by_player = {(sanction.kind, sanction.player): sanction for sanction in sanctions}
        self._banned_addresses = {sanction.address for sanction in sanctions if sanction.address}


def banned(is_in_person: bool) -> Refusal:
    whom = "you" if is_in_person else "your address"
    return Refusal(
        Code.BANNED, f"The host has banned {whom} from this server. Ask the host why.", closes=True
    )


def removed() -> Refusal:
    message = "The host has removed you from this server. You may come back in a minute."
    return Refusal(Code.REMOVED, message, closes=True)
