"""Riffifi deals as each round begins: a chance node a card, and one whole hand after another.

A card has the same number in a deal as in a move. A seat picks up its hand when the deal is done.
"""

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pyspiel

from vabanque_protocol.games import Setup
from vabanque_protocol.games.base import Event, replaced
from vabanque_protocol.games.riffifi.cards import DECK
from vabanque_protocol.games.riffifi.rules import passed_round

from ....bots.api import Turn
from ....engine.layout import Array
from ....engine.riffifi.fields import round_length
from ...encoding import action_of
from ..game import SpielGame
from ..state import SpielState

_CHANCE = int(pyspiel.PlayerId.CHANCE)
_NAMES = [str(card) for card in DECK]


class _Round(NamedTuple):
    """This holds the actions of one round so far."""

    dealt: list[int]  # empty where the hands were passed
    hands: list[list[int]]  # by seat, sorted; empty unless a whole deal was made
    played: list[int]


class RiffifiState(SpielState):
    """This is the OpenSpiel state of a game of Riffifi, including a deal in progress.

    The rules need every deal from the start. So they hold placeholders, which nobody is shown, and
    each is replaced before its round is played.
    """

    chance_outcome_count = len(DECK)

    def __init__(self, game: Any) -> None:
        super().__init__(game)
        self._dealt: bytes | None = b""  # None between deals

    @staticmethod
    def chance_nodes(setup: Setup) -> int:
        deals = 1 if setup.options["pass_hands"] else int(setup.options["rounds"])
        return deals * round_length(setup.players)

    def recalled_text(self, seats: Collection[int]) -> str:
        lines = []
        for number, (_, hands, played) in enumerate(self._rounds(), start=1):
            lines.append(f"Round {number}")
            lines += [f"Seat {s} is dealt: {_names(hands[s])}" for s in seats if hands[s]]
            lines.append(f"Played: {_names(played)}")
        return "\n".join(lines if self._dealt is None else [*lines, self._progress()])

    def recalled_numbers(self, seat: int) -> Array:
        """Encode the seat's dealt cards, and when each card was played, as [rounds, 2, 40]."""
        numbers = np.zeros((self.episode.setup.options["rounds"], 2, len(DECK)))
        for (own, order), (_, hands, played) in zip(numbers, self._rounds(), strict=False):
            own[hands[seat]] = 1
            order[played] = np.arange(1, len(played) + 1) / len(DECK)
        return numbers

    def imagined_history(self, seat: int, rng: Random) -> list[int]:
        history, players = [], self.num_players()
        size = len(DECK) // players
        for first, (dealt, hands, played) in enumerate(self._rounds()):
            known = [played[(other - first) % players :: players] for other in range(players)]
            known[seat] = hands[seat]
            unseen = sorted(set(range(len(DECK))).difference(*known))
            rng.shuffle(unseen)
            deal = []
            for hand in known:
                deal += rng.sample(hand + [unseen.pop() for _ in range(size - len(hand))], size)
            history += deal[: len(dealt)] + played
        return history

    @staticmethod
    def history_for(turn: Turn[Any, Any]) -> list[int]:
        rounds: list[list[Event]] = []
        for event in turn.events:
            if event["kind"] == "round":
                rounds.append([])
            elif event["kind"] == "play" and rounds:
                rounds[-1].append(event)
        history, imagined = list[int](), turn.imagine()
        for plays in rounds:
            if not (history and turn.options["pass_hands"]):
                for seat in range(turn.players):
                    held = imagined.private(seat)["hand"] if plays is rounds[-1] else []
                    history += sorted(_numbers([*held, *(p for p in plays if p["seat"] == seat)]))
            history += _numbers(plays)
        return history

    def private_text(self, seats: Collection[int]) -> str:
        return super().private_text(seats) if self._dealt is None else ""

    def picture(self, seats: Collection[int]) -> str:
        return super().picture(seats) if self._dealt is None else self._progress()

    def observation(self, seat: int) -> Array:
        if self._dealt is None:
            return super().observation(seat)
        unseen, position = copy.deepcopy(self.episode), self.episode.rules_position
        unseen.go_to(position._replace(hands=((),) * self.num_players()))
        return unseen.observation(seat)

    def current_player(self) -> int:
        return super().current_player() if self._dealt is None else _CHANCE

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self._dealt is None:
            raise ValueError("This state is no chance node.")
        left = [card for card in range(len(DECK)) if card not in self._dealt]
        return [(card, 1 / len(left)) for card in left]

    def _apply_action(self, action: int) -> None:
        setup = self.episode.setup
        if self._dealt is None:
            began = self.episode.rules_position.round
            self.episode.play(action)
            if self.episode.rules_position.round > began and not setup.options["pass_hands"]:
                self._dealt = b""
        elif action not in range(len(DECK)) or action in self._dealt:
            raise ValueError(f"Card {action} is not in the deck. Deal one of chance_outcomes().")
        else:
            self._dealt += bytes([action])
            if len(self._dealt) == round_length(setup.players):
                self._pick_up(list(self._dealt))
                self._dealt = None

    def _action_to_string(self, player: int, action: int) -> str:
        name = super()._action_to_string(player, action)
        return f"deal {DECK[action]}" if player == _CHANCE else name

    def __str__(self) -> str:
        return super().__str__() + (f"\nDealt: {_names(self._dealt)}" if self._dealt else "")

    def _pick_up(self, dealt: list[int]) -> None:
        position = self.episode.rules_position
        hands = tuple(tuple(DECK[card] for card in hand) for hand in self._hands(dealt))
        if self.episode.setup.options["pass_hands"]:
            deals = passed_round(hands)
        else:
            deals = replaced(position.deals, position.round - 1, hands)
        self.episode.go_to(position._replace(deals=deals, hands=hands))

    def _hands(self, dealt: list[int]) -> list[list[int]]:
        players = self.num_players()
        size = len(DECK) // players if len(dealt) == round_length(self.episode.setup.players) else 0
        return [sorted(dealt[seat * size : (seat + 1) * size]) for seat in range(players)]

    def _rounds(self) -> Iterator[_Round]:
        setup, rest = self.episode.setup, self.history()
        length = round_length(setup.players)
        for number in range(self.episode.rules_position.round):
            cards = 0 if number and setup.options["pass_hands"] else length
            dealt, played, rest = rest[:cards], rest[cards : cards + length], rest[cards + length :]
            yield _Round(dealt, self._hands(dealt), played)

    def _progress(self) -> str:
        number, cards = self.episode.rules_position.round, len(self._dealt or b"")
        return f"Dealing round {number}, with {cards} cards dealt"


class RiffifiGame(SpielGame):
    """This is the OpenSpiel game `python_riffifi`."""

    name, state = "riffifi", RiffifiState


def _numbers(cards: Iterable[Mapping[str, Any]]) -> list[int]:
    return [action_of("riffifi", {**card, "action": "play"}) for card in cards]


def _names(cards: Collection[int]) -> str:
    return ", ".join([_NAMES[card] for card in cards])
