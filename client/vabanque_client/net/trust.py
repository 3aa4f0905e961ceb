"""Trust on first use decides whether to encrypt, which key to expect, and which token to send."""

from vabanque_protocol.errors import Code
from vabanque_protocol.wire.address import Address
from vabanque_protocol.wire.endpoint import Endpoint, invitation, is_fingerprint
from vabanque_protocol.wire.messages import Error, Welcome, read_message

from . import loopback
from .errors import EncryptionLost, KeyChanged, SessionError, Untrusted
from .known_servers import KnownServers, PlainToken
from .streams import PlainAnswer, PlainStream, Stream, TlsStream


class Trust:
    """This is one player's trust policy for one server. It opens each stream and checks its key.

    Without a `name` it checks keys, but neither loads nor saves a token.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        known: KnownServers,
        name: str = "",
        *,
        allow_unencrypted: bool = False,
    ) -> None:
        self.endpoint = endpoint
        self.key: str | None = None  # proven: every later stream must show the same
        self._known = known
        self._name = name
        self._allow_unencrypted = allow_unencrypted
        self._loopback = loopback.is_loopback(endpoint.address)
        self._pin = endpoint.pin
        self._label = str(endpoint.address)  # the storage key of an unencrypted token

    @classmethod
    def of_own(
        cls, address: Address, key: str | None, known: KnownServers, name: str, label: str = ""
    ) -> "Trust":
        """Trust a server that we started. Its status line gave the key, so TLS is not needed."""
        trust = cls(Endpoint(address), known, name)
        trust.key, trust._label = key, label or trust._label
        return trust

    async def open(self) -> Stream:
        """Open a checked stream, or raise `SessionError`, `OSError` or `Refusal`.

        No name, token or password is sent.
        """
        address = self.endpoint.address
        if self._stays_plain:
            return await PlainStream.open(address)
        try:
            stream = await TlsStream.open(address)
        except PlainAnswer as answer:
            self._check_fallback(answer)
            return await PlainStream.open(address)
        try:
            self._check_key(stream.fingerprint)
        except Untrusted:
            stream.close()
            raise
        return stream

    def saved_token(self) -> str:
        """Return the saved token that may be sent on the stream last opened, or ""."""
        if not self._name:
            return ""
        if self.key and (token := self._known.token(self.key, self._name)):
            return token
        if self.key and not self._stays_plain:
            return ""
        saved = self._known.plain_token(self._label, self._name)
        if not saved or (self.key and saved.fingerprint not in (None, self.key)):
            return ""
        return saved.token

    def pin_if_known(self, welcome: Welcome) -> bool:
        """Pin the key that the server claims, if we have a token for it, and return whether so.

        The next stream must then prove that key.
        """
        claim = self._claim(welcome)
        if self.key or not (claim and self._name and self._known.token(claim, self._name)):
            return False
        self._pin = claim
        return True

    def take_name(self, welcome: Welcome) -> None:
        """Switch to the member's name after a link, and save tokens under it from now on."""
        self._name = name = welcome.name
        # On loopback this one is tried first, so an earlier player's must not stay.
        if self._loopback and self._known.plain_token(self._label, name):
            key = self.key or self._claim(welcome)
            self._known.keep_plain_token(PlainToken(self._label, name, welcome.token, key))

    def keep_token(self, welcome: Welcome) -> None:
        known, name, claim = self._known, self._name, self._claim(welcome)
        is_arena = welcome.standing and not welcome.fingerprint  # whose servers last one game
        if not name or is_arena:
            return
        if self._stays_plain or not self.key:
            known.keep_plain_token(PlainToken(self._label, name, welcome.token, claim))
        # Another server may have taken the port of one that we started.
        if self.key and (not self._stays_plain or claim == self.key):
            known.keep_token(self.key, name, welcome.token)
        elif claim and not known.token(claim, name):  # a mere claim never replaces a token
            known.keep_token(claim, name, welcome.token)

    @property
    def _stays_plain(self) -> bool:
        return self._loopback and not self._pin

    def _claim(self, welcome: Welcome) -> str | None:
        """Return the key that an unencrypted server claims, which is believed only on loopback."""
        claim = welcome.fingerprint
        return claim if self._stays_plain and claim and is_fingerprint(claim) else None

    def _check_key(self, shown: str) -> None:
        address = self.endpoint.address
        if self.key:
            if shown != self.key:
                raise self._key_changed(shown)
            return
        # Servers come and go on loopback's ports, so no key is kept for those.
        before = None if self._loopback else self._known.key_at(address)
        if self._pin and not shown.startswith(self._pin):
            raise self._wrong_server()
        if not self._pin and before not in (None, shown):
            raise self._key_changed(shown)
        self.key = shown
        if before != shown:
            # In this order, so that a process that finds the key finds its tokens too.
            self._known.carry_over(address, shown)
            if not self._loopback:
                self._known.keep_key(address, shown)

    def _check_fallback(self, answer: PlainAnswer) -> None:
        """Raise unless it is safe to continue unencrypted with a server too old for TLS.

        Such a server answers a handshake with `bad_frame`.
        """
        address, error = self.endpoint.address, read_message(answer.message)
        if isinstance(error, Error) and error.code in (Code.SERVER_FULL, Code.RATE_LIMITED):
            raise SessionError(f"{address} refused: {error.message}", error.code)
        if not isinstance(error, Error) or error.code != Code.BAD_FRAME:
            raise SessionError(f"What answers at {address} is not a Vabanque server.")
        if self._pin and not self.key:
            raise self._wrong_server()
        if self.key or (not self._allow_unencrypted and self._known.key_at(address)):
            raise EncryptionLost(
                f"The server at {address} was encrypted before, but now it is not encrypted. "
                "It may be an older release, or someone may be listening in. Nothing was sent.",
                f"To play all the same, give {address} with --allow-unencrypted.",
            )

    def _key_changed(self, shown: str) -> KeyChanged:
        address = self.endpoint.address
        if self._known.knows(shown):
            cause = "It is that of another server that you know, which may have moved here."
        else:
            cause = "That is common: another machine got the address, or the host started afresh."
        return KeyChanged(
            f"The server at {address} has a different key than last time. {cause} "
            "Nothing was sent. The host can check the new key against their invitation.",
            f"To accept it, give this in place of the address: {invitation(address, shown)}",
            shown,
        )

    def _wrong_server(self) -> Untrusted:
        address = self.endpoint.address
        if self.endpoint.pin:
            return Untrusted(
                f"The server at {address} does not have the invitation's key, so nothing was "
                "sent. Ask the host for a new invitation."
            )
        return Untrusted(
            f"The server at {address} claims a key that it does not have, so your token was "
            "not sent."
        )
