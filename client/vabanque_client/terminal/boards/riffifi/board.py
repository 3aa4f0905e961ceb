"""This module puts Riffifi's events and prompts into words, and parses its typed moves."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve

from vabanque_protocol.games.riffifi.cards import COLOURS
from vabanque_protocol.games.riffifi.events import (
    CollectEvent,
    KnockOutEvent,
    PlayEvent,
    RiffifiEvent,
    RiffifiMove,
)
from vabanque_protocol.games.riffifi.rules import CHIPS_PER_COLOUR, MAX_ROUNDS
from vabanque_protocol.games.riffifi.views import RiffifiPrivate, RiffifiView
from vabanque_protocol.text import counted, listing

from ...styled_text import Line
from ..base import GameBoard
from . import drawing
from .drawing import RiffifiScene, name
from .lesson import LESSON

_PLAY_HOLD, _SENTENCE_HOLD, _SCORE_HOLD = 0.4, 0.5, 2.0


class RiffifiBoard(GameBoard[RiffifiView, RiffifiPrivate, RiffifiEvent, RiffifiMove]):
    """This board presents Riffifi. Each view has all that is drawn, so it needs no past events."""

    title = "Riffifi"
    pitch = "grab chips with high cards, spoil with low ones"
    rules: ClassVar = {
        "Goal": "Take the most chips. There are five colours, each with cards 1 to 8 and twelve "
        "chips. All cards are dealt, except one with three players.",
        "Play": "On your turn, play any card face up: red 4. Only one card of a colour can lie "
        "face up, so if another lies there, the higher of the two is turned down and earns "
        "nothing. High cards win more, low cards are safer and knock others out. A card is safe "
        "once all lower ones of its colour are played or in your hand.",
        "Collect": "If your card still lies face up when your next turn begins, you take its value "
        "in chips of its colour: from the supply first, then from the opponent who has most of "
        "them. Opponents who tie for most pay one chip each in turn. So chips taken early can be "
        "stolen late.",
        "Round": "The round ends with the last card, and each chip that you hold is a point. Your "
        "last card collects nothing, unless the option 'last cards pay' is on. Then the cards are "
        "dealt anew; with 'pass hands', the same hands move one seat on instead. Most points after "
        "the last round wins, and a tie is a shared win.",
    }
    lesson = LESSON
    option_words: ClassVar = {
        "rounds": "Rounds",
        "last_cards_pay": "Last cards pay",
        "pass_hands": "Pass hands",
    }
    option_values: ClassVar = {"rounds": range(1, MAX_ROUNDS + 1)}
    verbs = (*COLOURS, "play")

    def scenes(self, events: Sequence[RiffifiEvent], settled: RiffifiScene) -> list[RiffifiScene]:
        said: list[str] = []
        play: PlayEvent | None = None
        by_player = True
        for event in events:
            if event["kind"] == "play":
                play, by_player = event, self.is_by_player(event)
            elif event["kind"] == "score":
                self.won_by_round[event["round"]] = event["points"]
            if event["kind"] == "knock_out" and play and by_player:
                said[-1] = self._knock_out(event, play)
            elif event["kind"] == "knock_out" and play:
                said[-1] += f" {self._fate(event, play)}"
            elif sentence := self._sentence(event):
                said.append(sentence)
        hold = _PLAY_HOLD + _SENTENCE_HOLD * len(said)
        if any(event["kind"] == "score" for event in events):
            hold += _SCORE_HOLD
        return [evolve(settled, words=said, hold=hold)]

    def goal(self, scene: RiffifiScene) -> str:
        return drawing.goal(scene.view)

    def heading(self, scene: RiffifiScene) -> str:
        return f"round {scene.view['round']} of {scene.view['rounds']}"

    def draw(
        self, scene: RiffifiScene, width: int, height: int, chosen: RiffifiMove | None
    ) -> list[Line]:
        return drawing.draw(scene, self.roster, width, height, chosen)

    def describe(self, scene: RiffifiScene) -> list[str]:
        return drawing.describe(scene, self.roster)

    def ask(self, scene: RiffifiScene, legal: Sequence[RiffifiMove]) -> str:
        if len(legal) == 1 and not self.options["last_cards_pay"]:
            return f"Play your last card, which can only spoil: {name(legal[0])}"
        return f"Play a card from your hand, such as: {name(legal[0])}"

    def command(self, move: RiffifiMove) -> str:
        return name(move)

    def spellings(self, move: RiffifiMove, scene: RiffifiScene) -> list[str]:
        colour, value = move["colour"], move["value"]
        return [f"play {colour} {value}", f"{value} {colour}", f"{colour[0]}{value}"]

    def help_now(self, scene: RiffifiScene) -> list[str]:
        return list(self.rules)

    def why_not(self, typed: str, scene: RiffifiScene) -> str:
        colour = next((colour for colour in COLOURS if colour in typed), None)
        if colour is None:
            return "A move is a colour and a value."
        held = [
            c["value"] for o in scene.known.values() for c in o["hand"] if c["colour"] == colour
        ]
        return f"In {colour} you hold {listing(held, 'and') if held else 'nothing'}."

    def score(self, score: int) -> str:
        return counted(score, "point")

    def _knock_out(self, event: KnockOutEvent, play: PlayEvent) -> str:
        roster = self.roster
        if event["seat"] == play["seat"]:
            blocker = f"{roster.whose(event['by'])} lower {event['colour']}"
            return f"{roster.does(play['seat'], 'play')} {name(play)}, beaten at once by {blocker}."
        winner = f"{roster.whose(play['seat'], first=True)} {name(play)}"
        return f"{winner} knocks out {roster.whose(event['seat'])} {name(event)}."

    def _fate(self, event: KnockOutEvent, play: PlayEvent) -> str:
        """Word a knock-out after a sentence that has named the card and who played it."""
        whose = self.roster.whose
        if event["seat"] == play["seat"]:
            return f"It is beaten at once by {whose(event['by'])} lower {event['colour']}."
        return f"It knocks out {whose(event['seat'])} {name(event)}."

    def _collect(self, event: CollectEvent) -> str:
        roster, seat, colour = self.roster, event["seat"], event["colour"]
        paid = [("the supply", event["from_supply"])]
        paid += [(roster.who(rival), count) for rival, count in enumerate(event["from_seats"])]
        sources = [(source, count) for source, count in paid if count]
        owner = "yours" if seat == roster.me else roster.whose(seat)
        all_held = f"all {CHIPS_PER_COLOUR} {colour} chips are {owner}"
        if not sources:
            card = f"{roster.whose(seat, first=True)} {name(event)}"
            return f"{card} takes nothing, since {all_held} already."
        text = f"{roster.does(seat, 'take')} {event['amount']} {colour}"
        if len(sources) == 1:
            text += f" from {sources[0][0]}."
        else:
            text += f": {', '.join(f'{count} from {source}' for source, count in sources)}."
        short = event["amount"] < event["value"]
        return f"{text} Not {event['value']}, since {all_held} now." if short else text

    def _sentence(self, event: RiffifiEvent) -> str:
        who, does = self.roster.who, self.roster.does
        match event["kind"]:
            case "timeout":
                return self.timed_out(event)
            case "round":
                return f"Round {event['round']}: new hands. {does(event['order'][0], 'start')}."
            case "play":
                return self.narrate_move(event, "play", name(event))
            case "collect":
                return self._collect(event)
            case "score":
                points = ", ".join(f"{who(seat)} {won}" for seat, won in enumerate(event["points"]))
                return f"Round {event['round']} is over. Chips held: {points}."
        return ""
