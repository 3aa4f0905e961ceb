"""This module answers HTTP requests: it serves the page's files, and checks who asks for them."""

import gzip
import hashlib
import io
import ipaddress
import json
import re
import socket
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from http import HTTPStatus
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import PurePath
from typing import NamedTuple

import segno
from attrs import frozen
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

WEBSOCKET_PATH = "/ws"

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::[0-9]{1,5})?", re.ASCII)
_PAGE = re.compile(r"/(?:[A-Za-z]{4,16}/?)?")
_SCREEN = re.compile(r"(?i)/screen(?:/[\w%-]{0,64}/?)?", re.ASCII)  # it explains a wrong code
_JSDOC = re.compile(rb"(?ms)^ */\*\*.*?\*/")
_INDENT = re.compile(rb"(?m)^ +")
_QR_CODE = re.compile(r"/qr(?P<code>/[A-Za-z]{4,16})?\.svg")
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?![.0-9]*[1-9]))")  # a weight of 0 forbids it
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}
# Older Safari does not count a WebSocket as 'self'.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; "
    "connect-src 'self' ws://{host} wss://{host}; form-action 'none'; frame-ancestors 'self'"
)


class _File(NamedTuple):
    """A file is a response's body, ready in both encodings."""

    suffix: str
    plain: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, suffix: str, content: bytes) -> "_File":
        etag = f'W/"{hashlib.sha256(content).hexdigest()[:12]}"'
        return cls(suffix, content, gzip.compress(content, mtime=0), etag)


@frozen
class Site:
    """A site is the server's web side, apart from its WebSockets."""

    name: str
    web_names: frozenset[str]
    has_password: bool
    requires_tls: bool
    lan_url: Callable[[], str]  # the page's address for other machines

    def refusal(self, request: Request, is_exposed: bool) -> Response | None:
        """Return the response to a request that must not be served.

        `is_exposed` means that it came unencrypted from another machine.
        """
        host = _one(request, "Host")
        if not self._is_ours(host):
            # Or a site in a player's browser could reach us under a name of its own.
            advice = "Use its IP address, or have its host add the name with --web-name"
            return sentence(HTTPStatus.FORBIDDEN, f"This server has no such name. {advice}.")
        own = {f"http://{host.removesuffix(':80')}", f"https://{host.removesuffix(':443')}"}
        if "Origin" in request.headers and _one(request, "Origin") not in own:
            return sentence(HTTPStatus.FORBIDDEN, "Only this server's own page may use it.")
        if request.method not in ("GET", "HEAD"):
            refused = sentence(HTTPStatus.METHOD_NOT_ALLOWED, "This server takes only GET.")
            refused.headers["Allow"] = "GET, HEAD"
            return refused
        if self.requires_tls and is_exposed and path_of(request) != WEBSOCKET_PATH:
            cause = "This server takes only encrypted connections"
            return sentence(HTTPStatus.FORBIDDEN, f"{cause}. Open https://{host}/ instead.")
        return None

    def respond(self, request: Request, is_encrypted: bool) -> Response:
        """Answer a request that was not refused."""
        path, host = path_of(request), _one(request, "Host")
        if _SCREEN.fullmatch(path):
            file = _static("/static/screen/index.html")
        elif _PAGE.fullmatch(path):
            file = _static("/static/index.html")
        elif path == "/server.json":
            facts = {"name": self.name, "url": self._url(host, is_encrypted), "page": _page_hash()}
            file = _File.of(".json", json.dumps(facts | {"locked": self.has_password}).encode())
        elif found := _QR_CODE.fullmatch(path):
            file = _qr_code(self._url(host, is_encrypted) + (found["code"] or "/")[1:].upper())
        elif path in _static_paths():
            file = _static(path)
        else:
            return sentence(HTTPStatus.NOT_FOUND, "There is no such page. Check the address.")
        return _serve(file, request)

    def _is_ours(self, host: str) -> bool:
        found = _HOST.fullmatch(host)
        if not found:
            return False
        name = found["six"] or found["name"]
        return _ip_address(name) is not None or name in self.web_names or name in _own_names()

    def _url(self, host: str, is_encrypted: bool) -> str:
        """Return the address to pass on: the asker's own, unless only this machine can use that."""
        found = _HOST.fullmatch(host)
        assert found
        name = found["six"] or found["name"]
        ip = _ip_address(name)
        if name == "localhost" or (ip and (ip.is_loopback or ip.is_unspecified)):
            return self.lan_url()
        return f"{'https' if is_encrypted else 'http'}://{host}/"


def path_of(request: Request) -> str:
    return request.path.partition("?")[0]


def sentence(status: HTTPStatus, text: str) -> Response:
    """Build a response that a person can read in their browser."""
    return _response(status, ".txt", f"{text}\n".encode())


def _response(status: HTTPStatus, suffix: str, body: bytes) -> Response:
    headers = Headers({"Content-Type": _TYPES[suffix], "Content-Length": str(len(body))})
    headers.update({"X-Content-Type-Options": "nosniff", "Connection": "close"})
    return Response(status.value, status.phrase, headers, body)


def _serve(file: _File, request: Request) -> Response:
    is_gzipped = _GZIP.search(_one(request, "Accept-Encoding")) is not None
    is_known = file.etag.lower() in _one(request, "If-None-Match")
    status = HTTPStatus.NOT_MODIFIED if is_known else HTTPStatus.OK
    response = _response(status, file.suffix, file.gzipped if is_gzipped else file.plain)
    headers = response.headers
    headers.update({"ETag": file.etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"})
    if is_gzipped:
        headers["Content-Encoding"] = "gzip"
    if file.suffix == ".html":
        headers["Content-Security-Policy"] = _POLICY.format(host=_one(request, "Host"))
        headers["Referrer-Policy"] = "no-referrer"
    if is_known:
        response.body = b""
    return response


def _one(request: Request, header: str) -> str:
    """Return a header in lower case. Repeated ones are joined, and so match no host or origin."""
    return ", ".join(request.headers.get_all(header)).lower()


def _ip_address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


@cache
def _own_names() -> frozenset[str]:
    machine = socket.gethostname().lower()
    short = machine.partition(".")[0]
    return frozenset({"localhost", machine, short, f"{short}.local"})


@cache
def _static_paths() -> dict[str, Traversable]:
    """Index the page's files by their paths, so that no request's text reaches the file system."""

    def walk(folder: Traversable, path: str) -> Iterator[tuple[str, Traversable]]:
        for item in folder.iterdir():
            if item.is_dir():
                yield from walk(item, f"{path}/{item.name}")
            elif PurePath(item.name).suffix in _TYPES:
                yield f"{path}/{item.name}", item

    return dict(walk(resources.files("vabanque_web"), "/static"))


@cache
def _static(path: str) -> _File:
    content = _static_paths()[path].read_bytes()
    if path.endswith(".js"):  # a quarter of it is JSDoc, which no phone needs; line numbers stay
        content = _JSDOC.sub(lambda comment: b"\n" * comment[0].count(b"\n"), content)
    if path.endswith((".js", ".css")):  # even gzipped, this is a twentieth of what is left
        content = _INDENT.sub(b"", content)
    return _File.of(PurePath(path).suffix, content)


@cache
def _page_hash() -> str:
    """Hash all of the page's files, so that an open page can tell when they have changed."""
    etags = "".join(_static(path).etag for path in sorted(_static_paths()))
    return hashlib.sha256(etags.encode()).hexdigest()[:12]


@lru_cache(64)
def _qr_code(url: str) -> _File:
    picture = io.BytesIO()
    segno.make_qr(url).save(picture, kind="svg", light="white", omitsize=True, xmldecl=False)
    return _File.of(".svg", picture.getvalue())
