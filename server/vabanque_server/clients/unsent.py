"""This module limits the output that clients have not read."""

from collections import defaultdict

from vabanque_protocol import limits
from vabanque_protocol.limits import Quota

from ..quota import CountQuota
from .client import Client


class UnsentBytes:
    """This tracks each client's backlog, and drops clients when the backlogs grow too large."""

    def __init__(self, mib: Quota) -> None:
        self._usage = CountQuota("unsent bytes", Quota(mib.total * 2**20, mib.per_address * 2**20))
        self._sizes: defaultdict[str | None, dict[Client, int]] = defaultdict(dict)
        self._addresses: dict[Client, str | None] = {}  # a house bot's changes at its `hello`

    def note(self, client: Client, size: int) -> None:
        address = self._addresses.setdefault(client, client.address)
        sizes = self._sizes[address]
        self._usage.add(address, size - sizes.pop(client, 0))
        if size:
            sizes[client] = size
        else:
            del self._addresses[client]
        if not sizes:
            del self._sizes[address]

    def grow(self, client: Client, size: int) -> None:
        """Record a larger backlog, and drop the clients with the largest if a limit is passed."""
        if size > limits.UNSENT_BYTES + len(client.rooms) * limits.UNSENT_BYTES_PER_ROOM:
            self._drop(client)
            return
        self.note(client, size)
        address = self._addresses[client]
        while not self._usage.address_allows(address, 0):
            self._drop_largest(address)
        while not self._usage.allows(None, 0):
            ((address, _),) = self._usage.by_address.most_common(1)
            self._drop_largest(address)

    def _drop_largest(self, address: str | None) -> None:
        sizes = self._sizes[address]
        self._drop(max(sizes, key=lambda client: sizes[client]))

    def _drop(self, client: Client) -> None:
        self.note(client, 0)
        client.drop()
