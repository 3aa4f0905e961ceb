"""How sure a result is."""

import math
from collections.abc import Sequence

from ..confidence import Z


def is_significant(differences: Sequence[float]) -> bool:
    """Whether two entrants differ at 95%, given one's lead over the other in each game."""
    spread = math.sqrt(sum(difference**2 for difference in differences))
    return abs(sum(differences)) > Z * spread
