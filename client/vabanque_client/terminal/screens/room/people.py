"""This module holds a room's commands about other people: chat, invitations, and who may stay."""

import re

from attrs import define

from vabanque_protocol.text import isolate, listing
from vabanque_protocol.wire.messages import SeatInfo
from vabanque_protocol.wire.requests import FreeSeat, Invite, Kick, Say

from ...arguments import chat_text, typed_name
from ...errors import UserError
from ...state.people import name_key
from ...state.room import RoomState
from ...state.server import ServerState
from ..base import Command


@define(eq=False)
class RoomPeopleCommands:
    """This class runs a room's commands about other people: `say`, `invite`, `free` and `kick`."""

    _room: RoomState
    _server: ServerState

    @property
    def _is_mine(self) -> bool:
        return self._room.seated or bool(self._room.joined.creator)

    def offers(self) -> list[tuple[object, Command]]:
        """Pair each command with whether it is available now."""
        room, company = self._room, not self._server.solo
        is_casual = not room.joined.tournament  # an organiser invites and removes on its screen
        # An older server does not say who the creator is.
        creator = room.joined.creator or (room.seated and not self._server.club.exists)
        return [
            (True, Command("say TEXT", "chats", self._say, in_toolbar=company)),
            (
                company and is_casual and self._is_mine and not room.over,
                Command(
                    "invite NAME",
                    "asks someone who is on to come here",
                    self._invite,
                    in_toolbar=self._server.club.exists and not room.latest,
                ),
            ),
            (
                not room.over and (creator or room.playing),
                Command("free NAME", "frees a seat; free NAME to OTHER hands it on", self._free),
            ),
            (
                company and is_casual and creator,
                Command("kick NAME", "puts someone out of this room for good", self._kick),
            ),
        ]

    def _say(self, typed: str) -> None:
        self._server.send(Say(self._room.code, chat_text(typed)))

    def _invite(self, typed: str) -> None:
        self._server.club.require()
        name = typed_name(typed, "invite")
        if name_key(name) == name_key(self._server.name):
            raise UserError("You are here already. Type who for the others.")
        self._server.send_and_say(Invite(name, self._room.code), f"{isolate(name)} is invited.")

    def _kick(self, typed: str) -> None:
        self._server.club.require()
        seat = self._seat(typed)
        if seat and seat.name and seat.bot and not seat.stand_in:
            raise UserError("That is a bot. Before the start, free NAME opens its seat.")
        watchers = (name for name in self._room.watchers.names if name_key(name) == name_key(typed))
        name = (seat and seat.name) or next(watchers, "") or typed_name(typed, "kick")
        done = f"{isolate(name)} is out of this room for good, but not off the server."
        self._server.send_and_say(Kick(self._room.code, name), done)

    def _free(self, typed: str) -> None:
        if seat := self._seat(typed):
            self._server.send(FreeSeat(self._room.code, seat.seat))
            return
        for to in re.finditer(r"(?i)\s+to(?=\s|$)", typed):  # a name may have the word in it
            if seat := self._seat(typed[: to.start()]):
                self._server.club.require()  # an older server would open the seat to everyone
                heir = typed_name(typed[to.end() :], "free NAME to")
                self._server.send(FreeSeat(self._room.code, seat.seat, heir))
                return
        names = [isolate(seat.name) for seat in self._room.seats if seat.name]
        raise UserError(
            f"Type free and a seat's number or name: {listing(names)}."
            if names
            else "Nobody sits here."
        )

    def _seat(self, typed: str) -> SeatInfo | None:
        """Find a seat by its player's name, by whom it is held for, or by its number."""
        seats = self._room.seats
        named = [
            *((seat.name, seat) for seat in seats),
            *((seat.held_for, seat) for seat in seats),
            *((str(seat.seat + 1), seat) for seat in seats),
        ]
        return next((s for name, s in named if name and name_key(name) == name_key(typed)), None)
