"""The documents say what the code does."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import attrs
import pytest

from scripts import generate
from tests.helpers.games import positions
from tests.helpers.processes import ROOT, command
from vabanque_client.arena import cli as arena
from vabanque_client.bots import cli as bot_cli
from vabanque_client.terminal import cli as terminal
from vabanque_protocol.errors import Code
from vabanque_protocol.games import GAMES, Setup
from vabanque_protocol.validation import unstructure
from vabanque_protocol.wire.framing import frame
from vabanque_protocol.wire.messages import MESSAGES, SeatInfo, read_message
from vabanque_protocol.wire.requests import REQUESTS, read_request
from vabanque_server import flags as server_flags
from vabanque_server.admin import cli as admin
from vabanque_server.admin.commands import COMMANDS


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
PROTOCOL = page("PROTOCOL.md")


def example_frames(block):
    return [
        (way, json.loads(text)) for way, text in re.findall(r"(?ms)^([<>]) (.*?})\n(?! )", block)
    ]


@pytest.mark.parametrize("kind", [*REQUESTS.values(), *MESSAGES.values()], ids=lambda k: k.type)
def test_every_message_has_a_section_that_names_its_fields(kind):
    section = PROTOCOL.split(f"### `{kind.type}`\n")[1].split("\n#")[0]
    if kind.type == "turn":
        section += PROTOCOL.split("### `update`\n")[1].split("\n#")[0]
    fields = [
        *attrs.fields_dict(kind),
        *(attrs.fields_dict(SeatInfo) if kind.type == "room" else ()),
    ]
    assert [field for field in fields if f"`{field}`" not in section] == []


def test_every_error_code_is_listed():
    assert set(
        re.findall(r"(?m)^\| `(\w+)` \|", PROTOCOL.split("\n## Errors")[1].split("\n## ")[0])
    ) == set(Code)


@pytest.mark.parametrize("name", GAMES)
def test_every_option_event_and_field_of_a_game_is_listed(name):
    section = PROTOCOL.split(f"\n## {name.title()}\n")[1].split("\n## ")[0]
    setup = Setup.of(name, 3, {"free_start": True} if name == "vabanque" else {})
    *_, (match, history) = positions(setup, seed=1)
    parts = [setup.options, match.game.view(match.position), match.game.private(match.position, 0)]
    assert [key for part in parts for key in part if f"`{key}`" not in section] == []
    for event in history:
        fields = ", ".join(f"`{key}`" for key in event if key != "kind")
        assert f"| `{event['kind']}` | {fields} |" in section


def test_the_examples_decode():
    assert bytes.fromhex(blocks(PROTOCOL, "hex")[0]) == frame({"type": "ping"})
    frames = [each for block in blocks(PROTOCOL, "frames") for each in example_frames(block)]
    assert len(frames) == len(re.findall(r"(?m)^[<>] \{", PROTOCOL))
    for way, message in frames:
        known = unstructure((read_request if way == ">" else read_message)(message))
        assert set(message) - set(known) <= {"type", "id"}


def test_the_games_course_is_what_the_server_sends(stage):
    ann, told = stage.connect(), []
    for way, message in example_frames(blocks(PROTOCOL, "frames")[0]):
        if way == "<":
            told.append(message)
            continue
        ann.send(**message | {"room": next(iter(stage.rooms), None)})
        for name in ("Ben", "Cy") if message["type"] == "play" else ():
            stage.guest(name).ask("play", game="vabanque", players=3)
    sent = json.dumps([message for message in ann.seen if message["type"] != "room"])
    sent = sent.replace(next(iter(stage.rooms)), "KXQP").replace(ann.seen[0]["token"], "5f0c2a")
    sent = sent.replace(ann.seen[0]["fingerprint"], "9b41e7")
    assert json.loads(sent) == told


def test_the_protocols_bot_plays_a_game(server):
    arguments = [sys.executable, "-c", blocks(PROTOCOL, "python")[0], server.address]
    bots = [subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    (output,) = {bot.communicate(timeout=60)[0] for bot in bots}
    assert re.fullmatch(r"scores: \[\d+, \d+, \d+\]\n", output)


def test_the_protocols_bot_takes_the_seat_that_it_is_given(server, connect):
    ann = connect(server.port).hello()
    code = ann.ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    ann.ask("add_bot", room=code, strategy="random", seat=1)
    arguments = [sys.executable, "-c", blocks(PROTOCOL, "python")[0], server.address, code, "2"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as bot:
        scores = ann.play_to_the_end()["scores"]
        assert bot.communicate(timeout=60)[0] == f"scores: {scores}\n"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_protocols_websocket_bot_plays_with_no_library(server, connect, tmp_path):
    (tmp_path / "bot.mjs").write_text(blocks(PROTOCOL, "js")[0])
    is_built_in = subprocess.run(["node", "-e", "WebSocket"], capture_output=True).returncode == 0
    flags = [] if is_built_in else ["--experimental-websocket"]
    start = ["node", *flags, tmp_path / "bot.mjs", server.address]
    ann = connect(server.port).hello()
    code = ann.ask("play", game="vabanque", players=3)["room"]
    commands = [[*start, code, "2"], start]
    bots = []
    for arguments in commands:
        bots.append(subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True))
        ann.until(lambda m: sum("name" in seat for seat in m.get("seats", ())) > len(bots))
    scores = json.dumps(ann.play_to_the_end()["scores"]).replace(" ", "")
    assert {bot.communicate(timeout=60)[0] for bot in bots} == {f"scores: {scores}\n"}


def test_the_protocols_bot_takes_an_invitation(server):
    plain, tls = blocks(PROTOCOL, "python")[:2]
    source, replaced = re.subn(r"(?m)^host, .*\nserver = .*\n", tls, plain)
    assert replaced == 1
    start, invitation = [sys.executable, "-c", source], f"vabanque://{server.address}#"
    for pin in (server.fingerprint[::-1], server.fingerprint[:31]):
        result = subprocess.run([*start, invitation + pin], capture_output=True, timeout=30)
        assert b"key is not the one" in result.stderr
    arguments = [*start, invitation + server.fingerprint[:32]]
    bots = [subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    (output,) = {bot.communicate(timeout=60)[0] for bot in bots}
    assert output.startswith("scores: [")


@pytest.mark.slow
def test_the_tutorial_works(tmp_path):
    """Its last two commands need a phone, and are among the page's tests."""
    tutorial = page("docs/tutorial.md")
    (tmp_path / "my_bot.py").write_text(blocks(tutorial, "python")[0])
    wanted = ["Result(scores=", "passes every check", "8 of 8 games", "Replay", "(SPRT)"]
    for line, expected in zip(blocks(tutorial, "sh")[:-2], wanted, strict=True):
        program, *words = shlex.split(line)
        words += ["--games", "2"] * ("--compare" in words)  # a verdict takes a minute
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen([command(program), *words], cwd=tmp_path, **pipes) as process:
            assert expected in process.communicate()[0]
        assert process.returncode == 0


@pytest.mark.parametrize(
    ("cli", "name"),
    [
        (server_flags, "hosting"),
        (arena, "arena"),
        (terminal, "playing"),
        (bot_cli, "bots"),
        (admin, "club"),
    ],
)
def test_every_flag_is_documented(cli, name):
    flags = set(re.findall(r"--[\w-]+", cli.parser().format_usage())) - {"--version"}
    assert flags - set(re.findall(r"--[\w-]+", page(f"docs/{name}.md"))) == set()


def test_every_command_of_the_host_is_documented():
    section = page("docs/club.md").split("## The host's commands")[1].split("\n## ")[0]
    usages = [f"{name} {argument}".strip() for name, (argument, _) in COMMANDS.items()]
    assert re.findall(r"(?m)^\| `(.*?)` \|", section) == usages


def test_every_link_leads_somewhere():
    for path in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(path)):
            linked = path.parent / target if target else path
            assert linked.exists(), (path, target)
            headings = re.findall(r"(?m)^#+ (.*)", page(linked)) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_index_links_to_every_page():
    index = ROOT / "docs/README.md"
    targets = re.findall(r"\]\(([^)#]+)", page(index))
    linked = {(index.parent / target).resolve() for target in targets}
    assert {path.resolve() for path in PAGES if path != index} - linked == set()


@pytest.mark.parametrize("name", ["architecture", "benchmarks"])
def test_the_overviews_stay_short(name):
    assert len(page(f"docs/{name}.md").split()) < 2000


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_no_table_has_an_empty_heading(path):
    headings = re.findall(r"(?m)^ *(\|.*\|)\n *\|[-:| ]+\|$", page(path))
    assert [row for row in headings if re.search(r"\|\s*\|", row)] == []


def test_what_is_generated_has_not_drifted():
    assert generate.vectors() == page(generate.VECTORS)
    assert generate.readme() == page(generate.README)
