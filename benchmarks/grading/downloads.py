"""This benchmark times how long the arena takes to read a course's download of 300 students.

It makes a download in Moodle's form and one in Canvas's, with a roster for each. A third of the
students hand in bot.py. A third hand in a zip of a project, with src/, tests, a report, 200 KB of
weights and a virtual environment of 500 files. The rest hand in two files, and one in ten of those
a bot that cannot load. No two bots are the same.

It times a new league of one game, from the command's start to that game's record. That includes
unpacking, and loading each bot once in a process of its own. It exits 1 if that takes 30 s.
Reading alone, without starting any bot, is timed too. So is the whole command, which goes on to
write the pages: see feedback.py for those.
"""

import argparse
import csv
import io
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from random import Random

from vabanque_client.arena.entrants import read_entrants

ARENA = str(Path(sysconfig.get_path("scripts"), "vabanque-arena"))
MOST_SECONDS = 30
BOT = """\
from vabanque import Move, RiffifiTurn

class MyBot:
    def move(self, turn: RiffifiTurn) -> Move:
        return turn.legal[{} % len(turn.legal)]
"""
FORMS = {
    "Moodle": (
        "Zoë {0}_{0}_assignsubmission_file/{1}",
        "Identifier,Full name",
        "Participant {0},Zoë",
    ),
    "Canvas": ("zoë_{0}_9{0}_{1}", "Student,ID", "Zoë,{0}"),
}


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def work_of(id: int) -> Mapping[str, str | bytes]:
    bot = BOT.format(id)
    if id % 3 == 0:
        return {"bot.py": bot}
    if id % 3 == 1:
        return {"my_bot.py": "import helper\n" + bot, "helper.py": "(" * (id % 30 == 1)}
    project: dict[str, str | bytes] = {f".venv/lib/{n}.py": bot for n in range(500)}
    project |= {"src/my_bot.py": bot, "tests/test_bot.py": bot, "report.pdf": ""}
    project["src/weights.npy"] = Random(id).randbytes(200_000)
    return {"project.zip": zipped({f"project/{name}": data for name, data in project.items()})}


def measure(system: str, students: int, folder: Path, flags: list[str]) -> float:
    """Print one download's figures, and return the seconds until its first game had ended."""
    name, header, row = FORMS[system]
    ids, download = range(1000, 1000 + students), folder / "download.zip"
    files = {name.format(id, file): data for id in ids for file, data in work_of(id).items()}
    download.write_bytes(zipped(files))
    (folder / "roster.csv").write_text("\n".join([header, *map(row.format, ids)]), "utf-8")

    began = time.time()
    read_entrants([str(download)], scratch=folder / "scratch")
    read = time.time()
    command = [ARENA, "--league", "L", "--game", "riffifi", *flags]
    command += ["--games", "1", "--roster", "roster.csv", "download.zip"]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    whole = time.time() - read
    seconds = next((folder / "L" / "records").iterdir()).stat().st_mtime - read

    with (folder / "L" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        statuses = Counter(grade["status"] for grade in csv.DictReader(file))
    broken = sum(id % 30 == 1 for id in ids)
    if statuses != Counter(
        {"rated": 4, "cannot load": broken, "not played": students - broken - 4}
    ):
        sys.exit(f"The grades are wrong: {statuses}")
    print(
        f"{system}, {students} students: read in {read - began:.1f} s, "
        f"a first game after {seconds:.1f} s, the whole command in {whole:.1f} s"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sandbox", action="store_true")
    args = parser.parse_args()
    times = []
    for system in FORMS:
        with tempfile.TemporaryDirectory() as folder:
            times.append(measure(system, args.students, Path(folder), ["--sandbox"] * args.sandbox))
    sys.exit(0 if max(times) < MOST_SECONDS else "The target was missed.")


if __name__ == "__main__":
    main()
