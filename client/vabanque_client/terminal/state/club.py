"""This module tracks the player's own part in a server's club: membership, results and ratings."""

from vabanque_protocol.wire.messages import PlayerRating, PlayerReply, ResultReply, Welcome
from vabanque_protocol.wire.requests import GetPlayer, GetResult, Register, SetRated

from ...net.session import Session
from ..errors import UserError
from .room import RoomState

NO_CLUB = "This server is of an older release, which cannot do that. Its host can upgrade it."
NO_UNRATED = "This server is of an older release, which has no unrated games."
CANNOT_GAIN = "A seat that you take over in a rated game can cost you rating, but not gain any."
# No room has this code. The kind of refusal shows whether the server knows unrated games.
UNRATED_PROBE = SetRated("", True)
HOW_TO_LINK = (
    "If it is yours, get a code by typing link on your other device, or from the host. "
    "Then type link CODE here."
)


class ClubState:
    """This class tracks whether a server has a club, and the player's membership and ratings."""

    def __init__(self, session: Session, solo: bool) -> None:
        self.exists = True  # until the server shows that it is too old
        self.has_unrated = True  # likewise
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
        if not self._solo:
            self._session.send(UNRATED_PROBE)
        self._ask_ratings()

    def ask_result(self, room: RoomState) -> None:
        """Request a room's result, if its game has ended and the result is not yet known."""

        def received(reply: ResultReply) -> None:
            room.result, room.awaits_result = reply.result, False
            room.rated = (
                reply.result.rated
            )  # the host's `close` makes a rated game count for nobody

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
