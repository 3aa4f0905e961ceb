"""How a rated game counts when players leave, drop out, stall or are put out."""

from random import Random
from statistics import fmean

import pytest

from tests.helpers.clients import play, seat_all
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.record import read_record
from vabanque_server.club.counting import Entry, new_skills
from vabanque_server.club.ratings import Skill

DAY = 24 * 3600
MOVES = 78  # of Vabanque for three; Riffifi's one round has 39
SHORT = {"options": {"rounds": 1}}


def changes(guest, code):
    result = guest.ask("get_result", room=code)["result"]
    return {change["name"]: change["change"] for change in result.get("ratings", [])}


def favouring(winner):
    """Chooses Vabanque's moves so that one seat wins: all feed its table, and nobody walks."""
    table, far = 2 * winner, (2 * winner + 1) % 7

    def choose(turn):
        wanted = {"chips": table, "cards": far, "walk": None}[turn["view"]["phase"]]
        return next(move for move in turn["legal"] if move.get("table") == wanted)

    return choose


@pytest.fixture
def trio(stage):
    guests = stage.members("Ann", "Ben", "Cy")
    return seat_all(guests, "vabanque"), *guests


def test_an_unrated_game_is_shown_as_such_and_changes_nothing(stage):
    ann, ben, cy = guests = stage.members("Ann", "Ben", "Cy")
    code = ann.ask("create", game="vabanque", players=3)["room"]
    assert ben.ask("set_rated", room=code, rated=False)["code"] == "not_allowed"
    assert ann.ask("set_rated", room=code, rated=False)["type"] == "ok"
    assert ben.ask("join", room=code)["rated"] is False
    assert ann.ask("set_rated", room=code, rated=True)["code"] == "not_allowed"
    stage.restart()
    ann, ben, cy = guests = [stage.guest(token=guest.token) for guest in guests]
    cy.ask("join", room=code)
    assert ann.all("room")[-1]["rated"] is False
    play(guests)
    assert ann.ask("history")["games"][0]["rated"] is False
    assert ann.ask("standings", game="vabanque")["rows"] == []
    assert ben.ask("rematch", room=code)["rated"] is False


@pytest.mark.parametrize("winner", [0, 1])
def test_a_late_kick_leaves_the_rival_the_place_of_their_seat(stage, trio, winner):
    code, ann, ben, cy = trio
    play([ann, ben, cy], MOVES - 3, favouring(winner))
    ann.ask("kick", room=code, name="Ben")
    play([ann, cy, *stage.house_bots()], choose=favouring(winner))
    assert (changes(ann, code)["Ben"] > 0) == (winner == 1)
    assert changes(ann, code)["Ben"] != 0


@pytest.mark.parametrize("winner", [0, 1])
def test_a_kick_at_the_start_neither_costs_nor_lets_the_expert_play_for_you(stage, trio, winner):
    code, ann, _, cy = trio
    ann.ask("kick", room=code, name="Ben")
    play([ann, cy, *stage.house_bots()], choose=favouring(winner))
    assert changes(ann, code)["Ben"] == 0


@pytest.mark.parametrize("winner", [0, 1])
def test_a_slow_rival_who_is_kicked_at_the_start_neither_falls_nor_gains(stage, trio, winner):
    code, ann, _, cy = trio
    play([ann], 1, favouring(winner))
    stage.wait(121)
    assert ann.ask("free_seat", room=code, seat=1)["type"] == "ok"
    ann.ask("kick", room=code, name="Ben")
    assert play([ann, cy, *stage.house_bots()], choose=favouring(winner))["winners"] == [winner]
    assert changes(ann, code)["Ben"] == 0


@pytest.mark.parametrize("then", ["kick", "hold", "nothing"])
def test_a_slow_leader_is_judged_by_the_position_unless_they_could_come_back(stage, trio, then):
    code, ann, ben, cy = trio
    play([ann, ben, cy], 45, favouring(1))  # over two rounds
    play([ann, cy], choose=favouring(1))
    stage.guest("Pal")
    stage.wait(121)
    heir = "Pal" if then == "hold" else None
    assert ann.ask("free_seat", room=code, seat=1, to=heir)["type"] == "ok"
    if then == "kick":
        ann.ask("kick", room=code, name="Ben")
    play([ann, cy, *stage.house_bots()], choose=favouring(1))
    change = changes(ann, code)["Ben"]
    assert change == 0 if then == "nothing" else change > 0


def test_a_substitute_who_is_put_out_in_turn_does_not_fall(stage, trio):
    code, ann, ben, cy = trio
    play([ann, ben, cy], MOVES - 3, favouring(0))
    for name, heir in zip(("Ben", "Pal"), stage.members("Pal", "Sub"), strict=True):
        ann.ask("kick", room=code, name=name)
        heir.ask("join", room=code)
    play([ann, cy, heir], choose=favouring(0))
    found = changes(ann, code)
    assert found["Pal"] == 0 > found["Sub"]


def test_putting_a_stronger_rival_out_at_the_start_earns_no_draw():
    setup, rng = Setup.of("riffifi", 3, {"rounds": 1}), Random(0)
    weak, strong = Entry("weak", (0,)), Entry("strong", (1,), judged_at=0)
    gains = []
    for _ in range(10):
        match = Match(setup, setup.game.shuffle(3, setup.options, rng))
        while match.to_move:
            seat = match.to_move[0]
            match.play(seat, rng.choice(setup.game.legal(match.position, seat)))
        new = new_skills(setup, match, {weak: Skill(25, 3), strong: Skill(45, 3)}, rng)
        gains.append(new[weak].rating - 1500)
    assert abs(fmean(gains)) < 8  # a draw is worth 22


def test_handing_a_leading_seat_to_someone_who_throws_the_game_gains_nothing(stage, trio):
    code, ann, ben, cy = trio
    play([ann, ben, cy], 63, favouring(1))  # three rounds
    (pal,) = stage.members("Pal")
    ann.ask("kick", room=code, name="Ben")
    pal.ask("join", room=code)

    def throw(turn):
        if turn["view"]["phase"] == "cards":  # every raise and Ann's cheat at the rich table
            is_meant = lambda m: m["card"] == "raise" or (turn["seat"], m["card"]) == (0, "cheat")  # noqa: E731
            return next(m for m in turn["legal"] if m["table"] == (2 if is_meant(m) else 5))
        return favouring(1)(turn)

    assert play([ann, cy, pal], choose=throw)["winners"] == [0]
    found = changes(ann, code)
    assert found["Ben"] > found["Ann"]
    assert found["Pal"] <= 0


@pytest.mark.parametrize(("away", "gains"), [(6, True), (7, False)])
def test_who_was_away_for_over_a_quarter_of_their_moves_cannot_gain(stage, trio, away, gains):
    code, ann, ben, cy = trio
    ben.close()
    stage.wait(31)
    play([ann, cy, *stage.house_bots()], 3 * away, favouring(1))
    stage.restart()
    ann, ben, cy = guests = [stage.guest(token=guest.token) for guest in (ann, ben, cy)]
    marked = [event["seat"] for event in ben.push()["events"] if event.get("stand_in")]
    play(guests, choose=favouring(1))
    change = changes(ann, code)["Ben"]
    assert change > 0 if gains else change == 0
    record = ann.ask("get_record", room=code)["record"]
    assert (
        [move["seat"] for move in record["moves"] if move.get("stand_in")] == marked == [1] * away
    )
    assert (record["version"], read_record(record).moves[1].stand_in) == (1, True)


def test_being_away_spares_no_loss(stage, trio):
    code, ann, ben, cy = trio
    ben.close()
    stage.wait(31)
    play([ann, cy, *stage.house_bots()], choose=favouring(0))
    assert changes(ann, code)["Ben"] < 0


def test_nobody_pays_for_the_win_of_a_member_who_was_away(stage, trio):
    code, ann, ben, cy = trio
    ben.close()
    stage.wait(31)
    assert play([ann, cy, *stage.house_bots()], choose=favouring(1))["winners"] == [1]
    found = changes(ann, code)
    assert (found["Ben"], found["Ann"] + found["Cy"]) == (0, 0)


def test_a_game_that_started_without_a_member_does_not_count_for_them(stage):
    ann, ben, cy = stage.members("Ann", "Ben", "Cy")
    code = ann.ask("create", game="vabanque", players=3)["room"]
    ben.ask("join", room=code)
    ben.close()
    cy.ask("join", room=code)
    stage.wait(31)
    play([ann, cy, *stage.house_bots()])
    assert set(changes(ann, code)) == {"Ann", "Cy"}


def test_guests_move_no_rating(stage):
    (ann,), guests = stage.members("Ann"), [stage.guest(name) for name in ("Gus", "Hal")]
    code = seat_all([ann, *guests], "vabanque")
    play([ann, *guests], MOVES - 1, favouring(0))
    for guest in guests:
        guest.ask("leave", room=code)
    play([ann, *stage.house_bots()], choose=favouring(0))
    assert changes(ann, code) == {"Ann": 0}


def against_bots(stage):
    (ann,) = stage.members("Ann")
    code = ann.ask("create", game="riffifi", players=3, **SHORT)["room"]
    for _ in range(2):
        ann.ask("add_bot", room=code)
    return code, ann


@pytest.mark.parametrize("restarts", [False, True])
def test_leaving_before_the_first_move_is_last_place_though_nobody_watches(stage, restarts):
    code, ann = against_bots(stage)
    ann.ask("leave", room=code)
    if restarts:
        stage.restart()
        ann = stage.guest(token=ann.token)
    assert play(stage.house_bots())["reason"] == "finished"
    assert changes(ann, code)["Ann"] < 0 < changes(ann, code)["expert"]


def test_a_game_against_bots_that_is_held_back_is_lost_however_often_you_look_in(stage):
    code, ann = against_bots(stage)
    play([ann, *stage.house_bots()], 36)
    for _ in range(4):
        ann.close()
        stage.restart()
        ann = stage.guest(token=ann.token)
        stage.wait(8 * DAY)
    assert changes(ann, code)["Ann"] < 0


def test_holding_back_the_last_card_from_members_changes_no_place(stage):
    guests = stage.members("Ann", "Ben", "Cy")
    code = seat_all(guests, "riffifi", **SHORT)
    play(guests, 38)
    match = stage.rooms[code].match
    game = Setup.of("riffifi", 3, {}).game
    scores = game.scores(game.play(match.position, 2, guests[2].push()["legal"][0])[0])
    stage.wait(31 * DAY)
    found = list(changes(guests[0], code).values())
    assert [sorted(found).index(n) for n in found] == [sorted(scores).index(n) for n in scores]


def test_a_group_that_just_stops_is_judged_by_the_position_and_not_by_whose_turn_it_is(stage, trio):
    code, *guests = trio
    play(guests, 63, favouring(1))
    assert guests[1].push()["type"] == "turn"
    for guest in guests:
        guest.close()
    stage.wait(31 * DAY)
    found = changes(stage.guest(), code)
    assert found["Ben"] > 0 > max(found["Ann"], found["Cy"])


def test_any_player_may_free_a_seat_that_the_creator_lets_stall(stage, trio):
    code, ann, _, cy = trio
    play([ann], 1)
    stage.wait(590)
    assert cy.ask("free_seat", room=code, seat=1)["code"] == "not_allowed"
    stage.wait(11)
    assert cy.ask("free_seat", room=code, seat=1)["type"] == "ok"
