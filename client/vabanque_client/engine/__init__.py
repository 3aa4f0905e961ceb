"""The rules once more, in numpy, for many games at once; and what a seat observes of them."""

from .base import Engine
from .riffifi.engine import RiffifiEngine
from .vabanque.engine import VabanqueEngine

ENGINES: dict[str, type[Engine]] = {"vabanque": VabanqueEngine, "riffifi": RiffifiEngine}
