"""Room passwords as they are stored, and the limit on guessing any password."""

import hashlib
import hmac
import secrets
from collections import OrderedDict
from collections.abc import Callable, Hashable

from vabanque_protocol.errors import Code, Refusal

from ..clients.background import Background, Job, Postponed, Retry
from ..clients.client import Client
from ..rate_limit import Limiter

_SCRYPT = "scrypt$16384$8$1"  # N, r and p: 16 MiB, and about 50 ms
_REMEMBERED = 4096


class Guesses:
    """Owns the count of wrong passwords and link codes, for each guesser."""

    def __init__(self, limiter: Limiter) -> None:
        self._limiter = limiter

    def allows(self, guesser: Hashable) -> bool:
        return self._limiter.allows(guesser)

    def check(self, guesser: Hashable, what: str = "passwords") -> None:
        """Raises `Refusal` for one who has guessed wrong too often."""
        if not self.allows(guesser):
            raise Refusal(Code.RATE_LIMITED, f"Too many wrong {what}. Try again in a second.")

    def count(self, guesser: Hashable, is_right: bool, what: str = "passwords") -> bool:
        """Returns `is_right`. Past the limit it raises `Refusal`, for a right guess too."""
        self.check(guesser, what)
        if not is_right:
            self.count_wrong(guesser)
        return is_right

    def count_wrong(self, guesser: Hashable) -> None:
        self._limiter.charge(guesser)


def guesser_of(client: Client) -> Hashable:
    """Whom a wrong password counts against: the address or, on loopback, the client."""
    return client.address or client


class RoomLocks:
    """Makes and tries the hashes that lock rooms, off the event loop: both may raise `Postponed`.

    It owns a quick digest of each password that is known to be right. That lives in memory alone,
    and spares everyone after the first the slow hash.
    """

    def __init__(self, guesses: Guesses, background: Background) -> None:
        self._guesses = guesses
        self._background = background
        self._key = secrets.token_bytes(32)
        self._known: OrderedDict[str, bytes] = OrderedDict()

    def lock_with(self, client: Client, password: str) -> str:
        if client.hashed is None:
            method = f"{_SCRYPT}${secrets.token_hex(16)}"
            raise self._hash_later(client, method, password, lambda: True, lambda: None)
        self._remember(client.hashed, password)
        return client.hashed

    def opens(self, client: Client, lock: str, password: str) -> bool:
        if client.hashed is not None:
            return hmac.compare_digest(client.hashed, lock)
        guesser = guesser_of(client)
        if known := self._known.get(lock):
            return self._guesses.count(guesser, hmac.compare_digest(known, self._digest(password)))
        self._guesses.check(guesser)

        def is_needed() -> bool:
            return lock not in self._known and self._guesses.allows(guesser)

        def judge() -> None:
            """At once, so that the next job sees it."""
            if client.hashed == lock:
                self._remember(lock, password)
            elif client.hashed is not None:
                self._guesses.count_wrong(guesser)

        raise self._hash_later(client, lock.rpartition("$")[0], password, is_needed, judge)

    def _hash_later(
        self,
        client: Client,
        method: str,
        password: str,
        is_needed: Callable[[], bool],
        then: Callable[[], None],
    ) -> Postponed:
        def work() -> None:
            client.hashed = _hash(method, password)

        def start(retry: Retry) -> None:
            def done() -> None:
                then()
                retry()

            self._background.submit(Job(client, is_needed, work, done))

        return Postponed(start)

    def _remember(self, lock: str, password: str) -> None:
        self._known[lock] = self._digest(password)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)

    def _digest(self, password: str) -> bytes:
        return hmac.digest(self._key, password.encode(), "sha256")


def _hash(method: str, password: str) -> str:
    """`method` names the function, its costs and the salt, and is the start of the result."""
    name, *costs, salt = method.split("$")
    if name == "scrypt":
        n, r, p = map(int, costs)
        digest = hashlib.scrypt(password.encode(), salt=salt.encode(), n=n, r=r, p=p, dklen=32)
    else:  # what version 1 of the database holds
        digest = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), int(costs[0]))
    return f"{method}${digest.hex()}"
