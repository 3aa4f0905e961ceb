"""This module builds one HTML file that replays games, with no server and no network.

The file holds the page's own modules, as an import map of `data:` URLs.
"""

import base64
import gzip
import hashlib
import html
import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import resources

import orjson
from attrs import frozen

from vabanque_protocol.games.record import Record
from vabanque_protocol.text import printable
from vabanque_protocol.validation import Map, unstructure
from vabanque_protocol.wire.replay import replay_of, with_printable_text

from .api import Review
from .process import review_push

_GZIP_LEVEL = 3  # a league writes hundreds of pages, and the best level is much slower
_ENTRY = "replay/standalone.js"
_PREFIX = "vabanque/"  # a module in a `data:` URL has no folder, so its imports must be bare names
_IMPORT = re.compile(r'(?m)^((?:import |export |\} ).*?from )"(\.[^"]+)";$')
_JSDOC = re.compile(r"(?ms)^ */\*\*.*?\*/")
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<meta name="color-scheme" content="dark">
<title>{title}</title>
<style nonce="{nonce}">{styles}</style>
</head>
<body>
{body}
{scripts}</body>
</html>
"""
_SCRIPTS = """\
<script type="text/plain" id="games">{games}</script>
<script type="importmap" nonce="{nonce}">{imports}</script>
<script type="module" nonce="{nonce}">import "{entry}";</script>
"""
_SCREEN = '<main id="screen"><noscript>This replay needs JavaScript.</noscript></main>'


@frozen
class ShownGame:
    """This is one game of a replay page, with any reviews that go with it."""

    record: Record
    reviews: Sequence[Review] = ()
    seat: int | None = None  # the reader's own
    label: str = ""  # its line in the list, if the page has several games


def replay_page(games: Sequence[ShownGame], title: str, body: str = _SCREEN, css: str = "") -> str:
    """Return the HTML of a page that replays one game, or lists several to choose from.

    A page with a `body` and `css` of its own, which are not escaped, opens its games from disabled
    buttons there. A button's `data-replay` is an index into `games`. Its `data-step` is the step
    to begin at, or its `data-mistake` that of a mistake in the game's first review.
    """
    entries = [_entry(game, number) for number, game in enumerate(games, 1)]
    packed = _base64(gzip.compress(orjson.dumps(entries), _GZIP_LEVEL, mtime=0))
    folders = sorted({f"games/{game.record.game}" for game in games})
    title = html.escape(printable(title))
    # Imported modules inherit a nonce, but not a hash. This one depends on all users' text.
    nonce = hashlib.sha256(f"{title}{body}{packed}".encode()).hexdigest()
    sheets, scripts = ["page.css"], ""
    if games:
        boards = [f"{folder}/board.css" for folder in folders]
        sheets += ["table/table.css", *boards, "replay/viewer.css"]
        modules = _modules([_ENTRY, *(f"{folder}/game.js" for folder in folders)])
        imports = orjson.dumps({"imports": modules}).decode()
        scripts = _SCRIPTS.format(
            games=packed, nonce=nonce, imports=imports, entry=_PREFIX + _ENTRY
        )
    styles = "".join(map(_read, sheets)) + css
    return _PAGE.format(nonce=nonce, title=title, styles=styles, body=body, scripts=scripts)


def has_board(game: str) -> bool:
    return resources.files("vabanque_web").joinpath("games").joinpath(game).is_dir()


def _entry(game: ShownGame, number: int) -> Map:
    return {
        "replay": unstructure(replay_of(with_printable_text(game.record))),
        "reviews": [unstructure(review_push(review)) for review in game.reviews],
        "seat": game.seat,
        "label": printable(game.label) or f"Game {number}",
    }


def _modules(roots: Iterable[str]) -> dict[str, str]:
    """Return the `data:` URLs of these modules and of all that they import, by bare name."""
    urls, due = {}, list(roots)
    while due:
        path = due.pop()
        if _PREFIX + path not in urls:
            urls[_PREFIX + path], imported = _module(path)
            due += imported
    return urls


@cache
def _module(path: str) -> tuple[str, list[str]]:
    """Return a module's `data:` URL, and the paths that it imports."""
    imported = []

    def rename(found: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(path), found[2])))
        return f'{found[1]}"{_PREFIX}{imported[-1]}";'

    source = _IMPORT.sub(rename, _JSDOC.sub("", _read(path)))
    return f"data:text/javascript;base64,{_base64(source.encode())}", imported


@cache
def _read(path: str) -> str:
    return resources.files("vabanque_web").joinpath(*path.split("/")).read_text(encoding="utf-8")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
