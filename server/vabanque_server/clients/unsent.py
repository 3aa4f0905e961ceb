"""The limits on output that clients have not read."""

from collections import defaultdict

from vabanque_protocol import limits
from vabanque_protocol.limits import Quota

from ..quota import Usage
from .client import Client


class UnsentBytes:
    """Owns the size of every client's backlog, and says who must go when they are too large."""

    def __init__(self, mib: Quota) -> None:
        self._usage = Usage("unsent bytes", Quota(mib.total * 2**20, mib.per_address * 2**20))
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
        """Notes a larger backlog, and drops the clients that are most to blame for an excess."""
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
