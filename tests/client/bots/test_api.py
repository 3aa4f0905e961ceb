import copy
import io
import json
import pickle
import sys
from random import Random

import numpy as np
import pytest

import vabanque
from tests.helpers.processes import ROOT, SAMPLES, run
from vabanque import Position
from vabanque_client.bots.api import parts_of
from vabanque_client.files import decode
from vabanque_protocol.games.record import load_record


class First:
    def move(self, turn):
        return turn.legal[0]


class Spy:
    """Plays at random, and keeps its turns."""

    def __init__(self):
        self.turns = []

    def move(self, turn):
        self.turns.append(turn)
        return turn.rng.choice(turn.legal)


def played_out(position):
    """It and each position after it, with the first legal move."""
    yield position
    while position.to_move is not None:
        yield (position := position.play(position.legal[0]))


def wreck(value):
    if isinstance(value, dict | list):
        for part in list(value.values() if isinstance(value, dict) else value):
            wreck(part)
        value.clear()


def sample(game="riffifi"):
    return (SAMPLES / f"record-1-{game}.json").read_text()


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "bot-api.md").read_text(encoding="utf-8")
    assert [name for name in vabanque.__all__ if f"`{name}" not in page] == []


@pytest.mark.slow
def test_a_seed_repeats_a_game_with_the_expert_in_it():
    def game(seed):
        bot = vabanque.HouseBot("Expert", samples=50)
        return vabanque.play("Riffifi", [bot, First(), "random"], options={"rounds": 1}, seed=seed)

    assert game(1) == game(1) != game(2)
    assert load_record(game(1).record).names == ["expert 1", "First 2", "random 3"]


def test_a_bot_can_search_from_an_imagined_position():
    class Searcher:
        def move(self, turn):
            position = start = turn.imagine()
            assert (position.view, position.private(turn.seat)) == (turn.view, turn.private)
            while position.to_move is not None:
                position = position.play(turn.rng.choice(position.legal))
            assert position.winners
            with pytest.raises(ValueError, match="action"):
                start.play({"action": "dance"})
            return start.legal[0]

    assert vabanque.play("vabanque", [Searcher(), First(), First()]).winners


def test_a_bot_that_scribbles_on_its_turn_harms_nobody():
    class Vandal:
        def move(self, turn):
            move = dict(turn.legal[0])
            for thing in (*turn.legal, *turn.events, *turn.view.values(), *turn.private.values()):
                getattr(thing, "clear", int)()
            return move

    for game in ("vabanque", "riffifi"):
        results = [
            vabanque.play(game, [b, "steady", "steady"], seed=1) for b in (Vandal(), First())
        ]
        assert results[0].scores == results[1].scores


@pytest.mark.parametrize(
    "move",
    [None, {"action": "chip"}]
    + [{"action": "chip", "table": table} for table in (True, np.True_, np.arange(2), [1])],
)
def test_an_illegal_move_names_the_turn(move):
    bot = type("Bad", (), {"move": lambda self, turn: move})()
    with pytest.raises(vabanque.BotError, match=r"(?s)not one of turn.legal.*step 1, seat 1"):
        vabanque.play("vabanque", [First(), bot, First()])


def test_an_exit_is_a_bots_error_which_can_leave_a_pools_worker():
    class Quitter:
        def move(self, turn):
            raise SystemExit

    with pytest.raises(vabanque.BotError, match="SystemExit") as caught:
        vabanque.play("riffifi", [Quitter(), First(), First()])
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.turn.private) == (str(caught.value), caught.value.turn.private)


def test_a_class_in_place_of_a_bot_is_named():
    with pytest.raises(ValueError, match=r"First\(\)"):
        vabanque.play("riffifi", [First, "random", "random"])


def test_an_authors_exception_shows_their_traceback_and_the_turn(server, connect, tmp_path):
    (tmp_path / "random.py").write_text("class Mine:\n    def move(self, turn):\n        1 / 0\n")
    peer = connect(server.port).hello()
    code = peer.ask("create", game="vabanque", players=3, sit=False)["room"]
    for seat in (1, 2):
        peer.ask("add_bot", room=code, seat=seat)
    flags = ["--room", code.lower(), "--strategy", "random.py:Mine"]
    result = run("vabanque-bot", server.address, *flags, cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.count('File "') == 1
    for part in ('random.py", line 3', "ZeroDivisionError", "step 0, seat 0", '"chips_left"'):
        assert part in result.stderr


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_samples_of_record_version_1_open(game, encoding):
    text = sample(game)
    assert json.loads(load_record(decode(text.encode(encoding))).dumps()) == json.loads(text)
    record = vabanque.load_record(text.replace("\n", "\r\n").encode(encoding))
    assert record == vabanque.load_record("\ufeff" + text)
    facts = json.loads(text)
    assert record.moves == [made["move"] for made in facts["moves"]]
    for name in ("game", "players", "options", "names", "scores", "winners"):
        assert getattr(record, name) == facts[name]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer release"),
        ({"format": "chess"}, "not a game record"),
        ({"scores": [1, 2, 3]}, "`scores` does not fit"),
        ({"names": []}, "3 names"),
        ({"deals": [[[], [], []]]}, "3 hands of 13"),
        ({"moves": [{"seat": 1, "move": {}}]}, "at move 1"),
    ],
)
def test_a_damaged_record_is_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        vabanque.load_record(json.dumps(json.loads(sample()) | change))


@pytest.mark.parametrize(
    ("game", "options"), [("vabanque", {"free_start": True}), ("riffifi", {"pass_hands": True})]
)
def test_play_a_started_position_and_the_record_give_the_same_turns(game, options):
    spy = Spy()
    result = vabanque.play(game, [spy] * 3, options=options, seed=7)
    record = vabanque.load_record(result.record)
    position = Position.start(game, 3, options=options, seed=7)
    for step, turn in enumerate(spy.turns):
        assert position.turn() == record.turn(step) == turn
        assert position == record.position(step)
        assert Spy().move(position.turn()) == record.moves[step]
        position = position.play(record.moves[step])
    assert position == record.position(len(record.moves))
    assert (position.scores, position.winners) == (result.scores, result.winners)
    for ask in (position.turn, lambda: record.turn(len(record.moves))):
        with pytest.raises(ValueError, match="over"):
            ask()


def test_a_records_turn_has_the_time_outs_before_it():
    source = json.loads(sample())
    source["moves"][0]["timeout"] = True
    record = vabanque.load_record(json.dumps(source))
    assert [event["kind"] for event in record.turn(0).events] == ["round"]
    assert [event["kind"] for event in record.turn(1).events] == ["round", "timeout", "play"]


@pytest.mark.parametrize("game", ["vabanque", "riffifi"])
def test_an_imagined_position_carries_on_from_its_turn_and_no_turn_can_change_it(game):
    position = list(played_out(Position.start(game, 3, seed=1)))[50]
    turn, untouched = position.turn(), copy.deepcopy(position.turn())
    imagined = turn.imagine()
    for spoilt in (turn, imagined.turn()):
        wreck([spoilt.options, spoilt.view, spoilt.private, spoilt.legal, spoilt.events])
    assert position.turn() == imagined.turn() == untouched
    later = imagined.play(untouched.legal[0])
    assert later.turn().step == 51
    assert later.turn().events == untouched.events + parts_of(later)[2].last
    assert later.turn().rng is turn.rng


def test_positions_are_equal_whatever_the_order_of_the_chips():
    def after(*tables):
        position = Position.start("vabanque", 3)
        for table in tables:
            position = position.play({"action": "chip", "table": table})
        return position

    assert len({after(1, 2), after(2, 1), after(1, 3), after(1)}) == 3
    assert after(1, 2).turn().events != after(2, 1).turn().events
    assert after() != after().view


def test_secrets_options_and_deals_to_come_count_for_equality_but_past_deals_do_not():
    def start(seed, **options):
        return Position.start("riffifi", 4, options={"rounds": 2, **options}, seed=seed)

    assert start(1) == start(1) != start(2)
    assert start(1) != start(1, last_cards_pay=True)
    positions = list(played_out(start(1)))
    # Before a round's last card, a seat knows every hand.
    assert positions[39].turn().imagine() != positions[39]
    assert {positions[79].turn().imagine()} == {positions[79]}


def test_a_long_games_position_and_record_can_be_pickled_copied_and_printed():
    *_, position, end = played_out(Position.start("riffifi", 4, options={"rounds": 20}, seed=1))
    for twin in (
        pickle.loads(pickle.dumps(position)),
        copy.deepcopy(position),
        copy.copy(position),
    ):
        assert {twin} == {position}
        assert twin.turn() == position.turn()
        assert twin.turn().rng.random() == position.turn().rng.random()
        assert twin.play(twin.legal[0]) == end
    assert repr(end) == f"<Position: riffifi for 4, step 800, over, scores {end.scores}>"
    assert repr(Position.start("riffifi", 3)) == (
        "<Position: riffifi for 3, step 0, seat 0 to move, scores [0, 0, 0]>"
    )
    record = vabanque.load_record(sample())
    assert pickle.loads(pickle.dumps(record)).turn(9) == record.turn(9)


def test_numpys_scalars_count_as_pythons():
    class Numeric:
        def move(self, turn):
            return turn.legal[0] | {"value": np.int8(turn.legal[0]["value"])}

    ours = {"options": {"rounds": 1, "last_cards_pay": True}, "seed": 1}
    theirs = {"options": {"rounds": np.int64(1), "last_cards_pay": np.True_}, "seed": np.uint8(1)}
    position = Position.start(np.str_("riffifi"), np.int64(3), **theirs)
    assert position == Position.start("riffifi", 3, **ours)
    assert position.private(np.int32(2)) == position.private(2)
    assert position.play(Numeric().move(position.turn())) == position.play(position.legal[0])
    bots = [Numeric(), "random", vabanque.HouseBot("expert", samples=np.int64(5))]
    result = vabanque.play("riffifi", bots, **theirs)
    assert result == vabanque.play("riffifi", bots, **ours)
    assert vabanque.load_record(result.record).position(np.int64(0)) == position
    assert vabanque.evaluate(
        "riffifi", First, "random", games=np.int64(2), players=np.int64(3), **theirs
    ) == vabanque.evaluate("riffifi", First, "random", games=2, players=3, **ours)


START = Position.start("vabanque", 4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: START.play(0), "`move` must be a dict"),
        (lambda: START.play({"action": "chip", "table": np.True_}), "`table`"),
        (lambda: START.private(4), "`seat` must be an integer from 0 to 3, not 4"),
        (lambda: START.private(-1), "`seat`"),
        (lambda: START.private(True), "`seat`"),
        (lambda: Position.start(4, "vabanque"), "`game`"),
        (lambda: Position.start("vabanque", "4"), "`players`"),
        (lambda: Position.start("vabanque", 7), "`players`"),
        (lambda: Position.start("vabanque", 4, options="free_start"), "`options`"),
        (lambda: Position.start("vabanque", 4, options={"rounds": 1}), "`options`"),
        (lambda: Position.start("vabanque", 4, seed=Random(1)), "`seed`"),
        (lambda: vabanque.play(None, ["random"] * 3), "`game`"),
        (lambda: vabanque.play("vabanque", 4), "`bots`"),
        (lambda: vabanque.play("vabanque", "random"), "`bots`"),
        (lambda: vabanque.play("vabanque", [print] * 3), "method move"),
        (lambda: vabanque.HouseBot(None), "strategy"),
        (lambda: vabanque.HouseBot("expert", samples=-1), "`samples`"),
        (lambda: vabanque.HouseBot("expert", think_ms="1"), "`think_ms`"),
        (lambda: vabanque.evaluate("vabanque", First, First, games=0), "`games`"),
        (lambda: vabanque.evaluate("vabanque", First, "stedy", games=1), "strategy"),
        (lambda: vabanque.evaluate("vabanque", First, 3, games=1), "`rival` must"),
        (lambda: vabanque.load_record(SAMPLES), "read_bytes"),
        (lambda: vabanque.load_record(sample()[:300]), "cut short"),
        (lambda: vabanque.load_record(b"\x81\x8d\xff"), "not JSON"),
        (lambda: vabanque.load_record(sample()).position(-1), "`step`"),
        (lambda: vabanque.load_record(sample()).turn(40), "`step` must be an integer from 0 to 39"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_calling_the_class_points_to_start():
    with pytest.raises(TypeError, match=r"Position\.start"):
        Position("vabanque", 4)


def test_evaluate_rotates_the_seats_splits_ties_and_makes_a_class_anew():
    made = []

    class Timid(Spy):
        """Bets on a table that no pawn reaches, so that every game is a tie."""

        def move(self, turn):
            if not self.turns:
                made.append(turn.seat)
            self.turns.append(turn)
            return turn.legal[1 if turn.view["phase"] == "chips" else 0]

    result = vabanque.evaluate("vabanque", Timid, Timid, games=2, players=3)
    assert made == [0, 1, 2] * 2
    assert result.share == pytest.approx(1 / 3)
    assert (result.low, result.high) == pytest.approx((0.0453, 0.8406), abs=1e-4)
    spy = Spy()
    vabanque.evaluate("riffifi", spy, "random", games=4, players=3, options={"rounds": 1})
    assert [turn.seat for turn in spy.turns[::13]] == [0, 1, 2, 0]


def test_evaluate_repeats_finds_the_stronger_bot_and_shows_a_bar_only_on_a_terminal(
    capsys, monkeypatch
):
    def evaluate():
        return vabanque.evaluate("vabanque", "steady", "random", games=8, seed=1)

    result = evaluate()
    assert 0.25 < result.low < result.share <= result.high <= 1
    assert capsys.readouterr() == ("", "")
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(sys, "stderr", terminal)
    assert evaluate() == result
    assert "0/8" in terminal.getvalue()


def test_a_bots_start_imports_nothing_heavy():
    code = "import sys, vabanque, vabanque_client.bots.cli; print(*sys.modules)"
    loaded = run("python", "-c", code, check=True).stdout.split()
    assert not {"numpy", "tqdm", "chardet", "cryptography"} & set(loaded)
