"""Two games that differ only in what a seat cannot see send that seat the same bytes."""

from functools import partial
from random import Random

import pytest

from tests.helpers.clients import Peer, WebPeer, play, seat_all
from tests.helpers.processes import SITE, server_thread
from vabanque_protocol.games.riffifi.cards import DECK, Card


class StackedDeck(Random):
    """Deals the given deck first, and shuffles for later rounds by its own seed."""

    def __new__(cls, deck, seed):
        return super().__new__(cls)

    def __init__(self, deck, seed):
        super().__init__(0)  # so that twins draw the same lots
        self.decks, self.later = [deck], Random(seed)

    def sample(self, population, k):
        return self.decks.pop() if self.decks else self.later.sample(population, k)


def seat_a_tournament(seats, game, followers):
    """Returns the codes of a tournament and its one table, and sorts the players by seat."""
    cup = seats[0].ask("create_tournament", game=game, rounds=1, players=3)["tournament"]
    for peer in seats:
        peer.ask("join_tournament", tournament=cup)
    for peer in followers:
        peer.ask("watch_tournament", tournament=cup)
    seats[0].ask("start_round", tournament=cup)
    seats.sort(key=lambda peer: peer.all("joined")[0]["seat"])
    return cup, seats[0].all("joined")[0]["room"]


def heard(port, connect, game, moves, choose, in_tournament):
    """Every byte sent to seat 0, to its resumed self, to two watchers, a screen and the lobby."""
    seats = [connect(port).hello(name) for name in ("Ann", "Ben", "Cy")]
    early, late, lobby = (
        connect(port).hello(name, social=name != "Sam") for name in ("Wes", "Lou", "Sam")
    )
    screen = connect(port).hello("TV", screen=True)
    if in_tournament:
        cup, code = seat_a_tournament(seats, game, [early, screen])
    else:
        cup, code = "", seat_all(seats, game)
    for watcher in (early, screen):
        watcher.ask("watch", room=code)
    for step in range(moves):
        play(seats, 1, choose)
        for prier in (seats[0], early, lobby):
            if step % 6 == 0:
                pry(prier, code, step + 1)
    late.ask("watch", room=code)
    resumed = connect(port).hello(seats[0].welcome["name"], token=seats[0].token)
    seats[0].expect("error")
    pry(resumed, code, moves)
    outsiders = [seats[0], resumed, early, late, screen, lobby]
    for peer in [*outsiders[1:], seats[1]]:
        peer.sync()

    def without_codes(peer):
        data = b"".join(peer.raw)
        for own in (code, cup, peer.token, peer.welcome["fingerprint"]):
            data = data.replace(own.encode(), b"")
        return data

    return [without_codes(peer) for peer in outsiders], without_codes(seats[1])


def pry(peer, code, step):
    peer.ask("list_rooms")
    for kind in ("register", "who", "history", "standings", "get_player", "get_result", "admin"):
        peer.ask(kind, name="Ben", game="riffifi", room=code, command="who")
    peer.ask("link")
    peer.raw.pop()  # the code is random
    assert "scores" not in str(peer.seen[-8:])
    for kind in ("lobby_say", "invite", "kick"):
        peer.ask(kind, room=code, name="Nobody", text="")
    if peer.welcome["name"] == "Sam":  # to the others, a push would come at a time of its own
        peer.ask("watch_lobby")
        peer.ask("watch_lobby", on=False)
    assert peer.ask("get_record", room=code)["code"] == "not_finished"
    for move in [
        {"action": "card", "card": "cheat", "table": 99},
        {"action": "play", "colour": "green", "value": 8},
        {"action": "play", "colour": "orange", "value": 2},
    ]:
        assert peer.ask("move", room=code, step=step, move=move)["type"] == "error"


def vabanque(twin):
    def choose(turn):
        # Rivals lay their cards on the same tables, but each card at another time.
        return turn["legal"][7 if twin and turn["seat"] and len(turn["legal"]) > 7 else 0]

    return Random(0), 21, choose


def riffifi(twin):
    deck = list(DECK)
    if twin:  # seat 1's highest cards, seat 2's and the card left out change places
        deck[25], deck[38], deck[39] = deck[39], deck[25], deck[38]
        deck[24], deck[37] = deck[37], deck[24]
    order = [*DECK[:8], *DECK[13:21], *DECK[26:34]]

    def choose(turn):
        return next(move for move in turn["legal"] if Card.read(move) in order)

    return StackedDeck(deck, seed=twin), 24, choose


@pytest.mark.parametrize(("kind", "in_tournament"), [(Peer, False), (WebPeer, False), (Peer, True)])
@pytest.mark.parametrize("game", [vabanque, riffifi])
def test_twin_games_send_the_same_bytes(game, kind, in_tournament, tmp_path, connect_either_way):
    results, connect = [], partial(connect_either_way, kind=kind)
    for twin in (0, 1):
        rng, moves, choose = game(twin)
        with server_thread(tmp_path / str(twin), rng, SITE) as port:
            results.append(heard(port, connect, game.__name__, moves, choose, in_tournament))
    (outsiders, insider), (twin_outsiders, twin_insider) = results
    assert insider != twin_insider
    assert outsiders == twin_outsiders
