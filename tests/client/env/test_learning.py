"""What docs/learning.md tells a reader to do works."""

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


@pytest.mark.slow
@pytest.mark.parametrize("snippet", SNIPPETS, ids=range(len(SNIPPETS)))
def test_a_snippet_runs(snippet, capsys):
    for word, module in NEEDS.items():
        if word in snippet and not find_spec(module):
            pytest.skip(f"needs {module}")
    exec(snippet, {})
    assert bool(capsys.readouterr().out) == ("print(" in snippet)


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_the_example_learns_and_takes_a_seat(server, connect, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    ignore = shutil.ignore_patterns("*.npz")
    shutil.copytree(ROOT / "examples/learner", tmp_path / "examples/learner", ignore=ignore)
    pipes = {"cwd": tmp_path, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    person = connect(server.port).hello()
    code = person.ask("create", game="riffifi", players=3)["room"]
    person.ask("add_bot", room=code, strategy="steady")
    lines = "".join(blocks(PAGE, "sh")).replace("ADDRESS", server.address).replace("CODE", code)
    train, *arenas, seat = map(shlex.split, lines.replace("games 8", "games 1").splitlines())

    brief = [sys.executable, *train[1:], "--updates", "100", "--games", "2"]
    said = subprocess.run(brief, check=True, **pipes).stdout
    assert "Against three steady bots it wins" in said
    learner = runpy.run_path(tmp_path / "examples/learner/bot.py")["Learner"]
    result = evaluate("riffifi", learner(), "random", games=100, options={"rounds": 1}, seed=1)
    assert result.low > 1 / 4
    for program, *words in arenas:
        said = subprocess.run([command(program), *words], check=True, **pipes).stdout
        assert "1 of 1 games" in said
        assert "forfeit" not in said
    with subprocess.Popen([command(seat[0]), *seat[1:]], **pipes) as bot:
        person.play_to_the_end()
        assert "scores" in bot.communicate()[0]
    assert bot.returncode == 0
