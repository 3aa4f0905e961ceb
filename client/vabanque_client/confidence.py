"""This module computes the confidence interval of a share of wins."""

import math

Z = 1.96  # for 95%


def interval(wins: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% interval, which stays sound with few games and near 0 or 1."""
    if not games:
        return 0.0, 1.0
    share, pull = wins / games, Z**2 / games
    spread = Z * math.sqrt(max(0.0, share * (1 - share)) / games + pull / (4 * games))
    centre = share + pull / 2
    return max(0.0, (centre - spread) / (1 + pull)), min(1.0, (centre + spread) / (1 + pull))
