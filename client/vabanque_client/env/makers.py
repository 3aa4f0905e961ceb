"""Makes the environments of the extra `env`. Its libraries are imported only then."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..bots.arguments import check_setup
from ..bots.evaluation import Entry
from .extras import needing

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
    """A PettingZoo `AECEnv`, with the agents `player_0` and so on."""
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
    """A Gymnasium `Env` with `action_masks()`. A list of `rivals` sits from the learner's left.

    With no `seat`, the learner moves on by one with each game. An illegal action raises
    `ValueError`; without `strict`, a random legal one is played in its place.
    """
    with needing("env"):
        from .one_seat import OneSeatEnv
    return OneSeatEnv(check_setup(game, players, options), rivals, seat, strict, render_mode)
