"""These factories make the environments, and import their optional libraries only when called."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..bots.arguments import check_setup
from ..bots.evaluation import Entry

if TYPE_CHECKING:
    from .aec import AecEnv
    from .one_seat import OneSeatEnv


def aec(
    game: str,
    players: int = 4,
    options: Mapping[str, Any] | None = None,
    *,
    render_mode: str | None = None,
) -> "AecEnv":
    """Make a PettingZoo `AECEnv`, with the agents `player_0` and so on."""
    with needing("env"):
        from .aec import AecEnv
    return AecEnv(check_setup(game, players, options), render_mode)


def one_seat(
    game: str,
    players: int = 4,
    options: Mapping[str, Any] | None = None,
    *,
    rivals: Entry | Sequence[Entry] = "steady",
    seat: int | None = None,
    strict: bool = True,
    render_mode: str | None = None,
) -> "OneSeatEnv":
    """Make a Gymnasium `Env` with `action_masks()`. Listed `rivals` sit from the learner's left.

    With no `seat`, the learner moves on by one with each game. An illegal action raises
    `ValueError`; without `strict`, a random legal one is played in its place.
    """
    with needing("env"):
        from .one_seat import OneSeatEnv
    return OneSeatEnv(check_setup(game, players, options), rivals, seat, strict, render_mode)


_PACKAGES = {"env": ("pettingzoo", "gymnasium"), "openspiel": ("pyspiel",)}


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a failed import of this extra's packages into an error that says how to install it."""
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
