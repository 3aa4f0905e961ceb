"""This module hashes and checks rooms' passwords, and limits the guessing of any password."""

import hashlib
import hmac
import secrets
import unicodedata
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from vabanque_protocol import limits
from vabanque_protocol.errors import Code, Refusal

from ..clients.background import Postponed, Retry, ThreadJob, ThreadQueue
from ..clients.client import Client
from ..rate_limit import Limiters

_SCRYPT = "scrypt$16384$8$1"  # N, r and p: 16 MiB, and about 50 ms
_REMEMBERED = 4096


class Guesser(NamedTuple):
    """A guesser is whoever tries one secret from one place."""

    secret: Hashable  # tells the secrets apart, and is none itself
    place: Hashable
    player: str | None = None  # the id, once a token has proved it


def guesser_of(client: Client, secret: Hashable, player: str | None = None) -> Guesser:
    """Return whom a wrong password counts against. On loopback each client is its own place."""
    return Guesser(secret, client.address or client, player)


class GuessLimiter:
    """This rate limiter counts wrong passwords and link codes, for each secret and place.

    A player's first few tries have a second allowance, so that a neighbour who keeps guessing
    cannot lock them out. The place shares that one too, since new tokens are free.
    """

    def __init__(self, limiters: Limiters) -> None:
        self._all_tries = limiters.new(limits.WRONG_PASSWORDS)
        self._first_tries = limiters.new(limits.WRONG_PASSWORDS)
        self._by_player = limiters.new(limits.FIRST_TRIES)

    def allows(self, guesser: Guesser) -> bool:
        tries = self._first_tries if self._is_first_try(guesser) else self._all_tries
        return tries.allows((guesser.secret, guesser.place))

    def check(self, guesser: Guesser, what: str = "passwords") -> None:
        """Raise `Refusal` if the guesser has been wrong too often."""
        if not self.allows(guesser):
            raise Refusal(Code.RATE_LIMITED, f"Too many wrong {what}. Try again in a second.")

    def count(self, guesser: Guesser, is_right: bool, what: str = "passwords") -> bool:
        """Count a guess, and return `is_right`. Past the limit, refuse even a right guess."""
        self.check(guesser, what)
        if not is_right:
            self.count_wrong(guesser)
        return is_right

    def count_wrong(self, guesser: Guesser) -> None:
        shared = guesser.secret, guesser.place
        self._all_tries.spend(shared)
        if self._is_first_try(guesser):
            self._first_tries.charge(shared)
            self._by_player.charge(guesser)

    def _is_first_try(self, guesser: Guesser) -> bool:
        return guesser.player is not None and self._by_player.allows(guesser)


def composed(password: str) -> str:
    """Return a password with its accents composed, since devices differ in how they send them."""
    return unicodedata.normalize("NFC", password)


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
            raise self._hash_later(
                client, lambda: _hash(method, composed(password)), lambda: True, lambda: None
            )
        self._remember(client.hashed, password)
        return client.hashed

    def opens(self, client: Client, lock: str, password: str) -> bool:
        if client.hashed is not None:
            return hmac.compare_digest(client.hashed, lock)
        guesser = guesser_of(client, lock, client.player_id)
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

        raise self._hash_later(client, lambda: _hash_like(lock, password), is_needed, judge)

    def _hash_later(
        self,
        client: Client,
        compute: Callable[[], str],
        is_needed: Callable[[], bool],
        then: Callable[[], None],
    ) -> Postponed:
        def work() -> None:
            client.hashed = compute()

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
        return hmac.digest(self._key, composed(password).encode(), "sha256")


def _hash_like(lock: str, password: str) -> str:
    """Return `lock` if it is the hash of the password in any form, or else an empty string.

    Released servers hashed a password as it was sent, so a stored lock may be of any form.
    """
    method = lock.rpartition("$")[0]
    forms = dict.fromkeys([composed(password), unicodedata.normalize("NFD", password), password])
    return lock if any(hmac.compare_digest(_hash(method, form), lock) for form in forms) else ""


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
