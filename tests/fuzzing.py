"""Our parsers as fuzz targets. Each may raise only its own error.

With atheris: `uv run --with atheris python -m tests.fuzzing TARGET -max_total_time=600`.
"""

import io
import json
import ssl
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from random import Random

import msgpack

if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["vabanque_protocol", "vabanque_client"]):
        import vabanque_client.arena.entrants
        import vabanque_client.terminal.navigation.server  # noqa: F401
    with atheris.instrument_imports(include=["vabanque_server", "websockets"]):
        import vabanque_server.net.channel  # noqa: F401

from tests.helpers.processes import SITE
from tests.helpers.terminal import RoomUI, turns_of
from vabanque_client.arena import commands
from vabanque_client.arena.course import names
from vabanque_client.arena.course.roster import parse_roster
from vabanque_client.arena.course.students import students_of
from vabanque_client.arena.entrant_lists import parse_list
from vabanque_client.arena.entrants import read_entrants
from vabanque_client.arena.league.folder import FileNames
from vabanque_client.arena.work import Work
from vabanque_client.files import NotText, decode
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.screens.found import describe_server
from vabanque_client.terminal.screens.new_game import NewGame
from vabanque_client.terminal.screens.replay import Replay
from vabanque_client.terminal.state.recorded import RecordedGame
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.record import BadRecord, load_record, read_record
from vabanque_protocol.text import has_control
from vabanque_protocol.validation import unstructure
from vabanque_protocol.wire import discovery
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import PIN_DIGITS, Endpoint
from vabanque_protocol.wire.framing import FrameReader, frame, unpack_map
from vabanque_protocol.wire.messages import Error, read_message
from vabanque_protocol.wire.replay import replay_of
from vabanque_protocol.wire.requests import Create, MakeMove, Play, read_id, read_request
from vabanque_server.advice.uploads import KeptRecord
from vabanque_server.net.channel import Channel
from vabanque_server.net.websocket import read_json
from vabanque_server.net.websocket_output import as_websocket_frame

SAMPLES = Path(__file__).parent / "samples"
REQUESTS = [
    {"type": "hello", "protocol": 1, "name": "Ann", "token": "ab", "updates": False, "id": 1},
    {"type": "create", "game": "riffifi", "players": 3, "options": {"rounds": 2}, "turn_ms": 100},
    {"type": "play", "game": "vabanque", "players": 4.0, "options": {"free_start": True}},
    {"type": "move", "room": "KXQP", "step": 0, "move": {"action": "chip", "table": 1}},
    {
        "type": "move",
        "room": "K",
        "step": 0,
        "move": {"action": "play", "colour": "red", "value": 1},
    },
    {"type": "add_bot", "room": "KXQP", "strategy": "steady", "seat": 1, "id": "x"},
    {"type": "say", "room": "KXQP", "text": "Hello there"},
    {"type": "play", "game": "שלום", "players": 3},
    {"type": "welcome", "protocol": 1, "name": "Ann", "token": "ab", "rooms": ["KXQP"]},
    {"type": "server", "name": "den", "port": 7531, "locked": False},
    {"type": "server", "name": "d", "port": 1, "locked": True, "online": 3, "fingerprint": "5f"},
]
HEAD = b"GET %s HTTP/1.1\r\nHost: [::1]:7531\r\nOrigin: http://[::1]:7531\r\n%s\r\n"
UPGRADE = HEAD % (
    b"/ws",
    b"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n",
)
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
SETUPS = [Setup.of("vabanque", 3, {}), Setup.of("riffifi", 3, {"rounds": 1})]
DEALS = [setup.game.shuffle(3, setup.options, Random(0)) for setup in SETUPS]
TURNS = [turn for setup in SETUPS for turn in turns_of(setup, steps=(0, 12, 21))]


def frames(data):
    reader = FrameReader()
    with suppress(Refusal):
        for start in range(0, len(data), 7):
            reader.feed(data[start : start + 7])
            while (message := reader.read()) is not None:
                assert type(message) is dict


def messages(data):
    if answer := discovery.read_answer(data):
        assert not has_control(describe_server(Address("den"), answer, known=False))
    with suppress(Refusal):
        read_message(unpack_map(data))
    for setup, deals in zip(SETUPS, DEALS, strict=True):
        try:
            message = unpack_map(data)
            request_id, request = read_id(message), read_request(message)
            if isinstance(request, Create | Play):
                Setup.of(request.game, request.players, request.options)
            if isinstance(request, MakeMove):
                Match(setup, deals).play(0, request.move)
            Error("", "").encode(request_id)
        except Refusal as refusal:
            assert not has_control(refusal.message)
            assert len(Error(refusal.code, refusal.message).encode()) < 1000


def json_messages(data):
    """Whatever passes as JSON passes as a frame too, and can be sent as JSON again."""
    try:
        message = read_json(data)
    except Refusal:
        return
    assert unpack_map(msgpack.packb(message)) == message
    assert as_websocket_frame(frame(message))[0] == 0x81
    messages(msgpack.packb(message))


def http(data):
    channel, output = Channel(FrameReader(), TLS, SITE, is_remote=True), b""
    for start in range(0, len(data), 23):
        channel.feed(data[start : start + 23])
        output += channel.parse()
        with suppress(Refusal):
            while channel.websocket and (message := channel.websocket.read()) is not None:
                assert type(message) is dict
        if channel.has_ended:
            break
    # 505 refuses a WebSocket over HTTP/1.0. Any other 5xx would be our own failure.
    statuses = tuple(b"HTTP/1.1 %d" % status for status in (1, 2, 3, 4, 505))
    assert channel.tls or not output or output.startswith(statuses)
    channel.close()


def websocket(data):
    http(UPGRADE + data)


def typed(data):
    line = data.decode(errors="replace")
    for joined, turn in TURNS:
        ui = RoomUI(joined, turn)
        ui.shell.enter(line)
        for request in ui.sent:
            request.encode()
            assert request.type != "say" or line.split()[0].isalpha()
            assert request.type != "move" or request.move in turn.legal
    with suppress(UserError):
        NewGame(False, "easy", lambda request, _: request.encode(), print).start(line)


def endpoints(data):
    try:
        endpoint = Endpoint.parse(data.decode(errors="surrogateescape"))
    except ValueError as error:
        assert not has_control(str(error))
    else:
        assert not has_control(str(endpoint))
        assert endpoint.pin is None or len(endpoint.pin) >= PIN_DIGITS
        assert Endpoint.parse(str(endpoint)) == endpoint


def records(data):
    with suppress(BadRecord, NotText):
        Replay(RecordedGame(load_record(decode(data))), None).draw(80, 20)


def uploads(data):
    try:
        record = KeptRecord.parse(data.decode(errors="replace")).record
    except Refusal as refusal:
        assert not has_control(refusal.message)
        assert len(Error(refusal.code, refusal.message).encode()) < 1000
    else:
        assert not has_control("".join(record.names))
        replay_of(record).encode()
        read_record(msgpack.unpackb(msgpack.packb(unstructure(record))))  # as a review's child does


def entrant_lists(data):
    with suppress(commands.BadEntrant, NotText):
        for listed in parse_list(decode(data), lambda text: text.endswith("greedy")):
            assert listed.label or listed.text
            with suppress(ValueError):
                words = commands.split(listed.text, windows=True)
                assert len("".join(words)) <= len(listed.text)


def upload_names(data):
    name = data.decode(errors="surrogateescape")
    upload = names.parse_upload(name)
    if upload:
        assert upload.work.name and not has_control(upload.work.name + upload.work.id)
        page = FileNames().take(upload.work.name, upload.work.id)
        assert names.safe_parts(page, windows=True) == (page,) and len(page.encode()) < 240
    for path in (name, upload.file if upload else ""):
        for top in (PurePosixPath("/top"), PureWindowsPath("C:/top")):
            parts = names.safe_parts(path, windows=isinstance(top, PureWindowsPath))
            assert top.joinpath(*parts).parts == (*top.parts, *parts) and ".." not in parts


def downloads(data):
    with tempfile.TemporaryDirectory() as folder:
        path, scratch = Path(folder, "a.zip"), Path(folder, "scratch")
        path.write_bytes(data)
        with suppress(commands.BadEntrant):
            for entrant in read_entrants([str(path)], lambda note: None, scratch=scratch):
                assert not has_control(entrant.label + entrant.problem)
        assert set(Path(folder).iterdir()) <= {path, scratch}
        assert all(each.is_dir() for each in scratch.glob("*"))


def rosters(data):
    with suppress(commands.BadEntrant, NotText):
        roster = parse_roster(decode(data))
        works = {"a": Work("Ann Lee", "Moodle", "12"), "hw-al": Work("hw-al")}
        students = students_of(works, roster)
        assert {student.label for student in students} >= set(works)
        assert len(students) >= len(roster) > 0
        assert not any(has_control(student.name + student.id) for student in students)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def short_record(path):
    record = json.loads(path.read_text())
    cut = {"moves": record["moves"][:2], "scores": [0, 0, 0], "winners": [], "reason": "abandoned"}
    return json.dumps(record | cut, separators=(",", ":")).encode()


LINES = ["chip A", "raise c", "walk 2", "Red4", "say hi", "free Ben", "riffifi 4 rounds=2 clock 30"]
SEEDS = {
    frames: [frame(request) * 2 for request in REQUESTS],
    messages: [msgpack.packb(request) for request in REQUESTS],
    json_messages: [json.dumps(request).encode() for request in REQUESTS],
    http: [
        UPGRADE,
        UPGRADE.replace(b"HTTP/1.1", b"HTTP/1.0"),
        HEAD
        % (b"/static/index.html?a", b'Accept-Encoding: gzip;q=0.5\r\nIf-None-Match: W/"a"\r\n'),
        HEAD % (b"/qr/KXQP.svg", b""),
        HEAD % (b"/server.json", b"Content-Length: 0\r\n"),
    ],
    websocket: [
        # With masks of zeros: fragments round a ping, a long message, and a closing frame.
        b'\x01\x84\0\0\0\0{"a"\x89\x81\0\0\0\0x\x80\x83\0\0\0\0:1}',
        b"\x81\xfe\0\x80\0\0\0\0" + b"{}".center(128) + b"\x88\x83\0\0\0\0\x03\xe8a",
    ],
    typed: [
        line.encode() for line in [*LINES, "rules riffifi", "free 2 to Cy", "invite Di", "quit"]
    ],
    endpoints: [
        b"[::1]:7531",
        b"den",
        b"vabanque://192.168.1.20:7531/KXQP#" + b"5f" * 16,
        b'Come: "vabanque://[fe80::1%lan]#' + b"5f" * 32 + b'".',
    ],
    entrant_lists: [
        b'Class 7\r\nName;Bot\r\n"M\xfcller; Zo\xeb";zoe/bot.py:MyBot\r\n;\r\n',
        b"# all\nAnn,greedy\nme='C:\\a b\\bot.exe' O'Brien \"x y\" {address}\n",
    ],
    upload_names: [
        "Zoë O_Neil_12_assignsubmission_file_../bot.py".encode(),
        b"NUL_assignsubmission_onlinetext_",
        b"team_1_LATE_4711_90210_C:\\aux.py/..\\b",
        b"LATE_anon_a1B2c_text.html",
    ],
    downloads: [
        zipped({"A_1_assignsubmission_file/a.zip": zipped({"../s/bot.py": "hint"})}),
        zipped({"a_1_2_bot-1.py": "", "b_3_4_..": ""}),
    ],
    rosters: [
        b'Class 7\r\nID;Voller Name\r\nTeilnehmer/in12;"Lee; Ann"\r\n;\r\n',
        b"Student,ID,SIS User ID\n  Points Possible,,\nZo\xeb,12,x\n",
        b"identifier,github_username,github_id,name\ns1,al,7,\n",
    ],
    records: [short_record(path) for path in sorted(SAMPLES.glob("record-*.json"))],
}
SEEDS[uploads] = SEEDS[records]

if __name__ == "__main__":
    target = globals()[sys.argv.pop(1)]
    corpus = Path(tempfile.mkdtemp())
    for number, seed in enumerate(SEEDS[target]):
        (corpus / str(number)).write_bytes(seed)
    limits = ["-timeout=2", "-rss_limit_mb=300", "-max_len=20000"]
    atheris.Setup([*sys.argv, *limits, str(corpus)], target)
    atheris.Fuzz()
