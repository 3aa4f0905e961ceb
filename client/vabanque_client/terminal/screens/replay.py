"""Steps through an ended game with its secrets open."""

from collections.abc import Callable

from vabanque_protocol.games.record import Record
from vabanque_protocol.text import isolate, printable, tidy

from ..boards import BOARDS
from ..boards.base import Roster, Scene
from ..errors import UserError
from ..styled_text import Line, line, paragraphs, shorten, text_of
from .base import Command, Screen
from .results import results, with_log


class Replay(Screen):
    """Owns every scene of a recorded game, and which of them is shown."""

    def __init__(self, record: Record, back: Callable[[], None]) -> None:
        self.game = record.game
        self._record = record
        self._back = back
        names = [shorten(isolate(printable(tidy(name[:100]))), 48) or "?" for name in record.names]
        self._board = BOARDS[record.game](Roster(names), record.options)
        self._forfeits = {
            forfeit.seat: f"{names[forfeit.seat]} forfeited: {printable(forfeit.reason[:300])}"
            for forfeit in record.forfeits or ()
        }
        self._steps: list[tuple[int, Scene]] = []
        for match, events in record.replay():
            game, position = match.game, match.position
            known = {seat: game.private(position, seat) for seat in range(record.players)}
            scenes = self._board.scenes(events, Scene(game.view(position), match.to_move, known))
            self._steps += [(match.step, s) for s in scenes if s.words or s is scenes[-1]]
        self._at = 0  # one past the last step shows the results

    def arrows(self) -> str:
        return "←→ step · ↑↓ round"

    def title(self) -> str:
        return f"Replay · {self._board.title} · {self._board.heading(self._now[1])}"

    def corner(self) -> str:
        return f"move {self._now[0]} of {len(self._record.moves)}"

    def draw(self, width: int, height: int) -> list[Line]:
        if self._at == len(self._steps):
            top = self._results(width)
        else:
            top = self._board.draw(self._now[1], width, height, None)
        log = [words for _, scene in self._steps[: self._at + 1] for words in scene.words]
        return with_log(top, map(line, [*self._opening(), *log]), width, height)

    def describe(self) -> list[str]:
        if self._at == len(self._steps):
            return [" ".join(text_of(row).split()) for row in self._results(1000) if row]
        scene = self._now[1]
        return [self.corner(), *self._opening(), *scene.words, *self._board.describe(scene)]

    def moment(self) -> object:
        return self, self._at

    def prompt(self) -> Line:
        return line("Enter steps on. Or type previous, go N, first, end or back.")

    def commands(self) -> list[Command]:
        return [
            Command("next", "steps on", lambda _: self._go(self._at + 1)),
            Command("previous", "steps back", lambda _: self._go(self._at - 1)),
            Command("go N", "goes to a move", self._go_to_move),
            Command("first", "goes to the start", lambda _: self._go(0)),
            Command("end", "shows the scores", lambda _: self._go(len(self._steps))),
            Command("back", "closes the replay", lambda _: self._back(), "escape"),
        ]

    def choices(self) -> list[list[str]]:
        return [["next"]]

    def help(self) -> list[tuple[str, str]]:
        return list(self._board.rules.items())

    def arrow(self, down: int, right: int) -> None:
        if right:
            self._go(self._at + right)
            return
        wanted = self._now[1].view["round"] + down
        rounds = (i for i, (_, scene) in enumerate(self._steps) if scene.view["round"] >= wanted)
        self._go(next(rounds, len(self._steps)))

    @property
    def _now(self) -> tuple[int, Scene]:
        return self._steps[min(self._at, len(self._steps) - 1)]

    def _opening(self) -> list[str]:
        return [] if self._at else list(self._forfeits.values())

    def _results(self, width: int) -> list[Line]:
        record, forfeited = self._record, self._forfeits.keys()
        rows = results(self._board, record.scores, record.winners, forfeited=forfeited)
        return rows + [line("  ") + row for row in paragraphs(self._forfeits.values(), width - 4)]

    def _go(self, index: int) -> None:
        self._at = max(0, min(index, len(self._steps)))

    def _go_to_move(self, typed: str) -> None:
        moves = [str(move) for move, _ in self._steps]
        if typed not in moves:
            raise UserError(f"Type go and a move from 0 to {moves[-1]}.")
        self._go(moves.index(typed))
