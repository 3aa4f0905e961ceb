import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vabanque_client.arena.play.crashes import crash_in
from vabanque_client.arena.play.process.log import OutputLog

PROGRAMS = {".py": [sys.executable, "-X", "faulthandler"], ".js": ["node"], ".java": ["java"]}
JAVA = "public class Bot {{\n  public static void main(String[] a) {{\n{}\n}} }}"


def java(body, *expected):
    return pytest.param("Bot.java", JAVA.format(body), *expected, marks=pytest.mark.slow)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "source", "cause", "line", "first"),
    [
        ("bot.py", "print('hi')\nat = {}['red']", "KeyError: 'red'", 2, "Traceback"),
        ("bot.py", "import json\njson.loads('')", "json.decoder.JSONDecodeError", 2, "Traceback"),
        ("bot.py", "try: 1 / 0\nexcept: raise OSError('a\\nb')", "OSError: a", 2, "Traceback"),
        ("bot.py", "def a(): b()\ndef b(): a()\na()", "RecursionError", (1, 2), "Traceback"),
        ("bot.py", "x = 1\nclass Bot(:", "SyntaxError", 2, "  File"),
        ("bot.py", "def f(): 1 / 0\ntry: f()\nexcept Exception as e: error = e\n"
         "raise ExceptionGroup('g', [error])", "ZeroDivisionError", 1, "  + Exception Group"),
        ("bot.py", "print('I need model.bin'); exit(3)", "I need model.bin", None, "I need"),
        ("bot.js", "\nnull.x", "TypeError: Cannot read properties of null", 2, "/"),
        ("bot.js", "\nlet let = 1", "SyntaxError", 2, "/"),
        ("bot.js", "\nrequire('nosuch')", "Error: Cannot find module 'nosuch'", 2, "Error"),
        ("bot.js", "\nrequire('fs').readFileSync('no')", "Error: ENOENT", 2, "Error"),
        ("bot.js", "\nthrow 'no cards'", "no cards", 2, "/"),
        ("bot.js", "\n(async () => { await 1; throw RangeError('r') })()", "RangeError: r", 2, "/"),
        java("java.util.List.of().get(0);", "java.lang.ArrayIndexOutOfBounds", 3, "Exception in"),
        java("main(a);", "java.lang.StackOverflowError", 3, "Exception in"),
        java("int x = 1", "error: ';' expected", 3, "Bot.java:3"),
        java(
            "try { int x = 1 / a.length; }\ncatch (Exception e) { throw new Error(e); }",
            *("java.lang.ArithmeticException: / by zero", 3, "Exception in"),
        ),
    ],
)  # fmt: skip
def test_the_cause_and_place_of_a_real_crash_are_found(file, source, cause, line, first):
    program = PROGRAMS[Path(file).suffix]
    if not shutil.which(program[0]) or (program == ["java"] and not shutil.which("javac")):
        pytest.skip(f"needs {program[0]}")
    Path(file).write_text(source)
    result = subprocess.run([*program, file], capture_output=True)
    log = OutputLog()
    log.add(result.stdout, is_error=False)
    log.add(b"a warning\n" * (line is not None) + result.stderr, is_error=True)
    lines = line if isinstance(line, tuple) else [line]
    for text in (log.error_output(), f"{log.text()}Fault: it exited\n"):
        crash = crash_in(text)
        assert crash.cause.startswith(cause), text
        assert crash.place in [f"{file}, line {line}" if line else "" for line in lines], text
        assert crash.traceback.startswith(first) or first == "/", text
        assert ("a warning" in crash.traceback, crash.cause in crash.traceback) == (False, True)
    assert len(log.error_output().splitlines()) <= 51


def test_one_bug_is_of_one_kind_whatever_its_values():
    def kind(line, error):
        return crash_in(f'  File "/bot/bot.py", line {line}, in move\n{error}').kind

    assert kind(3, "KeyError: 'red'") == kind(3, "KeyError: 'blue'")
    assert len({kind(3, "KeyError: 1"), kind(4, "KeyError: 1"), kind(3, "IndexError: 1")}) == 3
    illegal = "Bot.move returned {}, which is not one of turn.legal.\nThe turn: step 1\n  view: 1"
    first, second = (crash_in(illegal.format({"card": card})) for card in ("red", "blue"))
    assert (first.kind, first.cause[:17]) == (second.kind, "Bot.move returned")
    assert crash_in("\n") is None


LINES = [
    *("", " ", "x", "Error: x", "Caused by: E", "    at f (a.js:1:2)", "  at", "a.js:1", "}"),
    *('  File "a", line 1', '   | File "a", line 1', "Traceback (most recent call last):"),
    *("It was stopped here", "The above exception was", "SystemExit", "Fatal Python error: x"),
]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES) | st.text(" a(:1)", max_size=8)))
def test_any_output_is_read(lines):
    crash = crash_in("\n".join(lines))
    assert crash is None or crash.traceback in "\n".join(lines)
