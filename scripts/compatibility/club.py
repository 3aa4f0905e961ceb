"""This module checks the club: its stored members and ratings, requests and host's commands."""

from pathlib import Path
from typing import Any

from ..releases import TODAY, Release
from .drivers import Message, Player, Program, Server, admin
from .expectations import expect, expect_kept, expect_table_kept, read_table
from .playing import (
    GAMES,
    MID_GAME,
    PASSWORD,
    expect_finished,
    follow_prompts,
    open_room,
    play,
    resume,
    seat_players,
)

_RANDOM_FIELDS = ("room", "ended", "token", "code", "ms_left", "fingerprint")


def stored_club(old: Release, today: Release) -> None:
    with Server(old) as server:
        members = zoe, ben = _members(server, "Zoë", "Ben")
        rooms = [_play_game(members, "vabanque")]
        admin(old, "season")
        rooms += [_play_game(members, "riffifi", PASSWORD), _play_game(members, "vabanque")]
        banned, muted = _members(server, "Mal", "Loud")
        admin(old, "ban", "Mal")
        admin(old, "mute", "Loud")
        locked = seat_players(members, "riffifi", PASSWORD)
        play(members, until=MID_GAME)
        linked = Player(server, "Laptop", link=zoe.ask("link")["code"])
        pages = _pages(linked, rooms, seasons=2)
        strangers_pages = _pages(Player(server, "Stranger"), rooms, seasons=2)
        admin(old, "export", "old.csv")

    with Server(today) as server:
        admin(today, "export", "today.csv")
        expect_table_kept(read_table("old.csv"), read_table("today.csv"), "the export")
        stranger = Player(server, "Ben")
        expect(stranger.welcome["name"] != "Ben", "a guest got a member's name")
        expect_kept(strangers_pages, _pages(stranger, rooms, seasons=2), "a stranger's pages")
        laptop = Player(server, "Laptop", token=linked.welcome["token"])
        expect_kept({"name": "Zoë", "member": True}, laptop.welcome, "the linked device")
        expect_kept(pages, _pages(laptop, rooms, seasons=2), "a member's pages")
        expect_kept(linked.welcome["fingerprint"], laptop.welcome["fingerprint"], "the key")

        refusal = Player(server, "Mal", may_fail=True, token=banned.welcome["token"]).welcome
        expect_kept("banned", refusal.get("code"), "the ban")
        muted = Player(server, "Loud", social=True, token=muted.welcome["token"])
        expect_kept("not_allowed", muted.reply_to("lobby_say", text="Hi").get("code"), "the mute")
        refusal = stranger.reply_to("watch", room=locked, password="wrong")
        expect_kept("bad_password", refusal.get("code"), "the lock")
        stranger.ask("watch", room=locked, password=PASSWORD)

        members = [resume(server, zoe), resume(server, ben)]
        play(members)
        expect_finished(members[0])
        rows = stranger.ask("standings", game="riffifi")["rows"]
        games = {row["name"]: row["games"] for row in rows}
        expect_kept({"Zoë": 2, "Ben": 2}, games, "the rated games after one more")


def requests(old: Release, today: Release) -> None:
    """Send the same club requests to both servers, and expect the same replies and pushes."""
    with Server(old, data="old") as server:
        before = _conversation(server)
    with Server(today) as server:
        expect_kept(before, _conversation(server), "the messages")


def admin_commands(client: Release, host: Release) -> None:
    """Run each of the host's commands, and look for its effect."""
    with Server(host) as server:
        members = zoe, ben, cleo = _members(server, "Zoë", "Ben", "Cleo")
        room = _play_game(members, "vabanque")
        expect("Ended games: 1" in admin(client, "status"), "`status` lacks the game")
        expect("Zoë" in admin(client, "who"), "`who` lacks a player")
        admin(client, "announce", "Last round")
        expect_kept("Last round", zoe.wait_for("announcement")["text"], "the announcement")
        admin(client, "mute", "Ben")
        expect_kept("error", ben.reply_to("lobby_say", text="Hi")["type"], "muted chat")
        admin(client, "pardon", "Ben")
        ben.ask("lobby_say", text="Hi")
        admin(client, "close", open_room(zoe, "riffifi", bots=0))
        while zoe.wait_for("game_over")["reason"] != "abandoned":
            pass
        admin(client, "season")
        expect_kept(2, zoe.ask("standings", game="vabanque")["seasons"], "the seasons")
        # These two open the database themselves, which an older release must refuse.
        for command, file in (("export", "games.csv"), ("backup", "copy.sqlite3")):
            if client != TODAY:
                with Program(client, "vabanque-admin", "--data", "data", command, file) as old:
                    old.finish(status=1)
                    expect("from a newer release" in old.errors(), f"`{command}` names no cause")
            admin(TODAY, command, file)
        expect(room in {row["room"] for row in read_table("games.csv")}, "the export lacks a game")
        expect(Path("copy.sqlite3").stat().st_size, "the backup is empty")
        zoe = Player(server, "Laptop", link=admin(client, "link", "Zoë").split()[-1])
        expect_kept("Zoë", zoe.welcome["name"], "the linked device's name")
        for command, player, code in (("kick", ben, "removed"), ("ban", cleo, "banned")):
            player.latest.clear()
            admin(client, command, player.welcome["name"])
            expect_kept(code, player.wait_for("error")["code"], f"the error after `{command}`")
        admin(client, "forget", "Ben")
        names = zoe.ask("get_result", room=room)["result"]["names"]
        expect_kept(["Zoë", "(forgotten)", "Cleo"], names, "the names after `forget`")


def screens(client: Release, host: Release) -> None:
    with (
        Server(host) as server,
        Program(client, "vabanque", server.address, "--plain", "--name", "Zoë") as person,
    ):
        person.type("create riffifi 3 rounds=1 bots=easy")
        follow_prompts(person)
        person.type("lobby")
        for command, shown in [
            ("standings riffifi", r"Zoë.*1,?\d{3}"),
            ("history", r"(?i)riffifi.*Zoë"),
            ("link", r"--link \S+"),
        ]:
            person.type(command)
            person.read_until(shown)
        person.finish()


def _members(server: Server, *names: str) -> list[Player]:
    players = [Player(server, name, social=True) for name in names]
    for player in players:
        player.ask("register")
    return players


def _play_game(players: list[Player], game: str, password: str = "") -> str:
    room = seat_players(players, game, password)
    play(players)
    return room


def _pages(player: Player, rooms: list[str], seasons: int) -> list[Message]:
    """Return the standings, history, results and a member's page, as this player sees them."""
    return [
        *(player.ask("standings", game=g, season=n + 1) for g in GAMES for n in range(seasons)),
        player.ask("history"),
        player.ask("history", name="Ben", before=rooms[-1]),
        player.ask("get_player", name="Ben"),
        *(player.ask("get_result", room=room) for room in rooms),
    ]


def _conversation(server: Server) -> Any:
    members = zoe, ben, cleo = _members(server, "Zoë", "Ben", "Cleo")
    # Vabanque has no chance, so the same moves give the same scores and ratings on both servers.
    rooms = [_play_game(members, "vabanque") for _ in range(2)]
    messages = [zoe.welcome, *_pages(zoe, rooms, seasons=1), zoe.ask("who")]
    messages += [zoe.ask("lobby_say", text="Again?"), ben.wait_for("lobby_chat")]
    room = open_room(zoe, "riffifi", bots=0, password=PASSWORD)
    messages += [zoe.ask("invite", room=room, name="Ben"), ben.wait_for("invited")]
    zoe.latest.clear()
    messages += [ben.ask("watch", room=room), zoe.wait_for("watchers")]
    messages.append(zoe.ask("kick", room=room, name="Ben"))
    link = cleo.ask("link")
    messages += [link, Player(server, "Laptop", link=link["code"]).welcome]
    return _without_random(messages)


def _without_random(value: Any) -> Any:
    """Replace each value that differs from run to run by the name of its type."""
    if isinstance(value, dict):
        return {
            key: type(item).__name__ if key in _RANDOM_FIELDS else _without_random(item)
            for key, item in value.items()
        }
    return list(map(_without_random, value)) if isinstance(value, list) else value
