"""This lesson plays one round of Vabanque: a raise pays, a cheat steals and a bluff scares."""

from collections.abc import Callable

from vabanque_protocol.games.vabanque.rules import LETTERS

from ..lesson import Lesson, Step
from .scene import ShownView


def _walked(view: ShownView) -> bool:
    return view["phase"] == "payout"


def _paid(table: str, seat: int, money: int) -> Callable[[ShownView], bool]:
    def has_come(view: ShownView) -> bool:
        there = view["phase"] == "payout" and view["turned"] == LETTERS.index(table)
        return there and view["money"][seat] == money

    return has_come


_STEPS = [
    Step(
        "The casino",
        "Seven tables, A to G, stand in a ring. Your pawn is at A, Bo's at C and Cy's at E. "
        "At a round's end, the table where your pawn stands pays you. The richest player "
        "after four rounds wins. Let us play one.",
    ),
    Step(
        "Chips",
        "A table pays by the chips on it: the number after its letter. Beside your name stand "
        'your money, 0, and "4 left": you have four chips of 5. Put the first on B, next to '
        "your pawn.",
        "chip B",
        ["chip D", "chip B"],
    ),
    Step(
        "Chips belong to nobody",
        "Cy put a chip on B too, so it holds 10. It does not matter who put them there: they "
        "pay whoever stands there. Add another.",
        "chip B",
        ["chip F", "chip F"],
    ),
    Step(
        "Your reach",
        "Later your pawn walks up to 4 tables clockwise. The tables that it can reach are "
        'marked: B says "walk 1", one step away. F and G are too far, so keep building B.',
        "chip B",
        ["chip D", "chip F"],
        explains="reach",
    ),
    Step(
        "Your last chip",
        "Each 1 in chips pays 1,000. B holds 20, so it would pay 20,000. Make that 25,000.",
        "chip B",
        ["chip D", "chip G"],
    ),
    Step(
        "The raise",
        "Now each player lays three cards face down, one a turn: a raise, a cheat and a bluff. "
        "A raise makes a table pay once more. Lay yours where you mean to go.",
        "raise B",
        ["raise D", "raise F"],
        explains="cards",
    ),
    Step(
        "The cheat",
        "A cheat steals the pay of every rival who stops at its table. You need not be there. "
        "Bo has put 15 and a card on D, and surely means to go there. Lay your cheat for Bo.",
        "cheat D",
        ["bluff B", "bluff C"],
    ),
    Step(
        "The bluff",
        "A bluff does nothing. But rivals see only whose card lies where, so to them it may "
        "be your cheat. Cy has a card at F, which holds 15. Scare Cy away from it.",
        "bluff F",
        ["cheat E", "cheat A"],
    ),
    Step(
        "The walk",
        "Now each pawn walks 0 to 4 tables. Bo has laid a card at B. If it is a cheat, Bo gets "
        "your pay. You cannot know: that is the game. B is the richest table, so take the "
        "risk. It is one step away.",
        "walk 1",
        ["walk 1", "walk 2"],
    ),
    Step(
        "Your bluff scares",
        "Cy feared your card at F, and walked past it to G, which holds only 5. Bo took the "
        "risk, and stands at D. Now the cards are turned up, table by table.",
        at=_walked,
    ),
    Step(
        "Your raise pays",
        "Bo's card at B was only a bluff. B holds 25, which pays 25,000, and your raise pays "
        "that once more. You get 50,000.",
        at=_paid("B", 0, 50_000),
    ),
    Step(
        "Your cheat steals",
        "D holds 15, and Bo's raise doubles it to 30,000. But your cheat lies there. Bo gets "
        "nothing, and the 30,000 go to you.",
        at=_paid("D", 0, 80_000),
    ),
    Step(
        "What the bluff cost Cy",
        "Your card at F was harmless, and with Cy's raise F would have paid 30,000. At G, Cy "
        "gets 5,000.",
        at=_paid("G", 2, 5_000),
    ),
    Step(
        "The next round",
        "You lead with 80,000, and the richest moves first. Everyone has their cards back. "
        "The chips stay. New ones are fewer but bigger: 10, then 20, then 50. So the late rounds "
        "pay most.",
    ),
    Step(
        "Crowded tables",
        "Pawns can share a table, and each is paid in full. Every raise there pays once more, "
        "whoever laid it. Your cheat robs each rival there, and never you. That is the whole game.",
    ),
]

LESSON = Lesson(["Bo", "Cy"], _STEPS)
