"""This module checks that today's commands open the folders an old release's commands wrote."""

import re
from pathlib import Path

from ..releases import Release
from .drivers import Message, Player, Program, Server, as_if_remote, output_of
from .expectations import expect, expect_kept, expect_table_kept, read_table
from .playing import MID_GAME, PASSWORD, expect_finished, follow_prompts, play, resume, start_game

_ARENA_RULES = (
    *("--game", "riffifi", "--players", "3", "--option", "rounds=1"),
    *("--turn-ms", "60000", "--start-ms", "60000"),  # a busy machine must not cause a forfeit
)


def data_folder(old: Release, today: Release) -> None:
    with Server(old) as server:
        ended = start_game(server, "riffifi")
        play(ended)
        ended_room = ended[0].push["room"]
        record = ended[0].ask("get_record", room=ended_room)["record"]
        unlocked = start_game(server, "vabanque")
        locked = start_game(server, "riffifi", password=PASSWORD)
        play(unlocked, until=MID_GAME)
        play(locked, until=MID_GAME)
        rooms = _rooms(server)

    with Server(today) as server:
        stranger = Player(server, "Stranger")
        expect_kept(record, stranger.ask("get_record", room=ended_room)["record"], "record")
        refusal = stranger.reply_to("watch", room=locked[0].push["room"], password="wrong")
        expect(refusal.get("code") == "bad_password", f"a wrong password got {refusal}")
        stranger.ask("watch", room=locked[0].push["room"], password=PASSWORD)
        games = [[resume(server, player) for player in game] for game in (unlocked, locked)]
        expect_kept(rooms, _rooms(server), "rooms")
        for players in games:
            play(players)
            expect_finished(players[0])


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


def known_servers(old: Release, today: Release) -> None:
    """Expect today's terminal to use the pinned key and the token that the old one saved."""
    with Server(old) as server, as_if_remote(old, "vabanque", server.address) as person:
        person.type("create riffifi 3 bots=easy")
        room = person.read_until(r"room (\w+), round")[1]
        person.finish()
    # Another key comes first, while the only pin is the one that the old terminal wrote.
    with (
        Server(today, port=server.port, data="other"),
        as_if_remote(today, "vabanque", server.address) as person,
    ):
        expect("trust" in person.finish(status=1), "the terminal did not ask about the new key")
    with (
        Server(today, port=server.port),
        as_if_remote(today, "vabanque", server.address) as person,
    ):
        person.read_until(f"room {room}, round")  # only the token gives the seat
        follow_prompts(person)
        person.finish()


def league(old: Release, today: Release) -> None:
    """Expect today's arena to continue an old league, under that league's own rules."""
    bot = Path("class", "Zoë", "bot.py")
    bot.parent.mkdir(parents=True)
    bot.write_text("class Bot:\n    def move(self, turn):\n        return turn.legal[0]\n")
    command = ["vabanque-arena", "--league", "league", "class/Zoë", "steady", "greedy"]
    output_of(old, *command, *_ARENA_RULES, "--games", "2")
    games, standings = read_table("league/games.csv"), read_table("league/standings.csv")
    records = {path: path.read_bytes() for path in Path("league/records").iterdir()}
    expect(len(games) == 6 and len(records) == 2, "the old arena did not play two games")

    # With no game left to play, today's arena must rebuild the tables from the database.
    for name in ("games.csv", "standings.csv", "report.html"):
        Path("league", name).unlink()
    output_of(today, *command)
    expect_table_kept(games, read_table("league/games.csv"), "games.csv")
    expect_table_kept(standings, read_table("league/standings.csv"), "standings.csv")

    output_of(today, *command, "--games", "3")
    continued = read_table("league/games.csv")
    expect_table_kept(games, continued[:-3], "games.csv before its new game")
    entrants = {row["entrant"] for row in continued}
    expect(entrants == {"Zoë", "steady", "greedy"}, f"the entrants are now {entrants}")
    expect(not any(row["forfeit"] for row in continued), "an entrant forfeited")
    for path, record in records.items():
        expect(path.read_bytes() == record, f"{path} has changed")
    expect("Zoë" in Path("league/report.html").read_text("utf-8"), "the report lacks an entrant")


def arena_csv(old: Release, today: Release) -> None:
    for release, file in ((old, "old.csv"), (today, "today.csv")):
        flags = [*_ARENA_RULES, "--games", "1", "--csv", file]
        output_of(release, "vabanque-arena", *flags, "random", "steady", "greedy")
    before, after = (list(read_table(file)[0]) for file in ("old.csv", "today.csv"))
    expect_kept(before, after[: len(before)], "the columns")


def _rooms(server: Server) -> dict[str, Message]:
    return {room["room"]: room for room in Player(server, "Visitor").ask("list_rooms")["rooms"]}


def _next_board(person: Program) -> list[str]:
    """Return the room's code and all the numbers on the board at the person's next turn."""
    room = person.read_until(r"room (\w+), round")[1]
    start = len(person.output)
    person.read_until("Your turn")
    return [room, *re.findall(r"\d+", person.output[start:])]


def _replay(release: Release, file: str) -> list[str]:
    """Replay a record, and return the lines of its final ranking."""
    with Program(release, "vabanque", "--plain", "--replay", file) as person:
        person.type("end")
        person.read_until("Game over")
        ranking = [person.read_until(r"^\d\. .*")[0] for _ in range(3)]
        person.finish()
    return ranking
