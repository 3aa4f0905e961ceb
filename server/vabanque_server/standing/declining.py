"""This module decides whether a standing bot takes an invitation, and words the reason if not."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from vabanque_protocol import limits
from vabanque_protocol.text import counted, listing
from vabanque_protocol.wire.requests import Terms


class Offer(NamedTuple):
    """An offer is the room or tournament to which a bot is invited."""

    game: str
    players: int
    turn_ms: int
    rated: bool
    askers: frozenset[str]  # the inviter and the creator, whose shares it is taken from
    address: str | None
    is_ladder: bool = False


class Engagement(NamedTuple):
    """An engagement is a room or a tournament in which a bot has a place."""

    code: str
    askers: frozenset[str]  # everyone whose share it counts against
    address: str | None
    is_active: bool
    is_ladder: bool = False


def why_unsuitable(terms: Terms, offer: Offer) -> str | None:
    """Return the term that an offer breaks, as a clause about the bot."""
    if terms.games and offer.game not in terms.games:
        return f"it plays only {listing(terms.games, 'and')}"
    if terms.players and offer.players not in terms.players:
        return f"it plays only at tables of {listing(sorted(set(terms.players)))}"
    if 0 < offer.turn_ms < terms.least_turn_ms:
        return f"it needs at least {terms.least_turn_ms / 1000:g} s for a move, or no clock"
    if offer.is_ladder and terms.ladder_ms is None:
        return "it is not on the ladder"
    return None


def why_busy(terms: Terms, offer: Offer, engagements: Sequence[Engagement]) -> str | None:
    """Return the limit that one more game would pass, as a clause about the bot."""
    active = [each for each in engagements if each.is_active]
    if offer.is_ladder and active:
        return "it is in a game"
    for asker in sorted(offer.askers):
        if len(codes := [each.code for each in engagements if asker in each.askers]) >= terms.share:
            share = counted(terms.share, "game")
            return f"it plays {share} at once for one player, and is in {listing(codes, 'and')}"
    active = [each for each in active if not each.is_ladder]  # people come first
    # Anyone can take a new token, so each address leaves a share for the others. It does so
    # even if it wakes its idle games all at once.
    most_at_one = max(terms.share, terms.at_once - terms.share)
    by_address = Counter(each.address for each in active)
    load = sum(min(count, most_at_one) if at else count for at, count in by_address.items())
    if load >= terms.at_once:
        return f"it is playing {counted(len(active), 'game')}, which is its limit. Try again soon"
    with_idle = sum(each.address == offer.address for each in engagements)
    if offer.address and (
        by_address[offer.address] >= most_at_one
        or with_idle >= limits.SEATS_PER_ADDRESS * terms.at_once
    ):
        return "it has as many games from your address as it takes. Finish one first"
    return None
