"""This module finds one player's newest games, in a folder, a league or a server's history."""

import json
import re
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing, suppress
from pathlib import Path
from typing import NamedTuple

from attrs import Factory, define

from vabanque_protocol.errors import Code
from vabanque_protocol.games.record import FORMAT, BadRecord, Record, read_record
from vabanque_protocol.text import counted, listing, quote
from vabanque_protocol.wire.messages import HistoryReply, Joined, PastGame, RecordReply
from vabanque_protocol.wire.requests import GetRecord, History, Watch

from ...net.errors import SessionError
from ...net.session import Session
from ..errors import UserError, unknown_name
from ..records import MAX_BYTES, open_record
from ..state.people import name_key

_LEAGUE_RECORDS = "records"
_FORFEITED = "random for "  # before a name, in the arena's `--records`
_LISTED_NAMES = 12
_SEARCHED_GAMES = 2000  # of a server's whole history, for a guest

_NOT_ITS_OWN = "in which its seat changed hands"
_UNMARKED = "that it forfeited, from a release that did not mark the stand-in's moves"


class Seat(NamedTuple):
    """This is the player's seat in one game."""

    record: Record
    number: int
    place: Path | str  # the record's file, or the room's code


@define
class Found:
    """This holds the player's seats, the newest game first, and says what was passed over."""

    name: str
    seats: list[Seat] = Factory(list)
    has_more: bool = False
    left_out: Counter[str] = Factory(Counter)  # games, by a clause that says which
    warnings: list[str] = Factory(list)

    @property
    def notes(self) -> list[str]:
        games = [f"{counted(count, 'game')} {which}" for which, count in self.left_out.items()]
        return [*([f"Left out: {'; '.join(games)}."] if games else []), *self.warnings]


def in_folder(folder: Path, typed: str | None, most: int) -> Found:
    """Find the games whose files come last by name. Raises `UserError`.

    Without a name, take the only one that is in every game.
    """
    tables: dict[Path, list[str]] = {}
    unread = []
    for path in _json_files(folder):
        try:
            tables[path] = _names_in(path)
        except UserError as error:
            unread.append(str(error))
    if not tables:
        advice = "Evaluation.save and vabanque-arena --records write them."
        raise UserError(f"{folder} holds no game records. {unread[0] if unread else advice}")
    name, spellings = _player(folder, typed, list(tables.values()))
    found = Found(name)
    for path, names in tables.items():
        if not (seats := [seat for seat, name in enumerate(names) if name in spellings]):
            continue
        if len(found.seats) == most:
            found.has_more = True
            break
        try:
            record = open_record(path)
        except UserError as error:
            unread.append(str(error))
            continue
        seat = _one_of(seats, found)
        if _hides_a_stand_in(record, seat):
            found.left_out[_UNMARKED] += 1
        else:
            found.seats.append(Seat(record, seat, path))
    if unread:
        found.warnings.append(f"{counted(len(unread), 'file')} could not be read. {unread[0]}")
    return found


async def on_server(session: Session, name: str, most: int) -> Found:
    """Fetch a player's or a house strategy's newest games. Raises `SessionError`."""
    found = Found(name)
    with closing(session):
        await session.connect()
        async with aclosing(_history(session, name)) as games:
            async for game in games:
                if len(found.seats) == most:
                    found.has_more = True
                    break
                await _fetch(session, game, found)
    return found


def _json_files(folder: Path) -> list[Path]:
    """List a folder's JSON files, or its league's, from the highest number down."""
    try:
        if (folder / _LEAGUE_RECORDS).is_dir():
            folder /= _LEAGUE_RECORDS
        paths = [p for p in folder.iterdir() if p.suffix.lower() == ".json" and p.is_file()]
    except OSError as error:
        raise UserError(f"Cannot read {folder}: {error.strerror}.") from None
    paths = [path for path in paths if not path.name.startswith(".")]  # such as macOS's `._NAME`
    return sorted(paths, key=lambda path: re.sub(r"\d+", _padded, path.name), reverse=True)


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(20)


def _names_in(path: Path) -> list[str]:
    """Read a record's names. A league has thousands, so replay only one that looks amiss."""
    with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
        match json.loads(file.read(MAX_BYTES)):
            case {"format": kind, "names": [*names]} if kind == FORMAT:
                if all(isinstance(name, str) for name in names):
                    return names
    return open_record(path).names


def _player(folder: Path, typed: str | None, tables: list[list[str]]) -> tuple[str, set[str]]:
    """Return the name that was meant, and the ways in which the records spell it."""
    own = {name: name.removeprefix(_FORFEITED) for names in tables for name in names}
    games = Counter(name for names in tables for name in dict.fromkeys(map(own.__getitem__, names)))
    if typed is None and len(ever := [n for n in games if games[n] == len(tables)]) == 1:
        typed = ever[0]
    # `play` numbers its seats, as in "MyBot 2".
    stems = {spelling: re.sub(r" \d$", "", name) for spelling, name in own.items()}
    for key in (str, name_key):
        for names in (own, stems):
            same = [s for s, name in names.items() if typed is not None and key(name) == key(typed)]
            if same:
                return names[same[0]], set(same)
    common = [name[:40] for name, _ in games.most_common(_LISTED_NAMES)]
    rest = [f"{len(games) - len(common)} more"] if len(games) > len(common) else []
    cause = "Whose games?" if typed is None else f"No game in {folder} has {quote(typed)}."
    text = f"{cause} Give --seat a name: {listing([*common, *rest])}."
    raise unknown_name(typed or "", games, text)


def _one_of(seats: list[int], found: Found) -> int:
    """Take its seats in turn where a player has several, so that games stay independent."""
    return seats[len(found.seats) % len(seats)]


def _hides_a_stand_in(record: Record, seat: int) -> bool:
    own = [made for made in record.moves if made.seat == seat]
    has_forfeited = any(forfeit.seat == seat for forfeit in record.forfeits or ())
    return has_forfeited and not any(made.stand_in for made in own)


async def _history(session: Session, name: str) -> AsyncGenerator[PastGame, None]:
    """Yield a name's games, newest first. A guest's must be sought among everyone's."""
    try:
        page, by_name = await session.ask(History(name)), name
    except SessionError as error:
        if error.code == Code.UNKNOWN_TYPE:
            raise SessionError("This server is of an older release, with no history.") from None
        if error.code != Code.NO_SUCH_PLAYER:
            raise
        page, by_name = await session.ask(History()), ""
    searched = 0
    while True:
        assert isinstance(page, HistoryReply)
        for game in page.games:
            if by_name or name_key(name) in map(name_key, game.names):
                yield game
        searched += len(page.games)
        if not (page.more and page.games) or searched >= _SEARCHED_GAMES:
            return
        page = await session.ask(History(by_name or None, page.games[-1].room))


async def _fetch(session: Session, game: PastGame, found: Found) -> None:
    if game.locked:
        found.left_out["in a locked room"] += 1
        return
    try:
        reply, joined = await session.ask(GetRecord(game.room)), await session.ask(Watch(game.room))
        assert isinstance(reply, RecordReply)
        assert isinstance(joined, Joined)
        record = read_record(reply.record)
    except (SessionError, BadRecord):
        if not session.online:
            raise
        found.left_out["that the server could not give"] += 1
        return
    wanted = name_key(found.name)
    seats = [seat for seat, name in enumerate(record.names) if name_key(name) == wanted]
    found.name = record.names[seats[0]] if seats else found.name
    seats = seats or [
        info.seat for info in joined.seats if info.bot == wanted and not info.stand_in
    ]
    # A record does not mark the moves of a seat's earlier holder.
    shared = {old.seat for old in joined.former or () if name_key(old.name) != wanted}
    if not (seats := [seat for seat in seats if seat not in shared]):
        found.left_out[_NOT_ITS_OWN] += 1
        return
    found.seats.append(Seat(record, _one_of(seats, found), game.room))
    if game.rated is None and not found.warnings:
        found.warnings.append(
            "This server is of an older release, which does not mark a stand-in's moves. "
            "Any such moves are judged as the player's own."
        )
