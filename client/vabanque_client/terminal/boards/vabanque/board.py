"""Vabanque's story, prompts and typed moves."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from attrs import evolve

from vabanque_protocol.games.base import Event, Move
from vabanque_protocol.games.vabanque.rules import CARDS, MAX_STEPS, ROUNDS
from vabanque_protocol.text import listing

from ...styled_text import Line
from ..base import Board, Company, Scene
from . import drawing, words
from .words import LETTERS

_HOLD = {"chip": 0.5, "round": 1.0}
_MOVE_HOLD = 0.8
_READ_A_SECOND = 40  # characters
_FEW_CARDS = 4


class VabanqueBoard(Board):
    title = "Vabanque"
    pitch = "bluff and cheat your way round a casino"
    rules = words.RULES
    option_words: ClassVar = {"free_start": "Pick starting tables"}
    verbs = ("start", "chip", *CARDS, "walk")

    def __init__(self, company: Company, options: Mapping[str, Any]) -> None:
        super().__init__(company, options)
        # No push shows the payout, so its scenes are rebuilt from the story.
        self._round: Event = {}
        self._chips: Counter[int] = Counter()
        self._money: Counter[int] = Counter()
        self._pawns: dict[int, int] = {}
        self._recap = ""  # the payout at the player's own tables, until their next chip

    def scenes(self, events: Sequence[Event], settled: Scene) -> list[Scene]:
        scenes: list[Scene] = []
        said: list[str] = []
        for index, event in enumerate(events):
            said += self._follow(event, settled if index == len(events) - 1 else None)
            if event["kind"] == "reveal":
                scenes += self._payout(event["cards"], events[index + 1 :], settled, said)
                said = []
        hold = _HOLD.get(events[-1]["kind"], _MOVE_HOLD) if events else 0
        return [*scenes, evolve(settled, words=said, recap=self._recap, hold=hold)]

    def heading(self, scene: Scene) -> str:
        return f"round {scene.view['round']} of {ROUNDS} · {scene.view['phase']}"

    def draw(self, scene: Scene, width: int, height: int, chosen: Move | None) -> list[Line]:
        return drawing.draw(scene, self.company, width, height, chosen)

    def describe(self, scene: Scene) -> list[str]:
        return drawing.describe(scene, self.company)

    def ask(self, scene: Scene, legal: Sequence[Move]) -> str:
        view = scene.view
        reach = list(drawing.reach(view, self.company.me))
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
                hand = dict.fromkeys(f"{move['card']} {best}" for move in legal)
                return f"Lay a card at a table, {tables}, such as: {listing(hand)}"
        stops = ", ".join(f"{steps} to {LETTERS[table]}" for steps, table in enumerate(reach))
        return f"Type walk and the steps, such as: walk 2  ({stops})"

    def command(self, move: Move) -> str:
        if move["action"] == "walk":
            return f"walk {move['steps']}"
        return f"{move.get('card', move['action'])} {LETTERS[move['table']]}"

    def spellings(self, move: Move, scene: Scene) -> list[str]:
        verb, value = move.get("card", move["action"]), scene.view["chip_value"]
        table = move.get("table")
        if table is None:
            table = list(drawing.reach(scene.view, self.company.me))[move["steps"]]
        verbs = [verb, f"{verb} {value}"] if verb == "chip" else [verb]
        fillers = itertools.product(verbs, ("", "on", "at", "to"), ("", "table"), LETTERS[table])
        return list(map(" ".join, fillers))

    def help_now(self, scene: Scene) -> list[str]:
        phase = scene.view["phase"].title()
        return list(dict.fromkeys(["Goal", phase if phase in words.RULES else "Payout", "Payout"]))

    def why_not(self, typed: str, scene: Scene) -> str:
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

    def _follow(self, event: Event, after: Scene | None) -> list[str]:
        does, table = self.company.does, LETTERS[event.get("table", 0)]
        match event["kind"]:
            case "timeout":
                return [self.timed_out(event)]
            case "round":
                self._round = event
                order = ", ".join(map(self.company.who, event["order"]))
                if event["round"] == 1:
                    return [f"Be the richest after {ROUNDS} rounds. The order is: {order}."]
                return [f"Round {event['round']}, richest first: {order}."]
            case "start":
                return [f"{does(event['seat'], 'start')} at table {table}."]
            case "chip":
                if event["seat"] == self.company.me:
                    self._recap = ""
                self._chips[event["table"]] += event["value"]
                return [f"{does(event['seat'], 'put')} {event['value']} on table {table}."]
            case "card":
                own = after and after.known.get(event["seat"])
                card = own["laid"][-1]["card"] if own else "card"
                return [f"{does(event['seat'], 'lay')} a {card} at table {table}."]
            case "walk":
                self._pawns[event["seat"]] = event["table"]
                if not event["steps"]:
                    return [f"{does(event['seat'], 'stay')} at table {table}."]
                return [f"{does(event['seat'], 'walk')} {event['steps']} to table {table}."]
        return []

    def _payout(
        self, cards: list[Event], later: Sequence[Event], settled: Scene, said: list[str]
    ) -> Iterator[Scene]:
        end = next((i for i, event in enumerate(later) if event["kind"] == "round"), len(later))
        paid = [event for event in later[:end] if event["kind"] == "payout"]
        seats, tables = range(len(self.company.names)), range(len(settled.view["chips"]))
        known = {
            seat: {"hand": [], "laid": [card for card in cards if card["seat"] == seat]}
            for seat in settled.known
        }

        def scene(turned: int, said: list[str], hold: float) -> Scene:
            view = {
                **settled.view,
                "round": self._round["round"],
                "phase": "payout",
                "order": self._round["order"],
                "chips": [self._chips[table] for table in tables],
                "cards": cards,
                "turned": turned,
                "pawns": [self._pawns[seat] for seat in seats],
                "money": [self._money[seat] for seat in seats],
            }
            return Scene(view, (), known, said, hold=hold)

        yield scene(-1, [*said, "The cards are turned up."], 2 * _MOVE_HOLD)
        for table in tables:
            here = [card for card in cards if card["table"] == table]
            shares = [share for share in paid if share["table"] == table]
            for share in shares:
                self._money[share["seat"]] += share["amount"]
            said = [words.turned_up(table, here, self.company)] if here else []
            if not shares:
                if here:
                    yield scene(table, said, _MOVE_HOLD)
                continue
            worth = words.worth(table, self._chips[table], here, shares, self.company)
            payees = list(words.payees(shares, self.company))
            if any(self.company.me in (share["seat"], share["pawn"]) for share in shares):
                self._recap += " ".join(["", worth, *(text for text, mine in payees if mine)])
            # A crowded table is told in parts, each of which fits under the ring.
            texts = [text for text, _ in payees]
            sentence = " ".join([worth, *texts[:1]])
            parts = [said, [sentence]] if len(here) > _FEW_CARDS else [[*said, sentence]]
            for part in [*parts, *([text] for text in texts[1:])]:
                yield scene(table, part, _MOVE_HOLD + sum(map(len, part)) / _READ_A_SECOND)
