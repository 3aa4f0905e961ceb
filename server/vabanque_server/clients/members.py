"""This module manages members, whose names are registered, and their linked devices."""

import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from attrs import define

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.limits import DAY, Quota

from ..clock import Clock
from ..quota import address_at_limit, server_at_limit
from ..storage.calendar import Calendar
from ..storage.store import Store
from .names import name_keys

# None that is mistaken for another, and no vowels, so no words.
_CODE_CHARACTERS = "23456789BCDFGHJKMNPQRSTVWXZ"
_EXPIRED_AT_ONCE = 500


@define(eq=False)
class Member:
    """A member is a player with a registered name."""

    id: str
    name: str
    address: str | None  # from which it was registered, while that still counts against it
    registered: float  # by the calendar
    has_played: bool
    is_program: bool = False  # a program has connected as them, which cannot be taken back
    stands: bool = False  # their last `hello` was a standing bot's; not stored


class Members:
    """This registry holds all members, their extra tokens, and the open link codes."""

    def __init__(self, quota: Quota, store: Store, clock: Clock, calendar: Calendar) -> None:
        self._quota = quota
        self._store = store
        self._clock = clock
        self._calendar = calendar
        self._by_id: dict[str, Member] = {}
        self._by_name: dict[str, Member] = {}
        self._recent: Counter[str | None] = Counter()  # by address
        self._owners: dict[str, str] = dict(store.rows("SELECT token, member FROM member_tokens"))
        self._linked: defaultdict[str, list[str]] = defaultdict(list)  # tokens, by member
        for token, owner in self._owners.items():
            self._linked[owner].append(token)
        self._codes: dict[str, tuple[Member, float]] = {}
        self._code_of: dict[str, str] = {}  # by member
        for row in store.rows(
            "SELECT id, name, address, registered, has_played, is_program FROM members"
        ):
            self._enter(Member(*row))
        self._expired_at = -math.inf

    def __len__(self) -> int:
        return len(self._by_id)

    def all(self) -> Iterable[Member]:
        return self._by_id.values()

    def devices(self, member: Member) -> int:
        """Count a member's devices: the one that registered, and the linked ones."""
        return 1 + len(self._linked.get(member.id, ()))

    def find(self, identity: str | None) -> Member | None:
        return self._by_id.get(identity or "")

    def holder(self, name_key: str) -> Member | None:
        return self._by_name.get(name_key)

    def owner(self, token_hash: str) -> str:
        """Return the id of the player to whom a token belongs."""
        return self._owners.get(token_hash, token_hash)

    def check_space(self, address: str | None) -> None:
        """Raise `Refusal` unless the address may register one more member."""
        if address and self._recent[address] >= self._quota.per_address:
            what = f"new members in {limits.MEMBER_DAYS} days"
            raise address_at_limit(self._quota.per_address, what)
        if len(self) >= self._quota.total:
            raise server_at_limit(self._quota.total, "members")

    def register(self, identity: str, name: str, address: str | None) -> None:
        """Add a member, or raise `Refusal` at a limit."""
        self.check_space(address)
        member = Member(identity, name, address, self._calendar.now(), has_played=False)
        self._enter(member)
        self._save(member)

    def expire_daily(self, is_playing: Callable[[str], bool]) -> list[str]:
        """Remove members who never played, so that nobody can hoard names.

        Return their ids. One call does a part that stalls nobody. Once all is done, it does
        nothing for a day.
        """
        now = self._calendar.now()
        if now - self._expired_at < DAY:
            return []
        removed: list[str] = []
        changed = 0
        for member in list(self._by_id.values()):
            if changed == _EXPIRED_AT_ONCE:
                return removed
            if now - member.registered < limits.MEMBER_DAYS * DAY:
                continue
            if not member.has_played and not is_playing(member.id):
                self.remove(member)
                removed.append(member.id)
                changed += 1
            elif member.address:
                self._recent[member.address] -= 1
                member.address = None
                self._save(member)
                changed += 1
        self._expired_at = now
        return removed

    def note_game(self, member: Member) -> None:
        if not member.has_played:
            member.has_played = True
            self._save(member)

    def note_program(self, member: Member) -> None:
        if not member.is_program:
            member.is_program = True
            self._save(member)

    def remove(self, member: Member) -> None:
        del self._by_id[member.id]
        for key in name_keys(member.name):
            if self._by_name.get(key) is member:
                del self._by_name[key]
        self._recent[member.address] -= 1
        self._drop_code(member)
        if tokens := self._linked.pop(member.id, None):
            for token in tokens:
                self._owners.pop(token, None)
            self._store.write("DELETE FROM member_tokens WHERE member = ?", member.id)
        self._store.write("DELETE FROM members WHERE id = ?", member.id)

    def check_devices(self, member: Member) -> None:
        if self.devices(member) > limits.LINKED_DEVICES:
            raise Refusal(
                Code.RATE_LIMITED,
                f"You have linked {limits.LINKED_DEVICES} devices. Ask the host for a code.",
            )

    def new_code(self, member: Member) -> str:
        """Issue a link code, which replaces the member's last one."""
        self._drop_code(member)
        code = "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(8))
        self._codes[code] = member, self._clock.now() + limits.LINK_TIME
        self._code_of[member.id] = code
        return f"{code[:4]}-{code[4:]}"

    def of_code(self, typed: str) -> Member | None:
        found = self._codes.get("".join(filter(str.isalnum, typed[:64])).upper())
        return found[0] if found and self._clock.now() < found[1] else None

    def link(self, member: Member, token_hash: str) -> None:
        """Add a device's token to the member, and use up their link code."""
        self._drop_code(member)
        self._owners[token_hash] = member.id
        self._linked[member.id].append(token_hash)
        self._store.write("INSERT INTO member_tokens VALUES (?, ?)", token_hash, member.id)

    def _enter(self, member: Member) -> None:
        self._by_id[member.id] = member
        self._by_name.update(dict.fromkeys(name_keys(member.name), member))
        self._recent[member.address] += 1

    def _save(self, member: Member) -> None:
        values = (
            member.id,
            member.name,
            member.address,
            member.registered,
            member.has_played,
            member.is_program,
        )
        self._store.write("INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?)", *values)

    def _drop_code(self, member: Member) -> None:
        self._codes.pop(self._code_of.pop(member.id, ""), None)
