import errno
import shutil
import stat
import zipfile
from pathlib import Path

import pytest

from tests.helpers.course import moodle, save_folder, save_zip, zipped
from tests.helpers.league import BOT
from tests.helpers.processes import posix_only
from vabanque_client.arena.commands import BadEntrant
from vabanque_client.arena.course import unpacking
from vabanque_client.arena.course.names import parse_upload
from vabanque_client.arena.entrants import read_entrants

OTHER = BOT.replace("[0]", "[-1]")
HOUSE = "import vabanque\nclass Bot:\n    def move(self, turn):\n        return {}\n"


def read(*arguments):
    return {entrant.label: entrant for entrant in read_entrants(arguments)}


def work_of(files):
    (entrant,) = read_entrants([save_zip("ann.zip", files)])
    return entrant


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Ann Lee_12_assignsubmission_file", ("Ann Lee", "12", "")),
        ("Zoe\u0308 O_Neil_12_assignsubmission_file_", ("Zoë O_Neil", "12", "")),
        ("李 雷_7_assignsubmission_file_my_bot_2_3_x.py", ("李 雷", "7", "my_bot_2_3_x.py")),
        ("Participant_88_assignsubmission_file", ("Participant 88", "88", "")),
        ("Team 3_41_assignsubmission_file", ("Team 3", "41", "")),
        ("Default group_assignsubmission_file", ("Default group", "", "")),
        ("leeann_4711_90210_bot.py", ("leeann", "4711", "bot.py")),
        ("o_neilzoë_LATE_4711_90210_2024_1_bot.py", ("o_neilzoë", "4711", "2024_1_bot.py")),
        ("team_1_4711_90210_bot.py", ("team_1", "4711", "bot.py")),
        ("agent_007_4711_90210_bot.py", ("agent_007", "4711", "bot.py")),
        ("_4711_90210_bot.py", ("4711", "4711", "bot.py")),
        ("anon_a1B2c_90210_bot.py", ("anon a1B2c", "a1B2c", "bot.py")),
        ("LATE_anon_12345_90210_bot.py", ("anon 12345", "12345", "bot.py")),
        ("leeann_LATE_4711_text.html", ("leeann", "4711", "")),
    ],
)
def test_a_name_in_a_download(name, expected):
    work, file, is_typed = parse_upload(name)
    assert (work.name, work.id, file) == expected
    assert (is_typed, bool(work.notes)) == (name.endswith(".html"), "LATE" in name)


SYSTEMS = {
    "moodle": lambda name, id, file: moodle(name, id, file),
    "old moodle": lambda name, id, file: f"{name}_{id}_assignsubmission_file_/{file}",
    "flat moodle": lambda name, id, file: f"{name}_{id}_assignsubmission_file_{file}",
    "canvas": lambda name, id, file: f"{name}_{id}_{900 + len(file)}_{file}",
}


@pytest.mark.parametrize("form", ["zip", "zipped again", "folder", "star", "folder in a folder"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_download_in_every_form_has_an_entrant_for_each_student(system, form):
    name = SYSTEMS[system]
    typed = "di_5_text.html" if system == "canvas" else "di_5_assignsubmission_onlinetext/a.html"
    files = {
        name("ann", 1, "bot.py"): BOT,
        name("ann", 1, "report.pdf"): "",
        name("ann", 2, "hw.ZIP"): {"hw/src/my_bot.py": OTHER, "__MACOSX/hw/._my_bot.py": ""},
        name("李_雷", 3, "a.zip"): {"b.zip": {"Bot.py": BOT}},
        name("cy", 4, "hw.rar"): "",
        typed: "<p>class Bot</p>",
        "added.py": BOT,
        "__MACOSX/._x": "",
        "index.html": "",
    }
    inner = {f"hw/{file}": content for file, content in files.items()}
    argument = {
        "zip": lambda: save_zip("all.zip", files),
        "zipped again": lambda: save_zip("all.zip", inner),
        "folder": lambda: save_folder("all", files),
        "star": lambda: save_folder("all", files) + "/*",
        "folder in a folder": lambda: save_folder("all", inner),
    }[form]()
    entrants = read(argument, "steady")
    assert {label: e.file and e.file.read_text() for label, e in entrants.items()} == {
        "ann (1)": BOT,
        "ann (2)": OTHER,
        "李_雷": BOT,
        "added": BOT,
        "cy": None,
        "di": None,
        "steady": None,
    }
    assert ("no .rar" in entrants["cy"].problem, "typed" in entrants["di"].problem) == (1, 1)


@pytest.mark.parametrize("save", [save_zip, save_folder])
def test_the_later_of_two_downloads_counts(save):
    first = save("a.zip", {moodle("Ann", 1): BOT, moodle("steady", 2): BOT})
    entrants = read(first, save_zip("b.zip", {moodle("Ann", 1): OTHER}), "steady")
    assert list(entrants) == ["steady (2)", "Ann", "steady"]
    assert entrants["Ann"].file.read_text() == OTHER


@pytest.mark.parametrize("argument", ["clones", "clones/*"])
@pytest.mark.parametrize("git", [".git/HEAD", "README.md"])
def test_a_folder_of_clones(argument, git):
    files = {f"hw-{name}/{git}": "" for name in ("al", "bo", "cy")}
    save_folder("clones", files | {"hw-al/src/bot.py": BOT, "hw-bo/my_bot.py": BOT})
    entrants = read(argument, save_folder("reference", {"bot.py": BOT}))
    assert [(label, bool(e.problem)) for label, e in entrants.items()] == [
        *[("hw-al", False), ("hw-bo", False), ("hw-cy", True), ("reference", False)]
    ]


def test_a_zip_or_a_file_beside_the_folders_is_a_student():
    files = {"ann/bot.py": BOT, "ben.zip": {"bot.py": BOT}, "cy.py": BOT, "di.tar.gz": ""}
    entrants = read(save_folder("class", files | {"eve.zip": "cut", "notes.txt": ""}) + "/*")
    assert [label for label, e in entrants.items() if e.file] == ["ann", "ben", "cy"]
    assert [label for label, e in entrants.items() if e.problem] == ["di", "eve"]
    assert list(read("class")) == list(entrants)
    assert list(read("class/ann/bot.py", "Bo=class/ben.zip", "C=class/cy.py")) == ["ann", "Bo", "C"]
    with pytest.raises(BadEntrant, match="damaged"):
        read("class/eve.zip")


def test_data_files_and_folders_with_numbers_are_no_download():
    assert work_of({"a.py": BOT, "w_1_2_a.npy": "", "w_1_3_a.npy": ""}).label == "ann"
    assert work_of({"bot_2025_3_14.py": BOT}).label == "ann"
    save_folder("class", {"team_1_2024_a/bot.py": BOT, "team_1_2024_b/bot.py": BOT})
    assert list(read("class/*")) == ["team_1_2024_a", "team_1_2024_b"]


BASE = {"base.py": BOT, "mine.py": "from base import Bot\nclass Mine(Bot):\n    pass\n"}
BOARD = "class Board:\n    def move(self, piece):\n        pass\n"


@pytest.mark.parametrize(
    ("files", "bot"),
    [
        ({"a/b/agent.py": BOT, "a/b/util.py": ""}, "agent.py"),
        ({"hw\\my_bot.py": BOT, "hw\\x.py": ""}, "my_bot.py"),
        ({"a.py": BOT, "test_a.py": OTHER, "tests/stub.py": OTHER, "old/bot.py": OTHER}, "a.py"),
        ({"a.py": BOT, ".venv/bot.py": OTHER, "env/Lib/site-packages/x/bot.py": OTHER}, "a.py"),
        ({"a.py": BOT, "pyvenv.cfg": "", "bin/bot.py": OTHER, "node_modules/bot.py": ""}, "a.py"),
        ({"a.py": BOT, "board.py": BOARD}, "a.py"),
        ({"a.py": BOT, "a (1).py": BOT.replace("\n", "\r\n")}, "a (1).py"),
        ({"bot.py": BOT, "my_bot.py": OTHER, "v1/bot.py": OTHER}, "bot.py"),
        ({"bot.py": "# Your bot goes here.", "my_bot.py": BOT}, "my_bot.py"),
        ({"bot.py": "from deep import Bot", "deep.py": BOT}, "bot.py"),
        ({"mine.py": "class Bot(:"}, "mine.py"),
        (BASE, "mine.py"),
        ({"a.py": BOT, "b.py": OTHER}, "ambiguous which is the bot: a.py and b.py"),
        ({"v1/bot.py": BOT, "v2/x/bot.py": OTHER}, "the bot: v1/bot.py and v2/x/bot.py"),
        ({"my_bot.py": BOT, "starter/bot.py": OTHER}, "ambiguous"),
        ({"a.zip": {"bot.py": BOT}, "b.zip": {"bot.py": OTHER}}, "ambiguous"),
        ({"report.pdf": ""}, "It holds report.pdf"),
        ({"src/Main.java": "", "src/Wire.java": ""}, "java Main.java {address}"),
        ({"a.py": "", "b.py": "", "plot.js": ""}, "It holds a.py, b.py and plot.js"),
        ({"bot.ipynb": ""}, "Save the bot as bot.py"),
        ({"x/command.txt": "python gone.py"}, "no file gone.py in ann/x."),
    ],
)
def test_the_bot_is_found_or_the_reason_is_given(files, bot):
    entrant = work_of(files)
    assert entrant.file.name == bot if entrant.file else bot in entrant.problem.replace("\\", "/")


@pytest.mark.parametrize(
    ("files", "folder", "script"),
    [
        ({"hw/my agent.js": "", "hw/report.pdf": ""}, "hw", "./my agent.js"),
        (
            {"hw/src/bot.js": "", "hw/src/a.js": "", "hw/node_modules/a.js": ""},
            "hw",
            "./src/bot.js",
        ),
        ({"src/Bot.java": "", "train.py": ""}, "src", "./Bot.java"),
    ],
)
def test_a_sole_program_needs_no_command(files, folder, script):
    interpreter = "node" if script.endswith(".js") else "java"
    entrant = work_of(files)
    if not shutil.which(interpreter):
        assert f'no program "{interpreter}"' in entrant.problem
        return
    assert entrant.command[1:] == (script, "{address}", "{room}", "{seat}")
    assert (entrant.folder.name, f"started as `{interpreter} " in entrant.work.notes[0]) == (
        folder,
        True,
    )


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_loose_program_runs_in_place_with_its_packages():
    save_folder("js", {"ann.js": "", "node_modules/a.js": ""})
    assert [path.name for path in read("js/ann.js")["ann"].files] == ["ann.js", "node_modules"]


@pytest.mark.parametrize("save", [save_zip, save_folder])
def test_a_student_whose_name_begins_with_a_dot_is_no_hidden_file(save):
    files = {moodle(". Sari", 1): BOT, moodle("Bo", 2): BOT, "._Bo_2_assignsubmission_file": ""}
    assert list(read(save("all.zip", files))) == [". Sari", "Bo"]


def test_a_canvas_download_of_text_files_has_its_students():
    download = save_zip("all.zip", {"al_1_8_bot.py.txt": BOT, "bo_2_9_bot.txt": BOT})
    assert list(read(download)) == ["al", "bo"]


def test_a_program_in_a_nested_folder_keeps_its_libraries():
    files = {"x/command.txt.txt": "python bot.py", "x/bot.py": "", "x/node_modules/a/b.js": ""}
    entrant = work_of(files)
    assert (entrant.command[1:], entrant.folder.name) == (("bot.py",), "x")
    assert (entrant.folder / "node_modules/a/b.js").exists()


@pytest.mark.parametrize(
    ("line", "home"),
    [("", "src"), ("open('w.txt')", "src"), ("open('data/x')", "hw"), ("import src.util", "hw")],
)
def test_a_bot_runs_in_the_folder_that_has_what_it_names(line, home):
    files = {"hw/src/bot.py": BOT + line, "hw/src/w.txt": "", "hw/data/x": "", "hw/README": ""}
    assert work_of(files).folder.name == home


def test_files_that_canvas_has_renamed_get_their_names_back():
    files = {
        "bot-2.py": BOT + "import util\n'w.npy', 'l-1.npy', f'layer-{1}.bin'",
        "util-1.py": "",
        "bot.py": OTHER,
    }
    files |= {"w-1.npy": "", "l-1.npy": "", "layer-1.bin": "", "report-1.pdf": ""}
    (ann,) = read_entrants([save_zip("a.zip", {f"a_1_2_{n}": text for n, text in files.items()})])
    assert " ".join(sorted(path.name for path in ann.folder.iterdir())) == (
        "bot.py l-1.npy layer-1.bin report.pdf util.py w.npy"
    )
    assert (ann.file.read_text()[: len(BOT)], "bot-2.py" in ann.work.notes[0]) == (BOT, True)


def test_names_in_utf_8_that_do_not_say_so():
    data = zipped({moodle("Zoee", 1): BOT}).replace(b"Zoee", "Zoë".encode())
    Path("a.zip").write_bytes(data)
    assert list(read("a.zip")) == ["Zoë"]


def test_an_archive_writes_only_in_its_place_and_makes_no_link(tmp_path):
    link = zipfile.ZipInfo("up")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    names = ["../../../a", f"{tmp_path}/b", "..\\..\\c", "up/d", "C:/e"]
    inner = {"bot.py": BOT, link: str(tmp_path), **dict.fromkeys(names, "x")}
    files = {moodle("Ann", 1, "a.zip"): inner, "B_2_assignsubmission_file_../../f": "x"}
    ann = read(save_zip("all.zip", files | {"C_3_assignsubmission_file_..": "x"}))["Ann"]
    assert ann.work.notes == ('Links are left out: "up".',)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".unpacked", "all.zip"]
    assert [path for path in Path(".unpacked").iterdir() if not path.is_dir()] == []
    assert sum(path.is_file() for path in ann.folder.rglob("*")) == 6
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


@posix_only
def test_a_link_in_an_unpacked_download_is_not_followed():
    save_folder(".", {"secret/bot.py": BOT, f"all/{moodle('Ann', 1, 'a.txt')}": ""})
    Path("all", moodle("Ann", 1)).symlink_to(Path("secret/bot.py").absolute())
    Path("all", moodle("Ann", 1, "x")).symlink_to(Path("secret").absolute())
    assert "It holds a.txt." in read("all")["Ann"].problem


def with_byte(data, offset, value):
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + bytes([value]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: with_byte(zipped({"bot.py": BOT}), 27, 0x40), "the limit is 100 MB"),
        (lambda: with_byte(zipped({"a.zip": ""}), 27, 0x40), "the limit is 500 MB"),
        (lambda: with_byte(zipped({"bot.py": BOT * 99}), 25, 0), "damaged"),  # a false size
        (lambda: with_byte(zipped({"bot.py": BOT}), 8, 1), "encrypted"),
        (lambda: zipped({f"{n}/a/b/c/d": "" for n in range(2001)}), "the limit is 10,000"),
        (lambda: zipped({f"{n}{'x' * 60_000}": "" for n in range(150)}), "too many files"),
        (lambda: zipped({"a/" * 40 + "bot.py": BOT}), "the limit of 32"),
        (lambda: zipped({"a.zip": {"b.zip": {"c.zip": {"bot.py": BOT}}}}), "the limit of 3"),
        (lambda: zipped({"bot.py": BOT}, zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: zipped({"x" * 300: ""}), "cannot be unpacked"),
        (lambda: zipped({"a": "", "a/bot.py": BOT}), "cannot be unpacked"),
        (lambda: b"Rar!", "no zip"),
    ],
)
def test_a_bad_archive_costs_its_student_alone(make, cause):
    files = {moodle("Ann", 1, "a.zip"): make(), moodle("Ben", 2): BOT}
    ann, ben = read_entrants([save_zip("all.zip", files)])
    assert (cause in ann.problem, ben.problem) == (True, ""), ann.problem


def test_skipped_files_count_over_all_of_a_students_zips(monkeypatch):
    monkeypatch.setattr(unpacking, "MOST_LISTED", 10)
    junk = {f".venv/{number}": "" for number in range(5)}
    assert "list too many" in work_of({"a.zip": junk, "b.zip": junk}).problem


def test_a_full_disk_is_blamed_on_no_student(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(unpacking.shutil, "copyfileobj", fail)
    with pytest.raises(BadEntrant, match="No space left"):
        read(save_zip("all.zip", {moodle("Ann", 1): BOT}))


@pytest.mark.parametrize(
    ("files", "is_same"),
    [
        ({"x/my_bot.py": BOT.replace("\n", " \r\n\r\n") + "'w'", "x/w": "1", "x/a.pdf": ""}, True),
        ({"bot.py": BOT + "'w'", "w": "1", "test_bot.py": "import bot"}, True),
        ({"bot.py": BOT + "'w'", "w": "2"}, False),
        ({"bot.py": OTHER + "'w'", "w": "1"}, False),
    ],
)
def test_identical_work_is_told_by_its_code_and_the_data_that_it_names(files, is_same):
    first = work_of({"bot.py": BOT + "'w'", "w": "1"}).work.fingerprint
    assert (work_of(files).work.fingerprint == first) == is_same


MAIN = "def main():\n    vabanque.HouseBot('greedy')\nif __name__ == '__main__':\n    main()\n"
ALIAS = "from vabanque import HouseBot as H\n"


@pytest.mark.parametrize(
    ("files", "where"),
    [
        ({"bot.py": HOUSE.format("vabanque.HouseBot('expert').move(turn)")}, "bot.py, line 4"),
        ({"bot.py": HOUSE.format("vabanque.hint(turn).move")}, "hint in bot.py"),
        ({"bot.py": HOUSE.format("getattr(vabanque, 'HouseBot')")}, "HouseBot in bot.py"),
        ({"bot.py": f"{ALIAS}class Bot(H):\n    pass"}, "HouseBot in bot.py, line 2"),
        ({"bot.py": "from vabanque import *\n" + BOT + "HouseBot('steady')"}, "line 5"),
        ({"bot.py": "from vabanque_client.bots.strategies import choose as c\nc"}, "choose"),
        ({"bot.py": BOT + "from u import f", "u.py": f"{ALIAS}def f():\n    H()"}, "u.py, line 3"),
        ({"command.txt": "python a.py", "a.py": "import vabanque\n" + MAIN}, "a.py, line 3"),
        ({"command.txt": "python -m vabanque_client.bots.launch {address}"}, "its command"),
        ({"bot.py": ALIAS + HOUSE.format("0  # no HouseBot()") + MAIN}, ""),
        ({"bot.py": BOT + "'''As good as HouseBot.'''", "train.py": f"{ALIAS}H()"}, ""),
        ({"bot.py": BOT + "def hint(): pass\nhint(); print('HouseBot')"}, ""),
    ],
)
def test_a_house_bot_counts_where_a_game_can_reach_it(files, where):
    found = work_of(files).work.house_bot
    assert (where in found, bool(found)) == (True, bool(where)), found
