"""Submissions and ended games for the tests of leagues."""

import csv
from functools import cache
from pathlib import Path

from tests.helpers.processes import SAMPLES
from vabanque_client.arena.play.conduct import Conduct, Fault, FaultKind
from vabanque_client.arena.play.job import Outcome
from vabanque_protocol.games.record import load_record

BOT = "class Bot:\n    def move(self, turn):\n        return turn.legal[0]\n"


def submit(name, files=None):
    folder = Path("class", name)
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in ({"bot.py": BOT} if files is None else files).items():
        (folder / file).parent.mkdir(exist_ok=True)
        (folder / file).write_text(text, encoding="utf-8")
    return str(folder)


@cache
def _record():
    return load_record((SAMPLES / "record-1-riffifi.json").read_text())


def outcome(out=(), log=""):
    """A game for three. The seats that are `out` were disqualified."""
    left = Fault(FaultKind.LEFT, "it left the game")
    conduct = [
        Conduct(left if seat in out else None, seat in out, log=log, peak_mb=31.0)
        for seat in range(3)
    ]
    return Outcome(_record(), conduct)


def by_entrant(path="out.csv"):
    return {row["entrant"]: row for row in rows(path)}


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
