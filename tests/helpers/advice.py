"""Rooms that allow hints, and records to upload."""

from tests.helpers.games import positions
from vabanque_protocol.games import Setup
from vabanque_protocol.games.record import Record


def against_bots(talker, game="vabanque", rated=False, **fields):
    code = talker.ask("create", game=game, players=3, rated=rated, **fields)["room"]
    for _ in range(2):
        talker.ask("add_bot", room=code, strategy="random")
    return code


def random_record(game="riffifi", players=3, seed=0, moves=None, **options):
    """A whole game, or one that was abandoned after so many moves."""
    setup = Setup.of(game, players, options)
    for match, _ in positions(setup, seed):
        if match.step == moves:
            break
    return Record.of(setup, match, ["Ann", "Ben", "Cy", "Di", "Ed", "Flo"][:players])


def upload(talker, text, size=2000):
    """Returns the first error, or else the last reply."""
    for piece, start in enumerate(range(0, len(text), size)):
        end = start + size
        reply = talker.ask("replay_record", text=text[start:end], piece=piece, more=end < len(text))
        if reply["type"] == "error":
            break
    return reply
