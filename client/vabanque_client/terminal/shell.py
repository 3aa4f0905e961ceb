"""The shell holds the current screen, and dispatches typed lines."""

import re
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

import trio

from vabanque_protocol.text import fold, listing, printable

from .boards import BOARDS
from .errors import UnknownWord, UserError, suggestion, unknown_name
from .screens.base import Command, Screen, find_command
from .screens.page import Page, sections
from .styled_text import Line, line

LONGEST_LINE = 1000
_ALIASES = {"?": "help", "exit": "quit"}
_TICK = 0.05
_MESSAGE_TIME = 20
_HISTORY_LINES = 200
# `password=WORD`, `join CODE PASSWORD` and a link code.
_MAY_HOLD_SECRET = re.compile(r"password|^(join|watch) ?\S+ \S|^link ")


class _Blank(Screen):
    """This placeholder is shown until the first real screen."""

    def title(self) -> str:
        return "Vabanque"

    def draw(self, width: int, height: int) -> list[Line]:
        return []

    def content_key(self) -> None:
        return None


class Output:
    """The shell notifies a front end through this interface. This base class shows nothing."""

    def changed(self, shell: "Shell") -> None:
        """Refresh the display, which may be out of date."""

    def echo(self, text: str) -> None:
        """Print a message or a log line, if this front end does not draw them."""

    def commands(self, shell: "Shell") -> list[Command]:
        """Return the commands that only this front end has."""
        return []


class Shell:
    """The shell dispatches typed lines to the current screen, whichever front end draws it.

    It also keeps the page over the screen, the message line, the history and background jobs.
    """

    def __init__(
        self, nursery: trio.Nursery, output: Output, paced: bool, now: Callable[[], float]
    ) -> None:
        self.now = now
        self.paced = paced
        self.screen: Screen = _Blank()
        self.page: Page | None = None
        self.message: Line = []
        self.failure = ""  # printed after the terminal is restored
        self.jobs = 0
        self.unicode = True  # whether the front end shows more than ASCII
        self.piped = False  # whether a script gives the lines, rather than a person
        self.server_commands: Callable[[], list[Command]] = list  # for all of a server's screens
        # A hook that wraps quitting by key or command, so that it can ask for confirmation first.
        self.guard_quit: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        self.history: deque[str] = deque(maxlen=_HISTORY_LINES)  # never an answer to a question
        self._output = output
        self._nursery = nursery
        self._said_at = 0.0
        self._warned = self._has_problem = False
        self._is_refusal = False  # the message answers a line or a key at this screen

    @property
    def top(self) -> Screen:
        return self.page or self.screen

    @property
    def shown_room(self) -> str | None:
        return self.screen.room_code

    def changed(self) -> None:
        self._output.changed(self)

    def show(self, screen: Screen) -> None:
        if screen is not self.screen:
            self.screen.set_shown(False)
            screen.set_shown(True)
            if self._is_refusal:
                self.clear()
        self.screen, self.page = screen, None
        self.changed()

    def show_page(self, title: str, text: list[Line], from_end: bool = False) -> None:
        self.page = Page(title, text, lambda: self.show(self.screen), from_end)

    def say(self, text: str, problem: bool = False) -> None:
        if problem or not self._has_problem:
            self.message = line(text, "problem" if problem else "strong")
            self._said_at, self._has_problem, self._is_refusal = self.now(), problem, False
        self.echo(text)
        self.changed()

    def clear(self) -> None:
        self.message = []
        self._warned = self._has_problem = self._is_refusal = False

    def clear_note(self) -> None:
        """Clear a note or a refusal, but keep any other error message."""
        if self._is_refusal or not self._has_problem:
            self.clear()

    def echo(self, text: str) -> None:
        self._output.echo(printable(text))

    def spawn(self, job: Callable[[], Awaitable[None]], waited_for: bool = True) -> None:
        """Run a job in the background. If `waited_for`, the plain mode reads no line meanwhile."""

        async def run() -> None:
            try:
                await job()
            except UserError as refusal:
                self.say(str(refusal), problem=True)
            finally:
                if waited_for:
                    self.jobs -= 1
                self.changed()

        if waited_for:
            self.jobs += 1
        self._nursery.start_soon(run)

    def quit(self, failure: str = "") -> None:
        self.failure = failure
        self._nursery.cancel_scope.cancel()

    def interrupt(self, warning: str, key: str) -> None:
        """Handle Ctrl-C or Ctrl-D: quit, or show the warning and ask for the key again."""
        self.guard_quit(partial(self._warn_or_quit, warning, key))

    def _warn_or_quit(self, warning: str, key: str) -> None:
        if warning and not self._warned:
            self.say(f"{warning} Press {key} again to quit.", problem=True)
            self._warned = True
        else:
            self.quit()

    def commands(self) -> list[Command]:
        own = self.screen.commands()
        if self.page:
            own = self.page.commands() + [c for c in own if c.key != "escape" and c.word != "back"]
        if self.screen.takes_any_text:
            return own
        words = {command.word for command in own}
        return [
            *own,
            *(command for command in self.server_commands() if command.word not in words),
            *self._output.commands(self),
            Command("help", "shows this; so does ?", lambda _: self._help()),
            Command("rules [GAME]", "shows all the rules", self._rules),
            Command("quit", "ends the program; so does Ctrl-C", self._quit_typed),
        ]

    def enter(self, typed: str) -> bool:
        """Handle a typed line. Return False if it was refused, and should stay for correction."""
        if self.screen.takes_any_text:
            return self.attempt(lambda: self.screen.handle_text(typed))
        if len(typed) > LONGEST_LINE:
            self._refuse(f"That line is too long: the most is {LONGEST_LINE} characters.")
            return False
        accepted = self._run(_ALIASES.get(fold(typed), typed.strip()) or self.top.selected)
        is_new = typed.strip() and not (self.history and self.history[-1] == typed)
        # A refused line may be a password at the wrong prompt.
        if accepted and is_new and not _MAY_HOLD_SECRET.search(fold(typed)):
            self.history.append(typed)
        return accepted

    def _run(self, typed: str) -> bool:
        if not typed:
            return True
        found = find_command(self.commands(), typed)
        self.page = None
        if found:
            command, rest = found
            return self.attempt(lambda: command.run(rest))
        return self.attempt(lambda: self.screen.handle_text(typed))

    def attempt(self, action: Callable[[], object]) -> bool:
        self.clear()
        try:
            action()
        except UnknownWord as refusal:
            parts = refusal.cause, self.suggest(refusal.word), refusal.advice
            self._refuse(" ".join(filter(None, parts)))
            return False
        except UserError as refusal:
            self._refuse(str(refusal))
            return False
        self.changed()
        return True

    def suggest(self, word: str) -> str:
        """Return a question that names the command or move which a word may have meant."""
        known = [*(command.word for command in self.commands()), *self.screen.known_words()]
        return suggestion(word, known)

    async def run_ticks(self) -> None:
        while True:
            await trio.sleep(_TICK)
            if self.message and self.now() - self._said_at > _MESSAGE_TIME:
                self.clear()
                self.changed()
            if self.screen.tick():
                self.changed()

    def _refuse(self, text: str) -> None:
        self.say(text, problem=True)
        self._is_refusal = True

    def _quit_typed(self, _: str) -> None:
        self.guard_quit(self.quit)

    def _help(self) -> None:
        words = [line(f"{c.usage:15} ", "strong") + line(c.help) for c in self.commands()]
        self.show_page("Help", sections(self.screen.help()) + words)

    def _rules(self, typed: str) -> None:
        wanted = fold(typed) or self.screen.game
        if wanted and wanted not in BOARDS:
            raise unknown_name(wanted, BOARDS, f"There are rules for {listing(BOARDS, 'and')}.")
        text: list[Line] = []
        for board in [BOARDS[wanted]] if wanted else BOARDS.values():
            text += [line(board.title, "turn"), [], *sections(list(board.rules.items()))]
        self.show_page("Rules", text)
