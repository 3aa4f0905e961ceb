"""This benchmark times start-up and each kind of request, with few and many ended games stored.

It needs Linux, and takes 3 minutes. One server holds 10,000 ended games, and another 100,000. The
games are copies of a few that were played. The servers take turns, so that other load falls on both
alike. A request's figure is the server's mean CPU time, and the start-up's is a median.

It exits 1 if anything but the first start costs over 1.5 times as much on the larger server.
"""

import argparse
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[1]))  # for `scripts`

from scripts.releases import install_baseline
from support import archive, club_data
from support.rig import Client, Message, Server, close_all, drive, play_at_once

SIZES = (10_000, 100_000)
STARTS = 7
MOST_RATIO = 1.5  # leaves room for noise; a cost that follows the games stored shows as 10
GAME = {"game": "vabanque", "players": 3}

Action = Callable[[], object]


class Site:
    """A site is a server with its ended games, and the clients that set up a request on it."""

    def __init__(self, data: Path, ended: list[archive.Ended]) -> None:
        # Each is asked for once, so that it must come from the store.
        self.ended = random.sample(ended, len(ended))
        self._clients: list[Client] = []
        began = time.perf_counter()
        self.server = Server(str(data))
        self.client()
        self.first_start_ms = 1000 * (time.perf_counter() - began)
        self.server.kill()
        club_data.add_club(data)
        self.server.start()

    def client(self, token: str | None = None, **hello: Any) -> Client:
        self._clients.append(Client(self.server.port, token, **hello))
        return self._clients[-1]

    def asking(self, kind: str, **fields: object) -> Action:
        return partial(self.client().ask, type=kind, **fields)

    def host(self) -> Client:
        host = self.client()
        host.room = host.ask(type="create", **GAME)["room"]
        return host

    def table(self) -> list[Client]:
        host, guests = self.host(), [self.client(), self.client()]
        for guest in guests:
            guest.ask(type="join", room=host.room)
        return [host, *guests]

    def cpu_us(self, prepare: Callable[["Site"], Action]) -> float:
        action = prepare(self)
        before = self.server.settled_cpu_us()
        action()
        used = self.server.settled_cpu_us() - before
        close_all(self._clients)
        self._clients.clear()
        return used


def as_host(kind: str, site: Site, **fields: object) -> Action:
    host = site.host()
    return partial(host.ask, type=kind, room=host.room, **fields)


def move(site: Site) -> Action:
    turns: list[tuple[Client, Message]] = []

    def note(client: Client, message: Message) -> None:
        if message["type"] == "turn":
            turns.append((client, message))

    drive(site.table(), note, lambda: bool(turns))
    client, turn = turns[0]
    return partial(client.ask, type="move", room=turn["room"], step=0, move=turn["legal"][0])


def free_seat(site: Site) -> Action:
    host = site.host()
    site.client().ask(type="join", room=host.room, seat=1)
    return partial(host.ask, type="free_seat", room=host.room, seat=1)


def rematch(site: Site) -> Action:
    game = site.ended.pop()
    return partial(site.client(random.choice(game.tokens)).ask, type="rematch", room=game.room)


def watch_unknown(site: Site) -> Action:
    ask = site.asking("watch", room="AAAA")

    def be_refused() -> None:
        with suppress(RuntimeError):
            ask()

    return be_refused


def to_guest(kind: str, site: Site) -> Action:
    return as_host(kind, site, name=site.client(social=True).welcome["name"])


def link(site: Site) -> Action:
    """Prepare to ask for a link code, and to say `hello` with it."""
    member = site.client(club_data.token(random.randrange(club_data.MEMBERS)))
    return lambda: site.client(link=member.ask(type="link")["code"])


# Each sets the scene, and returns what is measured.
REQUESTS: dict[str, Callable[[Site], Action]] = {
    "hello": lambda site: site.client,
    "resume": lambda site: partial(site.client, site.host().welcome["token"]),
    "ping": lambda site: site.asking("ping"),
    "create": lambda site: site.asking("create", **GAME),
    "play": lambda site: site.asking("play", **GAME),
    "join": lambda site: site.asking("join", room=site.host().room),
    "watch": lambda site: site.asking("watch", room=site.host().room),
    "watch_ended": lambda site: site.asking("watch", room=site.ended.pop().room),
    "watch_unknown": watch_unknown,
    "move": move,
    "whole_game": lambda site: partial(drive, site.table(), play_at_once),
    "leave": partial(as_host, "leave"),
    "list_rooms": lambda site: site.asking("list_rooms"),
    "list_ended": lambda site: site.asking("list_rooms", ended=True),
    "watch_lobby": lambda site: site.asking("watch_lobby"),
    "say": partial(as_host, "say", text="Good luck"),
    "get_record": lambda site: site.asking("get_record", room=site.ended.pop().room),
    "free_seat": free_seat,
    "rematch": rematch,
    "register": lambda site: site.asking("register"),
    "link": link,
    "standings": lambda site: site.asking("standings", game=club_data.GAME),
    "history": lambda site: site.asking("history"),
    "history_by_name": lambda site: site.asking("history", name=club_data.BUSY),
    "history_before": lambda site: site.asking("history", before=random.choice(site.ended).room),
    "get_result": lambda site: site.asking("get_result", room=site.ended.pop().room),
    "get_player": lambda site: site.asking("get_player", name=club_data.STRATEGY),
    "who": lambda site: site.asking("who"),
    "lobby_say": lambda site: site.asking("lobby_say", text="Good evening"),
    "invite": partial(to_guest, "invite"),
    "kick": partial(to_guest, "kick"),
    "add_bot": partial(as_host, "add_bot"),  # last, since the bots stay connected
}


def open_sites(folder: Path, stack: ExitStack) -> list[Site]:
    baseline, few = install_baseline(folder).commands, folder / "played"
    played = archive.play(few, baseline, "vabanque", 8) + archive.play(few, baseline, "riffifi", 8)
    sites = []
    for size in SIZES:
        data = shutil.copytree(few, folder / str(size))
        sites.append(Site(data, archive.multiply(data, played, size)))
        stack.callback(sites[-1].server.kill)
    return sites


def report(name: str, few: float, many: float) -> bool:
    print(f"| {name} | {few:,.0f} | {many:,.0f} | {many / few:.2f} |", flush=True)
    return many / few <= MOST_RATIO


def compare_request(name: str, sites: list[Site], samples: int) -> bool:
    """Print a request's cost on both servers, and return whether it met the target."""
    try:
        pairs = [[site.cpu_us(REQUESTS[name]) for site in sites] for _ in range(samples)]
    except RuntimeError as refusal:
        print(f"| `{name}` | Refused: {refusal} | | |", flush=True)
        return False
    # The mean, since work that is done only now and then must count too.
    return report(f"`{name}`, CPU µs", *map(statistics.mean, zip(*pairs, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--only",
        nargs="+",
        choices=REQUESTS,
        default=list(REQUESTS),
        metavar="NAME",
        help="of these requests: %(choices)s",
    )
    parser.add_argument("--samples", type=int, default=200, help="of each request (default: 200)")
    args = parser.parse_args()
    if not 1 <= args.samples <= 2000:
        parser.error("--samples must be from 1 to 2000.")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        sites = open_sites(Path(folder), stack)
        print(f"| Ended games | {SIZES[0]:,} | {SIZES[1]:,} | Ratio |")
        print("|---|---|---|---|")
        # It happens once and may have to read every game, so it has no target.
        report("First start, with any migration, ms", *(site.first_start_ms for site in sites))
        starts = [[site.server.restart_ms() for site in sites] for _ in range(STARTS)]
        results = [report("Start-up, ms", *map(statistics.median, zip(*starts, strict=True)))]
        results += [compare_request(name, sites, args.samples) for name in args.only]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
