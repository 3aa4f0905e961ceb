"""This lesson plays one round of Vabanque: a raise pays, a cheat steals and a bluff scares."""

from vabanque_protocol.games.vabanque.rules import LETTERS

from ..lesson import Lesson, Step

_STEPS = [
    Step(
        "The casino",
        "Beat Bo and Cy: be the richest after 4 rounds. When a round ends, the table where your "
        "pawn stands pays you. Yours is at A, Bo's at C and Cy's at E.",
        teaches=["pawn"],
    ),
    Step(
        "Chips",
        "Chips make a table pay. You each have four chips worth 5, and take turns to put one on "
        "any table. Put your first on B, next to your pawn.",
        "chip B",
        "table B",
        ["chip D", "chip B"],
        teaches=["chip"],
    ),
    Step(
        "Chips belong to nobody",
        "Cy chose B too, so it holds 10. A table pays 1,000 times its chips to whoever stands "
        "there, no matter who put them down. Add another.",
        "chip B",
        "table B",
        ["chip F", "chip F"],
    ),
    Step(
        "Your reach",
        'Later your pawn may walk up to 4 tables clockwise. B says "walk 1", as it is one step '
        "away. F and G are too far, so keep building B.",
        "chip B",
        "table B",
        ["chip D", "chip F"],
        teaches=["walk"],
    ),
    Step(
        "Your last chip",
        "B holds 20, so it would pay 20,000. Make that 25,000.",
        "chip B",
        "table B",
        ["chip D", "chip G"],
    ),
    Step(
        "The raise",
        "Now you each lay three cards face down. One is a raise, which doubles a table's pay. "
        "Two triple it. Lay yours at B, where you mean to go.",
        "raise B",
        "your raise, then table B",
        ["raise D", "raise F"],
        teaches=["card", "raise"],
    ),
    Step(
        "The cheat",
        "A cheat steals the pay of every rival who stops at its table. You need not be there. Bo "
        "has put 15 and a card on D, and surely means to go there.",
        "cheat D",
        "your cheat, then table D",
        ["bluff B", "bluff C"],
        teaches=["cheat"],
    ),
    Step(
        "The bluff",
        "A bluff does nothing. But rivals see only its back, so they must fear a cheat. Cy has "
        "a card at F, which holds 15. Scare Cy away from it.",
        "bluff F",
        "your bluff, then table F",
        ["cheat E", "cheat A"],
        teaches=["bluff"],
    ),
    Step(
        "The walk",
        "Now each pawn walks or stays. Then the tables pay: the payout. Bo's card at B may be a "
        "cheat, but B pays most. Take the risk.",
        "walk 1",
        "table B",
        ["walk 1", "walk 2"],
        teaches=["payout"],
    ),
    Step(
        "Your bluff scares",
        "Cy feared your card at F, and walked on to G, which holds only 5. Bo took the risk, "
        "and stands at D. Now the cards are turned up, table by table.",
        at={"phase": "payout"},
    ),
    Step(
        "Your raise pays",
        "Bo's card at B was only a bluff. B holds 25, which pays 25,000, and your raise "
        "doubles that. You get 50,000.",
        at={"turned": LETTERS.index("B"), "money": [50_000, 0, 0]},
    ),
    Step(
        "Your cheat steals",
        "D holds 15, and Bo's raise doubles its pay to 30,000. But your cheat lies there: the "
        "30,000 go to you, not Bo. Two cheats would each get that much.",
        at={"turned": LETTERS.index("D"), "money": [80_000, 0, 0]},
    ),
    Step(
        "The next round",
        "You lead with 80,000, and the richest moves first. The cards come back, and the chips "
        "stay. New chips grow each round: 10, 20, then 50.",
    ),
    Step(
        "Crowded tables",
        "Pawns can share a table, and each is paid in full. A raise counts for all. Your own "
        "cheat never robs you, but is no shield against a rival's.",
    ),
]

LESSON = Lesson(["Bo", "Cy"], _STEPS)
