"""This module implements the `Game` interface for Riffifi."""

from collections.abc import Sequence
from random import Random

from ...errors import bad_request, illegal_move
from ...text import listing
from ...validation import between, boolean, one_of
from ..base import Deals, Game, Move, Options
from . import cards, rules, views
from .cards import DECK, Card
from .events import RiffifiMove, move_for
from .imagine import RiffifiKnowledge, imagine
from .rules import Position, Result

_MOVES = {card: move_for(card) for card in DECK}
_CARDS = {(move["colour"], move["value"]): card for card, move in _MOVES.items()}
# All deals share these maps. Copies would take 150 KiB in a long game.
_DEALT = {card: card.wire() for card in DECK}


class Riffifi(Game[Position]):
    """This is the stateless `Game` for Riffifi. It validates all input, and then calls `rules`."""

    name = "riffifi"
    player_counts = range(3, 6)

    def default_options(self, players: int) -> Options:
        return {"last_cards_pay": False, "rounds": players, "pass_hands": False}

    def check_options(self, players: int, options: Options) -> Options:
        checked = {
            "last_cards_pay": boolean("options.last_cards_pay", options["last_cards_pay"]),
            "rounds": between("options.rounds", options["rounds"], 1, rules.MAX_ROUNDS),
            "pass_hands": boolean("options.pass_hands", options["pass_hands"]),
        }
        if checked["pass_hands"] and checked["rounds"] != players:
            raise bad_request(
                f"`options.rounds` must be {players}, the number of players, with `pass_hands`."
            )
        return checked

    def shuffle(self, players: int, options: Options, rng: Random) -> Deals:
        return [
            [[_DEALT[card] for card in hand] for hand in cards.deal(players, rng)]
            for _ in range(_deal_count(options))
        ]

    def start(self, players: int, options: Options, deals: Deals) -> Result:
        if len(deals) != _deal_count(options):
            raise bad_request(f"`deals` must hold {_deal_count(options)}, not {len(deals)}.")
        dealt = tuple(cards.read_deal(deal, players) for deal in deals)
        if options["pass_hands"]:
            dealt = rules.passed_round(dealt[0])
        return rules.begin_round(dealt, options["last_cards_pay"], 1, (0,) * players)

    def to_move(self, position: Position) -> tuple[int, ...]:
        return (position.mover,) if any(position.hands) else ()

    def legal(self, position: Position, seat: int) -> Sequence[RiffifiMove]:
        return [_MOVES[card] for card in position.hands[seat]]

    def check_move(self, position: Position, seat: int, move: Move) -> RiffifiMove:
        one_of("action", move.get("action"), ["play"])
        card = Card.read(move)
        if card not in position.hands[seat]:
            raise illegal_move(f"You do not hold {card}. Play {listing(position.hands[seat])}.")
        return _MOVES[card]

    def play(self, position: Position, seat: int, move: Move) -> Result:
        return rules.play(position, _CARDS[move["colour"], move["value"]])

    def view(self, position: Position) -> views.RiffifiView:
        return views.view(position)

    def private(self, position: Position, seat: int) -> views.RiffifiPrivate:
        return views.private(position, seat)

    def own_cards(self, position: Position) -> cards.Deal:
        return position.hands

    def key(self, position: Position) -> Position:
        # Leave out the deals so far, since `imagine` invents those of earlier rounds.
        return position._replace(deals=position.deals[position.round :])

    def scores(self, position: Position) -> list[int]:
        return list(position.points)

    def imagine(self, known: RiffifiKnowledge, rng: Random) -> Position:
        return imagine(known, rng)


def _deal_count(options: Options) -> int:
    return 1 if options["pass_hands"] else int(options["rounds"])
