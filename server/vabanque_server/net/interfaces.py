"""This module lists this machine's network addresses, without sending anything."""

import re
from ipaddress import IPv4Address, IPv4Network

import ifaddr

# Of containers, virtual machines and VPNs. Linux and macOS give short names, and Windows phrases.
_VIRTUAL = re.compile(
    r"^(docker|podman|br-|bridge1\d\d|veth|feth|virbr|lx[cd]br|vmnet|vnic|vbox|u?tun|tap|wg|zt)"
    r"|virtual|tunnel|tailscale|zerotier|hamachi|vpn",
    re.IGNORECASE,
)
# Routers hand these out, the usual ones first.
_LANS = [IPv4Network(lan) for lan in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def lan_addresses() -> list[str]:
    """Return the IPv4 addresses that another machine may reach, the likeliest first."""
    found = [
        (_rank(address, adapter.nice_name, ip.nice_name), address)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4 and not (address := IPv4Address(ip.ip)).is_loopback
    ]
    return [str(address) for _, address in sorted(found)]


def _rank(address: IPv4Address, *names: str) -> tuple[bool, ...]:
    return (
        address.is_link_local,  # Windows gives one to each adapter that is unplugged
        any(map(_VIRTUAL.search, names)),
        *(address not in lan for lan in _LANS),
    )
