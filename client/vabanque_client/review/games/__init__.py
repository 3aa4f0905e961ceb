"""The registry of what a review must be told of each game."""

from .base import Coach
from .riffifi import RiffifiCoach
from .vabanque import VabanqueCoach

COACHES: dict[str, type[Coach]] = {"vabanque": VabanqueCoach, "riffifi": RiffifiCoach}
