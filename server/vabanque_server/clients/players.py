"""Who is who. A player is in memory only while online or in an unfinished room."""

import hashlib
import hmac
import itertools
import secrets

from attrs import Factory, define

from vabanque_protocol import limits

from ..storage.store import Store
from .client import Client
from .names import name_keys, reserved_keys

# The random part keeps a token secret. The signature only tells ours from another server's.
_RANDOM_DIGITS, _SIGNATURE_DIGITS = 24, 8


@define(eq=False)
class Player:
    """One person or bot: their name, their connection and the codes of their rooms."""

    id: str  # the hash of the token
    name: str = ""
    client: Client | None = None
    # The unfinished rooms that they sit in or created, oldest first: true where they sit.
    rooms: dict[str, bool] = Factory(dict)


def player_id(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Players:
    """Owns the players who are in memory, and their names."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._key = store.value("token_key") or secrets.token_bytes(32)
        store.set_value("token_key", self._key)
        self._by_id: dict[str, Player] = {}
        self._by_name: dict[str, Player] = {}

    def __len__(self) -> int:
        return len(self._by_id)

    def knows(self, token: str) -> bool:
        if hmac.compare_digest(token.encode(), self._signed(token[:_RANDOM_DIGITS]).encode()):
            return True
        identity = player_id(token)
        return identity in self._by_id or self._store.has_player(identity)

    def find(self, identity: str | None) -> Player | None:
        return self._by_id.get(identity or "")

    def of(self, client: Client) -> Player:
        """For a client that was greeted as a player."""
        return self._by_id[client.player_id or ""]

    def new_token(self) -> str:
        """It is signed instead of stored, so that a `hello` alone leaves nothing behind."""
        return self._signed(secrets.token_hex(16)[:_RANDOM_DIGITS])

    def _signed(self, start: str) -> str:
        signature = hmac.digest(self._key, start.encode(), "sha256").hex()
        return start + signature[:_SIGNATURE_DIGITS]

    def bring_in(self, identity: str) -> Player:
        return self._by_id.setdefault(identity, Player(identity))

    def rename(self, player: Player, wanted: str) -> None:
        """Gives the name, with a number after it if it looks like one that is held."""
        self._release_name(player)
        name = wanted
        for number in itertools.count(2):
            if not any(map(self._is_held, name_keys(name))):
                break
            # After a few tries, jump: a crowd under one name must not cost a search each.
            suffix = f" {number if number < 40 else secrets.randbelow(1_000_000)}"
            name = wanted[: limits.NAME_CHARACTERS - len(suffix)].rstrip() + suffix
        player.name = name
        self._by_name.update(dict.fromkeys(name_keys(name), player))

    def forget_if_idle(self, player: Player) -> None:
        if player.client is None and not player.rooms:
            self._release_name(player)
            self._by_id.pop(player.id, None)

    def _release_name(self, player: Player) -> None:
        if player.name:
            for key in name_keys(player.name):
                if self._by_name.get(key) is player:
                    del self._by_name[key]

    def _is_held(self, key: str) -> bool:
        holder = self._by_name.get(key)
        return key in reserved_keys() or bool(
            holder and (holder.client or any(holder.rooms.values()))
        )
