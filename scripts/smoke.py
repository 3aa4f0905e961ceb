"""This smoke test uses each installed command as its user would: `python -m scripts.smoke`.

It needs no test library, so it also suits a bare installation on another system.
"""

import json
import os
import re
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from websockets.sync.client import connect

from vabanque_system import streams

from .compatibility import clients, drivers, folders
from .compatibility.drivers import Program, Server, admin, output_of
from .compatibility.expectations import expect, read_table
from .compatibility.playing import follow_prompts
from .compatibility.runner import run_all
from .releases import TODAY

_BOT = """\
class Bot:
    def move(self, turn):
        print("♠")
        return turn.legal[0]
"""
_SCRIPT = """\
import pathlib, vabanque, vabanque.env
vabanque.env.Batch("riffifi", 2)
result = vabanque.play("vabanque", ["random", "expert", "expert"], seed=1)
pathlib.Path("game.json").write_text(result.record, encoding="utf-8")
"""


def club() -> None:
    with Server(TODAY) as server:
        invitation = server.read_invitation()
        with Program(TODAY, "vabanque", invitation, "--plain", "--name", "Zoë") as person:
            person.type("create riffifi 3 rounds=1 bots=hard")
            follow_prompts(person)
            expect("Zoë" in admin(TODAY, "who"), "the host does not see the player")
            admin(TODAY, "announce", "Last ♠ round")
            person.read_until("Last ♠ round")
            person.finish()
        admin(TODAY, "backup", "copy.sqlite3")
        admin(TODAY, "export", "games.csv")
        expect("Zoë" in _column("games.csv", "name"), "the export lacks the player")
        server.finish()
    expect("Ended games: 1" in admin(TODAY, "status"), "the stopped server's folder lacks the game")


def page() -> None:
    fetch = build_opener(ProxyHandler({})).open
    with Server(TODAY) as server:
        with fetch(server.read_until(r"http://\S+/")[0]) as response:
            module = re.findall(r'type="module" src="([^"]+)"', response.read().decode())
        expect(module, "the page names no module")
        with fetch(f"http://{server.address}{module[0]}") as response:
            kind = response.headers.get_content_type()
            expect(kind == "text/javascript" and response.read(), f"the module came as {kind}")
        _move_over_websocket(server.address)
        server.finish()


def _move_over_websocket(address: str) -> None:
    with connect(f"ws://{address}/ws", proxy=None) as socket:

        def send(kind: str, **fields: object) -> None:
            socket.send(json.dumps({"type": kind, **fields}))

        send("hello", protocol=1, name="Zoë")
        send("create", game="riffifi", players=3)
        while (message := json.loads(socket.recv(drivers.TIME_LIMIT))).get("id") != "move":
            expect(message["type"] != "error", f"the server sent {message}")
            if message["type"] == "joined":
                for _ in range(2):
                    send("add_bot", room=message["room"], strategy="random")
            elif message["type"] == "turn":
                room, step = message["room"], message["step"]
                send("move", id="move", room=room, step=step, move=message["legal"][0])
        expect(message["type"] == "ok", f"the move was answered with {message}")


def league() -> None:
    example = (TODAY.source / "examples" / "bot.py").read_text(encoding="utf-8")
    files = {
        "Zoë/bot.py": _BOT,
        "O'Brien/src/bot.py": example,
        "O'Brien/command.txt": r"python3 src\bot.py {address} {room}",
    }
    for name, text in files.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(text, encoding="utf-8")
    flags = ["--game", "riffifi", "--players", "3", "--option", "rounds=1", "--turn-ms", "60000"]
    for games in ("1", "2"):  # the second run goes on from the first
        more = ["--start-ms", "120000", "--league", "league", "--games", games, "class/*", "expert"]
        output_of(TODAY, "vabanque-arena", *flags, *more)
    seated = sorted(_column("league/games.csv", "entrant"))
    expect(seated == sorted(2 * ["O'Brien", "Zoë", "expert"]), f"those who played are {seated}")
    forfeits = _column("league/games.csv", "forfeit")
    expect(not any(forfeits), f"entrants forfeited: {forfeits}")
    expect("Zoë" in Path("league/report.html").read_text("utf-8"), "the report lacks an entrant")


def package() -> None:
    output_of(TODAY, "python", "-c", _SCRIPT)
    review = output_of(TODAY, "vabanque", "--review", "game.json", "--seat", "0", "--plain")
    expect("began at 33%" in review, f"the review reads: {review}")


def _column(path: str, name: str) -> list[str]:
    return [row[name] for row in read_table(path)]


if __name__ == "__main__":
    streams.prepare()
    drivers.TIME_LIMIT = 400  # Wine is slow, and slower still on a busy machine
    os.environ["PATH"] = os.pathsep.join([str(TODAY.commands), *os.get_exec_path()])
    run_all(
        {
            "vabanque-bot": partial(clients.bot_command, TODAY, TODAY),
            "a server, killed in mid-game": partial(folders.data_folder, TODAY, TODAY),
            "vabanque --plain over TLS, the expert, and vabanque-admin": club,
            "the page, and a move over a WebSocket": page,
            "a league of a class, a program and the expert": league,
            "the package, and vabanque --review": package,
        }
    )
