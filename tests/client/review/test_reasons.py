"""Reasons are true, tell two moves apart, and vary."""

import re
from itertools import permutations, product

import pytest

import vabanque
from reviews import NAMES, Follower, commonest
from tests.helpers.games import VARIANTS
from tests.helpers.turns import turns
from vabanque_client.review import judgement
from vabanque_client.review.judgement import coach_for
from vabanque_client.review.reasons import why_better
from vabanque_protocol.games import Setup
from vabanque_protocol.games.vabanque.rules import LETTERS, reach

ONE_ROUND = Setup.of("riffifi", 4, {"rounds": 1})


def said_of(coach, move):
    return ". ".join(remark.text for remark in coach.remarks(move))


def test_riffifis_remarks_agree_with_the_true_hands_and_the_rules():
    said = set()
    for match, _, turn in turns(ONE_ROUND, 3):
        coach = coach_for(turn, NAMES)
        rivals = [c for s in coach.rivals for c in match.game.private(match.position, s)["hand"]]
        for move in turn.legal if len(turn.legal) > 1 else []:
            colour, value = move["colour"], move["value"]
            out = sorted(card["value"] for card in rivals if card["colour"] == colour)
            lower = [other for other in out if other < value]
            after = match.game.view(match.game.play(match.position, turn.seat, move)[0])
            stays = {"seat": turn.seat, "colour": colour, "value": value} in after["face_up"]
            is_taken = any(card["colour"] == colour for card in turn.view["face_up"])
            has_room = turn.view["loot"][turn.seat][colour] < 12
            facts = {
                "at once": not stays,
                r"^\w+ \d and \d are still out": stays and len(lower) == 2,
                "sure to collect|for good": stays and not lower and has_room,
                "for good": stays and not out and has_room,
                r"knocks out \w+'s": stays and is_taken,
            }
            text = said_of(coach, move)
            assert {words: bool(re.search(words, text)) for words in facts} == facts
            if stays and len(lower) == 2:
                assert text.startswith(f"{colour} {lower[0]} and {lower[1]} ")
            said |= {words for words, is_so in facts.items() if is_so}
    assert len(said) == 5


def test_what_a_safe_card_is_said_to_collect_is_what_the_referee_pays():
    checked = 0
    for _, _, turn in turns(ONE_ROUND, 4):
        coach = coach_for(turn, NAMES)
        for move in turn.legal:
            if sure := re.search(r"(?:sure to collect|collects) (\d) chip", said_of(coach, move)):
                position = turn.imagine().play(move)
                while position.to_move != turn.seat:
                    position = position.play(turn.rng.choice(position.legal))
                before, after = (v["loot"][turn.seat] for v in (turn.view, position.view))
                assert after[move["colour"]] - before[move["colour"]] == int(sure[1])
                checked += 1
    assert checked > 10


def test_only_a_1_is_said_to_knock_out_with_no_answer():
    values = set()
    for _, _, turn in turns(ONE_ROUND, 4):
        coach = coach_for(turn, NAMES)
        values |= {m["value"] for m in turn.legal if "no card can answer" in said_of(coach, m)}
    assert values == {1}


def test_vabanques_remarks_agree_with_the_board():
    claims = {
        r"you cannot reach (\w)\b": lambda near, rivals, chips: not near,
        r"you can (?:reach|walk to) (\w)\b": lambda near, rivals, chips: near,
        r"only (?:you|your pawn) can reach (\w)\b": lambda near, rivals, _: (
            near and not any(rivals)
        ),
        r"no (?:rival|pawn) can reach (\w)\b": lambda near, rivals, chips: not any(rivals),
        r"every (?:rival|pawn) can reach (\w)\b": lambda near, rivals, chips: all(rivals),
        r"table (\w) has no chips": lambda near, rivals, chips: not chips,
    }
    said = set()
    for _, _, turn in turns(Setup.of("vabanque", 3, {}), 1):
        coach, chips = coach_for(turn, NAMES), turn.view["chips"]
        text = ". ".join(said_of(coach, move) for move in turn.legal)
        for claim, is_true in claims.items():
            for table in map(LETTERS.index, re.findall(claim, text)):
                rivals = [table in reach(pawn, len(chips)) for pawn in turn.view["pawns"]]
                assert is_true(rivals.pop(turn.seat), rivals, chips[table]), claim
                said.add(claim)
        for letter, pays in re.findall(r"(\w), where a raise adds (\d+),000", text):
            assert chips[LETTERS.index(letter)] == int(pays)
    assert said == set(claims)


def test_a_card_that_is_knocked_out_at_once_is_told_so_whatever_the_better_one_risks():
    pairs = 0
    for _, _, turn in turns(ONE_ROUND, 3):
        coach = coach_for(turn, NAMES)
        lost = [move for move in turn.legal if "at once" in said_of(coach, move)]
        for played, better in product(lost, [move for move in turn.legal if move not in lost]):
            reason = why_better(coach, better, played, 2).lower()
            assert "at once" in reason
            assert coach.name(played) in reason
            assert coach.name(better) in reason
            pairs += 1
    assert pairs


def test_by_contrast_stands_only_between_a_safe_card_and_one_that_is_not():
    said = set()
    for _, _, turn in turns(ONE_ROUND, 1, every=3):
        coach = coach_for(turn, NAMES)
        for played, better in permutations(turn.legal, 2):
            flaw, contrast, merit = why_better(coach, better, played, 2).partition(" By contrast")
            said.add(contrast)
            if contrast:
                assert re.search("knock|collects nothing|at best", flaw), flaw
                assert re.search("sure to collect|for good|would take chips", merit), merit
    assert len(said) == 2


@pytest.mark.parametrize(("game", "players", "options"), VARIANTS)
def test_every_move_has_a_merit_and_each_remark_is_short_and_names_it(game, players, options):
    for _, _, turn in turns(Setup.of(game, players, options), 1, every=5):
        coach = coach_for(turn, NAMES)
        for move in turn.legal:
            remarks, name = coach.remarks(move), coach.name(move)
            mark = name if game == "riffifi" else name[-1]  # the card, or the table
            assert any(remark.worth > 0 for remark in remarks)
            for _, _, text in remarks:
                assert len(text) <= 90
                assert text[0].islower()
                assert re.search(rf"\b{mark}\b", text)


def test_the_count_of_a_sentence_ignores_its_numbers_and_names():
    reasons = ["Red 1 stops Ann. Go.", "Stay. By contrast, blue 2 or 3 stops two rivals.", "Wait."]
    assert commonest(reasons) == (2 / 3, "# stops #")


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("riffifi", 3), ("riffifi", 5), ("vabanque", 4)])
def test_no_sentence_fills_more_than_a_quarter_of_a_games_hints(
    game, players, small_searches, monkeypatch
):
    monkeypatch.setattr(judgement, "chance_after", lambda *_: 0.5)  # it is slow, and has no say
    follower = Follower()
    vabanque.play(game, [follower, *["steady"] * (players - 1)], seed=1)
    share, sentence = commonest(follower.reasons)
    assert share <= 0.25, sentence
