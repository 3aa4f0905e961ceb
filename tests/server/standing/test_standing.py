"""The server seats standing bots, and keeps them to their terms."""

import itertools

import pytest

from tests.helpers.clients import play, seat_all
from tests.server.tournaments.evening import Evening
from vabanque_protocol import limits

SHORT = {"game": "riffifi", "players": 3, "options": {"rounds": 1}}
PUSHES_OF_RELEASE = {"welcome", "joined", "ok", "pong", "error", "room", "lobby", "room_list"}
PUSHES_OF_RELEASE |= {"update", "turn", "game_over", "notice", "chat", "heartbeat", "watchers"}


def stand(stage, name="Deep", token=None, **terms):
    return stage.guest(name, token=token, stand=terms)


def invite(host, name="Deep", **settings):
    """The new room's code, and the reply to the invitation."""
    code = host.ask("create", **SHORT | settings)["room"]
    return code, host.ask("invite", room=code, name=name)


def start(stage, host, **settings):
    """A game of the host, Deep and a guest, in which the host is to move."""
    code, reply = invite(host, **settings)
    assert reply["type"] == "ok", reply
    third = stage.guest("Third")
    third.ask("join", room=code)
    return code, third


def names(stage, code):
    return stage.rooms[code].seats.names()


def test_an_invitation_seats_the_bot_as_a_member_even_in_a_locked_room(stage):
    deep, ann = stand(stage), stage.guest(social=True)
    assert (deep.welcome["standing"], deep.welcome["member"]) == (True, True)
    code, reply = invite(ann, password="sesame")
    assert reply["type"] == "ok"
    assert deep.all("joined")[-1]["seat"] == 1
    assert ann.all("room")[-1]["seats"][1]["program"]
    assert ann.ask("invite", room=code, name="deep")["type"] == "ok"
    assert names(stage, code) == ["Ann", "Deep", ""]


def test_a_bot_whose_name_is_taken_neither_registers_nor_stands(stage):
    ann, deep = stage.guest("Deep"), stand(stage)
    assert not deep.welcome["member"]
    assert "standing" not in deep.welcome
    assert ann.ask("list_programs", game="riffifi")["programs"] == []


def test_a_full_club_refuses_the_hello(new_stage):
    stage = new_stage(members=limits.Quota(1, 1))
    token = stand(stage).token
    assert stand(stage, "Late").welcome["code"] == "rate_limited"
    assert stand(stage, token=token).welcome["standing"]


@pytest.mark.parametrize(
    "terms", [{"games": ["chess"]}, {"players": [2]}, {"at_once": 0}, {"games": "riffifi"}]
)
def test_bad_terms_are_named(stage, terms):
    assert f"`{next(iter(terms))}`" in stand(stage, **terms).welcome["message"]


@pytest.mark.parametrize(
    ("terms", "settings", "reason"),
    [
        ({"games": ["vabanque"]}, {}, "it plays only vabanque"),
        ({"players": [5, 4]}, {}, "it plays only at tables of 4 or 5"),
        ({}, {"turn_ms": 999}, "it needs at least 1 s for a move, or no clock"),
    ],
)
def test_a_bot_declines_rooms_and_tournaments_with_a_reason(stage, terms, settings, reason):
    deep, ann = stand(stage, **terms), stage.guest()
    tournament = ann.ask("create_tournament", rounds=1, **SHORT | settings)["tournament"]
    for reply in invite(ann, **settings)[1], ann.ask("invite", tournament=tournament, name="Deep"):
        assert (reply["code"], reply["message"]) == ("not_allowed", f"Deep declines: {reason}.")
    assert deep.all("joined", "tournament") == []


def test_a_bot_takes_over_no_seat_in_a_game_under_way(stage):
    stand(stage)
    code, (ann, ben, _) = stage.table()
    ben.close()
    ann.ask("free_seat", room=code, seat=1)
    assert "before the start" in ann.ask("invite", room=code, name="Deep")["message"]


def test_the_list_has_ratings_and_says_who_would_come(stage):
    deep, (ann,) = stand(stage), stage.members("Ann")
    stand(stage, "Fours", players=[4])
    stand(stage, "Other", games=["vabanque"])
    _, third = start(stage, ann)
    play([ann, deep, third])
    rated = {row["name"]: row["rating"] for row in ann.ask("standings", game="riffifi")["rows"]}
    code = ann.ask("create", **SHORT)["room"]
    reply = ann.ask("list_programs", game="riffifi", room=code)
    assert {r["name"]: (r["rating"], r["games"], r.get("declines")) for r in reply["programs"]} == {
        "Deep": (rated["Deep"], 1, None),
        "Fours": (1500, 0, "Fours declines: it plays only at tables of 4."),
    }
    assert [row["name"] for row in reply["house"]] == ["random", "greedy", "steady", "expert"]
    assert third.ask("list_programs", game="riffifi", room=code)["code"] == "not_seated"
    deep.close()
    assert [r["name"] for r in ann.ask("list_programs", game="riffifi")["programs"]] == ["Fours"]


def test_the_standings_show_people_programs_or_both(stage):
    deep, (ann,) = stand(stage), stage.members("Ann")
    ann.ask("add_bot", room=invite(ann)[0], strategy="steady")
    play([ann, deep, *stage.house_bots()])
    for program, listed in (False, {"Ann"}), (True, {"Deep", "steady"}):
        reply = ann.ask("standings", game="riffifi", program=program, provisional=True)
        assert ({row["name"] for row in reply["rows"]}, reply["total"]) == (listed, len(listed))
    assert ann.ask("standings", game="riffifi")["total"] == 3


def test_a_rematch_seats_the_bot_after_a_restart_and_tells_a_released_client_nothing_new(stage):
    deep, ann = stand(stage), stage.guest(social=True)
    ann.ask("watch_lobby")
    code, third = start(stage, ann)
    play([ann, deep, third])
    assert {message["type"] for message in ann.seen} <= PUSHES_OF_RELEASE
    stage.restart()
    deep, ann = stand(stage, token=deep.token), stage.guest(token=ann.token, social=True)
    assert names(stage, ann.ask("rematch", room=code)["room"]) == ["Ann", "Deep", ""]
    assert {message["type"] for message in ann.seen} <= PUSHES_OF_RELEASE


def test_a_rematch_holds_no_seat_for_a_program_and_gives_a_declining_bots_reason(stage):
    deep, ann, other = stand(stage), stage.guest(), stage.guest("Other", program=True)
    code = invite(ann)[0]
    other.ask("join", room=code)
    play([ann, deep, other])
    stand(stage, token=deep.token, games=["vabanque"])
    seats = ann.ask("rematch", room=code)["seats"]
    assert [(seat["open"], seat.get("held_for")) for seat in seats[1:]] == [(True, None)] * 2
    assert ann.all("chat")[-1]["text"] == "Deep declines: it plays only vabanque."


def test_a_rematch_holds_no_seat_for_a_released_bot_that_waits_elsewhere(stage):
    guests = [stage.guest(), stage.guest("Ben"), stage.guest("Old", updates=False)]
    code = seat_all(guests, "riffifi", options={"rounds": 1})
    while not guests[0].all("game_over"):
        for guest in guests:
            if turns := guest.all("turn"):
                guest.move(turns[-1])
    for guest in guests[1:]:
        guest.ask("play", **SHORT)
    seats = guests[0].ask("rematch", room=code)["seats"]
    assert [seat.get("held_for") for seat in seats[1:]] == ["Ben", None]


def test_an_invitation_enters_the_bot_in_a_tournament(stage):
    deep, ann = stand(stage, share=1), stage.guest()
    code = ann.ask("create_tournament", rounds=1, password="sesame", **SHORT)["tournament"]
    assert ann.ask("invite", tournament=code, name="Deep")["type"] == "ok"
    assert code in invite(ann)[1]["message"]
    ann.ask("start_round", tournament=code)
    play([deep, *stage.house_bots()])
    assert deep.all("tournament")[-1]["standings"][0]["games"] == 1
    assert invite(ann)[1]["type"] == "ok"


def enter_bots(evening, *sizes):
    bots = [stand(evening.stage, f"Bot{n}", players=each) for n, each in enumerate(sizes)]
    for bot in bots:
        evening.do("invite", name=bot.welcome["name"])
    return bots


@pytest.mark.parametrize(
    ("people", "sizes", "tables", "declining"),
    [
        (3, [[4]] * 4, [4, 3], 0),  # all four must share the one large table
        (2, [[4]] * 5, [4], 3),
        (3, [[4]] * 2, [4], 1),
        (1, [[4]], [3], 1),
        (1, [[3, 4]], [3], 0),
        (4, [[4], [4, 5], [3, 4]], [4, 3], 0),
    ],
)
def test_a_tournament_seats_a_bot_only_at_its_sizes(stage, people, sizes, tables, declining):
    evening = Evening(stage, people)
    enter_bots(evening, *sizes)
    stage.restart()
    evening.host = evening.resume(evening.host)
    rows = evening.info()["standings"]
    evening.do("start_round")
    size_of = {name: len(table) for table in evening.seated() for name in table}
    assert [len(table) for table in evening.seated()] == tables
    assert sum("declines" in row for row in rows) == declining
    assert all((row["name"] in size_of) != ("declines" in row) for row in rows)
    assert all(size_of.get(f"Bot{n}", each[0]) in each for n, each in enumerate(sizes))


def test_a_bot_that_sits_out_for_its_size_plays_once_more_have_come(stage):
    evening = Evening(stage, 0, rounds=2, final=True)
    (bot,) = enter_bots(evening, [4])
    why = "Bot0 plays only at tables of 4, so it sits out unless more or fewer play."
    assert evening.row("Bot0")["declines"] == why
    assert why in evening.ask(evening.host, "start_round")["message"]
    evening.guests = [evening.enter(name) for name in "ABCD"]
    evening.do("start_round")
    evening.play()
    evening.ask(evening.guests[0], "leave_tournament")
    assert "declines" not in evening.row("Bot0")
    evening.do("start_round")
    evening.play(bot)
    assert (evening.info()["state"], evening.row("Bot0")["games"]) == ("ended", 1)


def test_an_organiser_cannot_hand_the_bot_a_place_past_its_terms(stage):
    stand(stage)
    ann, ben = stage.guest(), stage.guest("Ben")
    code = ann.ask("create_tournament", rounds=1, turn_ms=100, **SHORT)["tournament"]
    ben.ask("join_tournament", tournament=code)
    ben.close()
    assert "Invite it" in ann.ask("give_place", tournament=code, name="Ben", to="Deep")["message"]


def test_one_inviter_gets_only_their_share_even_through_a_friend(stage):
    stand(stage)
    ann, ben = stage.guest(), stage.guest("Ben")
    codes = [start(stage, ann)[0] for _ in range(limits.SHARE)]
    stage.wait(limits.IDLE_AFTER)
    code, reply = invite(ann)
    assert all(each in reply["message"] for each in codes)
    ben.ask("join", room=code)
    assert ben.ask("invite", room=code, name="Deep")["code"] == "not_allowed"
    assert invite(ben)[1]["type"] == "ok"


def test_only_active_games_fill_the_limit(stage):
    stand(stage, at_once=2)
    ann, ben, cy = (stage.guest(name) for name in ("Ann", "Ben", "Cy"))
    start(stage, ann)
    invite(ben)
    assert "2 games, which is its limit" in invite(cy)[1]["message"]
    stage.wait(limits.IDLE_AFTER)
    ann.move(ann.push())
    assert [invite(cy)[1]["type"] for _ in range(2)] == ["ok", "error"]


def test_one_address_leaves_a_share_for_the_others(stage):
    stand(stage, at_once=3, share=1)

    def taken(address):
        return sum(invite(stage.guest(address=address))[1]["type"] == "ok" for _ in range(4))

    assert (taken("192.0.2.1"), taken("192.0.2.2")) == (2, 1)
    later = []
    for _ in range(3):
        stage.wait(limits.IDLE_AFTER)
        later.append(taken("192.0.2.1"))
    assert later == [2, 2, 0]


def test_one_address_cannot_fill_the_limit_by_starting_its_idle_games_together(stage):
    stand(stage, at_once=3, share=1)
    hosts = [stage.guest(address="192.0.2.1") for _ in range(5)]
    codes = [host.ask("create_tournament", rounds=1, **SHORT)["tournament"] for host in hosts]
    for kind, (host, code) in itertools.product(
        ("invite", "start_round"), zip(hosts, codes, strict=True)
    ):
        assert host.ask(kind, tournament=code, name="Deep")["type"] == "ok"
    others = [invite(stage.guest(address="192.0.2.2"))[1]["type"] for _ in range(2)]
    assert others == ["ok", "error"]


def test_the_longest_idle_game_makes_way(stage, monkeypatch):
    monkeypatch.setattr(limits, "STANDING_SEATS", 2)
    deep, codes = stand(stage), []
    for _ in range(3):
        codes.append(start(stage, stage.guest())[0])
        stage.wait(1)
    assert ["Deep" in names(stage, code) for code in codes] == [False, True, True]
    assert (deep.all("error")[-1]["code"], deep.all("error")[-1]["room"]) == ("kicked", codes[0])


@pytest.mark.parametrize("restarts", [False, True])
def test_a_seat_lapses_if_its_room_never_starts(stage, restarts):
    deep, ann = stand(stage), stage.guest()
    begun, code = start(stage, ann)[0], invite(ann)[0]
    if restarts:
        stage.restart()
        deep, ann = stand(stage, token=deep.token), stage.guest(token=ann.token)
    stage.wait(limits.INVITATION_TIME - 1)
    assert "Deep" in names(stage, code)
    stage.wait(2)
    assert ("Deep" in names(stage, code), "Deep" in names(stage, begun)) == (False, True)
    assert "did not start" in [m for m in ann.all("notice") if m["room"] == code][-1]["message"]
    assert deep.all("error")[-1]["code"] == "kicked"
    assert ann.ask("invite", room=code, name="Deep")["type"] == "ok"


def test_a_member_gains_from_one_bot_only_so_often_a_day(new_stage, monkeypatch):
    monkeypatch.setattr(limits, "RATED_MEETINGS", limits.Rate(2, 2 / limits.DAY))
    stage = new_stage()
    deep, (ann,), ratings = stand(stage), stage.members("Ann"), []
    for _ in range(3):  # a guest of hers invites, and the bot comes last
        guest = stage.guest("Guest")
        code = invite(guest)[0]
        ann.ask("join", room=code)
        deep.ask("leave", room=code)
        play([ann, guest, *stage.house_bots()])
        ratings.append(ann.ask("get_player", name="Ann")["ratings"][0]["rating"])
    assert 1500 < ratings[0] < ratings[1] == ratings[2]
    assert "2 rated games a day" in invite(ann)[1]["message"]
    assert invite(ann, rated=False)[1]["type"] == "ok"
    stage.time += limits.DAY
    assert invite(ann)[1]["type"] == "ok"


def test_the_ladder_needs_consent_and_rest_and_gives_way_to_people(stage):
    deep, ann = stand(stage, ladder_ms=60_000, at_once=1), stage.guest()
    climber = stand(stage, "Climber")
    stand(stage, "Shy")
    assert "not on the ladder" in invite(climber, "Shy")[1]["message"]
    code, third = start(stage, climber)
    private, reply = invite(ann)
    assert reply["type"] == "ok"
    assert "People come first" in deep.ask("create", **SHORT)["message"]
    play([climber, deep, third])
    assert climber.ask("get_result", room=code)["result"]["ratings"]
    code, reply = invite(climber)
    assert "in a game" in reply["message"]
    ann.ask("kick", room=private, name="Deep")
    assert "resting" in climber.ask("invite", room=code, name="Deep")["message"]
    stage.wait(60)
    assert climber.ask("invite", room=code, name="Deep")["type"] == "ok"


def test_ladder_games_stay_out_of_the_lobby_and_apart_in_the_history(stage):
    deep, climber = stand(stage, ladder_ms=0), stand(stage, "Climber")
    usual, (ann, *others) = stage.table("riffifi", options={"rounds": 1})
    play([ann, *others])
    code, third = start(stage, climber)
    assert third.ask("list_rooms")["rooms"] == []
    assert [person for person in ann.ask("who")["players"] if "room" in person] == []
    play([climber, deep, third])
    for _ in range(2):
        assert [room["room"] for room in ann.ask("list_rooms", ended=True)["rooms"]] == [usual]
        for ladder, codes in (None, [code, usual]), (True, [code]), (False, [usual]):
            assert [game["room"] for game in ann.ask("history", ladder=ladder)["games"]] == codes
        stage.restart()
        ann = stage.guest()


def test_a_bot_whose_seat_is_freed_does_not_stay_to_watch(stage):
    deep, ann = stand(stage), stage.guest(social=True)
    ann.ask("free_seat", room=invite(ann)[0], seat=1)
    assert (deep.all("error")[-1]["code"], deep.rooms, ann.all("watchers")) == ("kicked", set(), [])


def test_a_standing_bot_opens_rooms_slowly_and_leaves_half_the_store_to_people(new_stage):
    stage = new_stage(games=limits.Quota(2, 2))
    deep = stand(stage)
    assert [deep.ask("create", **SHORT)["type"] for _ in range(4)] == ["joined"] * 3 + ["error"]
    play(stage.table("riffifi", options={"rounds": 1})[1])
    stage.wait(60)
    assert "games with people" in deep.ask("create", **SHORT)["message"]
    assert stage.guest().ask("create", **SHORT)["type"] == "joined"


@pytest.mark.parametrize("pausable", [True, False])
def test_a_lost_program_gets_a_stand_in_under_a_clock_but_not_in_the_arena(stage, pausable):
    deep, ann = stand(stage), stage.guest()
    start(stage, ann, turn_ms=60_000, pausable=pausable)
    deep.close()
    stage.wait(limits.STAND_IN_AFTER + 1)
    assert ann.all("room")[-1]["seats"][1].get("stand_in", False) is pausable
