"""This module navigates between the screens of one ended game: its replay, reviews and retries."""

from collections.abc import Callable
from functools import cache, partial

import trio

from vabanque_protocol.games.record import Record

from ...bots.offline import HouseBot
from ...review.api import review_with_progress
from ..screens.replay import Replay, ReplayActions
from ..screens.review.mistake import MistakeScreen
from ..screens.review.overview import Overview, ReviewActions
from ..screens.review.progress import ProgressScreen
from ..screens.review.retry import RetryActions, RetryScreen
from ..screens.review.seats import SeatMenu
from ..screens.review.words import ReviewWords, names_in_reasons, whose
from ..settings import LEVELS
from ..shell import Shell
from ..state.offline import OfflineGame
from ..state.recorded import RecordedGame
from .hints import give_hint, recorded_hint, require_expert

RECORDED_SCREENS = (Replay, SeatMenu, ProgressScreen, Overview, MistakeScreen, RetryScreen)


class RecordNavigator:
    """This navigator opens the screens of one ended game: its replay, reviews and retries.

    Closing the replay or the review returns to the other if that was opened first.
    """

    def __init__(
        self,
        game: RecordedGame,
        shell: Shell,
        level: Callable[[str], str],
        leave: Callable[[], None],
    ) -> None:
        """Set up the replay. `level` parses a typed bot level, or returns the saved one."""
        self._game = game
        self._shell = shell
        self._level = level
        self._leave = leave
        self._overview: Overview | None = None
        self._began_with_replay = False
        actions = ReplayActions(self._hint, self._retry_replay, self.review, self._close_replay)
        self._replay = Replay(game, actions)

    def replay(self) -> None:
        self._began_with_replay = True
        self._shell.show(self._replay)

    def review(self, typed: str) -> None:
        """Review the seat that was typed, or else the player's own, or else ask which."""
        game, screen = self._game, self._shell.screen
        in_review = isinstance(screen, Overview | MistakeScreen)
        if typed:
            self.review_seat(game.seat_named(typed))
        elif game.own_seat is not None and not in_review:
            self.review_seat(game.own_seat)
        else:
            back = partial(self._shell.show, screen) if in_review else self._close_review
            self._shell.show(SeatMenu(game, self.review_seat, back))

    def review_seat(self, seat: int) -> None:
        require_expert(self._game.record.game)
        if seat in self._game.reviews:
            self._show_review(seat)
            return
        scope = trio.CancelScope()
        screen = ProgressScreen(
            self._game.record.game, whose(self._game, seat), scope.cancel, self._close_review
        )
        self._shell.show(screen)
        self._shell.spawn(partial(self._compute_review, seat, screen, scope), waited_for=False)

    async def _compute_review(
        self, seat: int, screen: ProgressScreen, scope: trio.CancelScope
    ) -> None:
        game, shell = self._game, self._shell

        def advance(done: int, total: int) -> None:
            if (news := screen.advance(done, total)) and shell.screen is screen:
                shell.echo(news)
            shell.changed()

        def progress(done: int, total: int) -> None:
            trio.from_thread.check_cancelled()
            trio.from_thread.run_sync(advance, done, total)

        names = names_in_reasons(game.board)
        work = partial(review_with_progress, game.positions, seat, names=names, progress=progress)
        with scope:
            game.reviews[seat] = await trio.to_thread.run_sync(work, abandon_on_cancel=True)
        if shell.screen is screen:
            page = shell.page
            self._show_review(seat)
            shell.page = page  # whoever reads the help meanwhile goes on reading

    def _show_review(self, seat: int) -> None:
        words = ReviewWords(self._game, self._game.reviews[seat])

        def show_overview() -> None:
            self._shell.show(overview)

        def show_mistake(place: int) -> None:
            overview.cursor = (place, 0)
            show_log = partial(self._shell.show_page, "Log", from_end=True)
            inner = actions._replace(back=show_overview)
            self._shell.show(MistakeScreen(words, place, inner, show_log))

        retry = partial(self._retry, seat, show_overview)
        actions = ReviewActions(
            show_mistake, retry, self._replay_from, self.review, self._close_review
        )
        self._overview = overview = Overview(words, actions)
        show_overview()

    def _close_review(self) -> None:
        if self._began_with_replay:
            self._shell.show(self._replay)
        else:
            self._leave()

    def _replay_from(self, moves: int) -> None:
        self._replay.go_to_turn(moves)
        self._shell.show(self._replay)

    def _close_replay(self) -> None:
        if self._overview and not self._began_with_replay:
            self._shell.show(self._overview)
        else:
            self._leave()

    def _hint(self, moves: int) -> None:
        async def ask() -> None:
            hints = self._replay.hints
            if moves not in hints:
                hints[moves] = await recorded_hint(self._game, moves)
            if self._shell.screen is self._replay:
                self._shell.echo(hints[moves])

        if not self._shell.jobs:  # else the key was pressed twice
            self._shell.spawn(ask)

    def _retry_replay(self, moves: int, typed: str) -> None:
        seat = self._game.own_seat
        if seat is None:
            seat = self._game.positions.turn(moves).seat
        self._retry(seat, partial(self._shell.show, self._replay), moves, typed)

    def _retry(self, seat: int, back: Callable[[], None], moves: int, typed: str) -> None:
        record, shell, level = self._game.record, self._shell, self._level(typed)
        made = [m.played for m in record.moves[:moves]]
        game = OfflineGame(record.setup, record.deals, made, self._game.names, seat, shell)

        @cache
        def ended() -> RecordedGame:
            return RecordedGame(Record.of(game.setup, game.match, record.names), own_seat=seat)

        def review(typed: str) -> None:
            RecordNavigator(ended(), shell, self._level, partial(shell.show, screen)).review(typed)

        actions = RetryActions(
            hint=lambda: shell.spawn(partial(give_hint, game.room, shell.say)),
            again=partial(self._retry, seat, back, moves),
            review=review,
            back=back,
        )
        where = "" if seat == self._game.own_seat else f" in {whose(self._game, seat)} seat"
        game.room.note(f"You play on from move {moves + 1}{where}, against {level} bots.", "strong")
        reviewed = self._game.reviews[seat].moves if seat in self._game.reviews else []
        for move in reviewed:
            if move.step == moves and move.loss:
                game.room.note(f"The expert's move here: {game.room.board.command(move.best)}.")
        real_score = self._game.board.score(record.scores[seat])
        screen = RetryScreen(game, HouseBot(LEVELS[level]).move, shell, actions, real_score)
        shell.show(screen)
