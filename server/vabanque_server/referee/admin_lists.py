"""This module writes the host's lists of members and rooms, a page at a time."""

import heapq
from collections.abc import Callable, Iterable

from attrs import frozen

from vabanque_protocol.games import GAMES
from vabanque_protocol.limits import DAY
from vabanque_protocol.text import counted, isolate
from vabanque_protocol.wire.messages import AdminReply

from ..clients.members import Member, Members
from ..clients.players import Players
from ..rooms.lobby import Lobby
from ..rooms.room import Room
from ..rooms.seats import Seat
from ..storage.calendar import Calendar
from ..storage.club import ClubStore

_PAGE = 250  # lines, which fit in a frame whatever the names


@frozen
class AdminLists:
    """These handlers list what follows the `next` of the page before, in alphabetical order."""

    _calendar: Calendar
    _club: ClubStore
    _players: Players
    _members: Members
    _lobby: Lobby

    def members(self, after: str) -> AdminReply:
        by_name = {member.name: member for member in self._members.all()}
        return _page(by_name, after, lambda name: self._member_line(by_name[name]), "members")

    def rooms(self, after: str) -> AdminReply:
        rooms = self._lobby.rooms
        codes = (code for code, room in rooms.items() if not room.ended)
        return _page(codes, after, lambda code: _room_line(rooms[code]), "unfinished rooms")

    def _member_line(self, member: Member) -> str:
        known = self._players.named(member.name)
        facts = ["program"] if member.is_program else []
        facts.append(f"registered {_span(self._calendar.now() - member.registered)} ago")
        ratings = [
            f"{game} {standing.rating} after {counted(standing.games, 'game')}"
            for game in GAMES
            if (standing := self._club.standing(game, member.id))
        ]
        facts += ratings or ["no rated game this season" if member.has_played else "no game yet"]
        facts.append(counted(self._members.devices(member), "device"))
        if member.address:
            facts.append(f"registered from {member.address}")
        if member.id in self._players.online:
            facts.append(f"on now from {(known and known.address) or 'this machine'}")
        elif known and known.address:
            facts.append(f"last from {known.address}")
        return f"{isolate(member.name)}: {', '.join(facts)}"


def _page(keys: Iterable[str], after: str, line: Callable[[str], str], what: str) -> AdminReply:
    start = after.casefold(), after
    later = (place for key in keys if (place := (key.casefold(), key)) > start)
    shown = [key for _, key in heapq.nsmallest(_PAGE + 1, later)]
    text = "\n".join(map(line, shown[:_PAGE])) or ("" if after else f"There are no {what}.")
    return AdminReply(text, shown[_PAGE - 1] if len(shown) > _PAGE else None)


def _room_line(room: Room) -> str:
    info = room.info()
    facts = [info.game, "nobody connected" if info.state == "paused" else info.state]
    facts.append("rated" if room.config.rated else "unrated")
    if info.locked:
        facts.append("locked")
    if info.paused_by:
        facts.append(f"paused by {isolate(info.paused_by)}")
    parts = [", ".join(facts), ", ".join(_seat_text(room, seat) for seat in room.seats)]
    if room.match and (mover := room.turns.mover):
        waited = _span(room.timeouts.stood_still(room.match.step))
        parts.append(f"{room.seats.label(mover)} to move for {waited}")
    return f"{room.code}: {'; '.join(parts)}"


def _seat_text(room: Room, seat: Seat) -> str:
    if seat.is_empty:
        return f"(held for {isolate(seat.hold.name)})" if seat.hold else "(open)"
    is_away = seat.player and not seat.player.client
    return room.seats.label(seat) + (" (away)" if is_away else "")


def _span(seconds: float) -> str:
    for unit, length in (("day", DAY), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return counted(int(seconds // length), unit)
    return counted(max(0, int(seconds)), "second")
