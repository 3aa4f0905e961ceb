"""This module parses and formats `HOST[:PORT]` addresses."""

import re
from typing import NamedTuple

from .. import DEFAULT_PORT
from ..text import quote

_FORM = re.compile(r"(?:\[(?P<six>[\w:.%]+)\]|(?P<host>[\w.-]*))(?::(?P<port>[0-9]{1,5}))?")


class Address(NamedTuple):
    """An address is the host and TCP port of a server."""

    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, typed: str) -> "Address":
        """Parse a typed address, or raise `ValueError` with a message for the user."""
        text = re.sub(r"\s*:\s*", ":", typed[:300].strip().lower())
        if text.count(":") > 1 and not text.startswith("["):
            text = f"[{text}]"
        match = _FORM.fullmatch(text)
        if not text or not match or not 0 < int(match["port"] or DEFAULT_PORT) < 2**16:
            raise ValueError(
                f"{quote(typed)} is not an address. Give HOST or HOST:PORT with a port from 1 to "
                f"65535, such as 192.168.1.20 or localhost:{DEFAULT_PORT}."
            )
        return cls(match["six"] or match["host"] or "localhost", int(match["port"] or DEFAULT_PORT))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def short(self) -> str:
        """The address as text, without the port if that is the default."""
        return str(self).removesuffix(f":{DEFAULT_PORT}")
