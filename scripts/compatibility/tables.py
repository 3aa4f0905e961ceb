"""This module checks released clients at today's tables, with pauses and stand-ins."""

import json
from pathlib import Path

from ..releases import Release
from .drivers import Player, Program, Server, output_of
from .expectations import expect
from .playing import expect_scores, follow_prompts, open_room

# The module has moved since 62d7fc9.
_COUNT_MOVES = """
import json, sys
try:
    from vabanque_protocol.games.record import read_record
except ImportError:
    from vabanque_protocol.record import read_record
print(len(read_record(json.load(open(sys.argv[1], "rb"))).moves))
"""


def paused_games(old: Release, today: Release) -> None:
    """Play a rated and an unrated game through a pause, and open their records."""
    with Server(today, "--stand-in-after", "1") as server:
        for game, rated in [("vabanque", True), ("riffifi", False)]:
            _open_record(old, _play(old, server, game, rated))


def review(old: Release, today: Release) -> None:
    """Review the seat that a stand-in played."""
    with Server(today, "--stand-in-after", "1") as server:
        path = _play(old, server, "riffifi", rated=True)
    with Program(old, "vabanque", "--review", str(path), "--seat", "0", "--plain") as person:
        person.read_until(r"(?i)luck")
        person.finish()


def _play(old: Release, server: Server, game: str, rated: bool) -> Path:
    """Seat the old terminal and bot with a creator who pauses and drops. Save the record."""
    ann, watcher = Player(server, f"Ann {game}"), Player(server, "Watcher")
    options = {"rounds": 1} if game == "riffifi" else {}
    room = open_room(ann, game, bots=0, rated=rated, creator_starts=True, options=options)
    watcher.ask("watch", room=room)
    with (
        Program(old, "vabanque-bot", server.address, "--room", room, "--samples", "2") as bot,
        Program(old, "vabanque", server.address, "--plain") as person,
    ):
        person.type(f"join {room}")
        ann.next_push()
        notices = []
        for on in (True, False):
            ann.ask("pause", room=room, on=on)
            notices.append(watcher.wait_for("notice"))
        kinds = [notice["kind"] for notice in notices]
        expect(kinds == ["paused", "resumed"], f"the notices were {kinds}")
        ann.close()
        follow_prompts(person)
        expect_scores(bot, watcher)
        shown = " ".join(person.finish().split())
        for notice in notices:
            expect(notice["message"] in shown, f"the terminal did not show {notice}")
    expect(any(event.get("stand_in") for event in watcher.events), "no event has `stand_in`")
    record = watcher.ask("get_record", room=room)["record"]
    expect(any(move.get("stand_in") for move in record["moves"]), "no move has `stand_in`")
    path = Path(f"{game}.json")
    path.write_text(json.dumps(record), "utf-8")
    return path


def _open_record(old: Release, path: Path) -> None:
    moves = len(json.loads(path.read_bytes())["moves"])
    read = int(output_of(old, "python", "-c", _COUNT_MOVES, str(path)))
    expect(read == moves, f"`read_record` found {read} of {moves} moves")
    with Program(old, "vabanque", "--replay", str(path), "--plain") as person:
        person.type(*["next"] * (2 * moves))  # payouts are steps too
        person.read_until(rf"\b{moves} of {moves}\b")
        person.finish()
