"""A sound submission. It plays its first legal move."""

from vabanque import Move, RiffifiTurn


class Bot:
    def move(self, turn: RiffifiTurn) -> Move:
        return turn.legal[0]
