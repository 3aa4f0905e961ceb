"""What to say when an optional library is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

_PACKAGES = {"env": ("pettingzoo", "gymnasium"), "openspiel": ("pyspiel",)}


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports that need this extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _PACKAGES[extra]:
            raise
        raise ModuleNotFoundError(
            f'This needs the extra "{extra}". In your clone of Vabanque, put '
            f'"uv run --extra {extra}" before your command, or run: pip install ".[{extra}]"',
            name=error.name,
        ) from None
