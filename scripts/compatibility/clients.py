"""This module checks one release's clients against another release's server."""

import json
from contextlib import ExitStack
from pathlib import Path

from ..releases import Release
from .drivers import Player, Program, Server, as_if_remote
from .expectations import expect
from .playing import GAMES, PASSWORD, expect_scores, follow_prompts, open_room


def bot_command(client: Release, host: Release) -> None:
    with Server(host, "--password", PASSWORD) as server, ExitStack() as stack:
        command = ["vabanque-bot", server.address, "--password", PASSWORD, "--samples", "2"]
        watcher = Player(server, "Watcher", password=PASSWORD)
        room = open_room(watcher, "vabanque", bots=2, sit=False, password="mellon")
        with Program(client, *command, "--room", room, "--room-password", "mellon") as bot:
            expect_scores(bot, watcher)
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
            room = open_room(watcher, game, bots=2, sit=False)
            with Program(client, "python", script, server.address, room, "2") as bot:
                expect_scores(bot, watcher)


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


def invitation(client: Release, host: Release) -> None:
    """Play over TLS, with the key pinned by an invitation."""
    with Server(host, "--require-tls") as server:
        invited = server.read_invitation()
        with Program(client, "vabanque", invited, "--plain") as person:
            person.type("create riffifi 3 rounds=1")
            room = person.read_until(r"vabanque://\S+/[A-Z]+#\w+")[0]
            command = ["vabanque-bot", room, "--strategy", "steady"]
            with Program(client, *command) as first, Program(client, *command) as second:
                follow_prompts(person)
                for bot in (first, second):
                    expect("scores" in bot.finish(), "a bot did not report the scores")
            person.finish()


def unencrypted(old: Release, today: Release) -> None:
    """Expect today's clients to try TLS, and to fall back when the old server has none."""
    with Server(old) as server:
        with as_if_remote(today, "vabanque", server.address) as person:
            person.read_until("not encrypted")
            person.type("create riffifi 3 bots=easy")
            room = person.read_until(r"room (\w+), round")[1]
            person.finish()
        with as_if_remote(today, "vabanque", server.address) as person:
            person.read_until(f"room {room}, round.*not encrypted")
            person.finish()
        watcher = Player(server, "Watcher")
        flags = ["--room", open_room(watcher, "riffifi", bots=2, sit=False), "--samples", "2"]
        with as_if_remote(today, "vabanque-bot", server.address, *flags) as bot:
            bot.read_until("not encrypted")
            expect_scores(bot, watcher)
