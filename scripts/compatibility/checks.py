"""The checks. Each runs in an empty current folder, and raises if it fails."""

import json
import math
import re
import shutil
from contextlib import ExitStack
from pathlib import Path

from ..releases import Release
from .drivers import Message, Player, Program, Server, expect, expect_kept

GAMES = ("vabanque", "riffifi")
PASSWORD = "sesame"
MID_GAME = 16  # for three players, a step at which both games have secrets on the table


def bot_command(client: Release, host: Release) -> None:
    with Server(host, "--password", PASSWORD) as server, ExitStack() as stack:
        command = ["vabanque-bot", server.address, "--password", PASSWORD, "--samples", "2"]
        watcher = Player(server, "Watcher", password=PASSWORD)
        room = _open_room(watcher, "vabanque", bots=2, sit=False, password="mellon")
        with Program(client, *command, "--room", room, "--room-password", "mellon") as bot:
            _expect_scores(bot, watcher)
        command += ["--game", "riffifi", "--players", "3", "--option", "rounds=1"]
        strangers = [stack.enter_context(Program(client, *command)) for _ in range(3)]
        scores = {bot.read_until(r"scores (\[.*\])")[1] for bot in strangers}
        expect(len(scores) == 1, f"three bots of one game report {scores}")
        for bot in strangers:
            bot.finish()


def example_bot(client: Release, host: Release) -> None:
    script = str(client.source / "examples" / "bot.py")
    with Server(host) as server:
        for game in GAMES:
            watcher = Player(server, "Watcher")
            room = _open_room(watcher, game, bots=2, sit=False)
            with Program(client, "python", script, server.address, room, "2") as bot:
                _expect_scores(bot, watcher)


def terminal(client: Release, host: Release) -> None:
    with Server(host) as server:
        for game in GAMES:
            with Program(client, "vabanque", server.address, "--plain") as person:
                person.type(f"create {game} 3 bots=easy")
                follow_prompts(person)
                person.type("say good game")
                person.read_until("good game")
                person.type(f"save {game}.json")
                person.read_until("Saved")
                person.finish()
            record = json.loads(Path(f"{game}.json").read_bytes())
            expect(record["reason"] == "finished", f"the game was {record['reason']}")


def unencrypted(today: Release, old: Release) -> None:
    """As from another machine: a handshake first, and plain after the old server's answer."""
    script = (
        "from vabanque_client.net import loopback; loopback.is_loopback = lambda _: False;"
        "from vabanque_client.{}.cli import main; main()"
    )
    with Server(old) as server:
        terminal = ["python", "-c", script.format("terminal"), server.address]
        with Program(today, *terminal) as person:
            person.read_until("not encrypted")
            person.type("create riffifi 3 bots=easy")
            room = person.read_until(r"room (\w+), round")[1]
            person.finish()
        with Program(today, *terminal) as person:
            person.read_until(f"room {room}, round.*not encrypted")
            person.finish()
        watcher = Player(server, "Watcher")
        flags = ["--room", _open_room(watcher, "riffifi", bots=2, sit=False), "--samples", "2"]
        with Program(today, "python", "-c", script.format("bots"), server.address, *flags) as bot:
            bot.read_until("not encrypted")
            _expect_scores(bot, watcher)


def data_folder(old: Release, today: Release) -> None:
    with Server(old) as server:
        ended = _start_game(server, "riffifi")
        _play(ended)
        ended_room = ended[0].push["room"]
        record = ended[0].ask("get_record", room=ended_room)["record"]
        unlocked = _start_game(server, "vabanque")
        locked = _start_game(server, "riffifi", password=PASSWORD)
        _play(unlocked, until=MID_GAME)
        _play(locked, until=MID_GAME)
        rooms = _rooms(server)

    with Server(today) as server:
        stranger = Player(server, "Stranger")
        expect_kept(record, stranger.ask("get_record", room=ended_room)["record"], "record")
        refusal = stranger.reply_to("watch", room=locked[0].push["room"], password="wrong")
        expect(refusal.get("code") == "bad_password", f"a wrong password got {refusal}")
        stranger.ask("watch", room=locked[0].push["room"], password=PASSWORD)
        games = [[_resume(server, player) for player in game] for game in (unlocked, locked)]
        expect_kept(rooms, _rooms(server), "rooms")
        for players in games:
            _play(players)
            _expect_finished(players[0])


def home_folder(old: Release, today: Release) -> None:
    with Server(old) as server:
        with Program(old, "vabanque", server.address, "--plain", "--name", "Ann") as person:
            person.type("create riffifi 3 bots=easy")
            online_room = person.read_until(r"room (\w+), round")[1]
            person.finish()
        with Program(old, "vabanque", "--plain") as person:
            person.type("play", "start vabanque 3 bots=easy")
            follow_prompts(person)
            person.type("save game.json")
            person.read_until("Saved")
            person.type("rematch")
            follow_prompts(person, moves=5)
            solo_board = _next_board(person)
            person.finish()
        results = _replay(old, "game.json")

        with Program(today, "vabanque", "--plain") as person:
            person.read_until(f"Go back to {server.address}")
            person.read_until(r"Change your name \(Ann\)")
            person.type(f"connect {server.address}")
            person.read_until(f"room {online_room}, round")  # only the token gives the seat
            follow_prompts(person)
            person.finish()
    with Program(today, "vabanque", "--plain") as person:
        person.type("play")
        expect_kept(solo_board, _next_board(person), "the solo game")
        person.type("board")
        follow_prompts(person)
        person.type("lobby", "create")
        person.read_until("bots=easy")
        person.finish()
    expect_kept(results, _replay(today, "game.json"), "the replay")


def package(old: Release, today: Release) -> None:
    shutil.copy(Path(__file__).with_name("old_bot.py"), "old_bot.py")
    with Program(old, "python", "old_bot.py") as script:
        before = json.loads(script.finish())
    with Program(today, "python", "old_bot.py") as script:
        expect_kept(before, json.loads(script.finish()), "the seeded games")
    with Server(today) as server:
        watcher = Player(server, "Watcher")
        room = _open_room(watcher, "vabanque", bots=2, sit=False)
        flags = ["--room", room, "--strategy", "old_bot.py:Searcher"]
        with Program(today, "vabanque-bot", server.address, *flags) as bot:
            _expect_scores(bot, watcher)


def _open_room(creator: Player, game: str, bots: int, **more: object) -> str:
    room: str = creator.ask("create", game=game, players=3, **more)["room"]
    for _ in range(bots):
        creator.ask("add_bot", room=room, strategy="steady")
    return room


def _start_game(server: Server, game: str, password: str = "") -> list[Player]:
    """Two players and a house bot."""
    players = [Player(server, "Ann"), Player(server, "Ben")]
    room = _open_room(players[0], game, bots=1, password=password)
    players[1].ask("join", room=room, password=password)
    for player in players:
        player.next_push()
    return players


def _play(players: list[Player], until: float = math.inf) -> None:
    """Stops at the end, or at the first turn of one of these players from step `until` on."""
    while players[0].push["type"] != "game_over":
        for player in players:
            if player.push["type"] == "turn":
                room, step, legal = (player.push[key] for key in ("room", "step", "legal"))
                if step >= until:
                    return
                player.send("move", room=room, step=step, move=legal[step % len(legal)])
        for player in players:
            player.next_push()


def _rooms(server: Server) -> dict[str, Message]:
    return {room["room"]: room for room in Player(server, "Visitor").ask("list_rooms")["rooms"]}


def _resume(server: Server, before: Player) -> Player:
    player = Player(server, before.welcome["name"], token=before.welcome["token"])
    expect_kept([before.push["room"]], player.welcome["rooms"], "welcome.rooms")
    player.next_push()
    expect_kept(before.push | {"events": before.events}, player.push, "push")
    return player


def _expect_finished(player: Player) -> None:
    expect(player.push["reason"] == "finished", f"the game was {player.push['reason']}")
    late = [event for event in player.events if event["kind"] == "timeout"]
    expect(not late, f"the referee had to move for a seat: {late}")


def _expect_scores(bot: Program, watcher: Player) -> None:
    output = bot.finish()
    while watcher.push.get("type") != "game_over":
        watcher.next_push()
    _expect_finished(watcher)
    scores = str(watcher.push["scores"])
    expect(scores in output, f"the bot did not report the scores, {scores}")


def follow_prompts(person: Program, moves: float = math.inf) -> None:
    """Types the example that each prompt gives, until the game is over."""
    while moves and (move := person.read_until(r"Game over|Your turn.*: (\w+ \w)")[1]):
        person.type(move)
        moves -= 1


def _next_board(person: Program) -> list[str]:
    """The room's code and all the numbers on the board, at the person's next turn."""
    room = person.read_until(r"room (\w+), round")[1]
    start = len(person.output)
    person.read_until("Your turn")
    return [room, *re.findall(r"\d+", person.output[start:])]


def _replay(release: Release, file: str) -> list[str]:
    """The lines of the final ranking."""
    with Program(release, "vabanque", "--plain", "--replay", file) as person:
        person.type("end")
        person.read_until("Game over")
        ranking = [person.read_until(r"^\d\. .*")[0] for _ in range(3)]
        person.finish()
    return ranking
