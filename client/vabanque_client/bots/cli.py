"""`vabanque-bot`."""

import argparse
import os
import sys
from contextlib import closing

import trio

from vabanque_protocol import DEFAULT_STRATEGY, STRATEGIES, arguments
from vabanque_protocol.arguments import whole
from vabanque_protocol.errors import Refusal
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.requests import Join, Play, room_code
from vabanque_protocol.text import fold, listing, printable

from ..session import Session, SessionError
from ..wire import print_frame
from .effort import THINK_MS, Effort
from .outing import play_games
from .runner import Runner
from .thinker import Thinker

_DEFAULT_GAME, _DEFAULT_PLAYERS = next(iter(GAMES)), 4


def parser() -> argparse.ArgumentParser:
    parser = arguments.new_parser("vabanque-bot", "Plays Vabanque or Riffifi on a server.")
    add = parser.add_argument
    add("address", metavar="HOST[:PORT]", type=arguments.address, help="the server")
    add("--name", type=arguments.text, help="the bot's name at the table (default: its strategy)")
    add(
        "--strategy",
        metavar="S",
        default=DEFAULT_STRATEGY,
        help=f"{listing(STRATEGIES)} (default: %(default)s)",
    )
    add(
        "--password",
        metavar="W",
        type=arguments.text,
        default=os.environ.get("VABANQUE_PASSWORD", ""),
        help="the server's password (default: $VABANQUE_PASSWORD)",
    )
    add("--trace", action="store_true", help="print every frame as a JSON line on standard error")

    add = parser.add_argument_group("to join one room").add_argument
    add("--room", metavar="CODE", type=lambda typed: room_code(printable(typed)), help="its code")
    add("--seat", metavar="N", type=whole(0), help="counted from 0 (default: the lowest free)")
    add("--room-password", metavar="W", type=arguments.text, default="", help="if it is locked")

    add = parser.add_argument_group("to play whoever else asks for the same game").add_argument
    add("--game", metavar="G", type=fold, help=f"{listing(GAMES)} (default: {_DEFAULT_GAME})")
    add("--players", metavar="N", type=whole(1), help=f"seats (default: {_DEFAULT_PLAYERS})")
    add("--games", metavar="K", type=whole(1), help="how many, one after another (default: 1)")
    add(
        "--option",
        metavar="KEY=VALUE",
        type=arguments.option,
        action="append",
        help="a game option, such as rounds=2; may be repeated",
    )

    add = parser.add_argument_group("thinking").add_argument
    add(
        "--think-ms",
        metavar="MS",
        type=whole(0),
        default=THINK_MS,
        help="the expert's average time for a move (default: %(default)s)",
    )
    add("--samples", metavar="N", type=whole(1), help="playouts for a move, in place of a time")
    add("--seed", metavar="N", type=whole(0), help="makes the bot's own choices repeat")
    return parser


def main() -> None:
    command = parser()
    args = command.parse_args()
    try:
        request = _request(args)
    except Refusal as refusal:
        command.error(refusal.message)
    if args.room and (args.game or args.players or args.games or args.option):
        command.error("--room goes without --game, --players, --games and --option.")
    if not args.room and (args.seat is not None or args.room_password):
        command.error("--seat and --room-password go with --room.")
    if fold(args.strategy) not in STRATEGIES:
        command.error(f"--strategy must be {listing(STRATEGIES)}.")
    try:
        trio.run(_run, args, request)
    except SessionError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _request(args: argparse.Namespace) -> Join | Play:
    if args.room:
        return Join(args.room, args.seat, args.room_password)
    game, players, options = Setup.of(
        args.game or _DEFAULT_GAME, args.players or _DEFAULT_PLAYERS, dict(args.option or [])
    )
    return Play(game.name, players, options)


async def _run(args: argparse.Namespace, request: Join | Play) -> None:
    strategy = fold(args.strategy)
    session = Session(
        args.address,
        args.name or strategy,
        password=args.password,
        updates=False,
        trace=print_frame if args.trace else None,
    )
    thinker = Thinker(Effort(args.think_ms / 1000, args.samples))
    runner = Runner(session, lambda: thinker.brain(strategy), args.seed)
    with closing(session):
        await play_games(session, runner, request, args.games or 1, _say)


def _say(line: str) -> None:
    print(printable(line), flush=True)
