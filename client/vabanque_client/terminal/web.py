"""This module is `vabanque --web`: it opens a server's page, after starting the server if asked."""

import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import trio
from attrs import frozen

from vabanque_protocol import DEFAULT_PORT
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint, PageAddress
from vabanque_protocol.wire.status import Failure
from vabanque_system import qr

from ..data_folder import JsonFiles, home
from ..net.errors import SessionError
from ..net.local_server import ServerFailed, running_address
from ..net.loopback import is_loopback
from ..net.page import find_page, page_to_share
from .errors import UserError
from .navigation.own_server import HOST_FOLDER, OwnServer
from .settings import Profile

_VERSION = 1
_PORTS = range(DEFAULT_PORT, DEFAULT_PORT + 10)


@frozen
class _Saved:
    """This class holds the content of web.json. A browser keeps its token for one port only."""

    port: Annotated[int, lambda _, value: Address.parse(f":{value}").port]
    version: int = _VERSION


def visit(endpoint: Endpoint, unicode: bool) -> None:
    """Open the page of a server that runs already, or raise `UserError`."""
    shared: PageAddress | None
    if endpoint.https:
        own = shared = PageAddress(endpoint.address, secure=True)
    else:
        try:
            own, shared = find_page(endpoint.address)
        except SessionError as error:
            raise UserError(str(error)) from None
    _show(own, shared, endpoint.room or "", unicode)


def host(password: str, unicode: bool) -> None:
    """Run a server for the LAN until Ctrl-C, and open its page. Raise `UserError` if that fails."""
    profile = Profile(home(), print)
    try:
        server = _start(profile, password)
    except ServerFailed as failure:
        in_use = failure.reason == Failure.FOLDER_IN_USE
        if not (in_use and (running := running_address(profile.folder / HOST_FOLDER))):
            raise UserError(str(failure)) from None
        print("Your server runs already. It keeps its password, and stops where it was started.")
        visit(Endpoint(running), unicode)
        return
    with suppress(KeyboardInterrupt):
        try:
            address = server.trust.endpoint.address
            _show(PageAddress(address), page_to_share(server.url, address), "", unicode)
            if password:
                print("Everyone needs the password too.")
            print("Keep this window open while you play. Ctrl-C stops the server.")
            trio.run(server.keep_running, lambda: None)
        finally:
            server.stop()
    print("\nStopped. Unfinished games go on at the next vabanque --web.")


def _start(profile: Profile, password: str) -> OwnServer:
    """Start the server on the port of its first run or, while that is taken, on another."""
    files, path = JsonFiles(profile.folder, _VERSION, print), profile.folder / "web.json"
    saved = files.read(path, _Saved)
    for port in dict.fromkeys([saved.port if saved else DEFAULT_PORT, *_PORTS]):
        try:
            server = OwnServer(profile, HOST_FOLDER, "--port", str(port), password=password)
        except ServerFailed as failure:
            if failure.reason == Failure.PORT_IN_USE:
                continue
            raise
        if not saved:
            files.write(path, _Saved(port))
        elif port != saved.port:
            print(f"Port {saved.port} is in use, so this run has {port}.")
            print(f"Browsers get their earlier names and seats back once {saved.port} is free.")
        return server
    raise UserError(f"Ports {_PORTS[0]} to {_PORTS[-1]} are all in use. Stop what uses one.")


def _show(own: PageAddress, shared: PageAddress | None, room: str, unicode: bool) -> None:
    if shared and not is_loopback(shared.address):
        for row in qr.printable_rows(shared.url(room), unicode):
            print(row)
        print(f"Friends on this network open: {shared.url(room)}")
    else:
        print("The server has no network address, so only this machine can reach it.")
    print(f"Opening your browser. If none opens, type this into one: {own.url(room)}")
    # Some browsers' commands return only when their window closes.
    opening = threading.Thread(target=webbrowser.open, args=[own.url(room)], daemon=True)
    opening.start()
    opening.join(timeout=5)
