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
        "Chips and cards",
        "There are five colours. Each has 12 chips, now in the supply, and cards from 1 to 8. "
        "Your hand is secret. You play its cards to take chips, and each chip that you hold "
        "at a round's end is a point.",
    ),
    Step(
        "Play a card",
        "On your turn you lay one card face up. If it still lies there at your next turn, you "
        "take its value in chips of its colour. Try a high one.",
        "red 7",
        ["blue 6", "green 4"],
    ),
    Step(
        "You collect",
        "Your red 7 stayed face up, so you took 7 red chips from the supply. That happens by "
        "itself as your turn begins. Now try for even more.",
        "yellow 8",
        ["yellow 3", "blue 5"],
    ),
    Step(
        "Knocked out",
        "Bo's yellow 3 knocked out your yellow 8, so you got nothing. Only one card of a colour "
        "can lie face up: the higher is turned down, whichever came first. High cards win "
        "more, and low cards are safer.",
    ),
    Step(
        "Knock one out",
        "You can do the same. Cy's blue 5 lies face up, and is about to take 5 chips. Knock it "
        "out with a lower blue.",
        "blue 2",
        ["orange 6", "green 8"],
    ),
    Step(
        "When the supply runs out",
        "Cy got nothing, and your blue 2 took 2. Now the supply has only 4 blue, and Bo has 6. "
        "What the supply cannot pay comes from the rival with most of that colour. Ask for 7.",
        "blue 7",
        ["red 5", "yellow 6"],
    ),
    Step(
        "Taken from a rival",
        "You took 7 blue: 4 from the supply, and 3 from Bo. So a chip is not yours for good "
        "until the round ends.",
    ),
    Step(
        "A safe card",
        "A card is safe once every lower one of its colour is played, or in your own hand. You "
        "hold green 1 and 2, so nobody can knock out your green 3. And Cy has all 12 green.",
        "green 3",
        ["red 4", "orange 7"],
    ),
    Step(
        "Guard your chips",
        "That took 3 green from Cy. But see Bo's red 4: the supply has no red left, so it "
        "would take 4 of your 7. Knock it out.",
        "red 1",
        ["orange 2", "yellow 5"],
    ),
    Step(
        "The round's end",
        "You kept your red, and hold 20 chips. Play goes on until the hands are empty; your "
        "last card has no next turn, so it can only spoil. Then each chip is a point. A longer "
        "game deals anew for each round.",
    ),
]

LESSON = Lesson(["Bo", "Cy"], _STEPS, [_DEAL], {"rounds": 1})
