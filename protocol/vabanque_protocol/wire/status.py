"""The one JSON line by which a server tells the program that started it how the start went."""

import json
from enum import StrEnum, auto

from attrs import frozen

from ..validation import mapping, structure, unstructure

# Private. With this environment variable set, the server prints a `Status` in place of its banner.
VARIABLE = "VABANQUE_STATUS_LINE"


class Failure(StrEnum):
    """Why a server did not start."""

    PORT_IN_USE = auto()
    FOLDER_IN_USE = auto()
    OTHER = auto()


@frozen(kw_only=True)
class Status:
    """Where the server listens, or why it does not."""

    port: int | None = None
    lan_address: str | None = None  # what guests type
    fingerprint: str | None = None
    failure: str | None = None  # a `Failure`, in place of the fields above
    message: str | None = None  # the failure, as a sentence for the host

    def dumps(self) -> str:
        return json.dumps(unstructure(self))

    @classmethod
    def loads(cls, line: str) -> "Status":
        """Raises `ValueError` or `Refusal`."""
        return structure(cls, mapping("status", json.loads(line)))
