"""Riffifi's state, from a view."""

from vabanque_protocol.games import Setup
from vabanque_protocol.games.riffifi.cards import COLOURS, Card
from vabanque_protocol.games.riffifi.views import RiffifiView

from ..state import State
from .fields import PLAYED, round_length


def write_view(state: State, setup: Setup, seat: int, view: RiffifiView) -> int:
    """Overwrites all that the view shows in a state of one game, and gives its step."""
    common, seats = state.common[0], state.seats[:, 0]
    common["round"], common["rounds_left"] = view["round"], view["rounds"] - view["round"]
    common["supply"] = [view["supply"][colour] for colour in COLOURS]
    seats["points"], seats["hand_size"] = view["points"], view["hand_sizes"]
    seats["loot"] = [[loot[colour] for colour in COLOURS] for loot in view["loot"]]
    common["face_up"] = common["played"] = seats["face_up"] = 0
    for card in view["face_up"]:
        colour, value = Card.of(card)
        common["face_up"][colour] = seats["face_up"][card["seat"], colour] = value
    for time, card in enumerate(view["played"], start=1):
        colour, value = Card.of(card)
        common["played"][colour, value - 1] = time
        seats["cards"][card["seat"], colour, value - 1] = PLAYED
    return (view["round"] - 1) * round_length(setup.players) + len(view["played"])
