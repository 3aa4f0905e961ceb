"""This module defines the JSON line in which a server reports its startup to its parent process."""

import json
from enum import StrEnum, auto

from attrs import frozen

from ..validation import mapping, structure, unstructure

# Private. With this environment variable set, the server prints a `Status` in place of its banner.
VARIABLE = "VABANQUE_STATUS_LINE"


class Failure(StrEnum):
    """A failure says why a server failed to start."""

    PORT_IN_USE = auto()
    FOLDER_IN_USE = auto()
    OTHER = auto()


@frozen(kw_only=True)
class Status:
    """A status is a server's startup report: where it listens, or why it failed to start."""

    port: int | None = None
    lan_address: str | None = None  # the address that other players connect to
    fingerprint: str | None = None
    url: str | None = None  # the page's address, unless the server has no page
    failure: str | None = None  # a `Failure`, in place of the fields above
    message: str | None = None  # the failure, as a sentence for the host

    def dumps(self) -> str:
        return json.dumps(unstructure(self))

    @classmethod
    def loads(cls, line: str) -> "Status":
        """Parse a status line, or raise `ValueError` or `Refusal`."""
        return structure(cls, mapping("status", json.loads(line)))
