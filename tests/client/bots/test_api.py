import json
import pickle

import pytest

import vabanque
from tests.helpers.processes import ROOT, SAMPLES, run
from vabanque_client.files import decode
from vabanque_protocol.games.record import BadRecord, load_record


class First:
    def move(self, turn):
        return turn.legal[0]


def test_every_public_name_is_documented():
    page = (ROOT / "docs" / "bot-api.md").read_text(encoding="utf-8")
    assert [name for name in vabanque.__all__ if f"`{name}" not in page] == []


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


@pytest.mark.parametrize("move", [None, {"action": "chip", "table": True}, {"action": "chip"}])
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
    text = (SAMPLES / f"record-1-{game}.json").read_text()
    assert json.loads(load_record(decode(text.encode(encoding))).dumps()) == json.loads(text)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer release"),
        ({"format": "chess"}, "not a game record"),
        ({"scores": [1, 2, 3]}, "`scores` does not fit"),
        ({"names": []}, "3 names"),
        ({"deals": [[[], [], []]]}, "3 hands of 13"),
        ({"moves": [{"seat": 1, "move": {}}]}, "at move 1"),
    ],
)
def test_a_damaged_record_is_named(change, cause):
    record = json.loads((SAMPLES / "record-1-riffifi.json").read_text())
    with pytest.raises(BadRecord, match=cause):
        load_record(json.dumps(record | change))
