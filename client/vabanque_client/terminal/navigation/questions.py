"""This module asks a question in place of the current screen, and then goes back to it."""

from collections.abc import Callable
from functools import partial

from ..screens.questions import Ask, Consent
from ..shell import Shell


def confirm(shell: Shell, word: str, text: str, run: Callable[[], None]) -> None:
    """Say what would happen, and call `run` once the player has typed the word."""
    back = partial(shell.show, shell.screen)

    def agreed() -> None:
        back()
        run()

    shell.show(Consent("Are you sure?", [text], word, agreed, back, unanswered=""))


def ask_password(shell: Shell, place: str, refusal: str, use: Callable[[str], None]) -> None:
    back = partial(shell.show, shell.screen)

    def answered(password: str) -> None:
        use(password)
        back()

    shell.show(Ask("Password", f"What is the password of {place}?", answered, back, secret=True))
    shell.say(refusal, problem=True)
