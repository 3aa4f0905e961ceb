"""This module tracks a server's other people: who is online, lobby chat, and whom to ignore."""

from attrs import define

from vabanque_protocol.text import fold, isolate, visible
from vabanque_protocol.wire.messages import (
    Announcement,
    Invited,
    LobbyChat,
    Person,
    TournamentInvitation,
)

from ..boards import title_of
from ..errors import UserError
from ..settings import Profile
from .log import CHAT, Log

_MAX_IGNORED = 100  # so that the settings stay small enough to be read again
_MAX_INVITATIONS = 20

Broadcast = LobbyChat | Invited | TournamentInvitation | Announcement


def name_key(name: str) -> str:
    """Normalize a name for comparison, dropping invisible characters that nobody can type."""
    return fold(visible(name))


@define(eq=False)
class IgnoreList:
    """This saved list holds the names whose chat and invitations are hidden, on every server."""

    _profile: Profile

    @property
    def names(self) -> list[str]:
        return self._profile.settings.ignored

    def __contains__(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.names)

    def add(self, name: str) -> None:
        if name in self:
            return
        if len(self.names) >= _MAX_IGNORED:
            raise UserError(f"You ignore {_MAX_IGNORED} names. Type unignore NAME for one first.")
        self.names.append(name)
        self._profile.save()

    def remove(self, name: str) -> None:
        self.names[:] = [kept for kept in self.names if name_key(kept) != name_key(name)]
        self._profile.save()


class People:
    """This class tracks a server's other people: who is online, lobby chat, and invitations."""

    def __init__(self, ignored: IgnoreList) -> None:
        self.ignored = ignored
        self.online: list[Person] = []
        self.total = 0
        self.log = Log()
        self._invitations: list[Invited] = []

    def set_online(self, online: list[Person], total: int) -> None:
        self.online, self.total = online, total

    def hear(self, news: Broadcast) -> str:
        """Log a message, remember any invitation, and return the logged text."""
        match news:
            case LobbyChat():
                text = f"{isolate(news.name)} says: {isolate(news.text)}"
            case Announcement():
                text = f"The host announces: {isolate(news.text)}"
            case Invited():
                text = self._invite(news, "room")
            case TournamentInvitation():  # its code is joined as a room's is
                invited = Invited(room=news.tournament, game=news.game, name=news.name)
                text = self._invite(invited, "tournament")
        self.log.add(text, "strong" if isinstance(news, Announcement) else CHAT)
        return text

    def _invite(self, news: Invited, kind: str) -> str:
        others = [old for old in self._invitations if old.name != news.name]
        self._invitations = [*others, news][-_MAX_INVITATIONS:]
        place = f"{title_of(news.game)} in {kind} {news.room}"
        return f"{isolate(news.name)} invites you to {place}. Type accept."

    @property
    def invitations(self) -> list[Invited]:
        """The invitations from people who are not ignored, newest first."""
        return [news for news in reversed(self._invitations) if news.name not in self.ignored]

    def drop_invitations(self, code: str) -> None:
        self._invitations = [news for news in self._invitations if news.room != code]
