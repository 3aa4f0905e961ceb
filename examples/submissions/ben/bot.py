"""A sound submission that plays at random. What it prints is kept in the league's logs."""

from vabanque import Move, RiffifiTurn


class Bot:
    def move(self, turn: RiffifiTurn) -> Move:
        print(f"choosing among {len(turn.legal)} moves")
        return turn.rng.choice(turn.legal)
