"""This module packs HTTP requests and WebSocket frames, at little cost to a benchmark's driver."""

import orjson

TEXT, PING, FIRST_FRAGMENT, FRAGMENT = 0x81, 0x89, 0x01, 0x00  # a frame's first byte


def get(path: str, *headers: str) -> bytes:
    return "\r\n".join([f"GET {path} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode()


UPGRADE = get(
    "/ws",
    "Upgrade: websocket",
    "Connection: Upgrade",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
)


def masked(kind: int, data: bytes = b"") -> bytes:
    """Pack a client's frame. Its mask of zeros costs the server as much as any other."""
    size = len(data)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    return bytes([kind]) + length + bytes(4) + data


def text(**message: object) -> bytes:
    return masked(TEXT, orjson.dumps(message))


def payload_span(data: bytes) -> tuple[int, int]:
    """Return where the payload of a server's first frame lies. It ends past `data` if cut short."""
    if len(data) < 2:
        return 2, 2
    if data[1] < 126:
        return 2, 2 + data[1]
    start = 4 if data[1] == 126 else 10
    return start, start + int.from_bytes(data[2:start])
