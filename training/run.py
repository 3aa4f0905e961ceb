"""This module manages one training run and its files."""

import time
from pathlib import Path

import numpy as np
import torch
from attrs import Factory, define
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from vabanque_client.bots.strategies import expert_of
from vabanque_client.bots.strategies.course import Course, Rival
from vabanque_client.bots.strategies.network import Weights, shapes
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import GAMES, Setup
from vabanque_system import open_files

from . import lineups, rollout
from .files import read_weights, write_outputs
from .growth import grown, random_weights
from .learner import Learner, Schedule
from .lineups import EXPLOITER, FROZEN, MAIN, SCRIPTED, Lineups, Styles
from .tensors import network_of

_SAVE_EVERY = 30  # seconds
_SEATS = 4096  # in an update's games of one size
_USUAL = Schedule(rate=(0.0015, 0.00005), entropy=(0.025, 0.01))
# A network that only measures how far another can be exploited has nothing to hide.
_PROBING = Schedule(rate=_USUAL.rate, entropy=(0.02, 0.002))
_EXPLOITING = Schedule(rate=(0.001, 0.0005), entropy=(0.01, 0.01))


@define
class Run:
    """This is the state of a training run, which is pickled as its checkpoint."""

    game: str
    course: Course
    learner: Learner
    styles: Styles
    frozen: Weights | None  # a rival's
    plays_itself: bool  # or else it plays only the frozen rivals
    exploiter: Learner | None  # learns to beat three of `learner`, which learns to resist
    seconds: float = 0.0
    moves: int = 0
    curve: list[dict[str, float]] = Factory(list)

    @classmethod
    def begin(
        cls,
        game: str,
        seed: int,
        start_from: Path | None = None,
        against: Path | None = None,
        rival: Path | None = None,
        exploiter: Path | None = None,
        skip: float = 0,
    ) -> "Run":
        """Start a run from optional weights files. A wrong file raises `ValueError`."""
        course = expert_of(game).course(np.random.default_rng(seed))
        engine = ENGINES[game].start(course.setup(4), 1, course.rng)
        seen = engine.seen()
        secrets = course.secrets(seen, engine.state.secret[1:].T).shape[1]
        layers = shapes(course.model.inputs(seen), course.outputs, secrets, course.widths)

        def learner(path: Path | None, schedule: Schedule) -> Learner:
            if not path:
                return Learner(random_weights(layers, course.rng), schedule)
            return Learner(grown(read_weights(path, layers), layers, course.rng), schedule)

        frozen = against or rival
        return cls(
            game,
            course,
            learner(start_from, (_PROBING if against else _USUAL).after(skip)),
            Styles(course),
            read_weights(frozen, layers) if frozen else None,
            not against,
            learner(exploiter, _EXPLOITING) if exploiter else None,
        )

    @staticmethod
    def resume(folder: Path) -> "Run | None":
        """Unpickle the folder's checkpoint, which must be trusted. Raises `ValueError`."""
        path = folder / "checkpoint.pt"
        try:
            return torch.load(path, weights_only=False) if path.exists() else None
        except Exception as error:  # a damaged pickle can raise anything
            raise ValueError(
                f"{path} is damaged, or another release wrote it. "
                "Give another folder, and --start-from with this one's weights.npz."
            ) from error

    def train(self, folder: Path, minutes: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        saved, total = self.seconds, 60 * minutes
        bar = tqdm(total=round(total), initial=round(min(saved, total)), unit="s", disable=None)
        with bar, threadpool_limits(1):
            while self.seconds < total:
                self._update(self.seconds / total)
                bar.set_postfix(moves=f"{self.moves:,}", share=f"{self.curve[-1]['share']:.0%}")
                bar.update(round(min(self.seconds, total)) - bar.n)
                if saved + _SAVE_EVERY <= self.seconds < total:
                    for failure in self._save(folder):
                        bar.write(f"{failure} The training goes on.")
                    saved = self.seconds
        if failures := self._save(folder):
            raise OSError(" ".join([*failures, "Nothing is lost: run the same command again."]))
        shares = [row["share"] for row in self.curve[-10:]]
        print(f"{self.moves:,} moves. Alone among its rivals, it lately won {np.mean(shares):.1%}.")

    def _update(self, done: float) -> None:
        """Learn from one batch of games after another, and add a row to the curve."""
        began = time.process_time()
        figures = [self._learn(*table, done) for table in self._tables()]
        self.seconds += time.process_time() - began
        row = {"minutes": self.seconds / 60, "moves": self.moves}
        self.curve.append(row | figures[0] | self.course.adapt())

    def _learn(self, setup: Setup, seated: Lineups, done: float) -> dict[str, float]:
        """Play the games and learn from them. Return the shares of the wins, and the losses."""
        samples, shares = rollout.play(self.course, self._cast(), setup, seated)
        losses = self.learner.update(self.course, samples[MAIN], done)
        self.moves += int(samples[MAIN].learns.sum())
        self.styles.breed(seated, shares)
        watched = {"share": seated.alone_among(SCRIPTED if self.plays_itself else FROZEN)}
        if self.frozen and self.plays_itself:
            watched["rival"] = seated.alone_among(FROZEN)
        if self.exploiter and (exploits := seated.players == EXPLOITER).any():
            self.exploiter.update(self.course, samples[EXPLOITER], done)
            watched["exploiter"] = exploits
        return {name: float(shares[seats].mean()) for name, seats in watched.items()} | losses

    def _cast(self) -> rollout.Cast:
        course = self.course
        rivals: dict[int, Rival] = {SCRIPTED: course.scripted}
        if self.frozen:
            rivals[FROZEN] = rollout.frozen(course.model, self.frozen, course.rng)
        learners = [self.learner, self.exploiter] if self.exploiter else [self.learner]
        return rollout.Cast([network_of(learner.weights) for learner in learners], rivals)

    def _tables(self) -> list[tuple[Setup, Lineups]]:
        """Return the setups and lineups of one update, those for four players first."""
        course, draw, spars = self.course, self.styles.draw, self.frozen is not None
        if not self.plays_itself:
            return [(Setup.of(self.game, 4, {}), lineups.against(FROZEN, draw(4, _SEATS // 2)))]
        others = [n for n in GAMES[self.game].player_counts if n != 4]
        other = others[len(self.curve) % len(others)]
        exploited = _SEATS // 8 if self.exploiter else 0
        fours = draw(4, _SEATS // 4 + exploited)
        return [
            (course.setup(4), lineups.mixed(fours, course.rng, spars, exploited)),
            (course.setup(other), lineups.mixed(draw(other, _SEATS // other), course.rng, spars)),
        ]

    def _save(self, folder: Path) -> list[str]:
        """Save the checkpoint or raise `OSError`. Then write the outputs, and return any errors."""
        torch.save(self, folder / "checkpoint.new")
        open_files.replace(folder / "checkpoint.new", folder / "checkpoint.pt")
        return write_outputs(folder, self.learner.average, self.curve)
