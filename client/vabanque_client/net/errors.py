"""Why a session cannot begin, or cannot go on."""

from vabanque_protocol.text import printable


class SessionError(Exception):
    """The session is over. Its text is a sentence for the user."""

    def __init__(self, sentence: str, code: str | None = None) -> None:
        super().__init__(printable(sentence))
        self.code = code


class Untrusted(SessionError):
    """What answers is not the server that was expected. Trying again cannot help."""


class NeedsConsent(Untrusted):
    """Only the user can say whether to go on. `change` is the text without `how` to accept it."""

    def __init__(self, change: str, how: str) -> None:
        super().__init__(f"{change} {how}")
        self.change = change


class KeyChanged(NeedsConsent):
    """A known address shows another key: `fingerprint`."""

    def __init__(self, change: str, how: str, fingerprint: str) -> None:
        super().__init__(change, how)
        self.fingerprint = fingerprint


class EncryptionLost(NeedsConsent):
    """An address that had TLS answers without it."""
