"""This module generates a league's CSV files, records and logs from its database."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from vabanque_protocol.games.record import Record
from vabanque_protocol.text import spreadsheet_text
from vabanque_protocol.validation import structure

from ...files import remove_drafts, write_atomically
from ..output import WriteErrors, log_name, record_name, warn
from ..results import GameResult
from ..standings import csv_text
from .folder import GAMES, GRADES, LOGS, RECORDS
from .store import LeagueStore, Version

_BOM = "\ufeff"  # tells a spreadsheet that the file is UTF-8
_GAME_COLUMNS = ("game", "seat", "entrant", "score", "win", "forfeit")


class LeagueFiles:
    """This class writes a league's tables, records and logs. It reports failures to `errors`."""

    def __init__(
        self,
        folder: Path,
        store: LeagueStore,
        versions: Sequence[Version],
        labels: Sequence[str],
        errors: WriteErrors,
    ) -> None:
        self.folder = folder
        self._store = store
        self._game: str = store.settings()["game"]
        self._versions = versions
        self._labels = labels
        self._cells = [spreadsheet_text(label) for label in labels]
        self._errors = errors

    def record(self, number: int) -> Path:
        return self.folder / RECORDS / record_name(self._game, number)

    def log(self, number: int, seat: int, entrant: int) -> Path:
        name = log_name(record_name(self._game, number), seat)
        return self.folder / LOGS / self._versions[entrant].logs / name

    def write(self, name: str, text: str) -> None:
        with self._errors.writing(self.folder / name):
            write_atomically(self.folder / name, text if name.endswith(".json") else _BOM + text)

    def make_folder(self, name: str) -> bool:
        """Make a folder, or clear one of a killed run's drafts. Return whether it can be used."""
        with self._errors.writing(self.folder / name):
            (self.folder / name).mkdir(exist_ok=True)
            remove_drafts(self.folder / name)
            return True
        return False

    def write_grades(self, text: str) -> None:
        """Write grades.csv. One with other columns is the teacher's own work, so it is kept."""
        path, header = self.folder / GRADES, text.partition("\r")[0].encode()
        with self._errors.writing(path):
            lines = path.read_bytes().splitlines() if path.is_file() else []
            if lines and lines[0].removeprefix(_BOM.encode()) != header:
                names = (path.with_stem(f"grades-kept-{number}") for number in itertools.count(1))
                kept = path.rename(next(name for name in names if not name.exists()))
                warn(f"{path} had columns of your own, so it is kept as {kept.name}.")
            write_atomically(path, _BOM + text)

    def add_game(self, number: int, game: GameResult) -> None:
        """Write the files of a game that has just been stored."""
        self._write_details([number], repairs=False)
        path = self.folder / GAMES
        if path not in self._errors.unresolved:  # after a failure, `repair` rewrites it
            with self._errors.writing(path), path.open("r+b", buffering=0) as file:
                file.seek(0, os.SEEK_END)
                file.write(csv_text(self._rows(number, game)).encode())

    def repair(self, games: int) -> None:
        """Rewrite games.csv, and the records and logs that are missing or out of date."""
        missing = set(self._store.unwritten())
        with self._errors.writing(self.folder):
            for folder in (self.folder / RECORDS, self.folder / LOGS):
                folder.mkdir(exist_ok=True)
            remove_drafts(self.folder)
            remove_drafts(self.folder / RECORDS)
            there = set(os.listdir(self.folder / RECORDS))  # noqa: PTH208
            missing |= {n for n in range(1, games + 1) if record_name(self._game, n) not in there}
        self._write_details(sorted(missing), repairs=True)
        numbered = enumerate(self._store.games(), start=1)
        rows = (row for number, game in numbered for row in self._rows(number, game))
        self.write(GAMES, csv_text(itertools.chain([_GAME_COLUMNS], rows)))

    def _rows(self, number: int, game: GameResult) -> Iterator[Sequence[object]]:
        for seat, result in enumerate(game):
            forfeit = spreadsheet_text(result.fault) if result.forfeited else ""
            label = self._cells[result.entrant]
            yield number, seat, label, result.score, f"{result.win:g}", forfeit

    def _write_details(self, numbers: list[int], repairs: bool) -> None:
        written = []
        with self._errors.writing(self.folder / RECORDS, repairs):
            for number in numbers:
                details = self._store.details(number)
                lineup = [seat.entrant for seat in self._store.game(number)]
                for seat, text in enumerate(details.logs):
                    if text:
                        path = self.log(number, seat, lineup[seat])
                        path.parent.mkdir(parents=True, exist_ok=True)
                        path.write_text(text, encoding="utf-8", errors="replace")
                names = [self._labels[entrant] for entrant in lineup]
                record = evolve(structure(Record, details.record), names=names)
                write_atomically(self.record(number), record.dumps())
                written.append(number)
        self._store.mark_written(written)
