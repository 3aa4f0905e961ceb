"""A submission with a bug: it crashes when it has only one legal move, and so forfeits."""

from vabanque import Move, RiffifiTurn


class Bot:
    def move(self, turn: RiffifiTurn) -> Move:
        return turn.legal[1]
