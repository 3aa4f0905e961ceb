"""This lesson plays six turns of Riffifi: cards collect, are knocked out, and take from a rival."""

from vabanque_protocol.games.riffifi.cards import COLOURS

from ..lesson import Lesson, Step

# By seat, then by colour. Orange 1 stays out.
_HANDS = [
    ([1, 3, 7], [4, 8], [2, 4, 7], [3, 8], [1, 2, 3]),
    ([4, 5, 8], [1, 3, 7], [3, 6], [2, 4, 6], [5, 7]),
    ([2, 6], [2, 5, 6], [1, 5, 8], [5, 7], [4, 6, 8]),
]
_DEAL = [
    [
        {"colour": colour, "value": value}
        for colour, values in zip(COLOURS, hand, strict=True)
        for value in values
    ]
    for hand in _HANDS
]

_STEPS = [
    Step(
        "The robbery",
        "You, Bo and Cy rob the supply: five heaps of 12 chips, one for each colour. Each chip "
        "that you hold when a round ends is a point. Most points wins.",
        teaches=["supply", "chip", "point"],
    ),
    Step(
        "Play a card",
        "On your turn, play one card face up, and draw none. If it is still there at your next "
        "turn, you collect chips of its colour: 7 for a 7. Try a high one.",
        "red 7",
        "your red 7",
        ["blue 6", "green 4"],
        teaches=["face up", "collect"],
    ),
    Step(
        "Your loot",
        "Your red 7 stayed face up, so you collected 7 red chips: your loot, beside your name. "
        "Loot is added to your points only when the round ends.",
        teaches=["loot"],
    ),
    Step(
        "What is due",
        "A card is turned down once it has collected. Bo's blue 6 is still face up, so Bo has 6 "
        "blue chips due, if it stays there until Bo's turn.",
        teaches=["due"],
    ),
    Step(
        "The risk",
        "Only one card of a colour can lie face up. When two meet, the lower knocks out the "
        "higher, whichever came first. Risk your yellow 8, and watch.",
        "yellow 8",
        "your yellow 8",
        ["yellow 3", "blue 5"],
        teaches=["knock out"],
    ),
    Step(
        "Knock one out",
        "Bo's yellow 3 knocked out your 8, so you got nothing. Now you do it. Cy's blue 5 is "
        "about to collect 5 chips. Knock it out with a lower blue.",
        "blue 2",
        "your blue 2",
        ["orange 6", "green 8"],
    ),
    Step(
        "When the supply runs out",
        "The supply has only 4 blue left, and Bo has 6. What the supply lacks, you steal from "
        "the rival with most of that colour. Go for 7.",
        "blue 7",
        "your blue 7",
        ["red 5", "yellow 6"],
        teaches=["steal"],
    ),
    Step(
        "The cards played",
        "You stole 3 from Bo. Each colour has the cards 1 to 8, and the board marks those played "
        "so far. Of blue, that is 2, 5, 6 and 7.",
        teaches=["played"],
    ),
    Step(
        "A safe card",
        "A card is safe when all lower ones of its colour are played or in your hand, since none "
        "can knock it out. You hold green 1 and 2, so your 3 is safe.",
        "green 3",
        "your green 3",
        ["red 4", "orange 7"],
        teaches=["safe"],
    ),
    Step(
        "Guard your loot",
        "That stole 3 green from Cy. But look out: the supply has no red left, so Bo's red 4 "
        "would steal 4 of your 7. Knock it out.",
        "red 1",
        "your red 1",
        ["orange 2", "yellow 5"],
    ),
    Step(
        "Ties",
        "If rivals tie for most chips of a colour, you steal from them in turn, one chip at a "
        "time. Players who tie for most points share the win.",
    ),
    Step(
        "The round's end",
        "You hold 20 chips. When all hands are empty, they become points. Your last card has no "
        "next turn, so it collects nothing, but it can knock one out.",
    ),
]

LESSON = Lesson(["Bo", "Cy"], _STEPS, [_DEAL], {"rounds": 1})
