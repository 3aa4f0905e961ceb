"""This module handles the host's commands. Each returns text for the host to read."""

import logging
from collections.abc import Callable

from attrs import frozen

from vabanque_protocol import __version__, limits
from vabanque_protocol.errors import Code, Refusal, bad_request
from vabanque_protocol.text import counted, isolate, listing, quote
from vabanque_protocol.validation import RequestId, line, one_of
from vabanque_protocol.wire.messages import AdminReply, Announcement, Chat, Error
from vabanque_protocol.wire.requests import Admin, room_code

from ..clients.client import Client
from ..clients.members import Member, Members
from ..clients.names import FORGOTTEN, HOST, alike
from ..clients.outbox import Outbox
from ..clients.players import KnownPlayer, Players, no_such_player
from ..clients.sanctions import Sanction, Sanctions, banned, removed
from ..club.results import Results
from ..rooms.lobby import Lobby
from ..storage.club import ClubStore
from ..storage.errors import StoreError
from ..storage.reader import Summary
from ..storage.store import Store
from ..tournaments.organising import Organising
from ..tournaments.registry import Tournaments
from .admin_lists import AdminLists
from .admission import Admission
from .forgetting import Forgetting, Job

log = logging.getLogger(__name__)

# The commands that write, and the free bytes without which each is refused.
_NEEDED_BYTES = dict.fromkeys(
    ("kick", "mute", "ban", "pardon", "close", "season", "handover"), 128 * 1024
)
_NEEDED_BYTES["forget"] = 1024 * 1024


@frozen
class AdminRequests:
    """These handlers serve `admin`, which only a client with the host's key may send."""

    _outbox: Outbox
    _store: Store
    _club: ClubStore
    _players: Players
    _members: Members
    _sanctions: Sanctions
    _results: Results
    _lobby: Lobby
    _tournaments: Tournaments
    _organising: Organising
    _admission: Admission
    _lists: AdminLists
    _forgetting: Forgetting

    def admin(self, client: Client, request: Admin, request_id: RequestId | None) -> None:
        commands: dict[str, Callable[[str], str]] = {
            "status": self._status,
            "who": self._who,
            "kick": self._kick,
            "mute": self._mute,
            "ban": self._ban,
            "pardon": self._pardon,
            "announce": self._announce,
            "close": self._close,
            "tournaments": self._list_tournaments,
            "handover": self._handover,
            "link": self._link,
            "season": self._season,
        }
        lists = {"members": self._lists.members, "rooms": self._lists.rooms}
        command = one_of("command", request.command, [*commands, *lists, "forget"])
        if command in _NEEDED_BYTES:
            self._check_writable(_NEEDED_BYTES[command])
        if command == "forget":
            self._forget(client, request.argument, request_id)
        elif command in lists:
            self._outbox.send(client, lists[command](request.argument).encode(request_id))
        else:
            text = commands[command](request.argument)
            self._outbox.send(client, AdminReply(text).encode(request_id))

    def _check_writable(self, needed_bytes: int) -> None:
        try:
            self._store.check_writable(needed_bytes)
        except StoreError as error:
            message = f"Nothing was done, since the database cannot be written: {error}"
            raise Refusal(Code.INTERNAL_ERROR, message) from None

    def _status(self, _: str) -> str:
        rooms, members = len(self._lobby.listing), len(self._members)
        lines = [
            f"vabanque-server {__version__} is running.",
            f"Players on: {len(self._players.online):,}",
            *Summary(rooms, self._store.games_kept, members, self._club.season).lines(),
        ]
        if jobs := self._forgetting.jobs:
            lines.append(f"Members still being forgotten: {len(jobs):,}")
        for kind, label in (("ban", "Banned"), ("mute", "Muted")):
            if names := [_describe(s) for s in self._sanctions.all if s.kind == kind]:
                lines.append(f"{label}: {', '.join(names[: limits.PLAYERS_LISTED])}")
        return "\n".join(lines)

    def _who(self, _: str) -> str:
        lines = []
        people = self._lobby.people(limits.PLAYERS_LISTED)
        for person, player in zip(people, self._players.online.values(), strict=False):
            role = "member" if person.member else "guest"
            where = f"{'watching' if person.watching else 'in'} {person.room}"
            source = player.address or "this machine"
            place = where if person.room else "in the lobby"
            lines.append(f"{isolate(person.name)}: {role}, {place}, from {source}")
        if more := len(self._players.online) - len(people):
            lines.append(f"And {more:,} more.")
        return "\n".join(lines) or "Nobody is on."

    def _kick(self, name: str) -> str:
        known = self._known(name)
        self._sanctions.note_removal(known.id)
        self._remove(known.id, removed())
        return _done(f"{isolate(known.name)} is removed, and may come back in a minute.")

    def _mute(self, name: str) -> str:
        known = self._known(name)
        self._sanctions.add(Sanction("mute", known.id, known.name, None))
        return _done(f"{isolate(known.name)} is muted, until a pardon.")

    def _ban(self, name: str) -> str:
        known = self._known(name)
        self._sanctions.add(Sanction("ban", known.id, known.name, known.address))
        self._remove(known.id, banned(is_in_person=True))
        if known.address is None:
            return _done(
                f"{isolate(known.name)} is banned, until a pardon. No address is known to ban."
            )
        for client in list(self._admission.clients):
            if client.address == known.address and (client.player_id or client.is_screen):
                self._admission.dismiss(client, banned(is_in_person=False))
        whom = f"{isolate(known.name)} and the address {known.address}"
        return _done(f"{whom} are banned, until a pardon.")

    def _pardon(self, name: str) -> str:
        if lifted := self._sanctions.lift(name):
            return _done(f"{isolate(lifted[0].name)} is pardoned.")
        names = listing(dict.fromkeys(isolate(s.name) for s in self._sanctions.all[:20]))
        advice = f"You can pardon {names}." if names else "There is nobody to pardon."
        raise Refusal(Code.NO_SUCH_PLAYER, f"{quote(name)} is neither banned nor muted. {advice}")

    def _announce(self, typed: str) -> str:
        text = line(limits.CHAT_CHARACTERS)("text", typed)
        data = Announcement(text).encode()
        for player in self._players.online.values():
            if player.client and player.client.social:
                self._outbox.send(player.client, data)
            elif player.client:
                for code in player.client.rooms:
                    self._outbox.send(player.client, Chat(code, HOST, text).encode())
        return _done(f"Announced: {isolate(text)}")

    def _list_tournaments(self, _: str) -> str:
        lines = []
        for code, tournament in self._tournaments.unfinished.items():
            saved = tournament.saved
            title = f"{isolate(saved.title)}, " if saved.title else ""
            away = "" if saved.organiser in self._players.online else " (away)"
            lines.append(
                f"{code}: {title}{saved.game}, {tournament.state}, "
                f"round {tournament.round} of {saved.rounds}, "
                f"{counted(len(saved.entrants), 'entrant')}, "
                f"organised by {isolate(saved.organiser_name)}{away}"
            )
        return "\n".join(lines[-limits.PLAYERS_LISTED :]) or "There are no unfinished tournaments."

    def _handover(self, typed: str) -> str:
        code, _, name = typed.strip().partition(" ")
        tournament = self._tournaments.find(room_code(code))
        if tournament.state == "ended":
            raise bad_request(f"Tournament {tournament.code} has ended already.")
        if not name.strip():
            raise bad_request("The name is missing. Type: handover CODE NAME")
        heir = self._players.online_named(name.strip())
        self._organising.hand_over(tournament, heir)
        return _done(f"{isolate(heir.name)} now organises tournament {tournament.code}.")

    def _close(self, code: str) -> str:
        if tournament := self._tournaments.unfinished.get(room_code(code)):
            self._organising.close(tournament)
            return _done(f"Tournament {tournament.code} is closed.")
        room = self._lobby.find(room_code(code))
        if room.ended:
            raise bad_request(f"Room {room.code} has ended already.")
        room.subscribers.tell(Chat(room.code, HOST, "This room is closed."))
        room.end(is_void=True)
        return _done(f"Room {room.code} is closed.")

    def _link(self, name: str) -> str:
        member = self._member(name)
        _done(f"A link code is issued for {isolate(member.name)}.")
        use = f"Good once, for {limits.LINK_TIME // 60} minutes"
        return f"{use}, the code for {isolate(member.name)} is {self._members.new_code(member)}"

    def _forget(self, client: Client, name: str, request_id: RequestId | None) -> None:
        """Remove a member at once, and reply when their name has been erased."""
        under_way = (job for job in self._forgetting.jobs if job.name and alike(job.name, name))
        taken_since = self._players.named(name)
        job = (None if taken_since else next(under_way, None)) or self._erase(self._member(name))
        who = isolate(job.name)

        def reply(cause: str | None) -> None:
            done = (
                f"{who} is forgotten, and their games show {FORGOTTEN}. Backups, exports, logs "
                "and the copies kept by an upgrade or a repair still hold the name."
            )
            delayed = (
                f"{who} is removed, but the name is not yet erased: {cause} "
                "The server keeps trying, also after a restart, and status shows if it is done."
            )
            message = Error(Code.INTERNAL_ERROR, delayed) if cause else AdminReply(done)
            self._outbox.send(client, message.encode(request_id))

        job.waiters.append(reply)

    def _erase(self, member: Member) -> Job:
        self._sanctions.note_removal(member.id)
        self._remove(member.id, removed())
        self._tournaments.forget(member.id, FORGOTTEN)
        self._members.remove(member)
        self._players.forget(member.id)
        self._sanctions.forget_name(member.id)
        self._results.drop_ratings([member.id])
        return self._forgetting.add(member.id, member.name)

    def _season(self, _: str) -> str:
        season = self._results.new_season()
        return _done(f"Season {season} begins. The standings of season {season - 1} are kept.")

    def _known(self, name: str) -> KnownPlayer:
        if known := self._players.named(name) or self._players.lately_named(name):
            return known
        raise no_such_player(name, "or of someone who is or was lately on; see who")

    def _member(self, name: str) -> Member:
        known = self._known(name)
        if member := self._members.find(known.id):
            return member
        raise Refusal(
            Code.NO_SUCH_PLAYER, f"{isolate(known.name)} is a guest. Give a member's name."
        )

    def _remove(self, identity: str, why: Refusal) -> None:
        self._lobby.release_holds(identity)
        if player := self._players.find(identity):
            self._organising.sit_out_everywhere(player)
            if player.client:
                self._admission.dismiss(player.client, why)
            for room in self._lobby.rooms_of(player):
                room.remove(player, "The host")


def _describe(sanction: Sanction) -> str:
    name = isolate(sanction.name)
    return f"{name} ({sanction.address})" if sanction.address else name


def _done(sentence: str) -> str:
    log.warning("Host: %s", sentence)  # no flood of other lines crowds a warning out
    return sentence
