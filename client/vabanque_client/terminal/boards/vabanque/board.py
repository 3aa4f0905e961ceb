"""This module puts Vabanque's events and prompts into words, and parses its typed moves."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from attrs import evolve

from vabanque_protocol.games.vabanque.events import RevealedCard, VabanqueEvent, VabanqueMove
from vabanque_protocol.games.vabanque.history import Tally
from vabanque_protocol.games.vabanque.rules import CARDS, LETTERS, MAX_STEPS, ROUNDS
from vabanque_protocol.games.vabanque.views import VabanquePrivate
from vabanque_protocol.text import listing

from ...styled_text import Line
from ..base import GameBoard, GameScene, Roster
from . import drawing, words
from .lesson import LESSON
from .scene import PayoutView, ShownView, VabanqueScene

_HOLD = {"chip": 0.5, "round": 1.0}
_MOVE_HOLD = 0.8
_READING_SPEED = 40  # characters a second
_FEW_CARDS = 2  # these are taken in at a glance


class VabanqueBoard(GameBoard[ShownView, VabanquePrivate, VabanqueEvent, VabanqueMove]):
    """This board presents Vabanque. It keeps the event history, to animate each payout from it."""

    title = "Vabanque"
    pitch = "bluff and cheat your way round a casino"
    rules = words.RULES
    lesson = LESSON
    option_words: ClassVar = {"free_start": "Pick starting tables"}
    verbs = ("start", "chip", *CARDS, "walk")

    def __init__(self, roster: Roster, options: Mapping[str, Any]) -> None:
        super().__init__(roster, options)
        self._history: list[VabanqueEvent] = []  # no push shows a payout: it is rebuilt from these
        self._recap: tuple[str, ...] = ()  # the player's own payout, until their next chip

    def scenes(
        self, events: Sequence[VabanqueEvent], settled: VabanqueScene
    ) -> list[VabanqueScene]:
        scenes: list[VabanqueScene] = []
        said: list[str] = []
        for index, event in enumerate(events):
            self._history.append(event)
            said += self._follow(event, events[index + 1 :], settled)
            if event["kind"] == "reveal":
                scenes += self._payout(event["cards"], events[index + 1 :], settled, said)
                said = []
        hold = _HOLD.get(events[-1]["kind"], _MOVE_HOLD) if events else 0
        return [*scenes, evolve(settled, words=said, recap=self._recap, hold=hold)]

    def goal(self, scene: VabanqueScene) -> str:
        return f"{drawing.GOAL}."

    def heading(self, scene: VabanqueScene) -> str:
        count, phase = f"round {scene.view['round']} of {ROUNDS}", scene.view["phase"]
        return count if phase.removesuffix("s") in scene.hidden else f"{count} · {phase}"

    def draw(
        self, scene: VabanqueScene, width: int, height: int, chosen: VabanqueMove | None
    ) -> list[Line]:
        return drawing.draw(scene, self.roster, width, height, chosen)

    def describe(self, scene: VabanqueScene) -> list[str]:
        return drawing.describe(scene, self.roster)

    def ask(self, scene: VabanqueScene, legal: Sequence[VabanqueMove]) -> str:
        view = scene.view
        reach = list(drawing.reach(view, self.roster.me))
        best = LETTERS[max(reach, key=view["chips"].__getitem__, default=0)]
        tables = f"A to {LETTERS[len(view['chips']) - 1]}"
        match view["phase"]:
            case "start":
                return f"Pick your pawn's table, {tables}, such as: start A"
            case "chips":
                return (
                    f"Put a chip of {view['chip_value']} on a table, {tables}, such as: chip {best}"
                )
            case "cards":
                hand = dict.fromkeys(f"{_verb(move)} {best}" for move in legal)
                return f"Lay a card at a table, {tables}, such as: {listing(hand)}"
        stops = ", ".join(f"{steps} to {LETTERS[table]}" for steps, table in enumerate(reach))
        return f"Type walk and the steps, such as: walk 2  ({stops})"

    def command(self, move: VabanqueMove) -> str:
        if move["action"] == "walk":
            return f"walk {move['steps']}"
        return f"{_verb(move)} {LETTERS[move['table']]}"

    def spellings(self, move: VabanqueMove, scene: VabanqueScene) -> list[str]:
        verb, value = _verb(move), scene.view["chip_value"]
        if move["action"] == "walk":
            table = list(drawing.reach(scene.view, self.roster.me))[move["steps"]]
        else:
            table = move["table"]
        verbs = [verb, f"{verb} {value}"] if verb == "chip" else [verb]
        fillers = itertools.product(verbs, ("", "on", "at", "to"), ("", "table"), LETTERS[table])
        return list(map(" ".join, fillers))

    def help_now(self, scene: VabanqueScene) -> list[str]:
        phase = scene.view["phase"].title()
        return list(dict.fromkeys(["Goal", phase if phase in words.RULES else "Payout", "Payout"]))

    def why_not(self, typed: str, scene: VabanqueScene) -> str:
        phase = scene.view["phase"]
        now = {"start": ("start",), "chips": ("chip",), "cards": CARDS, "walk": ("walk",)}[phase]
        verb = next((verb for verb in now if typed.startswith(verb)), None)
        if verb is None:
            return f"This is the {phase} phase."
        if verb in CARDS and not any(verb in own["hand"] for own in scene.known.values()):
            return f"Your {verb} lies on a table already."
        if verb == "walk":
            return f"After walk comes a number of steps, 0 to {MAX_STEPS}."
        return f"After {verb} comes a table's letter, A to {LETTERS[len(scene.view['chips']) - 1]}."

    def _follow(
        self, event: VabanqueEvent, later: Sequence[VabanqueEvent], settled: VabanqueScene
    ) -> list[str]:
        narrate = self.narrate_move
        match event["kind"]:
            case "timeout":
                return [self.timed_out(event)]
            case "round":
                order = ", ".join(map(self.roster.who, event["order"]))
                if event["round"] == 1:
                    return [f"The order is: {order}."]
                return [f"Round {event['round']}, richest first: {order}."]
            case "start":
                at = f"at table {LETTERS[event['table']]}"
                return [narrate(event, "start", at, f"a start {at}")]
            case "chip":
                if event["seat"] == self.roster.me:
                    self._recap = ()
                chip = f"{event['value']} on table {LETTERS[event['table']]}"
                return [narrate(event, "put", chip, f"a chip of {chip}")]
            case "card":
                card = self._card_laid(event["seat"], later, settled)
                return [narrate(event, "lay", f"a {card} at table {LETTERS[event['table']]}")]
            case "walk":
                steps, table = event["steps"], f"table {LETTERS[event['table']]}"
                if not steps:
                    return [
                        narrate(event, "stay", f"at {table}", f"a walk of 0, to stay at {table}")
                    ]
                return [
                    narrate(event, "walk", f"{steps} to {table}", f"a walk of {steps} to {table}")
                ]
        return []

    def _card_laid(self, seat: int, later: Sequence[VabanqueEvent], settled: VabanqueScene) -> str:
        """Name the card that a seat has just laid, or return "card" if it is a secret here.

        When many events arrive at once, the round may be over, and then its reveal tells.
        """
        own = settled.known.get(seat)
        if own is None and seat != self.roster.me:
            return "card"
        laid = [card["card"] for card in own["laid"]] if own else []
        since = 0  # the seat's later cards of this round
        for event in later:
            if event["kind"] == "reveal":
                laid = [card["card"] for card in event["cards"] if card["seat"] == seat]
                break
            since += event["kind"] == "card" and event["seat"] == seat
        return laid[-1 - since] if since < len(laid) else "card"

    def _payout(
        self,
        cards: list[RevealedCard],
        later: Sequence[VabanqueEvent],
        settled: VabanqueScene,
        said: list[str],
    ) -> Iterator[VabanqueScene]:
        end = next((i for i, event in enumerate(later) if event["kind"] == "round"), len(later))
        paid = [event for event in later[:end] if event["kind"] == "payout"]
        tally = Tally(len(settled.view["money"]))
        for event in self._history:
            tally.follow(event)
        self.won_by_round[tally.round] = [
            sum(share["amount"] for share in paid if share["seat"] == seat)
            for seat in range(len(tally.money))
        ]
        known: dict[int, VabanquePrivate] = {
            seat: {"hand": [], "laid": [card for card in cards if card["seat"] == seat]}
            for seat in settled.known
        }

        def scene(turned: int, said: list[str], read: bool = True) -> VabanqueScene:
            view: PayoutView = {
                "round": tally.round,
                "phase": "payout",
                "order": tally.order,
                "chips": tally.chips,
                "chip_value": settled.view["chip_value"],
                "cards": cards,
                "turned": turned,
                "pawns": tally.pawns,
                "money": list(tally.money),  # a copy, since it grows from table to table
            }
            hold = _MOVE_HOLD + (sum(map(len, said)) / _READING_SPEED if read else 0)
            return GameScene(view, (), known, said, hold=hold)

        yield scene(-1, [*said, "The cards are turned up."])
        for table, chips in enumerate(tally.chips):
            here = [card for card in cards if card["table"] == table]
            for text in words.turned_up(table, here, self.roster):
                yield scene(table, [text], read=len(here) > _FEW_CARDS)
            if not (shares := [share for share in paid if share["table"] == table]):
                continue
            self._recap += tuple(words.recap(table, chips, here, shares, self.roster))
            unsaid = [words.worth(table, chips, here, shares, self.roster)]
            for seat, text in words.payees(shares, self.roster):
                for share in shares:
                    if share["seat"] == seat:  # its money moves with its sentence
                        tally.follow(share)
                yield scene(table, [" ".join([*unsaid, text])])
                unsaid = []
            if unsaid:
                yield scene(table, unsaid)


def _verb(move: VabanqueMove) -> str:
    """Return the first word of a move as it is typed."""
    return move["card"] if move["action"] == "card" else move["action"]
