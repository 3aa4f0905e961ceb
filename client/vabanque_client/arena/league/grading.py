"""This module checks and stores the flags for grading, which a run without games can give too."""

import argparse
import difflib
from collections.abc import Collection, Sequence

from vabanque_protocol.text import fold, quote

from ..course.labels import find_label
from ..course.roster import RosterRow
from ..play.job import Entrant
from ..standings import cannot_load
from .rules import GRADING
from .store import LeagueError, LeagueStore


def save_grading(
    args: argparse.Namespace,
    store: LeagueStore,
    labels: Sequence[str],
    entrants: Sequence[Entrant],
    roster: Sequence[RosterRow],
) -> None:
    """Store them, given the label of each of the league's versions. Raises `LeagueError`."""
    settings = {name: getattr(args, name) for name in GRADING}
    # A run that only writes the files keeps the anchor, even one that has yet to play.
    if args.anchor and (entrants or args.anchor != store.settings().get("anchor")):
        rated = [labels[id] for id in store.played()]
        settings["anchor"] = _find_anchor(args.anchor, entrants, rated)
    store.save_settings(settings)
    if roster:
        store.save_roster(roster)


def _find_anchor(typed: str, entrants: Sequence[Entrant], rated: Collection[str]) -> str:
    """Return the label of an anchor that plays now, or is `rated`. Raises `LeagueError`."""
    labels = [*(entrant.label for entrant in entrants), *rated]
    if not (label := find_label(typed, labels)):
        folded = {fold(each): each for each in labels}
        near = [each for each in folded if fold(typed) in each]  # as a name is in a clone's
        near = near or difflib.get_close_matches(fold(typed), folded, n=1)
        advice = f"Did you mean {folded[near[0]]}?" if near else "Name it among the entrants too."
        raise LeagueError(f"The anchor {quote(typed)} is no entrant, and has no games. {advice}")
    for entrant in entrants:
        if entrant.label == label and entrant.problem:
            raise LeagueError("\n".join(cannot_load(f"The anchor {label}", entrant.problem)))
    return label
