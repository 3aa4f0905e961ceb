"""What the host may choose."""

import secrets

from attrs import field, frozen

from vabanque_protocol import limits
from vabanque_protocol.limits import Quota

# Each is a field of `Settings`, and two flags: `--max-NAME` and `--max-NAME-per-address`.
QUOTAS = {
    "rooms": "unfinished rooms",
    "watchers": "watchers, counted in each room that they watch",
    "house_bots": "house bots",
    "unsent_mib": "MiB of output that clients have not read",
    "chat": "lines of chat a minute",
    "tokens": "new tokens a minute",
    "members": "members; for one address, new ones in 30 days",
    "games": "ended games kept; for one address, in a day",
}


@frozen
class Settings:
    """The host's choices, fixed for one run of the server."""

    password: str = ""
    connections: int = limits.CONNECTIONS
    connections_per_address: int = limits.CONNECTIONS_PER_ADDRESS
    stand_in_after: float = limits.STAND_IN_AFTER
    keep_days: int = limits.GAME_DAYS
    require_tls: bool = False
    rooms: Quota = limits.ROOMS
    watchers: Quota = limits.WATCHERS
    house_bots: Quota = limits.HOUSE_BOTS
    unsent_mib: Quota = limits.UNSENT_MIB
    chat: Quota = limits.CHAT_A_MINUTE
    tokens: Quota = limits.TOKENS_A_MINUTE
    members: Quota = limits.MEMBERS
    games: Quota = limits.GAMES_KEPT
    # What proves the host; see `host_access`.
    host_key: str = field(factory=lambda: secrets.token_bytes(32).hex(), repr=False)
