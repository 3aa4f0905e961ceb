"""This module loads the entrants before the first game, and decides whether play is worth it."""

import argparse
from collections.abc import Sequence

from attrs import evolve

from .commands import BadEntrant
from .course.causes import missing_library
from .course.labels import find_label
from .play.job import Entrant, ProblemKind
from .play.runner import GameRunner
from .standings import cannot_load, short_listing
from .work import FORBIDDEN


def why_no_contest(entrants: Sequence[Entrant], in_league: bool) -> str:
    """Say why no game is worth playing, if too few entrants have loaded.

    One student who is left in a league plays on, since later work can join them.
    """
    failed = [entrant.label for entrant in entrants if entrant.problem]
    left = [entrant for entrant in entrants if not entrant.problem]
    if failed and (all(entrant.strategy for entrant in left) or len(left) + in_league < 2):
        return f"No game was played, since {short_listing(failed)} cannot load."
    return ""


def loaded(
    runner: GameRunner, entrants: Sequence[Entrant], args: argparse.Namespace
) -> list[Entrant]:
    """Load the entrants, and set `problem` on those that fail. A typo raises `BadEntrant`."""
    if args.forbid_house_bots:
        anchor = args.anchor and find_label(args.anchor, [e.label for e in entrants])
        entrants = [
            evolve(e, problem=f"It uses a house bot: {e.work.house_bot}.\n{FORBIDDEN}")
            if e.work and e.work.house_bot and e.label != anchor
            else e
            for e in entrants
        ]
    problems = {e: p for e, p in zip(entrants, runner.load_errors(entrants), strict=True) if p}
    if mistyped := [e for e, problem in problems.items() if problem.kind is ProblemKind.MISTYPED]:
        raise BadEntrant("\n".join(f"{e.label} cannot play. {problems[e].text}" for e in mistyped))
    texts = {e: f"{p.text}\n{missing_library(p.text)}".rstrip("\n") for e, p in problems.items()}
    return [evolve(e, problem=texts[e]) if e in texts else e for e in entrants]


def check_pair(entrants: Sequence[Entrant]) -> None:
    for entrant in entrants[:2]:
        if entrant.problem:
            raise BadEntrant("\n".join(cannot_load(entrant.label, entrant.problem)))
