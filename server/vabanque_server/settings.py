"""This module defines the server's settings."""

import math
import secrets

from attrs import field, frozen

from vabanque_protocol import limits
from vabanque_protocol.limits import Quota

# Each is a field of `Settings`, and has two flags: `--max-NAME` and `--max-NAME-per-address`.
# The words say what each of the two counts.
QUOTAS = {
    "rooms": ("unfinished rooms", "rooms"),
    "tournaments": ("unfinished tournaments", "tournaments"),
    "watchers": ("watchers, counted in each room that they watch", "watchers"),
    "house_bots": ("house bots", "house bots"),
    "unsent_mib": ("MiB of output that clients have not read", "MiB"),
    "chat": ("lines of chat a minute", "lines a minute"),
    "tokens": ("new tokens a minute", "tokens a minute"),
    "members": ("members", f"new members in {limits.MEMBER_DAYS} days"),
    "games": ("ended games kept", "ended games a day"),
}


@frozen
class Settings:
    """The settings are the host's choices, fixed for one run of the server."""

    password: str = ""
    connections: int = limits.CONNECTIONS
    connections_per_address: int = limits.CONNECTIONS_PER_ADDRESS
    stand_in_after: float = limits.STAND_IN_AFTER
    keep_days: int = limits.GAME_DAYS
    require_tls: bool = False
    page_url: str | None = None
    rooms: Quota = limits.ROOMS
    tournaments: Quota = limits.TOURNAMENTS
    watchers: Quota = limits.WATCHERS
    house_bots: Quota = limits.HOUSE_BOTS
    unsent_mib: Quota = limits.UNSENT_MIB
    chat: Quota = limits.CHAT_A_MINUTE
    tokens: Quota = limits.TOKENS_A_MINUTE
    members: Quota = limits.MEMBERS
    games: Quota = limits.GAMES_KEPT
    sockets: float = math.inf  # the connections that the limit on open files has room for
    # What proves the host; see `HostAccess`.
    host_key: str = field(factory=lambda: secrets.token_bytes(32).hex(), repr=False)
