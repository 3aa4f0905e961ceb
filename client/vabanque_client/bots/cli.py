"""This module implements the `vabanque-bot` command, which plays a bot on a server."""

import argparse
import os
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import NoReturn

import trio

from vabanque_protocol import DEFAULT_STRATEGY, STRATEGIES, cli_args, limits
from vabanque_protocol.cli_args import whole
from vabanque_protocol.errors import Code, Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.text import fold, listing, printable
from vabanque_protocol.wire.endpoint import Endpoint
from vabanque_protocol.wire.requests import Join, JoinTournament, Play, Terms, room_code
from vabanque_system import streams

from ..net import loopback
from ..net.connection import print_frame
from ..net.errors import SessionError
from ..net.session import Guard, Session
from . import loading
from .offline import BotError
from .online import ladder, series
from .online.runner import BotRunner, Policy
from .online.scheduler import TurnScheduler
from .online.tournament import play_tournament
from .online.watchdog import STANDING_HANG_AFTER, Watchdog
from .strategies.budget import THINK_MS, Budget

_DEFAULT_GAME, _DEFAULT_PLAYERS = next(iter(GAMES)), 4

Entry = Join | JoinTournament | Play | Terms


def parser() -> argparse.ArgumentParser:
    parser = cli_args.new_parser("vabanque-bot", "Plays Vabanque or Riffifi on a server.")
    add = parser.add_argument
    add(
        "address",
        metavar="HOST[:PORT]",
        type=cli_args.endpoint,
        help="the server, or an invitation",
    )
    add("--name", type=cli_args.text, help="the bot's name at the table (default: its strategy)")
    add(
        "--strategy",
        metavar="S",
        default=DEFAULT_STRATEGY,
        help=f"{', '.join(STRATEGIES)}, or your own as FILE.py:CLASS (default: %(default)s)",
    )
    add("--register", action="store_true", help="play as a member: rated, and the same each run")
    words = "has this house strategy take the empty seats of a room in which the bot waits"
    add("--fill", metavar="STRATEGY", type=fold, choices=STRATEGIES, help=words)
    cli_args.add_password_flag(add, os.environ, "the server's password")
    cli_args.add_unencrypted_flag(add)
    cli_args.add_trace_flag(add)

    add = parser.add_argument_group("to join one room").add_argument
    add("--room", metavar="CODE", type=_code, help="its code")
    add("--seat", metavar="N", type=whole(0), help="counted from 0 (default: the lowest open)")
    add("--room-password", metavar="W", type=cli_args.text, default="", help="if it is locked")

    add = parser.add_argument_group("to play in a tournament").add_argument
    add("--tournament", metavar="CODE", type=_code, help="its code; --room-password unlocks it")

    add = parser.add_argument_group("to play whoever else asks for the same game").add_argument
    words = f"{listing(GAMES)} (default: {_DEFAULT_GAME})"
    add("--game", metavar="G", type=fold, action="append", help=words)
    words = f"seats (default: {_DEFAULT_PLAYERS})"
    add("--players", metavar="N", type=whole(1), action="append", help=words)
    add("--games", metavar="K", type=whole(1), help="how many, one after another (default: 1)")
    cli_args.add_option_flag(add)
    words = f"between two games (default: {series.REST}, or {ladder.REST} on the ladder)"
    add("--rest", metavar="SECONDS", type=whole(0, limits.DAY), help=words)

    words = "--game and --players may be repeated, and then name all that the bot plays."
    add = parser.add_argument_group("to stay on, and take invitations", words).add_argument
    add("--stay", action="store_true", help="play as a member until stopped")
    add("--ladder", action="store_true", help="play other bots while nobody invites it")
    count = whole(1, limits.MOST_AT_ONCE)
    add("--at-once", metavar="N", type=count, help=f"active games (default: {limits.AT_ONCE})")
    words = f"games with one player (default: {limits.SHARE}, or fewer than --at-once)"
    add("--share", metavar="N", type=count, help=words)
    words = f"the shortest clock that it takes (default: {limits.LEAST_TURN_MS})"
    add("--least-turn-ms", metavar="MS", type=whole(0), help=words)

    add = parser.add_argument_group("thinking").add_argument
    cli_args.add_think_flag(add, THINK_MS)
    add("--samples", metavar="N", type=whole(1), help="playouts for a move, in place of a time")
    add("--seed", metavar="N", type=whole(0), help="makes the bot's own choices repeat")
    words = "until your bot counts as hung, and leaves; 0 for never (default: by the clock)"
    add("--hang-after", metavar="SECONDS", type=whole(0, limits.DAY), help=words)
    return parser


def _code(typed: str) -> str:
    return room_code(printable(typed))


def main(arguments: list[str] | None = None, quiet: bool = False) -> None:
    streams.prepare()
    command = parser()
    args = command.parse_args(arguments)
    request = _request(args, command.error)
    try:
        default_name, new_policy = _strategy(args)
        name = args.name or default_name[: limits.NAME_CHARACTERS]
        trio.run(_run, args, request, name, new_policy, quiet)
    except loading.NoSuchBot as error:
        command.error(str(error))
    except BotError as error:
        sys.exit(error.report())
    except (SessionError, loading.BotCrashed) as error:
        sys.exit(str(error))
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(130)


def _strategy(args: argparse.Namespace) -> tuple[str, Callable[[], Policy]]:
    """Return the bot's default name, and a factory that makes its policy for each game."""
    if own := loading.split(args.strategy):
        kind = loading.load(*own)
        return own[1] or "bot", partial(loading.policy_of, kind)
    if (name := fold(args.strategy)).endswith(".py"):
        raise loading.NoSuchBot(f"Name the bot's class too: {printable(args.strategy)}:MyBot")
    if name not in STRATEGIES:
        raise loading.NoSuchBot(f"--strategy must be {listing([*STRATEGIES, 'FILE.py:CLASS'])}.")
    return name, partial(TurnScheduler(Budget(args.think_ms / 1000, args.samples)).policy, name)


def _request(args: argparse.Namespace, refuse: Callable[[str], NoReturn]) -> Entry:
    """Turn the flags into a request for a seat."""
    if args.stay:
        return _terms(args, refuse)
    if args.ladder or args.at_once or args.share or args.least_turn_ms is not None:
        refuse("--ladder, --at-once, --share and --least-turn-ms go with --stay.")
    invited = args.address.room
    if args.tournament is not None:
        if args.fill:
            refuse("--fill goes without --tournament, whose tables are full.")
        if not args.tournament:
            refuse("--tournament needs a tournament's code.")
        if invited not in (None, args.tournament):
            refuse(f"The invitation is to {invited}, but --tournament names another.")
        others = args.room, args.seat, args.game, args.players, args.games, args.option
        if any(flag is not None for flag in others):
            refuse(
                "--tournament goes without --room, --seat, --game, --players, --games and --option."
            )
        return JoinTournament(args.tournament, args.room_password)
    if invited and args.room not in (None, invited):
        refuse(f"The invitation is to room {invited}, but --room names another.")
    if room := invited or args.room:
        if args.game or args.players or args.games or args.option:
            given = "An invitation to a room" if invited else "--room"
            refuse(f"{given} goes without --game, --players, --games and --option.")
        return Join(room, args.seat, args.room_password)
    if args.room is not None:  # as from an unset variable, which must not lead to a stranger's game
        refuse("--room needs a room's code.")
    if args.seat is not None or args.room_password:
        refuse("--seat and --room-password go with --room.")
    name, size = (args.game or [""])[-1], (args.players or [_DEFAULT_PLAYERS])[-1]
    try:
        game, players, options = Setup.of(name or _DEFAULT_GAME, size, dict(args.option or []))
    except Refusal as refusal:
        refuse(refusal.message)
    return Play(game.name, players, options)


def _terms(args: argparse.Namespace, refuse: Callable[[str], NoReturn]) -> Terms:
    """Turn the flags into a standing bot's terms."""
    others = args.address.room, args.room, args.seat, args.tournament, args.games, args.option
    if args.room_password or any(flag is not None for flag in others):
        refuse(
            "--stay goes without a room, a tournament, --games and --option. "
            "Give only the server, and invite the bot once it is on."
        )
    games, sizes = args.game or [], args.players or []
    if not set(games) <= set(GAMES):
        refuse(f"--game must be {listing(GAMES)}.")
    possible = sorted({size for name in games or GAMES for size in GAMES[name].player_counts})
    if not set(sizes) <= set(possible):
        refuse(f"--players must be {listing(possible)}.")
    climbs = args.ladder or args.fill
    if args.rest is not None and not climbs:
        refuse("With --stay, --rest goes with --ladder.")
    at_once = args.at_once or limits.AT_ONCE
    return Terms(
        games=games,
        players=sizes,
        least_turn_ms=_given(args.least_turn_ms, limits.LEAST_TURN_MS),
        at_once=at_once,
        share=args.share or min(limits.SHARE, max(1, at_once - 1)),  # no one player gets them all
        ladder_ms=1000 * _given(args.rest, ladder.REST) if climbs else None,
    )


def _given(flag: int | None, default: int) -> int:
    return default if flag is None else flag


async def _run(
    args: argparse.Namespace,
    request: Entry,
    name: str,
    new_policy: Callable[[], Policy],
    in_arena: bool,
) -> None:
    say, trace = _ignore if in_arena else _say, print_frame if args.trace else None
    trust = _trust(args.address, args.allow_unencrypted, name if args.register or args.stay else "")
    session = Session(
        args.address.address,
        name,
        trust=trust,
        password=args.password,
        updates=False,
        program=True,
        terms=request if isinstance(request, Terms) else None,
        trace=trace,
    )
    # The arena judges a failure itself, and a built-in strategy has none.
    is_watched = loading.split(args.strategy) and not in_arena
    supervisor = Watchdog(session, args.hang_after).supervise if is_watched else None
    runner = BotRunner(session, new_policy, args.seed, supervisor)
    with closing(session):
        if isinstance(request, Terms):
            await _stay(args, session, request, new_policy)
            return
        if isinstance(request, JoinTournament):
            await play_tournament(session, runner, request, say, args.register)
            return
        try:
            games, rest = args.games or 1, _given(args.rest, series.REST)
            await series.play_games(
                session, runner, request, games, say, args.register, rest, args.fill
            )
        except SessionError as no_room:
            if no_room.code != Code.NO_SUCH_ROOM or not args.address.room:
                raise
            session.close()  # an invitation does not say whether its code is a tournament's
            entry = JoinTournament(args.address.room, args.room_password)
            try:
                await play_tournament(session, runner, entry, say, args.register)
            except SessionError as error:
                raise no_room if error.code == Code.NO_SUCH_TOURNAMENT else error from None


async def _stay(
    args: argparse.Namespace, session: Session, terms: Terms, new_policy: Callable[[], Policy]
) -> None:
    # Only here, since the arena starts a bot for every game.
    from .online.pool import BotPool
    from .online.standing import StandingBot

    own, hang_after = loading.split(args.strategy), _given(args.hang_after, STANDING_HANG_AFTER)
    brain = BotPool(*own, terms.at_once + 1, hang_after) if own else new_policy()
    climber = None if terms.ladder_ms is None else ladder.Ladder(session, terms, args.fill)
    await StandingBot(session, brain, climber, args.seed, _say).run()


def _trust(endpoint: Endpoint, allow_unencrypted: bool, member: str) -> Guard | None:
    """Return the server's trust check, if one is needed. Only a `member`'s token is stored."""
    if not member and not endpoint.pin and loopback.is_loopback(endpoint.address):
        return None
    # Only here, since the arena starts a bot on loopback for every game.
    from ..data_folder import home
    from ..net.known_servers import KnownServers
    from ..net.trust import Trust

    return Trust(endpoint, KnownServers(home(), _say), member, allow_unencrypted=allow_unencrypted)


def _say(line: str) -> None:
    streams.write(sys.stdout, f"{printable(line)}\n")  # a closed pipe is no reason to leave a game


def _ignore(line: str) -> None:
    pass


if __name__ == "__main__":
    main()
