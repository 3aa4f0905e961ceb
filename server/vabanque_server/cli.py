"""This module is `vabanque-server`: it starts the server, and prints its banner or its failure."""

import argparse
import errno
import gc
import ipaddress
import logging
import os
import signal
import socket
import sys
import time
from contextlib import ExitStack, closing, nullcontext, suppress
from functools import partial
from typing import NoReturn

import attrs
import trio

from vabanque_protocol import __version__, limits
from vabanque_protocol.wire import discovery, status
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import invitation
from vabanque_protocol.wire.status import Failure, Status
from vabanque_system import qr, streams

from . import flags
from .app import App, fit_to_system, own_address
from .clock import Clock
from .data_folder import ACCESS_FILE, HostAccess
from .identity import BadCertificate, given_identity, own_identity
from .log import logging_to_stderr, report_bug
from .net.discovery import answer_probes, open_port
from .net.event_loop import LONGEST_GAP
from .net.interfaces import lan_addresses
from .net.listener import EVERYWHERE, listen
from .net.site import Site
from .storage.database import DATABASE, repair_folder
from .storage.errors import FolderError, FolderInUse, StoreError, damaged
from .storage.store import Store

log = logging.getLogger(__name__)

_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as by nohup
    _STOP_SIGNALS.append(signal.SIGHUP)


def main() -> None:
    streams.prepare()
    args = flags.read()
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
    address = Address(*listeners[0].getsockname()[:2])
    page_url = None if args.no_web else _page_url(address, args)
    settings = fit_to_system(attrs.evolve(flags.settings(args), page_url=page_url))
    app = App(store, clock, settings, identity)
    access = HostAccess(str(own_address(listeners[0])), identity.fingerprint, settings.host_key)
    # Connections are many and long-lived, so frequent full collections would find nothing.
    gc.freeze()
    gc.set_threshold(10_000, 10, 10)
    name = args.name or socket.gethostname()[: flags.NAME_CHARACTERS]
    site = None
    if not args.no_web:
        names, url = frozenset(args.web_name), partial(_page_url, address, args)
        site = Site(name, names, bool(args.password), args.require_tls, url)
    udp = None if args.no_discovery else open_port(address, args.discovery_port)

    def answer() -> discovery.Answer:
        return discovery.Answer(
            name=name,
            port=address.port,
            locked=bool(args.password),
            host=None if address.host == EVERYWHERE else address.host,
            online=len(app.players.online),
            fingerprint=identity.fingerprint,
        )

    with (
        udp or nullcontext(),
        nullcontext() if args.in_memory else store.temporary_file(ACCESS_FILE, access.dumps()),
        trio.open_signal_receiver(*_STOP_SIGNALS) as signals,
    ):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(app.serve, listeners, site)
            if args.stop_with_stdin:
                nursery.start_soon(_stop_with_stdin, nursery.cancel_scope)
            if udp:
                nursery.start_soon(answer_probes, udp, answer)
            _announce(address, identity.fingerprint, page_url, args)
            await anext(signals)
            nursery.cancel_scope.cancel()
    log.info("Stopped." if args.in_memory else "Stopped. Unfinished games go on at the next start.")


async def _stop_with_stdin(scope: trio.CancelScope) -> None:
    while await trio.to_thread.run_sync(streams.read, abandon_on_cancel=True):
        pass
    scope.cancel()


def _public_addresses(address: Address) -> list[Address]:
    hosts = lan_addresses() if address.host == EVERYWHERE else [address.host]
    return [Address(host, address.port) for host in hosts or ["127.0.0.1"]]


def _page_url(address: Address, args: argparse.Namespace) -> str:
    """Return the page's address. A certificate is for a name, but any phone finds an IP address."""
    if args.tls_cert and args.web_name:
        return f"https://{args.web_name[0]}:{address.port}/"
    scheme = "https" if args.tls_cert or args.require_tls else "http"
    return f"{scheme}://{_public_addresses(address)[0]}/"


def _announce(
    address: Address, fingerprint: str, url: str | None, args: argparse.Namespace
) -> None:
    first, *others = _public_addresses(address)
    if status.VARIABLE in os.environ:
        _print(
            Status(
                port=address.port, lan_address=str(first), fingerprint=fingerprint, url=url
            ).dumps()
        )
        return
    lines = [f"vabanque-server {__version__} listening on {address}"]
    if url:
        code = qr.printable_rows(url, streams.has_unicode())
        if ipaddress.ip_address(first.host).is_loopback:
            opens, note = "Browsers open:", "  (the QR code above; this machine only)"
        else:
            opens, note = "Phones open:  ", "  (the QR code above)"
        lines += [*code, f"{opens} {url}{note if code else ''}"]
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
