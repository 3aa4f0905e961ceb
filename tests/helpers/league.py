"""Submissions and ended games for the tests of leagues."""

import csv
from contextlib import closing, contextmanager
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from random import Random
from urllib.parse import unquote

from attrs import evolve

import vabanque
from tests.helpers.processes import SAMPLES
from vabanque_client.arena.entrants import read_entrants
from vabanque_client.arena.league.folder import open_store
from vabanque_client.arena.league.league import League
from vabanque_client.arena.league.versions import VersionTracker
from vabanque_client.arena.output import WriteErrors
from vabanque_client.arena.play.conduct import Conduct, Fault, FaultKind
from vabanque_client.arena.play.job import Outcome
from vabanque_client.arena.results import game_of
from vabanque_protocol.games.record import load_record

BOT = "class Bot:\n    def move(self, turn):\n        return turn.legal[0]\n"
LEAGUE = Path("L")
SETTINGS = {"game": "riffifi", "players": 3, "options": {"rounds": 1}}


@contextmanager
def opened(*arguments, folder=LEAGUE, killed=False, errors=None, on_copies=False):
    with closing(open_store(folder, create=True)) as store:
        if not store.settings():
            store.save_settings(SETTINGS)
        entrants = read_entrants(arguments)
        tracker = VersionTracker(store, folder, entrants, on_copies)
        league = League(folder, store, tracker, entrants, errors or WriteErrors())
        yield league
        if not killed:
            league.finish()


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


@cache
def _played(seed):
    bots = ["greedy", "random", "random"]
    return load_record(vabanque.play("riffifi", bots, options={"rounds": 1}, seed=seed).record)


def crashed(error, line=9, file="/home/prof/class/x/bot.py"):
    """The conduct of a seat whose Python raised an error."""
    trace = f'Traceback (most recent call last):\n  File "{file}", line {line}, in move\n{error}'
    fault = Fault(FaultKind.EXITED, "it exited with status 1 before the game's end")
    return Conduct(fault, True, error_output=trace, log="[step 1] thinking\n" * 99 + trace)


def add_game(league, lineup, conduct=None, seed=0):
    """Adds a game for three. `conduct` is by seat; a trouble begins with the seat's third move."""
    record, seats = _played(seed), [(conduct or {}).get(seat, Conduct()) for seat in range(3)]
    moves = list(record.moves)
    for seat, own in enumerate(seats):
        steps = [step for step, made in enumerate(moves) if made.seat == seat][2:]
        for step in steps if own.disqualified else steps[: own.timeouts]:
            mark = "stand_in" if own.disqualified else "timeout"
            moves[step] = evolve(moves[step], **{mark: True})
    ended = Outcome(evolve(record, moves=moves, names=list(map(str, lineup))), seats)
    league.add(game_of(lineup, ended), ended)


def add_games(league, count):
    """Adds games between random entrants, of which the earlier ones mostly get the best seat."""
    rng = Random(count)
    for _ in range(count):
        add_game(league, sorted(rng.sample(list(league.playing), 3)), seed=rng.randrange(6))


class Page(HTMLParser):
    """A parsed page: its tags, each text with its tag, and the files that it links to."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.texts, self.files, self._read = html, [], [], [], []
        self._is_code = False
        self.feed(html)
        self.text = " ".join("".join(self._read).split())

    @classmethod
    def at(cls, path):
        return cls(Path(path).read_text(encoding="utf-8-sig"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self._is_code = tag in ("script", "style")
        links = [value for key, value in attributes if key.endswith(("href", "src"))]
        self.files += [Path(unquote(link)) for link in links if not link.startswith("#")]

    def handle_data(self, text):
        if not self._is_code:
            self.texts.append((self.tags[-1] if self.tags else "", text.strip()))
            self._read.append(text)


def by_entrant(path="out.csv"):
    return {row["entrant"]: row for row in rows(path)}


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
