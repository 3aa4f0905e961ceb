"""The real `vabanque`, on a pseudo-terminal and through pipes."""

import re
import signal
import sys
from pathlib import Path

import pytest

from tests.helpers.processes import SAMPLES, children, ends, linux_only, posix_only, run

pytestmark = [posix_only, pytest.mark.filterwarnings("ignore:.*forkpty:DeprecationWarning")]

CTRL_C, CTRL_F, CTRL_O, CTRL_R, CTRL_T, CTRL_U = "\x03", "\x06", "\x0f", "\x12", "\x14", "\x15"
RIGHT, ESCAPE = "\x1b[C", "\x1b"


def play_out(window):
    """Follows each prompt's example."""
    while (found := window.wait_for(r"Game over|Your turn.*: (\w+ \w)"))[1]:
        play(window, found[1])


def play(window, move):
    """The page after it marks that the screen is no longer the one before the move."""
    window.enter(f"{move}\rrules")
    window.wait_for("Rules")
    window.enter("back")
    window.wait_for(r"(?s)room .*\n>\n.*help")


def is_given_back(window):
    import termios

    cooked = termios.tcgetattr(window.child.child_fd)[3] & termios.ICANON
    return cooked and window.output.rfind(b"\x1b[?1049l") > window.output.rfind(b"\x1b[?1049h")


def test_a_newcomer_plays_vabanque_against_bots_to_the_replay(window, tmp_path):
    ann = window("--fast")
    ann.wait_for("Play against bots now")
    ann.enter("1")
    ann.wait_for("Bots +medium")
    ann.enter("")
    ann.wait_for("Your turn")
    ann.press(RIGHT + RIGHT + "\r")
    ann.wait_for(r"(?s)You put 5 on table B.*Your turn")
    assert b"\x1b]2;Your turn - Vabanque\a\a" in ann.output  # the title, and the bell
    ann.press(CTRL_T)
    ann.wait_for("Hint: chip")
    ann.enter("chop a")
    ann.wait_for("no move or command")
    ann.enter("chip z")
    ann.wait_for("After chip comes")
    ann.press(CTRL_U + "chip \rc")
    ann.wait_for("> chip c")
    ann.press(CTRL_U)
    play_out(ann)
    assert len(re.findall(r"\d\. \w+ \((?:you|bot)\) +[\d,]+", ann.text)) == 4
    ann.enter("save game.json")
    ann.wait_for("Saved")
    ann.press(CTRL_O)
    ann.wait_for("move 0 of 104")
    ann.press(ESCAPE)
    ann.wait_for("Game over")
    ann.press(CTRL_R)
    ann.wait_for("round 1 of 4")
    ann.press(CTRL_C)
    ann.wait_for("Ctrl-C again")
    ann.press(CTRL_C)
    assert ann.wait_for_exit() == 0
    assert is_given_back(ann)
    assert "Game over" in run("vabanque", "--replay", tmp_path / "game.json", input="end\n").stdout
    again = window()
    again.wait_for("Play against bots now")
    again.enter("play")
    again.wait_for("(?s)unfinished game was waiting.*Your turn")


@pytest.mark.slow
def test_two_people_meet_lose_the_server_and_finish_riffifi(window, new_server):
    server = new_server("--password", "sesame")
    ann = window(server.address, "--name", "Ann", "--password", "sesame", "--fast")
    ann.wait_for("Lobby")
    ben = window(server.address, "--name", "<b>Bén</b>", "--fast", NO_COLOR="1", LC_ALL="C")
    ben.wait_for("password of")
    ben.enter("sesame")
    ben.wait_for("Lobby")
    ann.enter("create riffifi 3 rounds=1 password=mellon")
    code = ben.wait_for(r"(\w+) +Riffifi +1/3 waiting +\(locked")[1]
    ben.enter(f"JOIN  {code.lower()}")
    ben.wait_for("password of room")
    ben.enter("mellon")
    ann.wait_for("<b>Bén</b> sits down")
    ann.press(CTRL_F)
    hand = ann.wait_for(r"(?s)Your hand.*green[ \d]+green")[0]
    server.kill()
    ann.wait_for("CONNECTION LOST")
    server.restart()
    for player in (ann, ben):
        player.wait_for(r"(?s)Your hand.*Connected again")
    assert hand in ann.text
    for _ in range(13):
        for player in (ann, ben):
            play(player, player.wait_for(r"Your turn.*: (\w+ \d)")[1].title().replace(" ", ""))
    assert ben.wait_for("Game over")
    assert ben.output.isascii()
    assert not re.search(rb"\x1b\[[\d;]*38;5|sesame|mellon", ben.output)
    assert b"\x1b[0;38;5" in ann.output


@pytest.mark.slow
def test_unicode_is_sent_and_shown_and_moves_nothing_else(window, server, connect):
    flag = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    ann = window(server.address, "--name", "👩\u200d🚀\u0600\xad🇩🇪", "--fast")
    ann.wait_for("Lobby")
    ann.enter("create vabanque 3")
    ben = connect(server.port).hello("Ben")
    ben.ask("join", room=ann.wait_for(r"room ([A-Z]{4})")[1])
    ann.enter(f"say {flag} שלום\u200f")
    assert ben.expect("chat")["text"] == f"{flag} שלום\u200f"
    ann.wait_for("says: .*ם")
    assert f"{flag}\x1b8".encode() in ann.output  # whole, and then the cursor is put right
    assert re.search(
        "says: \u200e.*ם\u200f\u200e", re.sub(r"\x1b(\[\d+.|.)", "", ann.output.decode())
    )


@pytest.mark.slow
def test_a_game_that_the_server_has_lost_leaves_the_screen(window, server):
    ann = window(server.address, "--fast")
    ann.wait_for("Lobby")
    ann.enter("create vabanque 3 bots=easy")
    ann.wait_for("Your turn")
    server.data = server.data.with_name("fresh")
    server.restart()
    ann.wait_for("(?s)Lobby.*no longer knows")


@pytest.mark.slow
@pytest.mark.heavy
def test_a_second_player_on_one_machine_finds_their_solo_game_again(window):
    def play_solo(name, *lines):
        return run("vabanque", "--name", name, input="\n".join(["play", *lines])).stdout

    ann = window("--name", "Ann")
    ann.wait_for("Play against bots now")
    ann.enter("play")
    ann.wait_for("Bots +medium")
    assert "Your turn" in play_solo("Ben", "start")
    ann.press(CTRL_C)
    ann.wait_for_exit()
    assert "unfinished game was waiting" in play_solo("Ben")


@pytest.mark.slow
def test_resizing_and_sigterm(window):
    replay = window("--replay", str(SAMPLES / "record-1-riffifi.json"))
    replay.wait_for("Hands")
    replay.resize(50, 12)
    replay.wait_for("too small")
    replay.resize(120, 40)
    replay.wait_for("Played this round")
    replay.child.kill(signal.SIGTERM)
    assert replay.wait_for_exit() == 0
    assert is_given_back(replay)


@pytest.mark.slow
@pytest.mark.parametrize("broken", ["arrow", "tick", "draw"])
def test_an_internal_error_gives_the_terminal_back(window, broken):
    script = (
        "from vabanque_client.terminal import cli;"
        "from vabanque_client.terminal.screens import menu;"
        f"menu.Menu.{broken} = None; cli.main()"
    )
    failing = window("-c", script, program=sys.executable)
    if broken == "arrow":
        failing.wait_for("Play against bots")
        failing.press(RIGHT)
    assert failing.wait_for_exit() == 1
    assert b"internal error (TypeError" in failing.output
    assert is_given_back(failing) or b"\x1b[?1049h" not in failing.output


@pytest.mark.slow
@linux_only
def test_the_private_server_dies_with_the_terminal(window):
    ann = window()
    ann.wait_for("Play against bots now")
    ann.enter("1")
    ann.wait_for("Bots +medium")
    (server,) = children(ann.child.pid)
    flags = Path(f"/proc/{server}/cmdline").read_text().replace("\0", " ")
    assert "--host 127.0.0.1 --port 0 --no-discovery" in flags
    ann.child.kill(signal.SIGKILL)
    assert ends(server)


def test_a_whole_game_through_a_pipe(server):
    moves = []
    for chips in (4, 3, 2, 1):
        moves += ["chip a"] * chips + ["raise a", "cheat b", "bluff c", "walk 0"]
    lines = ["create vabanque 3", "bots easy", *moves, "say bye", "say bye"]
    result = run("vabanque", server.address, "--plain", input="\n".join(lines))
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("Your turn.") == len(moves)
    assert "Table A: 0 in chips; pawns: you; walk 0." in result.stdout
    assert "\x1b" not in result.stdout


def test_what_cannot_be_opened_gets_a_sentence(new_server, tmp_path):
    server = new_server("--password", "sesame")
    (tmp_path / "cut.json").write_text("{")
    for args, sentence in [
        ([server.address, "--password", "mellon"], "not the server's password"),
        (["127.0.0.1:1"], "no server is running"),
        (["--replay", tmp_path / "cut.json"], "cannot be replayed"),
        (["--replay", tmp_path / "none.json"], "Cannot read"),
    ]:
        result = run("vabanque", *args, input="")
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert sentence in result.stderr


@pytest.mark.slow
def test_hosting_on_a_port_in_use_says_what_to_type(server):
    port = str(server.address).rpartition(":")[2]
    said = run("vabanque", input=f"host {port}\n").stdout
    assert f"Port {port} is already in use. Stop what uses it, or type: host 7600." in said
