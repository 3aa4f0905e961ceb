"""A server that is killed at any commit comes back with a whole round or none."""

import itertools
import shutil

from tests.helpers.stage import Stage
from tests.server.tournaments.evening import Evening
from vabanque_server.tournaments.standings import points


def keep_every_commit(stage, folder, monkeypatch):
    """Commits after each job, and copies what a kill would leave unless only moves changed."""
    copies, store, scheduler = [], stage.store, stage.app.scheduler
    commit, run_round = store.commit, scheduler.run_round

    def commit_and_copy():
        has_news = bool(store._writes)
        commit()
        if has_news:
            copies.append(folder / str(len(copies)))
            shutil.copytree(
                stage.data, copies[-1], ignore=shutil.ignore_patterns("*.lock", "*-shm")
            )

    monkeypatch.setattr(store, "commit", commit_and_copy)
    monkeypatch.setattr(scheduler, "_timer", itertools.count().__next__)
    monkeypatch.setattr(scheduler, "run_round", lambda: (run_round(), store.commit()))
    return copies


def test_a_kill_at_any_commit_keeps_the_whole_round_and_its_points(stage, tmp_path, monkeypatch):
    evening, met = Evening(stage, 7), set()
    copies = keep_every_commit(stage, tmp_path / "copies", monkeypatch)
    evening.do("add_round")
    for number in range(2):
        evening.do("start_round")
        if number:
            evening.do("finish_tournament")
        evening.play()
    final, earned = evening.info()["standings"], {}
    for game in evening.host.ask("history")["games"]:
        earned[game["room"]] = dict(zip(game["names"], points(game["scores"]), strict=True))

    for copy in copies:
        evening.stage = revived = Stage(copy)
        evening.host = evening.resume(evening.host)
        info = evening.info()
        ended = [game["room"] for game in evening.host.ask("history")["games"]]
        under_way = {table["room"] for table in info["tables"] if "points" not in table}
        assert (under_way, len(ended) + len(under_way)) == (set(revived.rooms), 2 * info["round"])
        assert all(room.match for room in revived.rooms.values())
        for row in info["standings"]:
            assert row["points"] == sum(earned[room].get(row["name"], 0) for room in ended)
        met.add((info["round"], len(ended), info["state"]))
        revived.store.close()
    assert info["standings"] == final
    assert met == {
        *((0, 0, "waiting"), (1, 0, "playing"), (1, 1, "playing"), (1, 2, "waiting")),
        *((2, 2, "playing"), (2, 3, "playing"), (2, 4, "ended")),
    }
