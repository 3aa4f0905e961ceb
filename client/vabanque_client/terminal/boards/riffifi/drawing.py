"""This module draws Riffifi: the players with their loot, the hand, and the cards played."""

from collections.abc import Mapping, Sequence

from vabanque_protocol.games.riffifi.cards import COLOURS, HIGHEST, Colour, WireCard
from vabanque_protocol.games.riffifi.events import RiffifiMove
from vabanque_protocol.games.riffifi.views import RiffifiPrivate, RiffifiView
from vabanque_protocol.text import counted

from ...styled_text import Line, beside, cell, joined, line
from ..base import GameScene, Roster

RiffifiScene = GameScene[RiffifiView, RiffifiPrivate]

_TALL = 28


def name(card: WireCard) -> str:
    return f"{card['colour']} {card['value']}"


def goal(view: RiffifiView) -> str:
    rounds = counted(view["rounds"], "round")
    return f"Goal: the most points after {rounds}. Each chip you keep is a point."


def draw(
    scene: RiffifiScene, roster: Roster, width: int, height: int, chosen: RiffifiMove | None
) -> list[Line]:
    step = 3 if width < 110 else 5
    if len(scene.known) > 1:
        left = _all_hands(scene, roster)
    else:
        left = _hand(scene, roster, step, chosen)
    gap: list[Line] = [[]] if height >= _TALL else []
    played = [] if "played" in scene.hidden else _played(scene.view, step)
    panel = 9 + HIGHEST * step
    return [
        *_players(scene, roster, min(width, 124)),
        *gap,
        [] if "goal" in scene.hidden else line(f"  {goal(scene.view)}", "faint"),
        *gap,
        *beside((left, min(width, 124) - panel), (played, panel)),
    ]


def describe(scene: RiffifiScene, roster: Roster) -> list[str]:
    view = scene.view
    up = {card["seat"]: name(card) for card in view["face_up"]}
    lines = [f"Supply: {_chips(view['supply'])}."]
    for seat, points in enumerate(view["points"]):
        facts = {"face up": up.get(seat, "none"), "loot": _chips(view["loot"][seat])}
        told = "".join(f"; {term}: {facts[term]}" for term in facts if term not in scene.hidden)
        lines.append(f"{roster.names[seat]}: {points} points{told}.")
    if "played" not in scene.hidden:
        lines.append(f"Played this round: {_by_colour(view['played'])}.")
    for seat, own in scene.known.items():
        lines.append(f"{roster.whose(seat, first=True)} hand: {_by_colour(own['hand'])}.")
    return lines


def _chips(chips: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {colour}" for colour, count in chips.items() if count) or "none"


def _values(cards: Sequence[WireCard], colour: Colour) -> list[int]:
    return sorted(card["value"] for card in cards if card["colour"] == colour)


def _by_colour(cards: Sequence[WireCard]) -> str:
    held = ((colour, _values(cards, colour)) for colour in COLOURS)
    return ", ".join(f"{c} {' '.join(map(str, values))}" for c, values in held if values) or "none"


def _players(scene: RiffifiScene, roster: Roster, width: int) -> list[Line]:
    view, column = scene.view, 7 if width < 110 else 10
    name_width = width - 26 - column * len(COLOURS)
    up = {card["seat"]: card for card in view["face_up"]}

    def chips(counts: Mapping[str, int | str]) -> Line:
        return [part for c in COLOURS for part in line(f"{counts[c] or '·':>{column}}", c)]

    first = "" if "face up" in scene.hidden else "face up"
    rows = [
        line(f"{'':{name_width + 2}} {first:8}", "faint")
        + chips({colour: colour for colour in COLOURS})
        + line("  chips  points", "faint")
    ]
    for seat, loot in enumerate(view["loot"]):
        label = roster.label(seat)
        who = f"{roster.short(seat, name_width - len(label) - 1)} {label}"
        card = cell(f" {name(up[seat])}", 9, up[seat]["colour"]) if seat in up else cell(" -", 9)
        rows.append(
            line("▶ " if seat in scene.to_move else "  ", "turn")
            + cell(who, name_width, "strong" if seat == roster.me else "")
            + card
            + chips(loot)
            + line(f"{sum(loot.values()):>7}")
            + line(f"{view['points'][seat]:>8}", "strong")
        )
    return [*rows, cell("  supply", name_width + 11, "faint") + chips(view["supply"])]


def _hand(scene: RiffifiScene, roster: Roster, step: int, chosen: RiffifiMove | None) -> list[Line]:
    if roster.me is None or roster.me not in scene.known:
        return [line("  Only its player sees a hand.", "faint")]
    rows = [line("  Your hand", "strong")]
    for colour in COLOURS:
        row = line(f"  {colour:7}", colour)
        for value in _values(scene.known[roster.me]["hand"], colour):
            picked = chosen is not None and (chosen["colour"], chosen["value"]) == (colour, value)
            row += line(f"[{value}]", "selected") if picked else line(f" {value} ", colour)
            row += line(" " * (step - 3))
        rows.append(row)
    return rows


def _all_hands(scene: RiffifiScene, roster: Roster) -> list[Line]:
    rows = [line("  Hands", "strong") + line("  (r1,8 is red 1 and red 8)", "faint")]
    name_width = 7 if len(scene.known) > 3 else 5
    for seat, own in scene.known.items():
        held = ((colour, _values(own["hand"], colour)) for colour in COLOURS)
        cards = [line(c[0] + ",".join(map(str, values)), c) for c, values in held if values]
        rows.append(
            line(" ") + cell(roster.short(seat, name_width), name_width) + line(" ") + joined(cards)
        )
    return rows


def _played(view: RiffifiView, step: int) -> list[Line]:
    rows = [line("Played this round", "strong")]
    for colour in COLOURS:
        row, gone = line(f"{colour:7}", colour), _values(view["played"], colour)
        for value in range(1, HIGHEST + 1):
            text, style = (value, colour) if value in gone else ("·", "faint")
            row += line(f"{text:>{step}}", style)
        rows.append(row)
    return rows
