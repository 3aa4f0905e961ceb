"""A submission that cannot load: its method has the wrong name."""

from vabanque import Move, RiffifiTurn


class Bot:
    def play(self, turn: RiffifiTurn) -> Move:
        return turn.legal[0]
