import os
import shlex
import sys
from pathlib import Path

import pytest

from tests.helpers.league import BOT, submit
from tests.helpers.processes import posix_only, run, windows_only
from vabanque_client.arena import commands
from vabanque_client.arena.commands import BadEntrant
from vabanque_client.arena.entrants import check_strategies, read_entrants

PYTHON = shlex.quote(sys.executable)


def labels(*arguments):
    return [entrant.label for entrant in read_entrants(arguments)]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gredy", "Did you mean greedy"),
        ("me=gredy", "Did you mean greedy"),
        ("class/anm", "Did you mean class.ann"),
        ("me=class/anm/", "Did you mean class.ann"),
        ("clas/*", "No folder matches"),
        ("list.txt", "give @list.txt"),
        ("gone.py:Mine", "no file .*gone.py"),
        ("me=gone.py:Mine", "no file .*gone.py"),
        ("gone.zip", "no file .*gone.zip"),
        ("me=", "names no bot"),
        ("", "names no bot"),
        ("me=no-such-program {address}", "no program"),
        (f"me={PYTHON} -u gone.py", "no file gone.py"),
        (f"me={PYTHON} -X dev 'my Bot.PY' {{address}}", "no file my Bot.PY"),
        (f"me={PYTHON} mine {{address}}", "no file mine"),
        (f"me={PYTHON} mine.py {{adress}}", "not {adress}"),
        ("me='unclosed", "closing quotation"),
        ("x" * 5000, "no such folder"),
        ("@gone.txt", "Cannot read"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistyped_entrant_is_refused(spec, cause):
    submit("ann")
    Path("mine.py").write_text(BOT)
    Path("list.txt").write_text("random")
    with pytest.raises(BadEntrant, match=cause):
        read_entrants(["random", spec])


def test_a_strategy_that_the_game_lacks_is_refused():
    check_strategies(read_entrants(["random", submit("ann")]), "pig")
    with pytest.raises(BadEntrant, match=r"pig has no strategy expert\. It has random\."):
        check_strategies(read_entrants(["random", "best=expert"]), "pig")


def test_a_mistyped_class_is_refused_before_the_first_game():
    Path("mine.py").write_text(BOT)
    result = run("vabanque-arena", "--league", "L", "--game", "riffifi", "mine.py:Bto", "random")
    assert (result.returncode, "Did you mean Bot" in result.stderr) == (2, True)
    assert not Path("L/records").exists()


@pytest.mark.parametrize("form", ["shell", "slashes", "star", "inside"])
def test_a_class_folder_as_it_really_is(form, monkeypatch):
    names = ["@di", "Zoë Müller", "a=b", "c.py" if os.name == "nt" else "c.py:D", "random"]
    for name in names:
        submit(name)
    submit("__MACOSX", {"ann/._bot.py": ""})
    submit("league", {})
    submit(".", {"README.txt": "", ".DS_Store": ""})
    league = Path("class/league").absolute()
    arguments = sorted(str(path) for path in Path("class").glob("[!.]*"))
    if form == "slashes":
        arguments = [word + "/" * Path(word).is_dir() for word in arguments]
    elif form == "star":
        arguments = ["class/*"]
    elif form == "inside":
        monkeypatch.chdir("class")
        arguments = [Path(word).name for word in arguments]
    notes = []
    entrants = read_entrants(arguments, notes.append, [league])
    assert [entrant.label for entrant in entrants] == names
    assert [e.file.parent.name for e in entrants if e.file] == names[: 4 if form == "inside" else 5]
    assert ["README.txt" in note for note in notes] == [True]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({}, "It is empty"),
        ({"a.py": "", "b.py": ""}, "It holds a.py and b.py. No Python file has a class"),
        ({"command.txt": "\n"}, "holds 0"),
        ({"command.txt": "make\n./bot"}, "holds 2"),
        ({"command.txt": "python gone.py"}, "no file gone.py"),
        ({"command.txt": "python -u -X dev gone"}, "no file gone"),
        ({"command.txt": "python 'bot.py"}, "closing quotation"),
        ({"command.txt": "./bot {address}", "bot": ""}, "The file is there, but"),
    ],
)
def test_an_authors_mistake_refuses_nobody(files, problem):
    _, ben = read_entrants([submit("ann"), submit("ben", files)])
    assert problem in ben.problem


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"py .\src\a.py", ("./src/a.py",)),
        (r'Python.exe -u "src\a.py" x', ("-u", "src/a.py", "x")),
        ("python -um src.a", ("-um", "src.a")),
    ],
)
def test_a_command_file_may_come_from_windows(line, words):
    (ann,) = read_entrants([submit("ann", {"command.txt": f"\ufeff{line}\r\n", "src/a.py": ""})])
    assert (ann.problem, ann.command[1:]) == ("", words)


def test_a_command_file_is_read_as_it_was_saved_and_counts_from_its_folder():
    folder = Path(submit("ann", {"my bot.py": "", "bot.py": ""}))
    (folder / "Command.TXT").write_text("# mine\n\npython “my bot.py” { Address }\n", "utf-16")
    (ann,) = read_entrants([f"Ann B={folder}"])
    assert (ann.label, ann.folder) == ("Ann B", folder.resolve())
    assert ann.command[1:] == ("my bot.py", "{address}")


def test_a_command_may_end_with_a_class():
    Path("bot.py").write_text(BOT)
    (me,) = read_entrants([f"me={PYTHON} bot.py {{address}} --strategy bot.py:Bot"])
    assert me.command[-1] == "bot.py:Bot"


def test_a_typed_label_stays_with_its_entrant():
    assert labels("Team=random", "Team=greedy", "Team 2=steady") == ["Team", "Team 3", "Team 2"]
    assert labels("random", "random=greedy") == ["random 2", "random"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_list_of_entrants_however_it_was_saved(encoding):
    Path("list").write_bytes("Zoë = GREEDY\r\n\r\n“random”\rrandom\t\n".encode(encoding))
    assert [(e.label, e.strategy) for e in read_entrants(["@list"])] == [
        ("Zoë", "greedy"),
        ("random", "random"),
        ("random 2", "random"),
    ]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text",
    [
        'Name|Bot\n"Müller, Zoë"|class/zoe/bot.py:Bot\nTeam|greedy\n',
        '"Müller, Zoë"|class/zoe/bot.py:Bot\r\nTeam|greedy',
        'Bot league||\n||\n NAME | bot |\n"Müller, Zoë"| class/zoe |\n||\nTeam|greedy|\n',
        '"Bot file"|"Mail"|"Student name"\n"class/zoe"|"z@x"|"Müller, Zoë"\n"greedy"|""|"Team"',
    ],
)
def test_a_list_from_a_spreadsheet(text, separator):
    submit("zoe")
    Path("list.csv").write_text(text.replace("|", separator), "utf-8-sig", newline="")
    zoe, team = read_entrants(["@list.csv"])
    assert (zoe.label, zoe.file) == ("Müller, Zoë", Path("class/zoe/bot.py").resolve())
    assert (team.label, team.strategy) == ("Team", "greedy")


def test_a_line_with_a_separator_is_still_one_entrant():
    Path("list").write_text(f"Name, Bot=greedy\nme={PYTHON} -c a,b;c\n")
    assert labels("@list") == ["Name, Bot", "me"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Bot\nAnn,greedy\nBen,\n", "line 3: .*names no bot"),
        ("Name;Bot\nAnn;gredy\n", "line 2: .*Did you mean greedy"),
        ("Team,gredy\nAnn,greedy\n", "line 1: "),
        ("Wer,Was\nAnn,greedy\n", "headings Name and Bot"),
        ("random\n" * 3000, "at most 2,000"),
    ],
    ids=range(5),
)
def test_a_bad_row_is_named(text, cause):
    Path("list").write_text(text)
    with pytest.raises(BadEntrant, match=cause):
        read_entrants(["@list"])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\Users\O'Brien\bot.exe {room}", [r"C:\Users\O'Brien\bot.exe", "{room}"]),
        (r"'C:\my bots\a.exe' -x", [r"C:\my bots\a.exe", "-x"]),
        (r'"C:\O' + "'" + r'Brien\a b\" --to="c d"', ["C:\\O'Brien\\a b\\", "--to=c d"]),
        (shlex.quote(r"C:\O'Brien\a.exe"), [r"C:\O'Brien\a.exe"]),
    ],
)
def test_a_command_on_windows(line, words):
    assert commands.split(line, windows=True) == words
    assert commands.split(commands.join(words, windows=True), windows=True) == words


@windows_only
def test_windows_runs_neither_a_script_nor_the_stores_stand_in_for_python(monkeypatch):
    submit("WindowsApps", {"python3.exe": "", "winget.exe": ""})
    monkeypatch.setenv("PATH", str(Path("class/WindowsApps").absolute()))
    monkeypatch.setenv("PATHEXT", ".EXE;.PY")
    lines = ["python3 -c pass", "winget", r".\bot", "bot.py"]
    python, installed, own, script = (
        read_entrants([submit("ann", {"command.txt": line, "bot.exe": "", "bot.py": ""})])[0]
        for line in lines
    )
    assert python.command[0] == sys.executable
    assert [Path(e.command[0]).name for e in (installed, own)] == ["winget.exe", "bot.exe"]
    assert script.command == (sys.executable, "bot.py")


@posix_only
def test_a_pipe_in_a_submission_is_never_read():
    os.mkfifo(Path(submit("ann", {}), "command.txt"))
    assert "no bot.py" in read_entrants(["class/ann"])[0].problem
