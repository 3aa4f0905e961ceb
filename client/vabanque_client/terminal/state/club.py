"""This module tracks the player's own part in a server's club: membership, results and ratings."""

from vabanque_protocol.wire.messages import PlayerRating, PlayerReply, ResultReply, Welcome
from vabanque_protocol.wire.requests import GetPlayer, GetResult, Register

from ...net.session import Session
from ..errors import UserError
from .room import RoomState

NO_CLUB = "This server is of an older release, which cannot do that. Its host can upgrade it."
HOW_TO_LINK = (
    "If it is yours, get a code by typing link on your other device, or from the host. "
    "Then type link CODE here."
)


class ClubState:
    """This class tracks whether a server has a club, and the player's membership and ratings."""

    def __init__(self, session: Session, solo: bool) -> None:
        self.exists = True  # until the server shows that it is too old
        self.member = False
        self.ratings: list[PlayerRating] = []
        self._session = session
        self._solo = solo
        self._name = ""

    def require(self) -> None:
        if not self.exists:
            raise UserError(NO_CLUB)

    def connected(self, welcome: Welcome) -> None:
        """Reset and register on each new connection, which may reach an upgraded server."""
        self.exists, self.member, self._name = True, welcome.member, welcome.name
        if not welcome.member and not welcome.renamed:
            self._session.send(Register(), self._registered)
        self._ask_ratings()

    def ask_result(self, room: RoomState) -> None:
        """Request a room's result, if its game has ended and the result is not yet known."""

        def received(reply: ResultReply) -> None:
            room.result, room.awaits_result = reply.result, False

        if self.exists and room.over and room.over.step and not room.result:
            room.awaits_result = self._session.send(GetResult(room.code), received)
            self._ask_ratings()

    def _registered(self, _: object) -> None:
        self.member = True

    def _ask_ratings(self) -> None:
        def received(reply: PlayerReply) -> None:
            self.ratings = reply.ratings

        if self._solo:
            self._session.send(GetPlayer(self._name), received)
