import itertools

import pytest
from openskill.models import PlackettLuce

from tests.helpers.clients import play, seat_all
from vabanque_server.club.ratings import Skill, rate


def game_of(guests, **fields):
    code = seat_all(guests, "riffifi", options={"rounds": 1}, **fields)
    return code, play(guests)


def rows(guest, **fields):
    return {row["name"]: row for row in guest.ask("standings", game="riffifi", **fields)["rows"]}


def test_without_ties_the_ratings_are_openskills():
    model, skills = PlackettLuce(), [Skill(30, 4), Skill(), Skill(20, 6)]
    wanted = model.rate([[model.rating(*skill)] for skill in skills], scores=[1, 9, 5])
    assert rate(skills, [1, 9, 5]) == [pytest.approx((r.mu, r.sigma)) for (r,) in wanted]


def test_shared_winners_get_the_mean_of_their_places():
    first, second, third, last = (skill.mu for skill in rate([Skill()] * 4, [9, 8, 5, 1]))
    tied = [skill.mu for skill in rate([Skill()] * 4, [9, 9, 5, 1])]
    assert tied == pytest.approx([(first + second) / 2] * 2 + [third, last])
    assert [skill.rating for skill in rate([Skill()] * 6, [0] * 6)] == [1500] * 6


@pytest.mark.parametrize("scores", [(0, 0, 0, 0, 0), (7, 7, 7, 7, 1), (9, 2, 2, 2, 9)])
def test_the_seats_do_not_matter_in_a_tie(scores):
    skills = [Skill(32, 3), Skill(), Skill(18, 7), Skill(), Skill(27, 5)]
    wanted = rate(skills, scores)
    for order in itertools.permutations(range(5)):
        rated = rate([skills[n] for n in order], [scores[n] for n in order])
        assert rated == [pytest.approx(wanted[n]) for n in order]
    assert wanted[1] == wanted[3]


def test_members_are_rated_once_and_a_guest_keeps_nothing(stage):
    guests = [*stage.members("Ann", "Ben"), stage.guest("Gus")]
    code, over = game_of(guests)
    wanted = [skill.rating for skill in rate([Skill()] * 2, over["scores"][:2])]
    stage.restart()
    ann = stage.guest(token=guests[0].token)
    assert rows(ann) == {
        name: {
            "name": name,
            "rating": wanted[seat],
            "games": 1,
            "wins": int(seat in over["winners"]),
            "provisional": True,
        }
        for seat, name in enumerate(["Ann", "Ben"])
    }
    changes = ann.ask("get_result", room=code)["result"]["ratings"]
    assert [change["change"] for change in changes] == [rating - 1500 for rating in wanted[:2]]
    assert ann.ask("standings", game="vabanque")["rows"] == []


def test_the_ratings_are_stored_with_the_last_move_or_not_at_all(stage, monkeypatch):
    guests = stage.members("Ann", "Ben", "Cy")
    seat_all(guests, "riffifi", options={"rounds": 1})
    play(guests, 38)
    monkeypatch.setattr(stage.store, "commit", lambda: None)
    play(guests)
    stage.restart()
    guests = [stage.guest(token=guest.token) for guest in guests]
    assert (rows(guests[0]), guests[0].push()["step"]) == ({}, 38)
    play(guests)
    assert [row["games"] for row in rows(guests[0]).values()] == [1, 1, 1]


def test_a_strategy_in_two_seats_is_rated_once(stage):
    (ann,) = stage.members("Ann")
    code = ann.ask("create", game="riffifi", players=3, options={"rounds": 1})["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code, strategy="steady")
    play([ann, *stage.house_bots()])
    assert (rows(ann)["steady"]["games"], rows(ann)["steady"]["bot"]) == (1, True)
    stage.guest("steady")
    page = ann.ask("get_player", name="Steady")
    assert (page["ahead"] + page["level"] + page["behind"], page["games"][0]["room"]) == (1, code)


def test_who_leaves_counts_as_last_unless_the_host_voids_the_game(stage):
    ann, ben, cy = guests = stage.members("Ann", "Ben", "Cy")
    code = seat_all(guests, "riffifi", options={"rounds": 1})
    play(guests, 37)
    scores = [sum(loot.values()) for loot in ann.push()["view"]["loot"]]
    leader = guests[scores.index(max(scores))]
    leader.ask("leave", room=code)
    play([*(guest for guest in guests if guest is not leader), *stage.house_bots()])
    assert list(rows(ann))[-1] == leader.welcome["name"]
    before = rows(ann)
    assert (before[leader.welcome["name"]]["wins"], len(before)) == (0, 3)
    code = seat_all([ann, ben, cy], "riffifi")
    play([ann, ben, cy], 1)
    ben.ask("leave", room=code)
    stage.host("close", code)
    assert rows(ann) == before
    assert ann.ask("get_result", room=code)["result"]["rated"] is False


def test_a_new_season_starts_afresh_and_the_old_stays_readable(stage):
    guests = stage.members("Ann", "Ben", "Cy")
    for _ in range(5):
        game_of(guests)
    first = rows(guests[0])
    assert [row["rating"] for row in first.values()] == sorted(
        (row["rating"] for row in first.values()), reverse=True
    )
    (rating,) = guests[0].ask("get_player", name="ben")["ratings"]
    assert (len(rating["chart"]), rating["chart"][-1]) == (5, first["Ben"]["rating"])
    assert (rating["provisional"], list(rows(guests[0], start=2))) == (False, list(first)[2:])
    stage.host("season")
    game_of(guests)
    stage.restart()
    ann = stage.guest()
    assert ([row["games"] for row in rows(ann).values()], rows(ann, season=1)) == ([1] * 3, first)
    assert "1 to 2" in ann.ask("standings", game="riffifi", season=3)["message"]


def test_provisional_ratings_can_be_listed_apart_and_programs_are_marked(stage):
    guests = stage.members("Ann", "Ben", "Cy")
    for _ in range(5):
        game_of(guests)
    bot = stage.guest("Deep", program=True)
    bot.ask("register")
    code = seat_all([bot, *guests[:2]], "riffifi", options={"rounds": 1})
    assert [seat.get("program") for seat in bot.all("room")[-1]["seats"]] == [True, None, None]
    assert [p.get("program") for p in bot.ask("who")["players"]] == [None, None, None, True]
    play([bot, *guests[:2]])
    stage.restart()
    bot = stage.guest(token=bot.token)  # leaving the mark out does not remove it
    assert sorted(rows(bot, provisional=False)) == ["Ann", "Ben", "Cy"]
    assert [(name, row["program"]) for name, row in rows(bot, provisional=True).items()] == [
        ("Deep", True)
    ]
    assert bot.ask("standings", game="riffifi", provisional=True)["total"] == 1
    best = next(iter(rows(bot, provisional=False)))
    assert bot.ask("get_player", name=best)["ratings"][0]["place"] == 1
    assert bot.ask("get_result", room=code)["result"]["rated"] is True
