"""A league remembers its flags. Those that are its rules may not change once it has results."""

import argparse
from collections.abc import Mapping
from typing import Any

from vabanque_protocol.games import Setup

from .folder import no_league
from .store import LeagueError, LeagueStore

# Results under other values of these could not be compared.
_RULES = ("game", "players", "turn_ms", "think_ms", "memory_mb")
_REMEMBERED = ("games", "start_ms", "sandbox")
GRADING = ("anchor", "forbid_house_bots")  # these can be given on a run that plays nothing


def settings_of(args: argparse.Namespace, setup: Setup) -> dict[str, Any]:
    flags = {name: getattr(args, name) for name in (*_RULES, *_REMEMBERED)}
    return flags | {"players": setup.players, "options": setup.options}


def with_remembered_flags(
    command: argparse.ArgumentParser, args: argparse.Namespace, store: LeagueStore
) -> argparse.Namespace:
    """Parse the flags again, with the league's stored values as defaults. Raises `LeagueError`."""
    settings = store.settings()
    if args.game and args.entrants and not store.played():  # the rules may still change
        command.set_defaults(**{name: settings.get(name) for name in GRADING})
        return command.parse_intermixed_args()
    if not settings:
        raise no_league(args.league)
    command.set_defaults(**settings)
    args = command.parse_intermixed_args()
    _check_rules(args, settings)
    args.option = [*settings["options"].items(), *(args.option or [])]
    return args


def _check_rules(args: argparse.Namespace, settings: Mapping[str, Any]) -> None:
    changes = [
        (_flag(name, settings.get(name)), _flag(name, getattr(args, name)))
        for name in _RULES
        if settings.get(name) != getattr(args, name)
    ]
    changes += [
        (_option(key, settings["options"][key]), _option(key, value))
        for key, value in dict(args.option or []).items()
        if settings["options"].get(key, value) != value
    ]
    if changes:
        raise LeagueError(
            "\n".join(f"The league in {args.league} has {old}, not {new}." for old, new in changes)
            + "\nA league's rules cannot change. Leave that out, or give another folder."
        )


def describe(settings: Mapping[str, Any]) -> list[str]:
    """Return the league's rules as command-line flags."""
    flags = [_flag(name, settings[name]) for name in _RULES if settings.get(name) is not None]
    return flags + [_option(key, value) for key, value in settings["options"].items()]


def _flag(name: str, value: object) -> str:
    flag = f"--{name.replace('_', '-')}"
    return f"no {flag}" if value is None else f"{flag} {value}"


def _option(key: str, value: object) -> str:
    return f"--option {key}={str(value).lower()}"
