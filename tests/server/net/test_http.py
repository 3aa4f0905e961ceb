"""HTTP on the server's one port, through real sockets."""

import gzip
import json
import socket
import time
from http.client import HTTPResponse

import attrs
import pytest
import segno

from tests.helpers.clients import WebPeer, write_in_pieces
from tests.helpers.processes import ROOT, SITE, run, server_thread
from vabanque_server import identity
from vabanque_server.net import site

PAGE = ROOT / "client" / "vabanque_web"


@pytest.fixture(scope="module")
def port():
    with server_thread(None, site=SITE) as port:
        yield port


@pytest.fixture
def from_afar(monkeypatch):
    monkeypatch.setattr("vabanque_server.net.listener.address_of", lambda _: "192.0.2.1")


def request(path="/", *headers, host="127.0.0.1", method="GET"):
    lines = [f"{method} {path} HTTP/1.1", *([f"Host: {host}"] if host else []), *headers]
    return "\r\n".join([*lines, "", ""]).encode()


def fetch(peer, data, piece=2**20):
    """The response, with all that follows its head as `body`."""
    write_in_pieces(peer.socket, data, piece)
    response = HTTPResponse(peer.socket)
    response.begin()
    with response:
        response.body = response.fp.read()
    return response


@pytest.mark.parametrize(("piece", "extra"), [(1, b""), (2**20, b""), (2**20, request() * 500)])
@pytest.mark.parametrize("path", ["/", "/kxqp", "/KXQP/?from=chat"])
def test_the_page_comes_whole_and_once(port, connect_either_way, path, piece, extra):
    page = fetch(connect_either_way(port), request(path) + extra, piece)
    assert (page.status, page.body) == (200, (PAGE / "index.html").read_bytes())
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize("path", ["/screen", "/Screen/", "/screen/kxqp", "/screen/K1/?from=tv"])
def test_the_big_screen_has_a_page_of_its_own(port, connect, path):
    page = fetch(connect(port), request(path))
    assert (page.status, page.body) == (200, (PAGE / "screen" / "index.html").read_bytes())
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_head_gzip_and_a_known_file(port, connect_either_way):
    def get(*headers, **more):
        return fetch(connect_either_way(port), request("/static/icon.svg", *headers, **more))

    whole, head = get(), get(method="HEAD")
    assert whole.body == (PAGE / "icon.svg").read_bytes()
    assert (head.headers.items(), head.body) == (whole.headers.items(), b"")
    for accepted in ("br, GZIP", "gzip;q=0.05"):
        packed = get(f"Accept-Encoding: {accepted}")
        assert packed.headers["Content-Encoding"] == "gzip"
        assert gzip.decompress(packed.body) == whole.body
    for refused in ("br", "gzip;q=0", "gzip; q=0.0, br"):
        assert get(f"Accept-Encoding: {refused}").body == whole.body
    known = get(f'If-None-Match: "other", {whole.headers["ETag"]}')
    assert (known.status, known.body) == (304, b"")
    assert get('If-None-Match: "other"').status == 200


@pytest.mark.parametrize(
    "path",
    [
        *("/static/../__init__.py", "/static/__init__.py", "/static/%2e%2e/index.html"),
        *("/static//app.js", "/static/..\\app.js", "/static/app.js%00", "//etc/passwd", "/a.ico"),
        *("/static/generated/messages.d.ts", "/qr/K.svg", f"/qr/{'K' * 999}.svg", "*"),
        *("/screen/KXQP/more", "/screen/../app.js"),
    ],
)
def test_only_the_pages_own_files_are_served(port, connect, path):
    missing = fetch(connect(port), request(path))
    assert (missing.status, missing.body) == (404, b"There is no such page. Check the address.\n")


@pytest.mark.parametrize(
    "host",
    [
        *("192.0.2.9", "192.0.2.9:7531", "[::1]:7531", "[FE80::1]", "LocalHost:1", "localhost."),
        *("Club.Example:443", socket.gethostname(), f"{socket.gethostname().split('.')[0]}.local"),
    ],
)
def test_the_servers_own_names_and_origins_pass(port, connect, host):
    origin = f"Origin: https://{host.lower().removesuffix(':443')}"
    assert fetch(connect(port), request("/", origin, host=host)).status == 200


@pytest.mark.parametrize("path", ["/", "/ws"])
@pytest.mark.parametrize(
    "host",
    [
        *(None, "other.example", "127.0.0.1.other.example", "club.example.other", "::1", "[::1"),
        *("localhost:x", "localhost@other", "localhost\r\nHost: localhost", "127.0.0.1; a", "ß"),
    ],
)
def test_another_host_is_told_of_the_flag(port, connect, host, path):
    refused = fetch(connect(port), request(path, host=host))
    assert refused.status == 403
    assert b"--web-name" in refused.body


@pytest.mark.parametrize(
    "origin",
    [
        *("http://other.example", "null", "", "http://127.0.0.1", "http://127.0.0.1:1"),
        *("http://localhost:{0}", "http://127.0.0.1:{0}.other.example", "ftp://127.0.0.1:{0}"),
        "http://127.0.0.1:{0}\r\nOrigin: http://other.example",
    ],
)
def test_another_origin_gets_no_websocket(port, connect_either_way, origin):
    peer = connect_either_way(port, kind=WebPeer)
    refused = fetch(peer, peer.handshake[:-2] + f"Origin: {origin.format(port)}\r\n\r\n".encode())
    assert (refused.status, refused.body) == (403, b"Only this server's own page may use it.\n")


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        (request(method="POST"), 405, b"only GET"),
        (request("/", "Content-Length: 200000", method="POST") + b"x" * 200_000, 400, b"a body"),
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400, b"HTTP/1"),
        (request("/", "no colon"), 400, b"HTTP/1"),
        (request("/", f"Cookie: {'x' * 9000}"), 431, b"too long"),
        (request("/", *["A: b"] * 200), 431, b"too long"),
        (b"GET /" + b"x" * 200_000, 431, b"too long"),
        (request("/ws"), 426, b"WebSocket"),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_a_bad_request_gets_a_sentence(port, connect_either_way, data, status, words):
    refused = fetch(connect_either_way(port), data)
    assert refused.status == status
    assert words in refused.body


def test_the_address_to_pass_on_is_one_that_others_can_use(port, connect):
    def facts(host, tls=False):
        return json.loads(fetch(connect(port, tls), request("/server.json", host=host)).body)

    wanted = {"name": "Den", "url": SITE.lan_url(), "locked": False}
    assert facts("localhost:1").items() >= wanted.items()
    assert facts("[::1]")["url"] == SITE.lan_url()
    assert facts("club.example:8", tls=True)["url"] == "https://club.example:8/"
    wanted = segno.make_qr(f"{SITE.lan_url()}KXQP").svg_inline(light="white", omitsize=True)
    picture = fetch(connect(port), request("/qr/kxqp.svg")).body.decode()
    assert picture[picture.index("<path") :].strip() == wanted[wanted.index("<path") :]


def test_a_download_that_is_read_slowly_is_not_cut_short(port, connect_either_way, monkeypatch):
    big = site._File(".js", bytes(2**21), b"", "")
    monkeypatch.setattr(site, "_static", lambda _: big._replace(etag="big"))
    monkeypatch.setattr("vabanque_server.net.connection._LINGER", 0)
    peer = connect_either_way(port)
    peer.socket.sendall(request())
    time.sleep(0.2)
    assert fetch(peer, b"").body == big.plain


def test_an_unfinished_request_runs_out_of_time(port, connect_either_way, monkeypatch):
    monkeypatch.setattr("vabanque_protocol.limits.HELLO_TIME", 0.3)
    late = fetch(connect_either_way(port), request()[:-2])
    assert (late.status, late.body) == (408, b"The request took too long. Try again.\n")


@pytest.mark.parametrize("piece", [1, 2**20])
def test_a_refusal_at_the_door_is_a_503_or_a_message(from_afar, connect_either_way, piece):
    with server_thread(None, site=SITE, connections_per_address=0) as port:
        refused = fetch(connect_either_way(port), request(), piece)
        peer = connect_either_way(port, kind=WebPeer)
        peer.piece = piece
        peer.write(b"")
        error = peer.read()
        assert (error["code"], peer.is_closed()) == ("server_full", True)
        assert (refused.status, refused.body.decode()) == (503, f"{error['message']}\n")


def test_a_refused_request_that_is_followed_by_its_end_still_gets_http(from_afar, connect):
    with server_thread(None, site=SITE, connections_per_address=0) as port:
        for _ in range(20):
            peer = connect(port)
            peer.socket.sendall(request())
            peer.socket.shutdown(socket.SHUT_WR)
            assert fetch(peer, b"").status == 503


def test_a_low_limit_lets_the_page_load_and_holds_for_players(from_afar, connect):
    with server_thread(None, site=SITE, connections_per_address=1, page_url="x") as port:
        assert connect(port, kind=WebPeer).hello().token
        at_once = [connect(port) for _ in range(12)]
        assert {fetch(peer, request()).status for peer in at_once} == {200}
        assert connect(port, kind=WebPeer).hello("Ben").welcome["code"] == "server_full"


def test_required_tls_holds_for_browsers(from_afar, connect):
    with server_thread(None, site=attrs.evolve(SITE, requires_tls=True), require_tls=True) as port:
        refused = fetch(connect(port), request(host="192.0.2.9:7531"))
        assert refused.status == 403
        assert b"Open https://192.0.2.9:7531/" in refused.body
        assert connect(port, kind=WebPeer).hello().welcome["code"] == "tls_required"
        assert fetch(connect(port, tls=True), request()).status == 200
        assert connect(port, tls=True, kind=WebPeer).hello().token


def test_no_web_serves_no_http(new_server, connect):
    server = new_server("--no-web")
    peer = connect(server.port)
    peer.socket.sendall(request())
    assert peer.read()["code"] == "bad_frame"
    assert "http:" not in server.banner


def test_the_flags_give_names_a_certificate_and_a_password(new_server, connect, tmp_path):
    (tmp_path / "own.pem").write_text(identity._new_certificate_and_key())
    names = ["--web-name", " https://Club.Example:9/ ", "--web-name", "würfel.example"]
    server = new_server(*names, "--tls-cert", str(tmp_path / "own.pem"), "--password", "sesame")
    url = f"https://club.example:{server.port}/"
    assert url in server.banner
    facts = json.loads(fetch(connect(server.port, tls=True), request("/server.json")).body)
    assert (facts["url"], facts["locked"]) == (url, True)
    for host in ("club.example", "xn--wrfel-kva.example"):
        assert fetch(connect(server.port, tls=True), request(host=host)).status == 200
    assert connect(server.port, kind=WebPeer).hello().welcome["code"] == "bad_password"
    assert connect(server.port, kind=WebPeer).hello(password="sesame").token
    assert "is not a host name" in run("vabanque-server", "--web-name", "a b").stderr
