"""A bot that needs only `msgpack`: python bot.py HOST:PORT|INVITATION [ROOM [SEAT]]"""

import hashlib
import random
import socket
import ssl
import sys
from typing import Any
from urllib.parse import urlsplit

import msgpack


def choose(turn: dict[str, Any]) -> Any:
    """Your strategy goes here. PROTOCOL.md says what `view` and `private` hold."""
    return random.choice(turn["legal"])


def main(address: str, room: str = "", seat: str | None = None) -> None:
    url = urlsplit(address if "://" in address else f"//{address}")
    if not (room := room or url.path.strip("/")):
        sys.exit("Name a room, or give an invitation to one.")
    try:
        server = socket.create_connection((url.hostname, url.port or 7531))
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot connect to {url.netloc}: {error}")
    if url.scheme:  # an invitation: its pin vouches for the server, in place of an authority
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        server = context.wrap_socket(server)
        fingerprint = hashlib.sha256(server.getpeercert(True) or b"").hexdigest()
        if len(url.fragment) < 32 or not fingerprint.startswith(url.fragment.lower()):
            sys.exit("The server's key is not the one in the invitation.")
    stream = server.makefile("rb")  # its `read` waits for all the bytes, unlike `recv`

    def send(**message: Any) -> None:
        body = msgpack.packb(message)
        server.sendall(len(body).to_bytes(4, "big") + body)

    send(type="hello", protocol=1, name="Python bot", updates=False, program=True)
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
            if message.get("id") == "join" or message["code"] == "kicked":
                sys.exit(1)
    sys.exit("The server closed the connection.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
