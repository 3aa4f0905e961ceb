"""This machine's addresses, as its interfaces list them: finding them sends nothing."""

import ipaddress

import ifaddr

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "vethernet", "utun", "tun")


def lan_addresses() -> list[str]:
    """IPv4 addresses that another machine may reach, the likeliest first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), address.is_link_local, str(address))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4 and not (address := ipaddress.IPv4Address(ip.ip)).is_loopback
    ]
    return [address for _, _, address in sorted(found)]
