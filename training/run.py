"""One training run, and its files."""

import csv
import time
from pathlib import Path

import numpy as np
import torch
from attrs import Factory, define
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from vabanque_client.bots.strategies import network
from vabanque_client.engine import ENGINES
from vabanque_protocol.games import GAMES, Setup

from . import COURSES, rollout
from .course import Course
from .learner import Learner, first_weights

_SAVE_EVERY = 30  # seconds


@define
class Run:
    """Owns all that a checkpoint holds."""

    game: str
    course: Course
    learner: Learner
    frozen: network.Weights | None  # the rivals', in place of self-play
    seconds: float = 0.0
    moves: int = 0
    curve: list[dict[str, float]] = Factory(list)

    @classmethod
    def begin(
        cls, game: str, seed: int, weights: network.Weights | None, frozen: network.Weights | None
    ) -> "Run":
        course = COURSES[game](np.random.default_rng(seed))
        engine = ENGINES[game].start(course.setup(4), 1, course.rng)
        seen = engine.seen()
        secrets = course.secrets(seen, engine.state.secret[1:].T).shape[1]
        weights = weights or first_weights(course, course.model.inputs(seen), secrets)
        return cls(game, course, Learner(weights), frozen)

    @staticmethod
    def resume(folder: Path) -> "Run | None":
        """A checkpoint is a pickle, so it must be one's own."""
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / "checkpoint.pt"
        return torch.load(path, weights_only=False) if path.exists() else None

    def train(self, folder: Path, minutes: float) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        saved, total = self.seconds, 60 * minutes
        bar = tqdm(total=round(total), initial=round(min(saved, total)), unit="s", disable=None)
        with bar, threadpool_limits(1):
            while self.seconds < total:
                self._update(self.seconds / total)
                bar.set_postfix(moves=f"{self.moves:,}", share=f"{self.curve[-1]['share']:.0%}")
                bar.update(round(min(self.seconds, total)) - bar.n)
                if self.seconds >= min(saved + _SAVE_EVERY, total):
                    self._save(folder)
                    saved = self.seconds
        shares = [row["share"] for row in self.curve[-10:]]
        print(f"{self.moves:,} moves. Alone among its rivals, it lately won {np.mean(shares):.1%}.")

    def _update(self, done: float) -> None:
        """Plays some games and learns from them."""
        course, began = self.course, time.process_time()
        if self.frozen is None:
            other = course.rng.choice([n for n in GAMES[self.game].player_counts if n != 4])
            tables = [
                (course.setup(players), rollout.mixed_lineups(course, players, games))
                for players, games in ((4, 384), (int(other), 640 // int(other)))
            ]
        else:
            rival = rollout.frozen(course.model, self.frozen, course.rng)
            tables = [(Setup.of(self.game, 4, {}), rollout.lineups_against(rival, course, 4, 768))]
        played = [rollout.play(course, self.learner.weights, *table) for table in tables]
        figures = self.learner.update(course, [samples for samples, _ in played], done)
        self.moves += sum(int(samples.learns.sum()) for samples, _ in played)
        self.seconds += time.process_time() - began
        learns, shares = tables[0][1].learns, played[0][1]
        share = float(shares[learns & (learns.sum(axis=0) == 1)].mean())
        row = {"minutes": self.seconds / 60, "moves": self.moves, "share": share}
        self.curve.append(row | figures | course.adapt())

    def _save(self, folder: Path) -> None:
        torch.save(self, folder / "checkpoint.new")
        (folder / "checkpoint.new").replace(folder / "checkpoint.pt")
        network.save(folder / "weights.npz", self.learner.weights)
        with (folder / "curve.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(self.curve[0]))
            writer.writeheader()
            writer.writerows({key: f"{n:.4g}" for key, n in row.items()} for row in self.curve)
