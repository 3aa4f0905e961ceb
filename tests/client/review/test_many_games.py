"""`vabanque --review` of a folder, a league or a server."""

import attrs
import pytest

import vabanque
from tests.helpers.processes import run
from vabanque_client.terminal.errors import UserError
from vabanque_client.terminal.many_games.sources import in_folder
from vabanque_protocol.games.record import Forfeit, load_record

QUICK = "from vabanque_client.review import judgement; judgement._WORK = 1500"


class BadWalker:
    """This bot plays the expert's policy, but walks to the poorest table."""

    def move(self, turn):
        if turn.view["phase"] != "walk":
            return vabanque.HouseBot("expert", think_ms=0).move(turn)
        chips, pawn = turn.view["chips"], turn.view["pawns"][turn.seat]
        return min(turn.legal, key=lambda move: chips[(pawn + move["steps"]) % len(chips)])


def save(path, names, marks=None, forfeit=None):
    played = vabanque.play("riffifi", ["random"] * 5, options={"rounds": 1}, seed=1)
    record = load_record(played.record)
    moves = [attrs.evolve(m, **(marks or {}).get(n, {})) for n, m in enumerate(record.moves)]
    record = attrs.evolve(record, names=[*names, "x", "y", "z"][:5], moves=moves)
    path.parent.mkdir(exist_ok=True)
    path.write_text(record.with_forfeits([] if forfeit is None else [Forfeit(forfeit, "")]).dumps())


def places(found):
    return [(seat.place.stem, seat.number) for seat in found.seats]


def test_a_players_newest_games_are_found_by_any_spelling(tmp_path):
    save(tmp_path / "g9.json", ["MyBot 1", "Ann"])
    save(tmp_path / "g10.json", ["Ann", "random for MyBot"], {1: {"stand_in": True}}, forfeit=1)
    save(tmp_path / "g11.json", ["Ann", "MyBot"])
    save(tmp_path / "g12.json", ["MyBot", "Ann (v1)"], forfeit=0)
    (tmp_path / "g13.json").write_text("{")
    (tmp_path / "g1.json").write_text((tmp_path / "g9.json").read_text(), encoding="utf-16")

    found = in_folder(tmp_path, " mybot", 5)
    assert (found.name, places(found)) == ("MyBot", [("g11", 1), ("g10", 1)])
    assert found.notes[0].startswith("Left out: 1 game that it forfeited")
    assert found.notes[1].startswith("1 file could not be read.")
    assert places(in_folder(tmp_path, "ann", 9)) == [("g11", 0), ("g10", 0), ("g9", 1), ("g1", 1)]
    assert in_folder(tmp_path, "ann", 3).has_more
    assert not in_folder(tmp_path, "ann", 4).has_more


def test_the_seats_that_play_numbered_are_one_player(tmp_path):
    save(tmp_path / "records/a.json", ["MyBot 1", "steady 2"])
    save(tmp_path / "records/b.json", ["steady 1", "MyBot 2"])
    assert places(in_folder(tmp_path, "MyBot", 5)) == [("b", 1), ("a", 0)]
    with pytest.raises(UserError, match=r'has "MyBoot"\. Give --seat a name: .*Did you mean MyBot'):
        in_folder(tmp_path, "MyBoot", 5)
    with pytest.raises(UserError, match="Whose games"):
        in_folder(tmp_path, None, 5)


def test_moves_made_for_the_player_are_named_and_a_name_stays_text(tmp_path):
    late = {step: {"timeout": True} for step in range(5, 40, 5)}
    save(tmp_path / "games/a.json", ["Deep\x1b[2J", "Ann"], {**late, 0: {"stand_in": True}})
    said = run(
        "vabanque", "--review", tmp_path / "games", "--seat", "Deep\x1b[2J", "--plain"
    ).stdout
    assert "Deep?[2J made no choice of its own" in said
    assert "1 move by a stand-in and 7 moves by the referee when time ran out" in said


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["."], "holds no game records"),
        (["gmaes", "--seat", "Deep"], "No such file or directory. For a server, give HOST:PORT"),
        (["127.0.0.1:1"], "Whose games?"),
        (["game.json", "--games", "3"], "go with many games"),
        ([".", "--html", "a.json"], "may be a record"),
    ],
)
def test_a_wrong_command_is_explained(words, cause, tmp_path):
    first = f"import os; os.chdir({str(tmp_path)!r})"
    refused = run("vabanque", "--review", *words, first=first)
    assert refused.returncode
    assert cause in refused.stderr


@pytest.mark.slow
def test_a_planted_weakness_is_named_and_shown(tmp_path):
    vabanque.evaluate("vabanque", BadWalker, "steady", games=3, players=3, seed=1).save(tmp_path)
    page = tmp_path / "all.html"
    words = ["--review", tmp_path, "--games", "2", "--jobs", "2", "--html", page]
    said = run("vabanque", *words).stdout
    assert said.startswith("BadWalker in 2 games of Vabanque")
    assert "BadWalker gives most away in the walk phase" in said
    assert "Worst move 1 of 3" in said
    assert "Better: walk" in said
    assert "These are the newest 2." in said
    assert "The games of BadWalker" in page.read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.heavy
def test_a_servers_games_are_fetched_and_the_rest_accounted_for(server, connect):
    person = connect(server.port).hello("Deep")

    def play(password="", leaves=False):
        setup = {"game": "riffifi", "players": 3, "options": {"rounds": 1}, "password": password}
        room = person.ask("create", **setup)["room"]
        for _ in range(2):
            person.ask("add_bot", room=room, strategy="steady")
        if leaves:
            watcher = connect(server.port).hello("Eye")
            watcher.ask("watch", room=room)
            person.ask("leave", room=room)
            watcher.expect("game_over")
        else:
            person.play_to_the_end()
        return room

    def review(name):
        words = ["--review", server.address, "--seat", name, "--jobs", "1", "--plain"]
        return run("vabanque", *words, first=QUICK)

    room, _, _ = play(), play(password="secret"), play(leaves=True)
    said = review("deep").stdout
    assert said.startswith("Deep in 1 game of Riffifi")
    assert f"and there: review {room}" in said
    assert "Left out: 1 game in which its seat changed hands; 1 game in a locked room." in said
    person.close()  # a guest who is gone has no history of their own
    assert review("Deep").stdout.startswith("Deep in 1 game of Riffifi")
    assert review("steady").stdout.startswith("steady in 2 games of Riffifi")
    assert 'has no ended game of "Nobody"' in review("Nobody").stderr
