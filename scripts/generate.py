"""This script writes the files made from the code: the test vectors and the README's screen.

Run `uv run python -m scripts.generate` after a change that a drift test complains of.
"""

import json
import re
import tempfile
from pathlib import Path
from random import Random
from unittest import mock

from scripts.web_files import web_files
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.screens.room.screen import RoomActions, RoomScreen
from vabanque_client.terminal.shell import Output, Shell
from vabanque_client.terminal.state.room import RoomState
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol.validation import Map
from vabanque_protocol.wire.endpoint import fingerprint
from vabanque_protocol.wire.framing import frame as encode
from vabanque_protocol.wire.framing import unpack_map
from vabanque_protocol.wire.messages import Joined, RoomInfo, Update, YourTurn, read_message
from vabanque_server.app import App
from vabanque_server.clients.client import Client
from vabanque_server.clock import Clock
from vabanque_server.identity import Identity
from vabanque_server.referee.dispatch import Referee
from vabanque_server.settings import Settings
from vabanque_server.storage.store import Store

ROOT = Path(__file__).parent.parent
VECTORS = ROOT / "examples" / "vectors.jsonl"
README = ROOT / "README.md"
NAMES = ("Ann", "Ben", "Cleo", "Dev")


class Tap(Client):
    """This client has no socket, and records every frame in both directions."""

    def __init__(self, referee: Referee) -> None:
        super().__init__(None)
        self.log: list[tuple[str, bytes]] = []
        self._referee = referee
        referee.connect(self)

    def send(self, **message: object) -> None:
        self.log.append(("client", encode(message)))
        self.frames.feed(self.log[-1][1])
        self.work()
        self._referee.flush()

    def deliver(self, data: bytes) -> None:
        while data:
            end = 4 + int.from_bytes(data[:4])
            self.log.append(("server", data[:end]))
            data = data[end:]

    def work(self) -> bool:
        return self._referee.serve_next(self)

    def resume_requests(self) -> None:
        self.work()

    def drop(self) -> None:
        self.hang_up()

    def hang_up(self) -> None:
        raise AssertionError("nobody is thrown out of a sample game")

    def received(self) -> list[Map]:
        return [unpack_map(data[4:]) for sender, data in self.log if sender == "server"]


def sample_game(game: str, players: int, options: Map, updates: bool) -> Tap:
    """Play a game on the real referee with all randomness fixed, and return seat 0's client."""
    rng = Random(4)
    with (
        tempfile.TemporaryDirectory() as data,
        mock.patch("secrets.choice", side_effect="KXQP"),
        mock.patch("secrets.token_bytes", bytes),
        mock.patch("secrets.token_hex", lambda size: rng.randbytes(size).hex()),
    ):
        store = Store(Path(data))
        identity = Identity(mock.Mock(), fingerprint(b"a sample certificate"))
        referee = App(store, Clock(float, float), Settings(), identity, rng).referee
        taps = [Tap(referee) for _ in range(players)]
        for name, tap in zip(NAMES, taps, strict=False):
            tap.send(type="hello", protocol=1, name=name, updates=updates)
            tap.send(type="play", game=game, players=players, options=options, id=1)
        while unpack_map(taps[0].log[-1][1][4:])["type"] != "game_over":
            for tap in taps:
                if (last := unpack_map(tap.log[-1][1][4:]))["type"] == "turn":
                    legal = last["legal"]
                    move = legal[int(rng.random() * len(legal))]
                    tap.send(type="move", room=last["room"], step=last["step"], move=move)
        store.close()
    return taps[0]


def vectors() -> str:
    log = sample_game("riffifi", 3, {"rounds": 1}, updates=True).log
    lines = ({"from": who, "message": unpack_map(data[4:]), "hex": data.hex()} for who, data in log)
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def screen() -> str:
    shell, room = Shell(mock.Mock(), Output(), False, float), None
    for message in map(read_message, sample_game("vabanque", 4, {}, updates=True).received()):
        if isinstance(message, Joined):
            room = RoomState(message, False, shell.echo)
        elif room and isinstance(message, RoomInfo):
            room.set_seats(message.seats)
        elif room and isinstance(message, Update | YourTurn):
            room.follow(message, 0)
            if room.turn and (message.view["round"], len(message.view["cards"]) // 4) == (3, 2):
                break
    assert room
    server = mock.Mock(solo=False, session=mock.Mock(unencrypted=False))
    shell.show(RoomScreen(room, server, mock.Mock(spec=RoomActions), float))
    rows = [*layout.above_input(shell, 80, 24), [("", ">")], layout.toolbar(shell, 80, False)]
    return "".join(f"{text_of(row).rstrip()}\n" for row in rows)


def readme() -> str:
    text = README.read_text(encoding="utf-8")
    return re.sub(r"(?s)(?<=```screen\n).*?(?=```)", lambda _: screen(), text)


if __name__ == "__main__":
    for path, text in web_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
    VECTORS.write_text(vectors(), encoding="utf-8", newline="\n")
    README.write_text(readme(), encoding="utf-8", newline="\n")
