"""These scripts send each request type in its costliest form. All greedy connections follow one."""

import random
import ssl
import time
from contextlib import suppress
from functools import cache

import msgpack

from support import club_data
from support.greedy import CONNECTIONS, Line, Script, Steps, accepted, frame
from support.rig import TLS

LONG_GAME = {"game": "riffifi", "players": 5, "options": {"rounds": 20}}
CREATE = frame("create", **LONG_GAME)
PLAY = frame("play", **LONG_GAME)


def each(kind: str, rooms: list[str], **fields: object) -> list[bytes]:
    return [frame(kind, room=room, **fields) for room in rooms]


def enter(line: Line, requests: list[bytes]) -> Steps[list[str]]:
    """Send the requests, and return the rooms that they joined."""
    return [joined["room"] for joined in accepted((yield from line.ask(requests)))]


def shared_rooms(line: Line, count: int, bots: int = 0, **fields: object) -> Steps[list[str]]:
    """Say hello, and return the rooms that the first connection opens for all."""
    crowd = line.crowd
    crowd.preparing = crowd.rooms is None
    yield from line.hello()
    if line.number == 0 and crowd.rooms is None:
        rooms = yield from enter(line, [frame("create", **LONG_GAME, **fields)] * count)
        yield from line.ask(each("add_bot", rooms, strategy="random") * bots)
        crowd.rooms, crowd.token, crowd.preparing = rooms, line.token, False
    while crowd.rooms is None:
        yield
    return crowd.rooms


def ended_rooms(line: Line, count: int) -> list[str]:
    return [game.room for game in random.sample(line.crowd.ended, count)]


def flood(line: Line, frames: list[bytes], depth: int = 200) -> Steps[None]:
    yield from line.hello()
    yield from line.repeat(frames, depth)


def flood_unread(line: Line, frames: list[bytes]) -> Steps[None]:
    yield from line.hello()
    line.stop_reading()
    while True:
        line.send(frames)  # again and again, since only a failed send shows that it was dropped
        due = time.monotonic() + 1
        while time.monotonic() < due:
            yield


def churn(line: Line, request: bytes) -> Steps[None]:
    while True:
        rooms = yield from enter(line, [request] * 20)
        yield from line.ask(each("leave", rooms))


def idle(line: Line) -> Steps[None]:
    """Do nothing, to show what the honest games get when nobody is greedy."""
    return flood(line, [])


def hello(line: Line) -> Steps[None]:
    line.token = None
    yield from line.hello()


def resume(line: Line) -> Steps[None]:
    """Resume again and again as one player, who sits in 256 games."""
    if line.crowd.token:
        line.token = line.crowd.token
        yield from line.hello()
        yield from line.ask([frame("ping")])
    else:
        yield from shared_rooms(line, 256, bots=4)


def create_leave(line: Line) -> Steps[None]:
    yield from line.hello()
    yield from churn(line, CREATE)


def create_locked(line: Line) -> Steps[None]:
    yield from line.hello()
    yield from churn(line, frame("create", **LONG_GAME, password="x" * 256))


def create(line: Line) -> Steps[None]:
    """Create rooms until refused, and then go on as a new player."""
    yield from hello(line)
    yield from line.ask([CREATE] * 300)


def join(line: Line) -> Steps[None]:
    """Join and leave on half of the connections, while the other half are told of it."""
    rooms = yield from shared_rooms(line, 20)
    if line.number % 2:
        yield from line.repeat(each("join", rooms) + each("leave", rooms))
    else:
        yield from line.ask(each("watch", rooms))
        yield from line.repeat([])


def play(line: Line) -> Steps[None]:
    """Ask to play many different games, so that many rooms wait."""
    yield from hello(line)
    games = [{"rounds": 1 + n % 20, "last_cards_pay": n % 40 < 20} for n in range(300)]
    players = 3 + line.number % 3
    yield from line.ask([frame("play", game="riffifi", players=players, options=o) for o in games])


def watch_live(line: Line) -> Steps[None]:
    """Watch all the honest games, which the first connection keeps finding."""
    yield from line.hello()
    while True:
        if line.number == 0:
            for listed in accepted((yield from line.ask([frame("list_rooms")]))):
                line.crowd.rooms = [room["room"] for room in listed["rooms"]]
        else:
            yield from line.ask(each("watch", line.crowd.rooms or []))


def watch_ended(line: Line) -> Steps[None]:
    return flood(line, each("watch", [line.crowd.ended[0].room]), depth=20)


def watch_ended_unread(line: Line) -> Steps[None]:
    return flood_unread(line, each("watch", [line.crowd.ended[0].room]) * 50)


def watch_many_ended(line: Line) -> Steps[None]:
    yield from line.hello()
    while True:
        yield from line.ask(each("watch", ended_rooms(line, 20)))


def watch_many_ended_unread(line: Line) -> Steps[None]:
    return flood_unread(line, each("watch", ended_rooms(line, 50)))


def add_bot(line: Line) -> Steps[None]:
    """Start games of house bots alone, which go on since their creator watches."""
    yield from line.hello()
    while True:
        rooms = yield from enter(line, [frame("create", **LONG_GAME, sit=False)])
        yield from line.ask(each("add_bot", rooms) * 5)


def move(line: Line) -> Steps[None]:
    yield from line.hello()
    yield from line.ask([PLAY] * 8)
    while True:
        turns = [msgpack.unpackb(turn) for turn in line.turns]
        line.turns.clear()
        yield from line.ask(
            [frame("move", room=t["room"], step=t["step"], move=t["legal"][0]) for t in turns]
        )


def illegal_move(line: Line) -> Steps[None]:
    yield from line.hello()
    rooms = yield from enter(line, [PLAY])
    card = {"action": "play", "colour": "red", "value": 9}
    yield from line.repeat(each("move", rooms, step=0, move=card))


def leave(line: Line) -> Steps[None]:
    """Leave games that have begun, so that house bots must take the seats."""
    yield from line.hello()
    yield from churn(line, PLAY)


def ping(line: Line) -> Steps[None]:
    return flood(line, [frame("ping")], depth=2000)


def list_rooms(line: Line) -> Steps[None]:
    yield from shared_rooms(line, 200)
    yield from line.repeat([frame("list_rooms")], depth=20)


def list_ended(line: Line) -> Steps[None]:
    return flood(line, [frame("list_rooms", ended=True)], depth=50)


def say(line: Line) -> Steps[None]:
    """Flood the chat. Every other connection comes back as a new player, for a new burst."""
    rooms = yield from shared_rooms(line, 1)
    yield from line.ask(each("watch", rooms))
    lines = each("say", rooms, text="\N{GAME DIE}" * 300) * 20
    if line.number % 2:
        yield from line.ask(lines)
        line.token = None
    else:
        yield from line.repeat(lines, depth=20)


def get_record(line: Line) -> Steps[None]:
    yield from line.hello()
    while True:
        yield from line.ask(each("get_record", ended_rooms(line, 20)))


def free_seat(line: Line) -> Steps[None]:
    yield from line.hello()
    rooms = yield from enter(line, [CREATE])
    yield from line.repeat(each("add_bot", rooms, seat=1) + each("free_seat", rooms, seat=1))


def rematch(line: Line) -> Steps[None]:
    """Ask for rematches of many ended games, each of which the server must read."""
    table, seat = divmod(line.number, 4)
    games = line.crowd.ended[table :: CONNECTIONS // 4]
    line.token = games[0].tokens[seat]
    yield from line.hello()
    while True:
        rooms = yield from enter(line, each("rematch", [g.room for g in random.sample(games, 10)]))
        yield from line.ask(each("leave", rooms))


def wrong_password(line: Line) -> Steps[None]:
    rooms = yield from shared_rooms(line, 1, password="sesame")
    yield from line.repeat(each("join", rooms, password="x" * 256))


def clocks(line: Line) -> Steps[None]:
    """Let clocks run out, so that the server makes the moves and tells everyone."""
    rooms = yield from shared_rooms(line, 200, turn_ms=100)
    yield from line.ask(each("join" if line.number < 5 else "watch", rooms))
    yield from line.repeat([])


def watch_lobby(line: Line) -> Steps[None]:
    yield from shared_rooms(line, 200)
    while True:
        rooms = yield from enter(line, [CREATE] * 5)
        yield from line.ask([frame("watch_lobby"), *each("leave", rooms)])


def unknown_type(line: Line) -> Steps[None]:
    return flood(line, [frame("no_such_request")], depth=2000)


def big_frames(line: Line) -> Steps[None]:
    """Send frames just under 16 KiB, with an object to build for nearly every byte."""
    return flood(line, [frame("ping", padding=[[{}] * 256] * 63)], depth=8)


def handshake(line: Line) -> Steps[None]:
    """Make a whole TLS handshake for a single `hello`."""
    yield from line.encrypt()
    yield from line.hello()


@cache
def client_hello() -> bytes:
    """Return a handshake's first message, which costs only the server work when resent."""
    outgoing = ssl.MemoryBIO()
    with suppress(ssl.SSLWantReadError):
        TLS.wrap_bio(ssl.MemoryBIO(), outgoing).do_handshake()
    return outgoing.read()


def break_handshake(line: Line, pieces: list[bytes], then: Steps[None]) -> Steps[None]:
    """Send a piece a round, after a whole handshake that shows that the server takes TLS."""
    line.crowd.preparing = not line.crowd.tally.welcomed
    if line.crowd.preparing:
        if line.number == 0:
            yield from handshake(line)
        while not line.crowd.tally.welcomed:
            yield
        return
    for piece in pieces:
        line.send([piece])
        yield
    yield from then


def handshake_garbage(line: Line) -> Steps[None]:
    """Send the longest TLS record of noise, half of the time after a good first message."""
    start = client_hello() + b"\x17" if line.number % 2 else b"\x16"
    noise = start + b"\x03\x03\x40\x00" + random.randbytes(2**14)
    return break_handshake(line, [noise], line.await_bytes())


def handshake_slow(line: Line) -> Steps[None]:
    """Send a handshake a byte at a time, and never the last byte."""
    return break_handshake(line, [bytes([byte]) for byte in client_hello()[:-1]], line.repeat([]))


def handshake_cut_off(line: Line) -> Steps[None]:
    """Reset the connection as soon as the server has done its part of the handshake."""
    return break_handshake(line, [client_hello()], line.await_bytes())


def tls_unread(line: Line) -> Steps[None]:
    yield from line.encrypt()
    yield from watch_ended_unread(line)


def register(line: Line) -> Steps[None]:
    yield from hello(line)
    yield from line.ask([frame("register")])


def link(line: Line) -> Steps[None]:
    """Get link codes and use them, as one member after another, so that no limit applies."""
    codes = line.crowd.codes
    if codes:
        line.token = None
        yield from line.hello(link=codes.pop())
    else:
        line.token = club_data.token(random.randrange(club_data.MEMBERS))
        yield from line.hello()
        replies = accepted((yield from line.ask([frame("link")] * 20)))
        codes += [reply["code"] for reply in replies[-1:]]


def wrong_code(line: Line) -> Steps[None]:
    """Send wrong link codes. The first connection sends none, to show that it can get in."""
    if line.number == 0:
        return idle(line)
    return line.hello(link="BCDF-GHJK")


def standings(line: Line) -> Steps[None]:
    """Ask for full pages of the standings, far down."""
    return flood(line, [frame("standings", game=club_data.GAME, start=3500)], depth=20)


def history(line: Line) -> Steps[None]:
    rooms = ended_rooms(line, 20)
    return flood(line, [frame("history", name=club_data.BUSY, before=r) for r in rooms], depth=20)


def history_replayed(line: Line) -> Steps[None]:
    """Ask for games that the baseline stored, which must be replayed for their scores."""
    return flood(line, [frame("history", before=r) for r in ended_rooms(line, 20)], depth=20)


def get_player(line: Line) -> Steps[None]:
    return flood(line, [frame("get_player", name=club_data.BUSY)], depth=20)


def who(line: Line) -> Steps[None]:
    return flood(line, [frame("who")], depth=20)


def lobby_say(line: Line) -> Steps[None]:
    """Flood the lobby's chat. Every other connection comes back for a new burst."""
    yield from line.hello(social=True)
    lines = [frame("lobby_say", text="\N{GAME DIE}" * 300)] * 20
    yield from line.ask([frame("watch_lobby"), *lines])
    if line.number % 2:
        line.token = None
    else:
        yield from line.repeat(lines, depth=20)


def invite(line: Line) -> Steps[None]:
    """Invite the neighbouring connection's player, again and again."""
    yield from line.hello(f"Greedy {line.number}", social=True)
    rooms = yield from enter(line, [CREATE])
    yield from line.repeat(each("invite", rooms, name=f"Greedy {line.number ^ 1}"), depth=20)


def kick(line: Line) -> Steps[None]:
    """Kick more members than a room remembers, so that each kick stores the longest list."""
    yield from line.hello()
    rooms = yield from enter(line, [CREATE])
    names = map(club_data.name, range(200))
    yield from line.repeat([request for n in names for request in each("kick", rooms, name=n)])


NEED_A_CLUB: list[Script] = [link, standings, history, get_player, kick]
NEED_ENDED_GAMES: list[Script] = [
    watch_ended,
    watch_ended_unread,
    watch_many_ended,
    watch_many_ended_unread,
    list_ended,
    get_record,
    rematch,
    tls_unread,
    history_replayed,
    *NEED_A_CLUB,
]
FRAME_SCRIPTS: dict[str, Script] = {
    script.__name__: script
    for script in [
        idle,
        hello,
        resume,
        create_leave,
        create_locked,
        create,
        join,
        play,
        watch_live,
        add_bot,
        move,
        illegal_move,
        leave,
        ping,
        list_rooms,
        say,
        free_seat,
        wrong_password,
        clocks,
        watch_lobby,
        unknown_type,
        big_frames,
        handshake,
        handshake_garbage,
        handshake_slow,
        handshake_cut_off,
        register,
        wrong_code,
        who,
        lobby_say,
        invite,
        *NEED_ENDED_GAMES,
    ]
}
