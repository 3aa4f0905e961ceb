"""The built-in strategies for Riffifi."""

from ..budget import Strategy
from . import expert, greedy, steady

STRATEGIES: dict[str, Strategy] = {
    "greedy": greedy.advise,
    "steady": steady.advise,
    "expert": expert.advise,
}
