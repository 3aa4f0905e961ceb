"""Many checks share these steps: opening rooms, playing games and checking their end."""

import math

from .drivers import Player, Program, Server
from .expectations import expect, expect_kept

GAMES = ("vabanque", "riffifi")
PASSWORD = "sesame"
MID_GAME = 16  # for three players, a step at which both games have secrets on the table


def open_room(creator: Player, game: str, bots: int, **more: object) -> str:
    room: str = creator.ask("create", game=game, players=3, **more)["room"]
    for _ in range(bots):
        creator.ask("add_bot", room=room, strategy="steady")
    return room


def start_game(server: Server, game: str, password: str = "") -> list[Player]:
    """Start a game for two new players and a house bot, and return the players."""
    players = [Player(server, "Ann"), Player(server, "Ben")]
    seat_players(players, game, password)
    return players


def seat_players(players: list[Player], game: str, password: str = "") -> str:
    """Start a game for three, with house bots in the spare seats, and return the room's code."""
    room = open_room(players[0], game, bots=3 - len(players), password=password)
    for player in players[1:]:
        player.ask("join", room=room, password=password)
    for player in players:
        player.events.clear()
        player.next_push()
    return room


def play(players: list[Player], until: float = math.inf) -> None:
    """Play to the end, or until one of these players has a turn at step `until` or later."""
    while players[0].push["type"] != "game_over":
        for player in players:
            if player.push["type"] == "turn":
                room, step, legal = (player.push[key] for key in ("room", "step", "legal"))
                if step >= until:
                    return
                player.send("move", room=room, step=step, move=legal[step % len(legal)])
        for player in players:
            player.next_push()


def resume(server: Server, before: Player) -> Player:
    """Reconnect with a player's token, and expect the same room, position and events."""
    player = Player(server, before.welcome["name"], token=before.welcome["token"])
    expect_kept([before.push["room"]], player.welcome["rooms"], "welcome.rooms")
    player.next_push()
    expect_kept(before.push | {"events": before.events}, player.push, "push")
    return player


def expect_finished(player: Player) -> None:
    expect(player.push["reason"] == "finished", f"the game was {player.push['reason']}")
    late = [event for event in player.events if event["kind"] == "timeout"]
    expect(not late, f"the referee had to move for a seat: {late}")


def expect_scores(bot: Program, watcher: Player) -> None:
    """Wait for the game's end, and expect the bot to print the scores that a watcher saw."""
    output = bot.finish()
    while watcher.push.get("type") != "game_over":
        watcher.next_push()
    expect_finished(watcher)
    scores = str(watcher.push["scores"])
    expect(scores in output, f"the bot did not report the scores, {scores}")


def follow_prompts(person: Program, moves: float = math.inf) -> None:
    """Type the example move of each prompt, until the game is over or `moves` are made."""
    while moves and (move := person.read_until(r"Game over|Your turn.*: (\w+ \w)")[1]):
        person.type(move)
        moves -= 1
