"""A plain-socket client, a WebSocket one, and ways to seat and play any client."""

import json
import socket
import ssl

import msgpack
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

PUSHES = ("update", "turn", "game_over")


def unverified_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class Talker:
    """Requests and replies, over whatever `send` and `read` a subclass has."""

    def __init__(self):
        self.seen = []
        self.asked = 0

    def ask(self, kind, **fields):
        self.asked += 1
        self.send(type=kind, id=self.asked, **fields)
        return self.until(lambda message: message.get("id") == self.asked)

    def until(self, wanted):
        while not wanted(message := self.read()):
            pass
        return message

    def expect(self, *kinds):
        return self.until(lambda message: message["type"] in kinds)

    def hello(self, name="Ann", **fields):
        self.welcome = self.ask("hello", protocol=1, name=name, **fields)
        self.token = self.welcome.get("token")
        return self

    def sync(self):
        """Everything sent before now is in `seen` afterwards."""
        assert self.ask("ping")["type"] == "pong"

    def all(self, *kinds):
        self.sync()
        return [message for message in self.seen if message["type"] in kinds]

    def push(self):
        return self.all(*PUSHES)[-1]

    def move(self, turn, move=None):
        return self.ask("move", room=turn["room"], step=turn["step"], move=move or turn["legal"][0])


class Peer(Talker):
    """A client made of `socket` and `msgpack` alone."""

    def __init__(self, port, tls=False):
        super().__init__()
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = unverified_context().wrap_socket(self.socket)
        self.file = self.socket.makefile("rb")
        self.raw = []

    def send(self, **message):
        body = msgpack.packb(message)
        self.socket.sendall(len(body).to_bytes(4) + body)

    def read(self):
        length = int.from_bytes(self.file.read(4))
        body = self.file.read(length)
        if not body or len(body) < length:
            raise EOFError
        self.raw.append(body)
        self.seen.append(msgpack.unpackb(body))
        return self.seen[-1]

    def is_closed(self):
        return self.file.read(1) == b""

    def play_to_the_end(self):
        while (push := self.expect("turn", "game_over"))["type"] == "turn":
            self.send(type="move", room=push["room"], step=push["step"], move=push["legal"][-1])
        return push

    def close(self):
        self.file.close()
        self.socket.close()


class WebPeer(Peer):
    """A client of JSON over a WebSocket. Its handshake goes out with its first bytes."""

    def __init__(self, port, tls=False):
        super().__init__(port, tls)
        self.protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}/ws"), max_size=None)
        self.protocol.send_request(self.protocol.connect())
        self.handshake = b"".join(self.protocol.data_to_send())
        self.frames = []
        self.piece = 2**20  # the bytes in one write

    def write(self, data):
        data, self.handshake = self.handshake + data, b""
        write_in_pieces(self.socket, data, self.piece)

    def send(self, **message):
        self.write(masked(json.dumps(message).encode()))

    def read_frame(self):
        while not self.frames:
            if not (data := self.file.read1()):
                raise EOFError
            self.protocol.receive_data(data)
            assert not (self.protocol.handshake_exc or self.protocol.parser_exc)
            self.frames += [e for e in self.protocol.events_received() if isinstance(e, Frame)]
        return self.frames.pop(0)

    def read(self):
        frame = self.read_frame()
        assert frame.opcode is Opcode.TEXT
        self.raw.append(bytes(frame.data))
        self.seen.append(json.loads(frame.data))
        return self.seen[-1]

    def is_closed(self):
        return self.read_frame().opcode is Opcode.CLOSE and super().is_closed()


def masked(data, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def write_in_pieces(sock, data, piece):
    for start in range(0, len(data), piece):
        sock.sendall(data[start : start + piece])


def seat_all(talkers, game, **fields):
    code = talkers[0].ask("create", game=game, players=len(talkers), **fields)["room"]
    for talker in talkers[1:]:
        talker.ask("join", room=code, password=fields.get("password"))
    return code


def play(talkers, moves=10_000, choose=lambda turn: turn["legal"][0]):
    """Plays for whichever of the talkers is to move, for as long as one is."""
    for _ in range(moves):
        turns = [(t, push) for t in talkers if (push := t.push())["type"] == "turn"]
        if not turns:
            break
        talker, turn = turns[0]
        assert talker.move(turn, choose(turn))["type"] == "ok"
    return talkers[0].push()
