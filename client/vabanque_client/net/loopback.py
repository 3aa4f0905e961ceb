"""This module is the one place that decides whether an address is this machine's own."""

import ipaddress

from vabanque_protocol.wire.address import Address


def is_loopback(address: Address) -> bool:
    """Decide by the address's text alone, so that a forged DNS answer cannot turn TLS off."""
    try:
        return ipaddress.ip_address(address.host).is_loopback
    except ValueError:
        return address.host == "localhost"
