"""Programs as students write them and as Windows saves them, with and without the sandbox."""

import ast
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.helpers.arena import CHOICE, EXAMPLE, START
from tests.helpers.processes import linux_only, posix_only
from tests.helpers.runner import needs_bubblewrap, play, raw, running
from vabanque_client.arena.commands import BadEntrant, read_command
from vabanque_client.arena.play.crashes import STOPPED, crash_in
from vabanque_client.arena.play.job import Entrant

needs_java = pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
slow = pytest.mark.slow

PYTHON = """\
    import concurrent.futures, getpass, grp, locale, multiprocessing.shared_memory, os, pwd
    import subprocess, tempfile, time, zoneinfo
    with open("/dev/stderr", "w") as errors, open("/dev/stdin") as nothing:
        errors.write("to stderr" + nothing.read() + "\\n")
    multiprocessing.shared_memory.SharedMemory(create=True, size=9).unlink()
    with concurrent.futures.ProcessPoolExecutor() as pool, open("/dev/stdout", "w") as out:
        print({
            "hosts": {socket.gethostbyname(name) for name in ("localhost", socket.gethostname())},
            "users": [user.pw_name for user in pwd.getpwall()],
            "names": {getpass.getuser(), pwd.getpwuid(os.getuid())[0], grp.getgrgid(os.getgid())[0],
                      subprocess.getoutput("whoami")},
            "writes": all(tempfile.mkstemp(dir=os.path.expanduser(d)) for d in ("~", "/var/tmp")),
            "pool": (pool.submit(abs, -1).result(), os.cpu_count() <= 4),
            "time": (time.tzname[0], zoneinfo.ZoneInfo("Europe/Berlin").key),
            "locale": (locale.setlocale(locale.LC_ALL, ""), socket.getservbyname("http")),
        }, file=out)
"""
JAVA = """\
import java.net.InetAddress;
import java.nio.file.*;
public class Bot {
  static byte[][] kept = new byte[600][];
  public static void main(String[] words) throws Exception {
    for (int i = 0; i < 10_000; i++) kept[i % 600] = new byte[100_000];
    Files.writeString(Path.of("/dev/stdout"), String.join(" ",
      InetAddress.getLocalHost().getHostAddress(), System.getProperty("user.name"),
      Files.createTempFile(Path.of(System.getProperty("user.home")), "é", "").getParent() + "",
      java.security.MessageDigest.getInstance("SHA-256").getAlgorithm(),
      java.util.UUID.randomUUID().version() + "", java.time.ZoneId.systemDefault() + "\\n"));
  }
}
"""
NODE = """\
const kept = [], { username, homedir } = require("os").userInfo();
for (let i = 0; i < 8000; i++) kept[i % 600] = new Array(12_000).fill(i);
new WebAssembly.Memory({ initial: 1, maximum: 65536 });
require("dns").lookup("localhost", (_, address) => require("fs").writeFileSync("/dev/stdout",
  [address, username, homedir, Intl.DateTimeFormat().resolvedOptions().timeZone].join(" ")));
"""


def submission(line, files):
    folder = Path("ann")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    if not line:
        return Entrant.of_class("ann", folder / next(iter(files)), folder=folder)
    return Entrant.of_command("ann", read_command(f"{line} {{address}} {{room}}", folder), folder)


@pytest.fixture(scope="module")
def runner():
    with running() as runner:
        yield runner


@pytest.mark.slow
@linux_only
@needs_bubblewrap
def test_python_finds_a_system_in_the_sandbox():
    with running("--sandbox") as runner:
        conduct = play(runner, raw(START, PYTHON + START)).conduct[0]
    assert (conduct.fault, "[start, stderr] to stderr\n" in conduct.log) == (None, True), (
        conduct.log
    )
    assert ast.literal_eval(conduct.log.partition("[start] ")[2].splitlines()[0]) == {
        "hosts": {"127.0.0.1"},
        "users": ["bot"],
        "names": {"bot"},
        "writes": True,
        "pool": (1, True),
        "time": ("UTC", "Europe/Berlin"),
        "locale": ("C.UTF-8", 80),
    }


def install(name, how, monkeypatch):
    """Put an interpreter outside the system's folders, as a version manager does."""
    real, home = Path(shutil.which(name)).resolve(), Path("manager/versions/1").absolute()
    if name == "java":
        skipped = shutil.ignore_patterns("jmods", "src.zip", "legal", "man", "docs", "*.jsa")
        shutil.copytree(real.parents[1], home, ignore=skipped, ignore_dangling_symlinks=True)
    else:
        (home / "bin").mkdir(parents=True)
        shutil.copy(real, home / "bin")
    front = Path("manager/front").absolute()
    if how == "link":
        front.symlink_to("versions/1/bin")
    else:
        front.mkdir()
        Path("manager/version").write_text("1")
        chosen = f"{home.parent}/$(cat {front.parent}/version)/bin/{name}"
        (front / name).write_text(f'#!/bin/sh\nexec {chosen} "$@"\n')
        (front / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{front}:{os.environ['PATH']}")
    return home


@slow
@linux_only
@needs_bubblewrap
@pytest.mark.parametrize(
    ("name", "how", "line"),
    [
        pytest.param("java", "link", "java Bot.java", marks=needs_java),
        pytest.param("java", "shim", "sh java.sh", marks=needs_java),
        pytest.param("node", "link", "sh node.sh", marks=needs_node),
        pytest.param("node", "shim", "node bot.js", marks=needs_node),
    ],
)
def test_java_and_node_find_a_system_and_keep_to_their_memory(name, how, line, monkeypatch):
    home = install(name, how, monkeypatch)
    files = {"Bot.java": JAVA, "bot.js": NODE, "node.sh": "command -v node; node bot.js"}
    files["java.sh"] = "command -v javac; javac -d /tmp Bot.java && java -cp /tmp Bot"
    with running("--sandbox", "--memory-mb", 300) as runner:
        conduct = play(runner, submission(line, files), start_ms=120_000).conduct[0]
    shutil.rmtree(home)
    said = "127.0.0.1 bot /tmp " + ("SHA-256 4 UTC" if name == "java" else "UTC")
    assert conduct.log.endswith(f"[start] {said}\n"), (conduct.log, conduct.fault)
    assert (str(home) in conduct.log, "stderr" in conduct.log) == (line.startswith("sh"), False)
    assert "status 0" in conduct.fault.text


@slow
@linux_only
@pytest.mark.parametrize(
    ("line", "source"),
    [
        pytest.param("node bot.js", "\nfor (;;);", marks=needs_node),
        pytest.param(
            "java Bot.java",
            "class Bot { public static void main(String[] a) throws Exception {\n"
            "Thread.sleep(99_000); } }",
            marks=needs_java,
        ),
    ],
)
@pytest.mark.heavy
def test_java_and_node_leave_their_stacks_when_they_hang(runner, line, source):
    file = line.split()[1]
    for start_ms in (2000, 10_000, 40_000):  # a busy machine may not have got that far
        conduct = play(runner, submission(line, {file: source}), start_ms=start_ms).conduct[0]
        if f"{file}:" in conduct.error_output:
            break
    crash = crash_in(conduct.error_output)
    assert (crash.cause, crash.place.split(",")[0]) == (STOPPED, file)


@pytest.mark.parametrize(
    ("line", "end"),
    [
        pytest.param("", "sys.exit(1)", marks=slow),
        ("", "os._exit(0)"),
        ("python bot.py", "sys.exit()"),
    ],
)
def test_a_bot_that_says_why_it_cannot_load_is_heard(runner, line, end):
    entrant = submission(line, {"bot.py": f"import os, sys\nprint('I need model.bin')\n{end}"})
    (problem,) = runner.load_errors([entrant])
    assert problem.text.endswith("It said: I need model.bin")
    assert "I need model.bin" in play(runner, entrant).conduct[0].error_output


@pytest.mark.slow
def test_a_notebooks_variables_reach_neither_worker_nor_entrant(monkeypatch):
    inherited = {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "MINE": "kept"}
    inherited |= dict.fromkeys(["FORCE_COLOR", "CLICOLOR_FORCE", "PYTHONINSPECT"], "1")
    for name, value in inherited.items():
        monkeypatch.setenv(name, value)
    look = f"import os; print(*map(os.getenv, {list(inherited)})); 1 / 0"
    with running() as runner:
        conduct = play(runner, raw(CHOICE, look)).conduct[0]
    assert conduct.error_output.startswith("agg kept None None None\n")
    assert "status 1" in conduct.fault.text


CRLF = EXAMPLE.replace("\n", "\r\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("./bot", {"bot": f"\ufeff#!/usr/bin/env python3\r\n{CRLF}"}),
        (r".\Src\bot.py", {"src/BOT.PY": CRLF}),
        (r'"C:\Program Files\Python312\python.exe" bot.py', {"bot.py": f"\ufeff{CRLF}"}),
        ("py -3 bot.py", {"bot.py": CRLF}),
        pytest.param("a.sh", {"a.sh": f'"{sys.executable}" b "$@"', "b": CRLF}, marks=posix_only),
    ],
)
def test_what_windows_saved_plays(runner, line, files, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    conduct = play(runner, submission(line, files)).conduct[0]
    assert (conduct.fault, conduct.moves) == (None, 13), conduct.log


@posix_only
@needs_java
def test_a_classpath_from_windows_is_respelled_and_its_programs_are_refused():
    files = {"out/Bot.class": "", "lib/a b.jar": "", "bot.exe": "", "run.bat": ""}
    entrant = submission(r'java.exe -cp ".;Out;lib\A B.JAR;lib\*" bot', files)
    assert entrant.command[1:4] == ("-cp", ".:out:lib/a b.jar:lib/*", "bot")
    assert submission('sh -c "cd out;run.bat" out/', {}).command[2:4] == ("cd out;run.bat", "out/")
    for program in ("bot.exe", r".\run.bat"):
        with pytest.raises(BadEntrant, match="runs only on Windows"):
            submission(program, {})


def case(line, files, cause, *marks):
    return pytest.param(line, files, cause, marks=marks, id=f"{line}: {cause}")


@pytest.mark.slow
@linux_only
@pytest.mark.parametrize(
    ("line", "files", "cause"),
    [
        case("./run.sh", {"run.sh": "#!/bin/sh\r\nset -e\r\n"}, "run.sh has Windows line endings"),
        case("sh a", {"a": "sh b.sh", "b.sh": "\ufeffecho"}, "b.sh begins with a byte order"),
        case("", {"bot.py": "x = 1".encode("utf-16")}, "bot.py is saved as UTF-16", slow),
        case("python a.py", {"a.py": "import b", "b.py": "x".encode("utf-16")}, "b.py is saved as"),
        case("python a.py", {"a.py": "'é'".encode("cp1252")}, "a.py is not UTF-8"),
        case("python a.py", {"a.py": "import helper", "Helper.PY": ""}, "named Helper.PY"),
        case("python a.py", {"a.py": r"open('data\\w.txt')", "data/w.txt": ""}, "named data/w.txt"),
        case("python a.py", {"a.py": "import msvcrt"}, "only on Windows"),
        case("node a.js", {"a.js": "x".encode("utf-16")}, "a.js is saved as UTF-16", needs_node),
        case("node a.js", {"a.js": "require('./B')", "b.js": ""}, "named b.js", needs_node),
        case("java A.java", {"A.java": "\ufeffclass A {}"}, "byte order mark", needs_java, slow),
        case("java A.JAVA", {"A.JAVA": "class A {}"}, "end in .java", needs_java, slow),
        # Such a file is there, but is not to blame.
        case("python a.py", {"a.py": "1 / 0\r\n", "b.py": "x".encode("utf-16")}, "connected. It"),
        case("python a.py", {"a.py": "open('w.txt')", "data/w.txt": ""}, "connected. It"),
    ],
)
def test_what_cannot_play_has_its_true_cause_named(runner, line, files, cause):
    (problem,) = runner.load_errors([submission(line, files)])
    assert cause in problem.text.splitlines()[-1]
