"""This module limits what all clients share, in total and for each address.

The address of loopback is None. It has no limit of its own, but counts towards the total.
"""

from collections import Counter

from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.limits import Quota, Rate

from .rate_limit import Limiters


class CountQuota:
    """This quota counts things that are held and given back, such as rooms."""

    def __init__(self, what: str, quota: Quota) -> None:
        self.total = 0
        self.by_address: Counter[str | None] = Counter()
        self._what = what
        self._quota = quota

    def address_allows(self, address: str | None, count: int = 1) -> bool:
        return address is None or self.by_address[address] + count <= self._quota.per_address

    def allows(self, address: str | None, count: int = 1) -> bool:
        return self.total + count <= self._quota.total and self.address_allows(address, count)

    def check(self, address: str | None, count: int = 1) -> None:
        """Raise `Refusal` unless the address may have this many more."""
        if not self.address_allows(address, count):
            raise address_at_limit(self._quota.per_address, self._what)
        if not self.allows(address, count):
            raise server_at_limit(self._quota.total, self._what)

    def add(self, address: str | None, count: int = 1) -> None:
        self.total += count
        self.by_address[address] += count
        if not self.by_address[address]:
            del self.by_address[address]

    def remove(self, address: str | None) -> None:
        self.add(address, -1)


class RateQuota:
    """This quota limits how much of something, such as chat, is used in a minute."""

    def __init__(self, what: str, quota: Quota, limiters: Limiters) -> None:
        self._what = f"{what} a minute"
        self._quota = quota
        self._total = limiters.new(Rate(quota.total, quota.total / 60))
        self._by_address = limiters.new(Rate(quota.per_address, quota.per_address / 60))

    def spend(self, address: str | None, count: int = 1) -> None:
        """Count the uses, or raise `Refusal` and count nothing."""
        if address and not self._by_address.allows(address):
            raise address_at_limit(self._quota.per_address, self._what)
        if not self._total.allows(None):
            raise server_at_limit(self._quota.total, self._what)
        self._total.charge(None, count)
        if address:
            self._by_address.charge(address, count)


def address_at_limit(most: int, what: str) -> Refusal:
    return _refusal(f"One address may have {most:,} {what}")


def server_at_limit(most: int, what: str) -> Refusal:
    return _refusal(f"This server allows {most:,} {what}")


def _refusal(limit: str) -> Refusal:
    return Refusal(Code.RATE_LIMITED, f"{limit}. Try again later, or ask the host to allow more.")
