"""This module sets TCP options, mostly to detect a dead connection. No system supports them all."""

TCP_OPTIONS = {
    "TCP_NODELAY": 1,
    "TCP_KEEPIDLE": 20,
    "TCP_KEEPALIVE": 20,  # macOS's name for the same
    "TCP_KEEPINTVL": 5,
    "TCP_KEEPCNT": 4,
    # Keep-alive is off while a heartbeat awaits its acknowledgement; this covers that case.
    "TCP_USER_TIMEOUT": 30_000,
}
