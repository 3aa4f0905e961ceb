"""Reviews, retries and hints as the player meets them."""

import re
from contextlib import asynccontextmanager
from itertools import islice
from unittest.mock import Mock

import pytest
import trio
from attrs import evolve

from tests.helpers.games import SIZES, positions
from tests.helpers.processes import SAMPLES, run
from tests.helpers.terminal import NAMES, ui_at
from vabanque_client.review import api, judgement
from vabanque_client.review.api import Review, ReviewedMove
from vabanque_client.terminal import cli, theme
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.frontends import layout
from vabanque_client.terminal.navigation import hints, recorded
from vabanque_client.terminal.navigation.recorded import RecordNavigator
from vabanque_client.terminal.records import open_record
from vabanque_client.terminal.shell import Output, Shell
from vabanque_client.terminal.state.recorded import RecordedGame
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.record import Record

ODD_NAMES = ("龍" * 24, "<b>Bo</b>", "\x1b[31mRed", "W" * 24, "W" * 24, "Zoë")
REASON = "This reason is as long as any. " * 5 + "Its end."
RIFFIFI = open_record(SAMPLES / "record-1-riffifi.json")
VABANQUE = open_record(SAMPLES / "record-1-vabanque.json")


def record_of(setup, moves=None, names=NAMES):
    *_, (match, _) = islice(positions(setup, seed=1), None if moves is None else moves + 1)
    return Record.of(setup, match, list(names[: setup.players]))


def made_up(game, seat, losses, result=0.0):
    """A review in which the seat's turns, from the first on, cost so much."""
    steps = [step for step, made in enumerate(game.record.moves) if made.seat == seat]
    moves = []
    for step, loss in zip(steps, losses, strict=False):
        played, best = game.record.moves[step].move, game.positions.position(step).legal[-1]
        moves.append(
            ReviewedMove(
                step=step,
                played=played,
                best=best,
                loss=loss,
                level_loss=loss,
                chance=0.1,
                reason=REASON,
            )
        )
    game.reviews[seat] = Review(seat=seat, moves=moves, start=1 / len(game.names), result=result)
    return game.reviews[seat]


class UI(Output):
    """An ended game's screens in a shell."""

    def __init__(self, game, nursery=None):
        self.left = False
        self.shell = Shell(nursery, self, False, lambda: 0.0)
        self.change = trio.Event()
        self.navigator = RecordNavigator(
            game, self.shell, lambda typed: typed or "easy", self.leave
        )

    def changed(self, shell):
        self.change.set()
        self.change = trio.Event()

    def leave(self):
        self.left = True

    def rows(self, width=72, height=22):
        return [text_of(row) for row in layout.above_input(self.shell, width, height)]

    def enter(self, *lines):
        for typed in lines:
            self.shell.enter(typed)
        return " ".join(" ".join(self.rows()).split())

    async def settled(self, *lines):
        self.enter(*lines)
        while self.shell.jobs or not self.shell.screen.is_ready_for(""):
            await self.change.wait()
        return self.enter()


@asynccontextmanager
async def replaying(record, own_name=""):
    async with trio.open_nursery() as nursery:
        ui = UI(RecordedGame(record, own_name), nursery)
        ui.navigator.replay()
        yield ui


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    monkeypatch.setattr(api, "SAMPLES", 4)
    monkeypatch.setattr(judgement, "_WORK", 2000)


@pytest.mark.parametrize(("name", "players"), SIZES)
def test_every_screen_of_a_review_fits_the_smallest_window(name, players):
    options = {"rounds": 2} if name == "riffifi" else {"free_start": players % 2 == 1}
    game = RecordedGame(record_of(Setup.of(name, players, options), names=ODD_NAMES))
    review, ui = made_up(game, 0, [0.02 + n / 100 for n in range(12)]), UI(game)
    ui.navigator.review_seat(0)
    text = ui.enter()
    assert re.search(r"1 Round .* cost 13% 2 Round .* cost 12% 3 Round .* cost 11% Type", text)
    assert "12 mistakes in" in text
    assert "(↓ for 9 more, marked x)" in text
    ui.shell.screen.arrow(-1, 0)
    assert "(↑ for the worst)" in ui.enter()
    assert "lost. The expert finds" in text
    assert all(f"round {number} " in text for number in set(game.rounds))
    assert all(theme.to_ascii(row).count("?") <= 2 * row.count("龍") for row in ui.rows())
    for number, move in enumerate(reversed(review.moves), start=1):
        text = ui.enter(str(number))
        assert f"played {game.board.command(move.played)} (10% to win)" in text
        assert f"Better: {game.board.command(move.best)} ({24 - number}%). {REASON} Type" in text
        for _ in range(9):
            ui.shell.screen.arrow(1, 0)
        assert "↓ more" not in ui.enter()


def test_the_chart_drops_by_a_mistakes_cost_above_its_number():
    game = RecordedGame(RIFFIFI)
    made_up(game, 0, [0, 0, 0.3, 0, 0, 0.8, 0.05, 0.04], result=1.0)
    ui = UI(game)
    ui.navigator.review_seat(0)
    rows = ui.rows()
    bars = [row for row in rows if "│" in row]
    marks = rows[rows.index(bars[-1]) + 1]
    assert marks.split() == ["2", "1", "3", "x"]

    def share(column):
        return sum(" ▁▂▃▄▅▆▇█".index(row[column]) for row in bars) / (8 * len(bars))

    columns = [7, marks.index("2"), marks.index("1"), marks.index("1") + 1, 70]
    assert list(map(share, columns)) == pytest.approx([1 / 3, 0.4, 0.9, 0.1, 1], abs=0.03)


def test_a_mistake_from_far_behind_shows_its_points_and_the_summary_names_the_seat():
    game = RecordedGame(RIFFIFI)
    review, ui = made_up(game, 2, [0.0001]), UI(game)
    review.moves[0] = evolve(review.moves[0], points=3.2, points_text="3 points")
    ui.navigator.review_seat(2)
    text = ui.enter()
    assert "Cy lost. The expert finds 1 mistake in Cy's 1 choice. It gave away about 3" in text
    assert "cost 3 points" in text
    assert "from far behind. Better by about 3 points: " in ui.enter("1")


def test_a_mistakes_board_is_the_same_whatever_the_rivals_hid():
    setup, shown = Setup.of("vabanque", 3, {}), []
    for hidden in (0, -1):
        match = Match(setup, [])
        while match.step < 19:
            seat = match.to_move[0]
            at_a = [move for move in setup.game.legal(match.position, seat) if not move["table"]]
            match.play(seat, at_a[hidden if seat else 0])
        game = RecordedGame(Record.of(setup, match, list(NAMES[:3])))
        made_up(game, 0, [0] * 6 + [0.1])
        ui = UI(game)
        ui.navigator.review_seat(0)
        seen = ui.enter("1"), ui.shell.screen.describe(), ui.enter("log")
        shown.append((seen, ui.enter("replay")))
    (seen, opened), (twin_seen, twin_opened) = shown
    assert seen == twin_seen
    assert "Your cards: raise at A, cheat at A" in seen[0].replace(";", ",")
    assert opened != twin_opened


def test_a_seat_is_found_as_people_name_it():
    game = RecordedGame(evolve(RIFFIFI, names=["Zoë Ann", "bot", "bot"]), "ZOË  ann")
    assert (game.names, game.own_seat) == (["Zoë Ann", "bot", "bot 2"], 0)
    typed = ["zoë ann", "Z", "me", "1", "BOT", "seat 2", "bot 2", "3"]
    assert list(map(game.seat_named, typed)) == [0, 0, 0, 0, 1, 1, 2, 2]
    for wrong in ("b", "0", "4", "Ed"):
        with pytest.raises(UserError, match=r"Zoë Ann \(1\), bot \(2\) or bot 2 \(3\)\.$"):
            game.seat_named(wrong)
    assert RecordedGame(game.record, "bot").own_seat is None


def test_the_seat_flag_takes_a_name_or_a_number_from_0():
    game = RecordedGame(evolve(RIFFIFI, names=["2", "Ben", "Bea"]))
    typed = ["0", "2", " 02", "BEN", "bea", "seat 1"]
    assert [cli._seat(game, text) for text in typed] == [0, 2, 2, 1, 2, 1]
    for wrong, hint in [("be", ""), ("3", ""), ("-1", ""), ("", ""), ("bne", " Did you mean Ben?")]:
        with pytest.raises(UserError) as refusal:
            cli._seat(game, wrong)
        assert str(refusal.value).endswith(f"2 (0), Ben (1) or Bea (2).{hint}")


@pytest.mark.slow
async def test_leaving_stops_a_review_and_a_finished_one_is_kept(monkeypatch):
    told = []

    def counting(*args, progress, **more):
        def both(done, total):
            told.append(done)
            progress(done, total)

        return api.review_with_progress(*args, progress=both, **more)

    monkeypatch.setattr(recorded, "review_with_progress", counting)
    record = record_of(Setup.of("riffifi", 3, {}), 18)
    async with replaying(record) as ui:
        assert "Whose play" in ui.enter("review")
        ui.enter("ben")
        while "choices weighed" not in ui.enter():
            await ui.change.wait()
        assert "Replay" in ui.enter("back")
        so_far = len(told)
    assert len(told) <= so_far + 1 < 6
    async with replaying(record, "Ben") as ui:
        assert "Luck, meaning" in await ui.settled("review")
        assert "Luck, meaning" in ui.enter("back", "review")
        ui.enter("back", "back")
        assert ui.left


@pytest.mark.slow
@pytest.mark.parametrize(
    ("record", "seat", "sentence"),
    [
        (record_of(Setup.of("vabanque", 3, {}), 0), 1, "Ann had no choice to make"),
        (
            record_of(Setup.of("riffifi", 5, {}), 7),
            2,
            "abandoned when Ben's chance to win was about",
        ),
        (
            open_record(SAMPLES / "record-2-riffifi.json"),
            3,
            "Cy had the best score, but a forfeit counts",
        ),
    ],
)
async def test_a_game_that_did_not_end_as_usual_is_reviewed(record, seat, sentence):
    async with replaying(record) as ui:
        assert sentence in await ui.settled(f"review {seat}")
        assert sentence in " ".join(ui.shell.screen.describe())


async def test_a_retry_plays_on_from_the_mistake_and_leads_back():
    async with trio.open_nursery() as nursery:
        game = RecordedGame(RIFFIFI, "Ann")
        move = made_up(game, 0, [0] * 10 + [0.2]).moves[-1]
        ui = UI(game, nursery)
        ui.navigator.review("")
        assert "first type retry" in ui.enter("1", game.board.command(move.best))
        better = f"The expert's move here: {game.board.command(move.best)}."
        assert f"from move 31, against easy bots. {better} Your turn" in ui.enter("retry")
        assert ui.shell.screen.room.turn.private == game.positions.turn(30).private
        text = await ui.settled("hint")
        await ui.settled(re.search(r"Hint: (\w+ \d)\. \w.*% to win", text)[1])
        while found := re.search(r"Your turn.*: (\w+ \d)", ui.enter()):
            await ui.settled(found[1])
        assert re.search("Game over.*Last time it was 18 points", ui.enter())
        assert "from move 31, against medium bots" in ui.enter("retry medium")
        assert "The move that cost most" in ui.enter("back")
        assert not ui.left


async def test_a_replays_hint_is_for_the_seat_to_move_and_stays_with_its_move():
    async with replaying(VABANQUE) as ui:
        played = RecordedGame(VABANQUE).board.command(VABANQUE.moves[24].move)
        assert "payout" in ui.enter("go 24")
        name = VABANQUE.names[VABANQUE.moves[24].seat]
        assert re.search(
            rf"Hint for {name}: chip \w\. \w.* Played: {played}\.$", await ui.settled("hint")
        )
        ui.shell.screen.arrow(0, 1)
        assert "Hint" not in ui.enter()
        assert "No move is left" in ui.enter("end", "hint")
        assert "No move is left" in ui.enter("retry")


@pytest.mark.parametrize("word", ["hint", "review Ben"])
async def test_a_game_without_an_expert_says_so(word, monkeypatch):
    monkeypatch.setattr(hints, "strategies_of", lambda _: {})
    async with replaying(RIFFIFI) as ui:
        assert "Riffifi has no expert yet" in await ui.settled(word)


@pytest.mark.parametrize("word", ["hint", "review", "review Ben", "replay", "retry"])
def test_a_live_game_with_people_gives_no_advice(word):
    ui = ui_at(Setup.of("riffifi", 3, {}), 0)
    assert not ui.shell.enter(word)
    assert f"{word.split()[0]} works" in ui.text()


@pytest.mark.slow
def test_the_command_line_prints_a_review_or_says_why_not(tmp_path):
    path = tmp_path / "game.json"
    path.write_text(record_of(Setup.of("riffifi", 4, {}), 3).dumps())
    result = run("vabanque", "--review", path, "--seat", "1", "--plain", input="")
    assert (result.returncode, result.stderr) == (0, "")
    assert "expert's estimates, by what Ben knew" in result.stdout
    assert re.search(r"In round 1 it was (\d+)%\.\n.*abandoned.* about \1%", result.stdout)
    refused = run("vabanque", "--review", path, "--seat", "4", input="")
    assert refused.stderr.endswith("its number: Ann (0), Ben (1), Cy (2) or Di (3).\n")
    assert run("vabanque", "--review", path, "--seat", "bEN", input="").stdout == result.stdout
    path.write_text(path.read_text().replace('"seat": 1', '"seat": 2'))
    assert "it is damaged at move 2" in run("vabanque", "--review", path, input="").stderr


def test_ctrl_c_at_the_very_start_ends_quietly(monkeypatch):
    monkeypatch.setattr(cli.streams, "prepare", lambda: None)
    monkeypatch.setattr(cli, "RecordedGame", Mock(side_effect=KeyboardInterrupt))
    monkeypatch.setattr(
        "sys.argv", ["vabanque", "--review", str(SAMPLES / "record-1-riffifi.json")]
    )
    with pytest.raises(SystemExit, match="130"):
        cli.main()


@pytest.mark.slow
def test_a_game_on_a_server_is_reviewed_only_once_it_has_ended(server):
    moves = []
    for chips in (4, 3, 2, 1):
        moves += ["chip d"] * chips + ["raise a", "cheat b", "bluff c", "walk 0"]
    after = ["review", "1", "retry", "back", "back", "history", "review"]
    lines = ["create vabanque 3", "bots medium", "review", *moves, *after]
    result = run("vabanque", server.address, "--plain", input="\n".join(lines))
    assert (result.returncode, result.stderr) == (0, "")
    assert "review works once the game is over" in result.stdout
    assert result.stdout.count("The expert is weighing your moves") == 1
    assert result.stdout.count("Review, Vabanque, your play.") == 3
    assert "You play on from move" in result.stdout


@pytest.mark.slow
def test_a_watcher_gets_no_review_of_a_live_game_and_is_asked_whose_at_its_end(server, connect):
    ann = connect(server.port).hello("Ann")
    code = ann.ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code, strategy="greedy")
    asked = [f"review {code} 1", f"replay {code}", f"watch {code}", "hint", "review 1"]
    live = run("vabanque", server.address, "--name", "Wes", input="\n".join(asked)).stdout
    assert "hint works" in live
    assert not re.search("weighing|Hint|Replay,", live)
    ann.play_to_the_end()
    asked = [f"watch {code}", "review", "ann"]
    ended = run("vabanque", server.address, "--name", "Wes", input="\n".join(asked)).stdout
    assert re.search("(?s)Whose play.*in Ann's \\d+ choices", ended)
