"""These tests check how moves that a stand-in or the referee made are shown."""

import re
from random import Random
from unittest.mock import AsyncMock, Mock

import pytest
from attrs import evolve

from tests.helpers.games import positions
from tests.helpers.terminal import NAMES, RoomUI, joined_for, push_for, ui_at
from vabanque_client.bots.online.runner import BotRunner
from vabanque_client.review.api import Review
from vabanque_client.terminal.screens.review.words import ReviewWords
from vabanque_client.terminal.state.recorded import RecordedGame
from vabanque_client.terminal.styled_text import text_of
from vabanque_protocol.games import Setup
from vabanque_protocol.games.match import Match
from vabanque_protocol.games.record import Record
from vabanque_protocol.wire.messages import Notice

VABANQUE = Setup.of("vabanque", 3, {"free_start": True})
RIFFIFI = Setup.of("riffifi", 3, {"rounds": 2})
OWN_MOVE = r"You (put|lay|walk|stay|play|start at)|Your \w+ \d knocks"
AWAY = "While you were away, the bot played "


def played(setup, steps=None, **marks):
    """Yield a match and its new events after each move. All of Ann's moves get the marks."""
    match, rng = Match(setup, next(positions(setup, seed=1))[0].deals), Random(1)
    yield match, match.opening
    while match.to_move and match.step != steps:
        seat = match.to_move[0]
        move = rng.choice(setup.game.legal(match.position, seat))
        yield match, match.play(seat, move, **(marks if seat == 0 else {}))


def log_of(setup, seat, at_once, steps=None, **marks):
    room, history = RoomUI(joined_for(setup, seat)).room, []
    for match, events in played(setup, steps, **marks):
        history += events
        if not at_once:
            room.follow(push_for(match, events, seat), 0)
    if at_once:
        room.follow(push_for(match, history, seat), 0)
    return [text_of(row) for row in room.log], [made for made in match.moves if made.seat == 0]


@pytest.mark.parametrize("setup", [VABANQUE, RIFFIFI])
@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize(
    ("marks", "to_ann", "to_ben"),
    [
        ({"stand_in": True}, AWAY, "Ann's stand-in "),
        ({"timeout": True}, "For you, the referee ", "For Ann, the referee "),
        ({"timeout": True, "stand_in": True}, "For you, the referee ", "For Ann, the referee "),
    ],
)
def test_no_move_made_for_a_player_is_told_as_theirs(setup, at_once, marks, to_ann, to_ben):
    anns, moves = log_of(setup, 0, at_once, **marks)
    bens, _ = log_of(setup, 1, at_once, **marks)
    assert sum(said.startswith(to_ann) for said in anns) == len(moves)
    assert sum(said.startswith(to_ben) for said in bens) == len(moves)
    assert not any(re.match(OWN_MOVE, said) for said in anns)
    assert sum(bool(re.match(OWN_MOVE, said)) for said in bens) == len(moves)


@pytest.mark.parametrize("steps", [16, 20, 24, 38, None])
def test_cards_that_the_bot_laid_are_told_to_their_owner_alone(steps):
    def cards(log, opening):
        return re.findall(rf"{opening}a (\w+) at table", "\n".join(log).replace("a start", ""))

    anns, moves = log_of(VABANQUE, 0, True, steps, stand_in=True)
    laid = [made.move["card"] for made in moves if "card" in made.move]
    assert cards(anns, AWAY) == laid != []
    bens, _ = log_of(VABANQUE, 1, True, steps, stand_in=True)
    assert cards(bens, "stand-in lays ") == ["card"] * len(laid)


async def test_a_bot_on_a_server_gets_its_events_without_the_mark():
    (match, _), *_ = steps = list(played(RIFFIFI, 4, stand_in=True))
    history = [event for _, events in steps for event in events]
    news = [joined_for(RIFFIFI, 1), push_for(match, history, 1)]
    policy = AsyncMock(side_effect=lambda turn: turn.legal[0])
    runner = BotRunner(Mock(receive_by=AsyncMock(side_effect=news)), lambda: policy)
    for _ in news:
        await runner.receive()
    unmarked = [event for _, events in played(RIFFIFI, 4) for event in events]
    assert policy.call_args.args[0].events == unmarked != history


def test_a_player_is_not_told_of_themselves_by_name():
    room = ui_at(VABANQUE, 3).room
    before = len(list(room.log))
    for seat in (0, 1):
        room.reseat([evolve(info, connected=info.seat != seat) for info in room.seats])
        room.note_notice(Notice(room.code, "back", seat, f"{NAMES[seat]} is back."))
    assert [text_of(row) for row in room.log][before:] == [
        "You take your seat back from the house bot.",
        "Ben is disconnected.",
        "Ben is back.",
    ]


def test_the_replay_and_the_review_say_who_moved():
    *_, (match, _) = played(RIFFIFI, 7, stand_in=True)
    record = Record.of(RIFFIFI, match, list(NAMES[:3]))
    game = RecordedGame(
        evolve(record, moves=[evolve(record.moves[0], timeout=True), *record.moves[1:]])
    )
    told = " ".join(said for step in game.steps for said in step.scene.words)
    assert (told.count("For Ann, the referee plays"), told.count("Ann's stand-in plays")) == (1, 2)
    review = Review(seat=0, moves=[], start=1 / 3, result=0, skipped=[0, 3, 6])
    assert (
        "2 moves by a stand-in and 1 move by the referee" in ReviewWords(game, review).not_judged()
    )
