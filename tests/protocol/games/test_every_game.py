"""What must hold for every registered game, at every size and with every option."""

import pytest

from tests.helpers.games import every_setup, positions
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.record import Record, load_record


def vabanque_conserved(view, privates, events):
    placed = [event["value"] for event in events if event["kind"] == "chip"]
    dealt = len(privates) * sum([20, 30, 40, 50][: view["round"]])
    assert sum(view["chips"]) == sum(placed) == dealt - view["chip_value"] * sum(view["chips_left"])
    assert sum(view["money"]) == sum(e["amount"] for e in events if e["kind"] == "payout")
    for seat, private in enumerate(privates):
        laid = private["laid"]
        assert sorted(private["hand"] + [c["card"] for c in laid]) == ["bluff", "cheat", "raise"]
        assert [c["table"] for c in laid] == [
            c["table"] for c in view["cards"] if c["seat"] == seat
        ]


def riffifi_conserved(view, privates, events):
    for colour, supply in view["supply"].items():
        chips = [supply, *(loot[colour] for loot in view["loot"])]
        assert sum(chips) == 12
        assert min(chips) >= 0
    cards = view["played"] + [card for private in privates for card in private["hand"]]
    assert len({(c["colour"], c["value"]) for c in cards}) == len(cards) == 40 - 40 % len(privates)
    assert len({card["colour"] for card in view["face_up"]}) == len(view["face_up"])


CONSERVED = {"vabanque": vabanque_conserved, "riffifi": riffifi_conserved}
EVERY_MOVE = [
    *({"action": action, "table": t} for action in ("start", "chip") for t in range(-1, 13)),
    *({"action": "walk", "steps": steps} for steps in range(-1, 6)),
    *(
        {"action": "card", "card": card, "table": table}
        for card in ("raise", "cheat", "bluff", "ace")
        for table in range(-1, 13)
    ),
    *(
        {"action": "play", "colour": colour, "value": value}
        for colour in ("red", "yellow", "blue", "orange", "green", "pink")
        for value in range(10)
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize("setup", every_setup())
@pytest.mark.parametrize("seed", range(3))
def test_games_end_conserve_everything_and_replay(setup, seed):
    game = setup.game
    for match, history in positions(setup, seed):
        assert match.step <= 800
        privates = [game.private(match.position, seat) for seat in range(setup.players)]
        CONSERVED[game.name](game.view(match.position), privates, history)
    assert match.to_move == ()
    record = load_record(Record.of(setup, match, ["Zoë"] * setup.players).dumps())
    retold = [(replayed.position, events) for replayed, events in record.replay()]
    assert retold[-1][0] == match.position
    assert [event for _, events in retold for event in events] == history


@pytest.mark.parametrize("setup", every_setup())
def test_every_listed_move_is_accepted_and_no_other(setup):
    for match, _ in positions(setup, 1):
        trial = Match(setup, match.deals)
        for seat in range(setup.players):
            legal = list(setup.game.legal(match.position, seat)) if seat in match.to_move else []
            accepted = []
            for move in EVERY_MOVE if legal else EVERY_MOVE[::20]:
                trial.position, trial.to_move = match.position, match.to_move
                try:
                    trial.play(seat, move)
                    accepted.append(move)
                except Refusal as refusal:
                    assert refusal.code == ("illegal_move" if legal else "not_your_turn")
                    assert trial.position is match.position
            assert accepted == legal
