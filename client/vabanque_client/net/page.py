"""This module finds the address of a server's page for browsers."""

import http.client
import ipaddress
import json
from contextlib import closing
from http import HTTPStatus

from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import PageAddress

from .errors import SessionError, why_not_connected
from .loopback import is_loopback

_TIMEOUT = 10
_MAX_BYTES = 4096


def page_to_share(url: object, dialled: Address) -> PageAddress | None:
    """Return the page's address to pass on, from the `url` that a server gave, if it is one.

    An IP address that reached the server beats the server's guess, which may be behind a router.
    """
    page = PageAddress.find(url) if isinstance(url, str) else None
    if page and _is_ip(page.address) and _is_ip(dialled) and not is_loopback(dialled):
        return page._replace(address=dialled)
    return page


def find_page(address: Address) -> tuple[PageAddress, PageAddress | None]:
    """Ask a server for its page's address, for this machine and for others. This blocks.

    Raise `SessionError` if it has no page.
    """
    no_page = SessionError(
        f"What answers at {address} has no Vabanque page. It may be an older release, or run "
        f"with --no-web. To play in the terminal, type: vabanque {address.short}"
    )
    with closing(http.client.HTTPConnection(*address, timeout=_TIMEOUT)) as connection:
        try:
            connection.connect()
        except (OSError, UnicodeError) as error:
            raise SessionError(why_not_connected(address, error)) from None
        try:
            connection.request("GET", "/server.json")
            response = connection.getresponse()
            body = response.read(_MAX_BYTES).decode()
            if response.status == HTTPStatus.OK:
                return PageAddress(address), page_to_share(json.loads(body)["url"], address)
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
            raise no_page from None
    if response.status == HTTPStatus.FORBIDDEN and "https://" in body:  # as with --require-tls
        page = PageAddress(address, secure=True)
        return page, page
    if response.headers.get_content_type() == "text/plain" and body.strip():
        raise SessionError(f"{address} refused: {body.strip()[:200]}")
    raise no_page


def _is_ip(address: Address) -> bool:
    try:
        ipaddress.ip_address(address.host)
    except ValueError:
        return False
    return True
