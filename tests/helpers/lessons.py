"""The games' terms, and a reader who notes each one that is on screen before it is explained."""

import re

from vabanque_client.terminal.boards import BOARDS

TERMS = {
    "vabanque": {
        "pawn": "pawn",
        "chip": "chip",
        "walk": "walk",
        "card": "card",
        "raise": "raise",
        "cheat": "cheat",
        "bluff": "bluff",
        "payout": "payout",
    },
    "riffifi": {
        "supply": "supply",
        "chip": "chip",
        "point": r"point|pts?\b",
        "face up": "face.up",
        "collect": "collect",
        "loot": "loot",
        "due": r"due\b",
        "knock out": r"knock|beaten|\d out\b",
        "steal": "steal|stole",
        "safe": "safe",
        "played": "played",
    },
}


def shown_too_early(game, screens):
    """The terms on a screen that comes before the text of the step that explains them."""
    steps, early = BOARDS[game].lesson.steps, {}
    unexplained = {term: re.compile(rf"\b({form})", re.I) for term, form in TERMS[game].items()}
    for screen in (" ".join(text.split()) for text in screens):
        for step in (step for step in steps if step.text in screen):
            for term in unexplained.keys() & step.teaches:
                assert unexplained.pop(term).search(step.text), f"{step.topic} lacks {term}"
        early |= {term: screen for term, form in unexplained.items() if form.search(screen)}
    assert list(unexplained) == []
    return early
