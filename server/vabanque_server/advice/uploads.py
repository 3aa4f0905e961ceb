"""This module keeps the saved record that each connection has sent, in pieces, to be replayed."""

from typing import NamedTuple

import msgpack
from attrs import Factory, define, evolve

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal, bad_request
from vabanque_protocol.games.record import BadRecord, Record, load_record
from vabanque_protocol.wire.replay import with_printable_text
from vabanque_protocol.wire.requests import ReplayRecord

from ..clients.client import Client
from ..quota import CountQuota

_DEALS_BYTES = 32 * 1024  # twice what the longest game's deals take


class KeptRecord(NamedTuple):
    """This is a valid record, in a form whose memory is bounded.

    The rules ignore what they do not know inside `deals`, so those are kept serialized.
    """

    rest: Record
    deals: bytes

    @classmethod
    def parse(cls, text: str) -> "KeptRecord":
        """Validate a record's text, and make its names safe to show. Raises `Refusal`."""
        try:
            record = load_record(text.removeprefix("\ufeff"))
            deals = _packed_deals(record)
        except BadRecord as error:
            raise bad_request(f"This cannot be replayed: {error}") from None
        return cls(evolve(with_printable_text(record), deals=[]), deals)

    @property
    def record(self) -> Record:
        return evolve(self.rest, deals=msgpack.unpackb(self.deals))


@define
class _Upload:
    """An upload is a record's text so far, and then the record."""

    text: bytearray = Factory(bytearray)
    pieces: int = 0
    kept: KeptRecord | None = None


class Uploads:
    """This registry holds at most one record for each connection, until that closes."""

    def __init__(self) -> None:
        self._uploads: dict[Client, _Upload] = {}
        self._quota = CountQuota("saved records", limits.UPLOADS)

    def add_piece(self, client: Client, piece: ReplayRecord) -> None:
        """Take the next piece of a record. Piece 0 replaces any earlier one. Raises `Refusal`."""
        if piece.piece == 0:
            self._begin(client)
        upload = self._uploads.get(client)
        expected = upload.pieces if upload and not upload.kept else 0
        if upload is None or piece.piece != expected:
            raise bad_request(f"`piece` must be {expected}. Send a record's pieces in order.")
        upload.text += piece.text.encode()
        upload.pieces += 1
        try:
            if len(upload.text) > limits.RECORD_BYTES:
                most = f"{limits.RECORD_BYTES // 1024} KiB"
                raise bad_request(f"This cannot be replayed: it is over {most}, and no record is.")
            if not piece.more:
                self._uploads[client] = _Upload(kept=KeptRecord.parse(upload.text.decode()))
        except Refusal:
            self._drop(client)
            raise

    def record_of(self, client: Client) -> Record:
        upload = self._uploads.get(client)
        if upload is None or upload.kept is None:
            raise bad_request("`room` is missing, and this connection has sent no `replay_record`.")
        return upload.kept.record

    def drop_closed(self) -> None:
        for client in [client for client in self._uploads if client.closed]:
            self._drop(client)

    def _begin(self, client: Client) -> None:
        if client not in self._uploads:
            if not self._quota.allows(client.address):
                cause = "Too many saved records are open on this server"
                raise Refusal(Code.RATE_LIMITED, f"{cause}. Try again in a little while.")
            self._quota.add(client.address)
        self._uploads[client] = _Upload()

    def _drop(self, client: Client) -> None:
        del self._uploads[client]
        self._quota.remove(client.address)


def _packed_deals(record: Record) -> bytes:
    try:
        deals: bytes = msgpack.packb(record.deals)
    except (ValueError, OverflowError):
        deals = b""
    if not 0 < len(deals) <= _DEALS_BYTES:
        raise BadRecord("it is damaged. `deals` holds something other than cards.")
    return deals
