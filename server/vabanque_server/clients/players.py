"""This module maps tokens and names to players."""

import hashlib
import hmac
import itertools
import secrets
from collections import OrderedDict
from typing import NamedTuple

from attrs import Factory, define

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.text import quote

from ..storage.store import Store
from .client import Client
from .members import Members
from .names import alike, name_keys, reserved_keys

# The random part keeps a token secret. The signature only tells ours from another server's.
_RANDOM_DIGITS, _SIGNATURE_DIGITS = 24, 8
_LATELY_ON = 1000


@define(eq=False)
class Player:
    """A player is a person or a program with a token. A player outlasts a connection."""

    id: str  # the hash of their first token
    name: str = ""
    client: Client | None = None
    # The unfinished rooms that they sit in or created, oldest first: true where they sit.
    rooms: dict[str, bool] = Factory(dict)
    tournaments: set[str] = Factory(set)  # the unfinished ones that they organise or have entered
    address: str | None = None  # of their last connection
    is_program: bool = False
    in_browser: bool = False  # so a disconnection may only mean that their phone is locked


class KnownPlayer(NamedTuple):
    """A known player is the result of a search by name. They may be offline."""

    id: str
    name: str
    address: str | None


def no_such_player(name: str, who_counts: str) -> Refusal:
    advice = f"Give the name of a member, {who_counts}."
    return Refusal(Code.NO_SUCH_PLAYER, f"Nobody here is called {quote(name)}. {advice}")


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Players:
    """This registry holds the players who are online, or in an unfinished room or tournament."""

    def __init__(self, store: Store, members: Members) -> None:
        self.online: dict[str, Player] = {}  # by id, longest on first
        self._store = store
        self._members = members
        self._key = store.value("token_key") or secrets.token_bytes(32)
        store.set_value("token_key", self._key)
        self._by_id: dict[str, Player] = {}
        self._by_name: dict[str, Player] = {}
        # By id and name, so that the host can ban someone who has gone or changed their name.
        self._lately_on: OrderedDict[tuple[str, str], KnownPlayer] = OrderedDict()

    def __len__(self) -> int:
        return len(self._by_id)

    def knows(self, token: str) -> bool:
        if hmac.compare_digest(token.encode(), self._signed(token[:_RANDOM_DIGITS]).encode()):
            return True
        identity = self.id_of(token)
        return identity in self._by_id or self._store.has_player(identity)

    def id_of(self, token: str) -> str:
        return self._members.owner(token_hash(token))

    def has_seat(self, identity: str) -> bool:
        return identity in self._by_id and any(self._by_id[identity].rooms.values())

    def find(self, identity: str | None) -> Player | None:
        return self._by_id.get(identity or "")

    def of(self, client: Client) -> Player:
        """Return the player of a client that has said `hello` as one."""
        return self._by_id[client.player_id or ""]

    def named(self, name: str) -> KnownPlayer | None:
        """Find the member or player whose name looks like this one."""
        for key in sorted(name_keys(name)):
            if holder := self._members.holder(key) or self._holder(key):
                lately = self._lately_on.get((holder.id, holder.name))
                last = self._by_id.get(holder.id) or lately
                return KnownPlayer(holder.id, holder.name, last.address if last else None)
        return None

    def lately_named(self, name: str) -> KnownPlayer | None:
        return next((k for k in reversed(self._lately_on.values()) if alike(k.name, name)), None)

    def online_named(self, name: str) -> Player:
        """Find a connected player by name, or raise `Refusal`."""
        known = self.named(name)
        if known and known.id in self.online:
            return self.online[known.id]
        advice = "Give a name from `who`."
        raise Refusal(Code.NO_SUCH_PLAYER, f"Nobody who is on is called {quote(name)}. {advice}")

    def new_token(self) -> str:
        """Make a token. It is signed and not stored, so a `hello` alone writes nothing."""
        return self._signed(secrets.token_hex(16)[:_RANDOM_DIGITS])

    def get_or_add(self, identity: str) -> Player:
        return self._by_id.setdefault(identity, Player(identity))

    def go_online(self, player: Player, client: Client, name: str) -> None:
        if player.client:
            self._note_lately_on(player)
        self.rename(player, name)
        player.client, player.address, client.player_id = client, client.address, player.id
        self.online[player.id] = player

    def mark(self, player: Player, is_program: bool) -> None:
        """Record whether a player is a program. A member who ever was one stays one."""
        member = self._members.find(player.id)
        if member and is_program:
            self._members.note_program(member)
        player.is_program = bool(member.is_program if member else is_program)

    def go_offline(self, player: Player) -> None:
        player.client = None
        del self.online[player.id]
        self._note_lately_on(player)
        self.forget_if_idle(player)

    def rename(self, player: Player, wanted: str) -> None:
        """Give a player a name, with a number if it is taken. A member keeps their own."""
        self._release_name(player)
        member = self._members.find(player.id)
        player.name = member.name if member else self._free_name(wanted)
        self._by_name.update(dict.fromkeys(name_keys(player.name), player))

    def forget_if_idle(self, player: Player) -> None:
        if player.client is None and not player.rooms and not player.tournaments:
            self._release_name(player)
            self._by_id.pop(player.id, None)

    def forget(self, identity: str) -> None:
        """Erase the name of a player who is offline and has no seat."""
        for key in [key for key in self._lately_on if key[0] == identity]:
            del self._lately_on[key]
        if player := self._by_id.get(identity):  # they created a room that goes on
            self._release_name(player)
            player.name = ""

    def _note_lately_on(self, player: Player) -> None:
        key = player.id, player.name
        self._lately_on.pop(key, None)
        self._lately_on[key] = KnownPlayer(*key, player.address)
        if len(self._lately_on) > _LATELY_ON:
            self._lately_on.popitem(last=False)

    def _signed(self, start: str) -> str:
        signature = hmac.digest(self._key, start.encode(), "sha256").hex()
        return start + signature[:_SIGNATURE_DIGITS]

    def _free_name(self, wanted: str) -> str:
        name = wanted
        for number in itertools.count(2):
            if not any(map(self._is_held, name_keys(name))):
                break
            # After a few tries, jump: a crowd under one name must not cost a search each.
            suffix = f" {number if number < 40 else secrets.randbelow(1_000_000)}"
            name = wanted[: limits.NAME_CHARACTERS - len(suffix)].rstrip() + suffix
        return name

    def _release_name(self, player: Player) -> None:
        if player.name:
            for key in name_keys(player.name):
                if self._by_name.get(key) is player:
                    del self._by_name[key]

    def _holder(self, key: str) -> Player | None:
        player = self._by_name.get(key)
        return (
            player
            if player and (player.client or player.tournaments or any(player.rooms.values()))
            else None
        )

    def _is_held(self, key: str) -> bool:
        return key in reserved_keys() or bool(self._members.holder(key) or self._holder(key))
