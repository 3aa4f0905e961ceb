import json
import shutil

import pytest

from tests.helpers.clients import play, seat_all
from tests.helpers.processes import SAMPLES
from vabanque_protocol import limits


def test_the_history_is_paged_newest_first_and_by_name(stage, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_GAMES", 2)
    codes = []
    for _ in range(3):
        code, guests = stage.table()
        over = play(guests)
        codes.insert(0, code)
    first = guests[0].ask("history")
    assert first["games"][0] == {
        "room": codes[0],
        "game": "vabanque",
        "names": ["Ann 3", "Ben 3", "Cy 3"],
        "reason": "finished",
        "locked": False,
        "ended": "2027-01-15T08:00:00Z",
        "scores": over["scores"],
        "winners": over["winners"],
        "rated": True,
    }
    second = guests[0].ask("history", before=codes[1].lower())
    assert [game["room"] for game in first["games"] + second["games"]] == codes
    assert (first["more"], second["more"]) == (True, False)
    assert [g["room"] for g in guests[0].ask("history", name="ben 2")["games"]] == codes[1:2]
    assert guests[0].ask("history", name="Zed")["code"] == "no_such_player"
    assert guests[0].ask("history", before="NOPE")["code"] == "no_such_room"


def test_a_locked_games_scores_go_only_to_its_players(stage):
    guests, sam = stage.members("Ann", "Ben", "Cy"), stage.guest("Sam")
    code = seat_all(guests, "vabanque", password="sesame")
    play(guests)
    for asker, knows in [(sam, False), (guests[1], True)]:
        games = [
            asker.ask("history")["games"][0],
            asker.ask("get_player", name="Ann")["games"][0],
            asker.ask("get_result", room=code)["result"],
        ]
        told = {key in game for game in games for key in ("scores", "winners", "ratings")}
        assert told == {knows}


def test_a_rematch_has_a_running_score(stage):
    code, guests = stage.table()
    wins = [0, 0, 0]
    for _ in range(3):
        for seat in play(guests)["winners"]:
            wins[seat] += 1
        result = guests[0].ask("get_result", room=code)["result"]
        (code,) = {guest.ask("rematch", room=code)["room"] for guest in guests}
    assert (result["series_games"], result["series_wins"]) == (3, wins)


@pytest.mark.parametrize("restarts", [0, 1])
def test_a_game_of_version_1_has_scores_but_no_date_and_no_rating(tmp_path, new_stage, restarts):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLES / "store-1.sqlite3", tmp_path / "data" / "vabanque.sqlite3")
    facts, stage = json.loads((SAMPLES / "store-1.json").read_text()), new_stage()
    name, token = next(iter(facts["tokens"].items()))
    for _ in range(restarts):
        stage.guest("Sam").ask("history")
        stage.restart()
        stage.store.ended_game = None  # once worked out, it is not replayed again
    ann = stage.guest(name, token=token)
    ann.ask("register")
    games = ann.ask("history", name=name)["games"]
    (game,) = (game for game in games if game["room"] == facts["ended"])
    assert game["scores"] == facts["scores"]
    assert not {"ended", "ratings"} & set(game)
    assert ann.ask("standings", game=game["game"])["rows"] == []
