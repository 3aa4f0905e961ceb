"""`vabanque-server`."""

import argparse
import errno
import gc
import logging
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack, closing, nullcontext, suppress
from typing import Any, NoReturn

import trio

from vabanque_protocol import DEFAULT_PORT, __version__, cli_args, limits
from vabanque_protocol.cli_args import whole
from vabanque_protocol.errors import Refusal
from vabanque_protocol.limits import Quota
from vabanque_protocol.validation import line
from vabanque_protocol.wire import discovery, status
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import invitation
from vabanque_protocol.wire.status import Failure, Status
from vabanque_system import streams

from . import host_access
from .app import App, fit_to_system, own_address
from .clock import Clock
from .data_folder import add_data_flag, typed_path
from .host_access import HostAccess
from .identity import BadCertificate, given_identity, own_identity
from .log import logging_to_stderr, report_bug
from .net.discovery import answer_probes, open_port
from .net.event_loop import LONGEST_GAP
from .net.interfaces import lan_addresses
from .net.listener import EVERYWHERE, listen
from .settings import QUOTAS, Settings
from .storage.database import DATABASE, FolderError, FolderInUse, damaged, repair_folder
from .storage.store import Store, StoreError

log = logging.getLogger(__name__)

_NAME_CHARACTERS = 40
_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGBREAK")]


def parser() -> argparse.ArgumentParser:
    parser = cli_args.new_parser("vabanque-server", "Referees Vabanque and Riffifi over TCP.")
    add = parser.add_argument
    add("--host", metavar="H", type=str.strip, help="the address to listen on (default: all)")
    add(
        "--port",
        metavar="P",
        type=whole(0, 65535),
        default=DEFAULT_PORT,
        help="the TCP port; 0 picks a free one (default: %(default)s)",
    )
    add_data_flag(add)
    add("--in-memory", action="store_true", help="write no game to the disk, and so keep none")
    cli_args.add_password_flag(add, os.environ, "what players must give to connect")
    add("--name", type=_name, help="what players who look for a game see (default: the machine's)")
    add("--require-tls", action="store_true", help="refuse plain connections from other machines")
    add(
        "--tls-cert",
        metavar="FILE",
        type=typed_path,
        help="a certificate in place of the server's own",
    )
    add("--tls-key", metavar="FILE", type=typed_path, help="its key, if that is in another file")
    add("--fsync", action="store_true", help="wait for the disk, so that a power cut loses nothing")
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
        help="until a paused game is abandoned (default: %(default)s)",
    )
    add("--repair", action="store_true", help="first rebuild a damaged database, keeping a copy")
    add("--no-discovery", action="store_true", help="do not answer players who look for a server")
    add(
        "--discovery-port",
        metavar="P",
        type=whole(1, 65535),
        default=discovery.PORT,
        help="the UDP port for those answers (default: %(default)s)",
    )
    add("--stop-with-stdin", action="store_true", help="stop when standard input closes")
    add = parser.add_argument_group("limits, in all and for one other machine").add_argument
    for name, words in QUOTAS.items():
        flag, (total, per_address) = f"--max-{name.replace('_', '-')}", getattr(Settings(), name)
        add(flag, metavar="N", type=whole(1), default=total, help=f"{words} (default: {total})")
        words = f"(default: {per_address})"
        add(f"{flag}-per-address", metavar="N", type=whole(1), default=per_address, help=words)
    return parser


def _name(typed: str) -> str:
    try:
        return str(line(_NAME_CHARACTERS)("name", typed))
    except Refusal as refusal:
        raise argparse.ArgumentTypeError(refusal.message.replace("`name`", "it")) from None


def main() -> None:
    streams.prepare()
    command = parser()
    args = command.parse_args()
    if args.tls_key and not args.tls_cert:
        command.error("--tls-key goes with --tls-cert.")
    if args.in_memory and (args.repair or args.fsync):
        command.error("--in-memory goes without --repair and --fsync.")
    if len(args.password) > limits.PASSWORD_CHARACTERS:
        _fail(f"The password may have at most {limits.PASSWORD_CHARACTERS} characters.")
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        stack.enter_context(logging_to_stderr())
        listeners = [stack.enter_context(sock) for sock in _listen(args.host, args.port)]
        try:
            if args.repair:
                repair_folder(args.data)
            store = stack.enter_context(
                closing(Store(None if args.in_memory else args.data, args.fsync))
            )
            trio.run(_run, args, store, listeners)
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if isinstance(error, FolderInUse):
                _fail(str(error), Failure.FOLDER_IN_USE)
            if isinstance(error, FolderError | BadCertificate):
                _fail(str(error))
            if isinstance(error, StoreError):
                _fail(str(damaged(args.data / DATABASE, str(error))))
            report_bug(error, "the server")
            sys.exit("The server stopped. Every game is stored: start it again to go on.")


def _settings(args: argparse.Namespace) -> Settings:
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


def _listen(host: str | None, port: int) -> list[socket.socket]:
    try:
        return listen(host, port)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            advice = "Stop what uses it, or give another --port."
            _fail(f"Port {port} is already in use. {advice}", Failure.PORT_IN_USE)
        cause = "no such address"
        if isinstance(error, OSError) and not isinstance(error, socket.gaierror):
            cause = error.strerror or str(error)
        _fail(f"Cannot listen on {host or EVERYWHERE} port {port} ({cause}). See --help.")


async def _run(args: argparse.Namespace, store: Store, listeners: list[socket.socket]) -> None:
    # Before Python 3.13, Windows's `monotonic` moves in steps of 16 ms.
    clock = Clock(time.perf_counter, time.time, LONGEST_GAP, time.process_time)
    if args.tls_cert:
        identity = given_identity(args.tls_cert, args.tls_key)
    else:
        identity = own_identity(store)
    settings = fit_to_system(_settings(args))
    app = App(store, clock, settings, identity)
    access = HostAccess(str(own_address(listeners[0])), identity.fingerprint, settings.host_key)
    # Connections are many and long-lived, so frequent full collections would find nothing.
    gc.freeze()
    gc.set_threshold(10_000, 10, 10)
    address = Address(*listeners[0].getsockname()[:2])
    udp = None if args.no_discovery else open_port(address, args.discovery_port)

    def answer() -> discovery.Answer:
        return discovery.Answer(
            name=args.name or socket.gethostname()[:_NAME_CHARACTERS],
            port=address.port,
            locked=bool(args.password),
            host=None if address.host == EVERYWHERE else address.host,
            online=len(app.players.online),
            fingerprint=identity.fingerprint,
        )

    with (
        udp or nullcontext(),
        nullcontext() if args.in_memory else store.temporary_file(host_access.FILE, access.dumps()),
        trio.open_signal_receiver(*_STOP_SIGNALS) as signals,
    ):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(app.serve, listeners)
            if args.stop_with_stdin:
                nursery.start_soon(_stop_with_stdin, nursery.cancel_scope)
            if udp:
                nursery.start_soon(answer_probes, udp, answer)
            _announce(address, identity.fingerprint, args)
            await anext(signals)
            nursery.cancel_scope.cancel()
    log.info("Stopped." if args.in_memory else "Stopped. Unfinished games go on at the next start.")


async def _stop_with_stdin(scope: trio.CancelScope) -> None:
    while await trio.to_thread.run_sync(streams.read, abandon_on_cancel=True):
        pass
    scope.cancel()


def _announce(address: Address, fingerprint: str, args: argparse.Namespace) -> None:
    hosts = lan_addresses() if address.host == EVERYWHERE else [address.host]
    first, *others = [Address(host, address.port) for host in hosts or ["127.0.0.1"]]
    if status.VARIABLE in os.environ:
        _print(Status(port=address.port, lan_address=str(first), fingerprint=fingerprint).dumps())
        return
    lines = [f"vabanque-server {__version__} listening on {address}"]
    lines.append(f"Players type:  vabanque {first}")
    lines += [f"          or:  vabanque {other}" for other in others]
    lines.append(f"Invitation:    {invitation(first, fingerprint)}")
    lines.append(f"Fingerprint: {fingerprint}")
    if args.password:
        lines.append("They need the password too.")
    kept = "memory alone" if args.in_memory else args.data
    lines.append(f"Games are kept in {kept}. Ctrl-C stops the server.")
    _print(*lines)


def _fail(message: str, failure: Failure = Failure.OTHER) -> NoReturn:
    if status.VARIABLE in os.environ:
        _print(Status(failure=failure, message=message).dumps())
    sys.exit(message)


def _print(*lines: str) -> None:
    streams.write(sys.stdout, "\n".join([*lines, ""]))


if __name__ == "__main__":
    main()
