"""This module manages one training run and its files."""

import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from attrs import Factory, define
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from vabanque_client.bots.strategies import expert_of
from vabanque_client.bots.strategies.course import Course, Rival
from vabanque_client.bots.strategies.network import Weights, Widths, shapes
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import GAMES, Setup
from vabanque_system import open_files

from . import lineups, rollout
from .exploiters import Exploiters
from .files import read_weights, write_outputs
from .growth import grown, random_weights
from .learner import COPYING, Learner, Schedule
from .lineups import EXPLOITER, FROZEN, MAIN, RETIRED, SCRIPTED, Lineups, Styles
from .samples import Samples
from .tensors import network_of

_SAVE_EVERY = 30  # seconds
_SEATS = 3072  # in an update's games of one size
_RATE = 0.0012, 0.00003
# A network that only measures how far another can be exploited has nothing to hide.
_PROBING = Schedule(rate=(0.004, 0.00005), entropy=(0.02, 0.002), chunks=2)
_SMALL = Widths(pair=16, item=64, context=96, blocks=2, reads_rivals=False)  # for the playouts
_DISTILLED = 0.15  # the last share of a run, in which the playouts' network copies the learner
_DISTILLING = Schedule(rate=(0.003, 0.00005), entropy=(0, 0), chunks=2)


@define
class Run:
    """This is the state of a training run, which is pickled as its checkpoint."""

    game: str
    course: Course
    learner: Learner
    student: Learner | None  # the playouts' small network, which a run `against` a rival lacks
    styles: Styles
    frozen: Weights | None  # a rival's
    exploiters: Exploiters | None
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
        shapes_of = partial(shapes, course.model.inputs(seen), course.outputs, secrets)

        def first_weights(path: Path | None, widths: Widths = course.widths) -> Weights:
            layers = shapes_of(widths)
            if not path:
                return random_weights(layers, course.rng)
            return grown(read_weights(path, layers), layers, course.rng)

        frozen, shipped = against or rival, course.model.playout_weights
        schedule, student = _PROBING, None
        if not against:
            small = first_weights(shipped if shipped.exists() else None, _SMALL)
            schedule = Schedule(_RATE, course.entropy, chunks=6)
            student = Learner(small, _DISTILLING, COPYING)
        return cls(
            game,
            course,
            Learner(first_weights(start_from), schedule.after(skip)),
            student,
            Styles(course),
            read_weights(frozen, shapes_of(course.widths)) if frozen else None,
            Exploiters(first_weights(exploiter)) if exploiter else None,
        )

    @property
    def plays_itself(self) -> bool:
        """Whether it learns by self-play, or else only against the frozen rivals."""
        return self.student is not None

    @property
    def _retired(self) -> list[Weights]:
        return self.exploiters.retired if self.exploiters else []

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
        """Play a batch of games at each table, learn from them all, and add a row to the curve."""
        began, course = time.process_time(), self.course
        tables, wins = zip(*(self._play(*table) for table in self._tables()), strict=True)
        losses = self.learner.update(course, tables, done)
        if self.student and (late := 1 - (1 - done) / _DISTILLED) >= 0:
            self.student.update(course, tables, late)
        self.moves += sum(int(samples.learns.sum()) for samples in tables)
        self.seconds += time.process_time() - began
        row = {"minutes": self.seconds / 60, "moves": self.moves}
        self.curve.append(row | wins[0] | losses | course.adapt())

    def _play(self, setup: Setup, seated: Lineups) -> tuple[Samples, dict[str, float]]:
        """Play, and let the rivals learn. Return the learner's samples, and shares of the wins."""
        samples, shares = rollout.play(self.course, self._cast(), setup, seated)
        self.styles.breed(seated, shares)
        watched = {"share": seated.alone_among(SCRIPTED if self.plays_itself else FROZEN)}
        if self.frozen and self.plays_itself:
            watched["rival"] = seated.alone_among(FROZEN)
        if self.exploiters and (exploits := seated.players == EXPLOITER).any():
            self.exploiters.update(self.course, samples[EXPLOITER])
            watched["exploiter"] = exploits
        return samples[MAIN], {name: float(shares[own].mean()) for name, own in watched.items()}

    def _cast(self) -> rollout.Cast:
        course, learners = self.course, [self.learner]
        rivals: dict[int, Rival] = {SCRIPTED: course.scripted}
        if self.frozen:
            rivals[FROZEN] = rollout.frozen(course.model, self.frozen, course.rng)
        if self.exploiters:
            learners.append(self.exploiters.learner)
        if self._retired:
            retired = self._retired[course.rng.integers(len(self._retired))]
            rivals[RETIRED] = rollout.frozen(course.model, retired, course.rng)
        return rollout.Cast([network_of(learner.weights) for learner in learners], rivals)

    def _tables(self) -> list[tuple[Setup, Lineups]]:
        """Return the setups and lineups of one update, those for four players first."""
        draw = self.styles.draw
        if not self.plays_itself:
            return [(Setup.of(self.game, 4, {}), lineups.against(FROZEN, draw(4, _SEATS // 3)))]
        others = [n for n in GAMES[self.game].player_counts if n != 4]
        exploited = _SEATS // 6 if self.exploiters else 0
        return [self._table(4, exploited), self._table(others[len(self.curve) % len(others)])]

    def _table(self, players: int, exploited: int = 0) -> tuple[Setup, Lineups]:
        rng, styles = self.course.rng, self.styles.draw(players, _SEATS // players + exploited)
        mix = self.course.mix if self.frozen else self.course.mix._replace(sparring=0)
        seated = lineups.mixed(styles, rng, mix, exploited)
        if self._retired:
            seated = lineups.with_retired(seated, rng)
        return self.course.setup(players), lineups.with_gambits(seated, rng)

    def _save(self, folder: Path) -> list[str]:
        """Save the checkpoint or raise `OSError`. Then write the outputs, and return any errors."""
        torch.save(self, folder / "checkpoint.new")
        open_files.replace(folder / "checkpoint.new", folder / "checkpoint.pt")
        networks = {"weights.npz": self.learner.average}
        if self.student:
            networks["playouts.npz"] = self.student.average
        return write_outputs(folder, networks, self.curve)
