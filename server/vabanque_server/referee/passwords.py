"""Room passwords as they are stored, and the limit on guessing any password."""

import hashlib
import hmac
import secrets
from collections.abc import Callable

from vabanque_protocol.errors import Code, Refusal

from ..clients.client import Client
from ..rate_limit import Limiter

# Hashing runs in the referee's own loop, so it is kept to about two milliseconds.
_ITERATIONS = 5000


def lock_with(password: str) -> str:
    return _hash(password, secrets.token_hex(16), _ITERATIONS)


def opens(lock: str, password: str) -> bool:
    _, iterations, salt, _ = lock.split("$")
    return hmac.compare_digest(lock, _hash(password, salt, int(iterations)))


def _hash(password: str, salt: str, iterations: int) -> str:
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), iterations)
    return f"pbkdf2-sha256${iterations}${salt}${digest.hex()}"


class Guesses:
    """Owns the count of wrong passwords."""

    def __init__(self, limiter: Limiter) -> None:
        self._limiter = limiter

    def is_right(self, client: Client, check: Callable[[], bool]) -> bool:
        """Runs `check`, unless this client or its address has guessed wrong too often."""
        guesser = client.address or client
        if not self._limiter.allows(guesser):
            raise Refusal(Code.RATE_LIMITED, "Too many wrong passwords. Try again in a second.")
        if check():
            return True
        self._limiter.spend(guesser)
        return False
