"""The one place that decides whether an address is this machine's own."""

import ipaddress

from vabanque_protocol.wire.address import Address


def is_loopback(address: Address) -> bool:
    """By the text alone: whoever answers a name lookup must not be able to turn TLS off."""
    try:
        return ipaddress.ip_address(address.host).is_loopback
    except ValueError:
        return address.host == "localhost"
