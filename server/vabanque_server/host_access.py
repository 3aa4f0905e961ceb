"""The file by which `vabanque-admin` finds a running server, and proves that it is the host."""

import json

from attrs import field, frozen

from vabanque_protocol.validation import mapping, structure, unstructure

FILE = "vabanque.admin"


@frozen
class HostAccess:
    """Lies in the data folder while the server runs. A kill may leave a stale one."""

    address: str  # at which this machine reaches the server
    fingerprint: str
    key: str = field(repr=False)  # the `token` of the host's `hello`; new at every start

    def dumps(self) -> str:
        return json.dumps(unstructure(self))

    @classmethod
    def loads(cls, text: str) -> "HostAccess":
        """Raises `ValueError` or `Refusal`."""
        return structure(cls, mapping("file", json.loads(text)))
