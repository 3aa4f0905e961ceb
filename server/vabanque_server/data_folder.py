"""This module defines how the server and `vabanque-admin` find the data folder, and each other."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs
from attrs import field, frozen

from vabanque_protocol.validation import mapping, structure, unstructure

ACCESS_FILE = "vabanque.admin"


@frozen
class HostAccess:
    """This file tells `vabanque-admin` where the server listens, and the host's key.

    It lies in the data folder while the server runs. A kill may leave a stale one.
    """

    address: str  # at which this machine reaches the server
    fingerprint: str
    key: str = field(repr=False)  # the `token` of the host's `hello`; new at every start

    def dumps(self) -> str:
        return json.dumps(unstructure(self))

    @classmethod
    def loads(cls, text: str) -> "HostAccess":
        """Parse the file's text. Raises `ValueError` or `Refusal`."""
        return structure(cls, mapping("file", json.loads(text)))


def typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's own raises)


def add_data_flag(add: Callable[..., object]) -> None:
    home = os.environ.get("VABANQUE_HOME") or platformdirs.user_data_dir("vabanque", False)
    words = "where games are kept (default: %(default)s)"
    add("--data", metavar="DIR", type=typed_path, default=Path(home, "server"), help=words)
