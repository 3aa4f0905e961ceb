"""A bot made of `socket` and `msgpack` alone: python bot.py HOST:PORT ROOM [SEAT]"""

import random
import socket
import sys
from typing import Any

import msgpack


def choose(turn: dict[str, Any]) -> Any:
    """Your strategy goes here. PROTOCOL.md says what `view` and `private` hold."""
    return random.choice(turn["legal"])


def main(address: str, room: str, seat: str | None = None) -> None:
    host, _, port = address.partition(":")
    server = socket.create_connection((host, int(port or 7531)))
    stream = server.makefile("rb")  # its `read` waits for all the bytes, unlike `recv`

    def send(**message: Any) -> None:
        body = msgpack.packb(message)
        server.sendall(len(body).to_bytes(4, "big") + body)

    send(type="hello", protocol=1, name="Python bot", updates=False)
    send(type="join", id="join", room=room, seat=int(seat) if seat else None)
    while header := stream.read(4):
        message = msgpack.unpackb(stream.read(int.from_bytes(header, "big")))
        if message["type"] == "turn":
            send(type="move", room=message["room"], step=message["step"], move=choose(message))
        elif message["type"] == "game_over":
            print("Scores:", message.get("scores"))
            return
        elif message["type"] == "error":
            print(f"{message['code']}: {message['message']}", file=sys.stderr)
            if message.get("id") == "join":
                sys.exit(1)
    sys.exit("The server closed the connection.")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
