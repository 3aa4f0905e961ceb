"""What docs/learning.md tells a reader to do works."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.helpers.processes import ROOT, command
from tests.test_docs import blocks, page
from vabanque import evaluate

PAGE = page("docs/learning.md")
SNIPPETS = blocks(PAGE, "python") + blocks(page("docs/observations.md"), "python")
# The optional library that a snippet needs, by a word of it.
NEEDS = {"aec": "pettingzoo", "one_seat": "gymnasium"}
NEEDS |= {name: name for name in ("gymnasium", "pyspiel", "sb3_contrib")}
HABIT = "def habit(observations, masks):\n    return masks.argmax(axis=1)\n"


def commands(word):
    return [line for line in "".join(blocks(PAGE, "sh")).splitlines() if word in line]


@pytest.mark.slow
@pytest.mark.parametrize("snippet", SNIPPETS, ids=range(len(SNIPPETS)))
def test_a_snippet_runs(snippet, capsys):
    for word, module in NEEDS.items():
        if word in snippet and not find_spec(module):
            pytest.skip(f"needs {module}")
    exec(snippet, {})
    assert bool(capsys.readouterr().out) == ("print(" in snippet)


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.timeout(300)
def test_the_example_learns_and_takes_a_seat(server, connect, tmp_path):
    ignore = shutil.ignore_patterns("*.npz")
    shutil.copytree(ROOT / "examples/learner", tmp_path / "examples/learner", ignore=ignore)
    pipes = {"cwd": tmp_path, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    person = connect(server.port).hello()
    code = person.ask("create", game="riffifi", players=3)["room"]
    person.ask("add_bot", room=code, strategy="steady")
    lines = (
        "".join(blocks(PAGE.split("\n## Choosing")[0], "sh"))
        .replace("ADDRESS", server.address)
        .replace("CODE", code)
    )
    train, *arenas, seat = map(shlex.split, lines.replace("games 8", "games 1").splitlines())

    brief = [sys.executable, *train[1:], "--updates", "100", "--games", "2"]
    said = subprocess.run(brief, check=True, **pipes).stdout
    assert "Against three steady bots it wins" in said
    learner = runpy.run_path(tmp_path / "examples/learner/bot.py")["Learner"]
    result = evaluate("riffifi", learner(), "random", games=100, options={"rounds": 1}, seed=1)
    assert result.low > 1 / 4
    exploit = shlex.split(commands("exploit.py")[0])
    brief = [sys.executable, *exploit[1:], "--updates", "1", "--games", "4"]
    assert "The best response wins" in subprocess.run(brief, check=True, **pipes).stdout
    for program, *words in arenas:
        said = subprocess.run([command(program), *words], check=True, **pipes).stdout
        assert "1 of 1 games" in said
        assert "forfeit" not in said
    with subprocess.Popen([command(seat[0]), *seat[1:]], **pipes) as bot:
        person.play_to_the_end()
        assert "scores" in bot.communicate()[0]
    assert bot.returncode == 0


@pytest.mark.slow
@pytest.mark.heavy
@pytest.mark.parametrize(
    ("game", "policy"), [("vabanque", "habit.py:habit"), ("riffifi", "random")]
)
def test_a_best_response_learns_to_beat_a_weak_policy(game, policy, tmp_path):
    (tmp_path / "habit.py").write_text(HABIT)

    def share(updates):
        words = [ROOT / "examples/learner/exploit.py", game, policy]
        words += ["--updates", str(updates), "--games", "600"]
        said = subprocess.check_output([sys.executable, *words], cwd=tmp_path)
        return float(re.search(rb"wins ([\d.]+)%", said)[1])

    assert share(60) > max(share(1), 25) + 10


def run_exploit(folder, *words):
    brief = [ROOT / "examples/learner/exploit.py", "riffifi", "--updates", "1", "--games", "4"]
    return subprocess.run(
        [sys.executable, *brief, *words], cwd=folder, capture_output=True, encoding="utf-8"
    )


FAULTY = """\
calls = iter(range(20))
def raises(observations, masks): return 1 / 0
def takes_one(observations): pass
def fails_late(observations, masks): return (masks if next(calls, -1) >= 0 else ~masks).argmax(1)
class Needy:
    def __init__(self, weights): pass
class Bot:
    def move(self, turn): pass
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("faulty.py:raises", "faulty.py, line 2: ZeroDivisionError"),
        ("faulty.py:takes_one", "takes 1 positional argument"),
        ("faulty.py:fails_late", "is not legal"),
        ("faulty.py:Needy", "missing 1 required"),
        ("faulty.py:Bot", "Bot needs a method __call__(self, observations, masks)"),
        ("faulty.py", "must be random, expert or FILE.py:NAME"),
        ("broken.py:habit", "SyntaxError"),
        (".:habit", "There is no file ."),
        ("random --games 9999999", "--games must be at most"),
    ],
)
def test_a_wrong_policy_to_exploit_gets_a_sentence(words, cause, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    (tmp_path / "broken.py").write_text("def habit(:")
    result = run_exploit(tmp_path, *words.split())
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert cause in result.stderr.splitlines()[-1]


@pytest.mark.slow
def test_a_policy_to_exploit_imports_its_own_bot_file_and_not_the_examples(tmp_path):
    (tmp_path / "bot.py").write_text(HABIT)
    (tmp_path / "policy.py").write_text("from bot import habit")
    assert "The best response wins" in run_exploit(tmp_path, "policy.py:habit").stdout


@pytest.mark.slow
def test_the_margin_of_a_single_game_is_wide(tmp_path):
    said = run_exploit(tmp_path, "random", "--games", "1").stdout
    assert float(re.search(r"give or take ([\d.]+)%", said)[1]) > 30


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_ismcts_takes_a_seat_at_a_server(server, connect):
    pytest.importorskip("pyspiel")
    person = connect(server.port).hello()
    code = person.ask("create", game="riffifi", players=5, options={"rounds": 1})["room"]
    for _ in range(3):
        person.ask("add_bot", room=code, strategy="steady")
    (line,) = commands("ismcts_bot.py")
    program, *words = shlex.split(line.replace("ADDRESS", server.address).replace("CODE", code))
    with subprocess.Popen([command(program), *words], cwd=ROOT, stdout=subprocess.PIPE) as bot:
        person.play_to_the_end()
        assert b"scores" in bot.communicate()[0]
    assert bot.returncode == 0
    moves = person.ask("get_record", room=code)["record"]["moves"]
    assert not any(made.get("stand_in") or made.get("timeout") for made in moves)
