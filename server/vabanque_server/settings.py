"""What the host may choose."""

from attrs import frozen

from vabanque_protocol import limits


@frozen
class Settings:
    """The host's choices, fixed for one run of the server."""

    password: str = ""
    connections: int = limits.CONNECTIONS
    connections_per_address: int = limits.CONNECTIONS_PER_ADDRESS
    stand_in_after: float = limits.STAND_IN_AFTER
