"""This module hashes and checks rooms' passwords, and limits the guessing of any password."""

import hashlib
import hmac
import secrets
from collections import OrderedDict
from collections.abc import Callable, Hashable

from attrs import frozen

from vabanque_protocol.errors import Code, Refusal

from ..clients.background import Postponed, Retry, ThreadJob, ThreadQueue
from ..clients.client import Client
from ..rate_limit import Limiter

_SCRYPT = "scrypt$16384$8$1"  # N, r and p: 16 MiB, and about 50 ms
_REMEMBERED = 4096


@frozen
class GuessLimiter:
    """This rate limiter counts each guesser's wrong passwords and link codes."""

    _limiter: Limiter

    def allows(self, guesser: Hashable) -> bool:
        return self._limiter.allows(guesser)

    def check(self, guesser: Hashable, what: str = "passwords") -> None:
        """Raise `Refusal` if the guesser has been wrong too often."""
        if not self.allows(guesser):
            raise Refusal(Code.RATE_LIMITED, f"Too many wrong {what}. Try again in a second.")

    def count(self, guesser: Hashable, is_right: bool, what: str = "passwords") -> bool:
        """Count a guess, and return `is_right`. Past the limit, refuse even a right guess."""
        self.check(guesser, what)
        if not is_right:
            self.count_wrong(guesser)
        return is_right

    def count_wrong(self, guesser: Hashable) -> None:
        self._limiter.charge(guesser)


def guesser_of(client: Client) -> Hashable:
    """Return whom a wrong password counts against: the address or, on loopback, the client."""
    return client.address or client


class RoomLocks:
    """This service hashes rooms' passwords on a thread, so its methods may raise `Postponed`.

    It caches a fast digest of each password that is known to be right. That lives in memory alone,
    and spares everyone after the first the slow hash.
    """

    def __init__(self, guesses: GuessLimiter, background: ThreadQueue) -> None:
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
            """Record the outcome at once, so that the next job sees it."""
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

            self._background.submit(ThreadJob(client, is_needed, work, done))

        return Postponed(start)

    def _remember(self, lock: str, password: str) -> None:
        self._known[lock] = self._digest(password)
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)

    def _digest(self, password: str) -> bytes:
        return hmac.digest(self._key, password.encode(), "sha256")


def _hash(method: str, password: str) -> str:
    """Hash a password.

    `method` names the function, its costs and the salt, and starts the result.
    """
    name, *costs, salt = method.split("$")
    if name == "scrypt":
        n, r, p = map(int, costs)
        digest = hashlib.scrypt(password.encode(), salt=salt.encode(), n=n, r=r, p=p, dklen=32)
    else:  # what version 1 of the database holds
        digest = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), int(costs[0]))
    return f"{method}${digest.hex()}"
