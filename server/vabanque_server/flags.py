"""This module defines the flags of `vabanque-server`."""

import argparse
import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from vabanque_protocol import DEFAULT_PORT, cli_args, limits
from vabanque_protocol.cli_args import whole
from vabanque_protocol.errors import Refusal
from vabanque_protocol.limits import Quota
from vabanque_protocol.validation import line
from vabanque_protocol.wire import discovery

from .data_folder import add_data_flag, typed_path
from .settings import QUOTAS, Settings

NAME_CHARACTERS = 40


def parser() -> argparse.ArgumentParser:
    parser = cli_args.new_parser(
        "vabanque-server", "Referees games for players and bots, over TCP."
    )
    add = parser.add_argument
    add("--name", type=_name, help="what players who look for a game see (default: the machine's)")
    cli_args.add_password_flag(add, os.environ, "what players must give to connect")
    add(
        "--port",
        metavar="P",
        type=whole(0, 65535),
        default=DEFAULT_PORT,
        help="the TCP port; 0 picks a free one (default: %(default)s)",
    )
    add("--host", metavar="H", type=str.strip, help="the address to listen on (default: all)")
    add_data_flag(add)
    add("--require-tls", action="store_true", help="refuse plain connections from other machines")
    add(
        "--stand-in-after",
        metavar="SECONDS",
        type=whole(1),
        default=limits.STAND_IN_AFTER,
        help="until a house bot plays for someone who is disconnected (default: %(default)s)",
    )
    add(
        "--keep-days",
        metavar="N",
        type=whole(2, 36_500),
        default=limits.GAME_DAYS,
        help="until a game without a move is abandoned (default: %(default)s)",
    )

    add = parser.add_argument_group("less often needed").add_argument
    add(
        "--tls-cert",
        metavar="FILE",
        type=typed_path,
        help="a certificate in place of the server's own",
    )
    add("--tls-key", metavar="FILE", type=typed_path, help="its key, if that is in another file")
    add("--no-web", action="store_true", help="serve no page and no WebSockets")
    add(
        "--web-name",
        metavar="NAME",
        type=_host_name,
        action="append",
        default=[],
        help="a further name under which browsers reach this server; may be repeated",
    )
    add("--no-discovery", action="store_true", help="do not answer players who look for a server")
    add(
        "--discovery-port",
        metavar="P",
        type=whole(1, 65535),
        default=discovery.PORT,
        help="the UDP port for those answers (default: %(default)s)",
    )
    add("--fsync", action="store_true", help="wait for the disk, so that a power cut loses nothing")
    add("--repair", action="store_true", help="first rebuild a damaged database, keeping a copy")
    add("--in-memory", action="store_true", help="write no game to the disk, and so keep none")
    add("--stop-with-stdin", action="store_true", help="stop when standard input closes")

    add = parser.add_argument_group(
        "limits; this machine is exempt from those for one address"
    ).add_argument
    add(
        "--max-connections",
        metavar="N",
        type=whole(1, 1_000_000),
        default=limits.CONNECTIONS,
        help="players and watchers at once (default: %(default)s)",
    )
    add(
        "--max-per-address",
        metavar="N",
        type=whole(1),
        default=limits.CONNECTIONS_PER_ADDRESS,
        help="connections from one other machine (default: %(default)s)",
    )
    for name, (in_all, for_one) in QUOTAS.items():
        flag, (total, share) = f"--max-{name.replace('_', '-')}", getattr(Settings(), name)
        add(flag, metavar="N", type=whole(1), default=total, help=f"{in_all} (default: {total})")
        words = f"{for_one} for one address (default: {share})"
        add(f"{flag}-per-address", metavar="N", type=whole(1), default=share, help=words)
    return parser


def _name(typed: str) -> str:
    try:
        return str(line(NAME_CHARACTERS)("name", typed))
    except Refusal as refusal:
        raise argparse.ArgumentTypeError(refusal.message.replace("`name`", "it")) from None


def _host_name(typed: str) -> str:
    """Read a host name as a browser sends it. A whole address is cut down to that."""
    with suppress(ValueError):
        if name := urlsplit(typed.strip() if "//" in typed else f"//{typed.strip()}").hostname:
            name = name.rstrip(".").encode("idna").decode()
            if re.fullmatch(r"[\w.-]+", name):
                return name
    raise argparse.ArgumentTypeError(f"{typed!r} is not a host name, such as club.example.org")


def read() -> argparse.Namespace:
    command = parser()
    args = command.parse_args()
    if args.tls_key and not args.tls_cert:
        command.error("--tls-key goes with --tls-cert.")
    if args.in_memory and (args.repair or args.fsync):
        command.error("--in-memory goes without --repair and --fsync.")
    return args


def settings(args: argparse.Namespace) -> Settings:
    quotas: dict[str, Any] = {
        name: Quota(getattr(args, f"max_{name}"), getattr(args, f"max_{name}_per_address"))
        for name in QUOTAS
    }
    return Settings(
        args.password,
        args.max_connections,
        args.max_per_address,
        args.stand_in_after,
        args.keep_days,
        args.require_tls,
        **quotas,
    )
