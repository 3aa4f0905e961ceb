"""This module reconstructs Vabanque's earlier public state from the event history."""

from .events import VabanqueEvent
from .rules import TABLES, starting_pawns


class Tally:
    """A tally keeps running totals of chips, pawns and money. `follow` adds each event to it."""

    def __init__(self, players: int) -> None:
        self.round = 1
        self.order = list(range(players))
        self.chips = [0] * TABLES[players]
        self.pawns = list(starting_pawns(players))  # a free start's events replace them all
        self.money = [0] * players

    def follow(self, event: VabanqueEvent) -> None:
        if event["kind"] == "round":
            self.round, self.order = event["round"], event["order"]
        elif event["kind"] == "chip":
            self.chips[event["table"]] += event["value"]
        elif event["kind"] == "start" or event["kind"] == "walk":
            self.pawns[event["seat"]] = event["table"]
        elif event["kind"] == "payout":
            self.money[event["seat"]] += event["amount"]
