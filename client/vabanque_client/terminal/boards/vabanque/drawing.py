"""This module draws the casino: a ring of tables, clockwise from top left, with players inside."""

from collections import Counter
from collections.abc import Callable, Sequence

from vabanque_protocol.games.vabanque import rules
from vabanque_protocol.games.vabanque.events import VabanqueMove
from vabanque_protocol.games.vabanque.rules import LETTERS

from ...styled_text import Line, beside, cell, centred, fit, joined, line, width_of, wrap
from ..base import Roster
from .scene import ShownView, VabanqueScene

# How many tables stand along the top, the right and the bottom. The rest stand on the left.
_SIDES = {7: (3, 1, 2), 9: (3, 2, 2), 10: (3, 2, 3), 12: (4, 2, 4)}
_WIDEST, _LOG_ROWS = 34, 8
_NAME_WIDTHS = (24, 12, 6, 3)
_RECAP_ROWS, _NOTE_ROWS = 3, 4
GOAL = f"Goal: be richest after {rules.ROUNDS} rounds"
_LEGEND = {
    "chip": "After each letter: its chips",
    "pawn": "● pawn",
    "card": "▮ card",
    "walk": "walk 2: two steps away",
}


def reach(view: ShownView, seat: int | None) -> dict[int, int]:
    """Map each table that the seat's pawn can reach this round to its distance in steps."""
    if seat is None or view["phase"] not in ("chips", "cards", "walk"):
        return {}
    tables = rules.reach(view["pawns"][seat], len(view["chips"]))
    return {table: steps for steps, table in enumerate(tables)}


def draw(
    scene: VabanqueScene, roster: Roster, width: int, height: int, chosen: VabanqueMove | None
) -> list[Line]:
    view, count = scene.view, len(scene.view["chips"])
    wide, tall = min(width // 4, _WIDEST), max(3, min(6, (height - _LOG_ROWS) // 4))
    steps = {} if _has_walked(scene, roster.me) else _shown_reach(scene, roster)
    focus = view["turned"] if view["phase"] == "payout" else None
    if chosen:
        focus = list(steps)[chosen["steps"]] if chosen["action"] == "walk" else chosen["table"]
    notes: list[Line] = []
    boxes = [
        _box(scene, roster, table, (wide, tall), steps.get(table), table == focus, notes)
        for table in range(count)
    ]
    top, right, bottom = _SIDES[count]

    def across(row: list[list[Line]]) -> list[Line]:
        return beside(([], (4 - len(row)) * wide // 2), *((box, wide) for box in row))

    def down(column: list[list[Line]]) -> tuple[list[Line], int]:
        return centred([row for box in column for row in box], 2 * tall), wide

    inside = _players(scene, roster, 2 * wide)
    below = [line(f"{GOAL}.", "faint")]
    if "goal" in scene.hidden:
        below = []
    elif len(inside) < 2 * tall:
        inside, below = [line(GOAL.center(2 * wide), "faint"), *inside], []
    players = centred(inside, 2 * tall), 2 * wide
    left = boxes[top + right + bottom :][::-1]
    rows = [
        *across(boxes[:top]),
        *beside(down(left), players, down(boxes[top : top + right])),
        *across(boxes[top + right : top + right + bottom][::-1]),
    ]
    margin = line(" " * ((width - 4 * wide) // 2))
    rows = [margin + row for row in rows] + below
    if view["phase"] == "payout":
        return rows  # its words need the room
    if scene.recap:
        notes.append(_recap(scene.recap, width, min(_RECAP_ROWS, height - len(rows))))
    elif (own := _own_cards(scene, roster)) and len(below + notes) < _NOTE_ROWS:
        notes.insert(0, line(own))
    if view["round"] == 1 and len(below + notes) < _NOTE_ROWS - 1:
        legend = (text for part, text in _LEGEND.items() if part not in scene.hidden)
        notes.append(line(" · ".join(legend), "faint"))
    return rows + [row for note in notes for row in wrap(note, width, 2)]


def describe(scene: VabanqueScene, roster: Roster) -> list[str]:
    view, steps = scene.view, _shown_reach(scene, roster)
    money = ", ".join(f"{roster.who(seat)} {view['money'][seat]:,}" for seat in view["order"])
    lines = [f"Order and money: {money}."]
    for table, chips in enumerate(view["chips"]):
        parts = [] if "chip" in scene.hidden else [f"{chips} in chips"]
        if pawns := [roster.who(seat) for seat, at in enumerate(view["pawns"]) if at == table]:
            parts.append(f"pawns: {', '.join(pawns)}")
        if cards := _cards(scene, table):
            owners = (f"{roster.whose(seat)} {name or 'card'}" for seat, name in cards)
            parts.append(f"cards: {', '.join(owners)}")
        if table in steps:
            parts.append(f"walk {steps[table]}")
        lines.append(f"Table {LETTERS[table]}: {'; '.join(parts) or 'empty'}.")
    if own := _own_cards(scene, roster):
        lines.append(own)
    return lines


def _shown_reach(scene: VabanqueScene, roster: Roster) -> dict[int, int]:
    return {} if "walk" in scene.hidden else reach(scene.view, roster.me)


def _recap(sentences: Sequence[str], width: int, height: int) -> Line:
    """Return the recap of the last round, with as many whole sentences as fit."""
    for count in range(len(sentences), -1, -1):
        text = " ".join(["", *sentences[:count]])
        recap = line("Last round:", "strong") + line(text) + line(" (More: log)", "faint")
        if len(wrap(recap, width, 2)) <= height:
            break
    return recap


def _has_walked(scene: VabanqueScene, seat: int | None) -> bool:
    order = scene.view["order"]
    if seat is None or scene.view["phase"] != "walk" or not scene.to_move:
        return False
    return order.index(seat) < order.index(scene.to_move[0])


def _cards(scene: VabanqueScene, table: int) -> list[tuple[int, str]]:
    """List the owner of each card at a table, with the card's name if it is visible."""
    view = scene.view
    if view["phase"] == "payout" and table <= view["turned"]:
        return [(c["seat"], c["card"]) for c in view["cards"] if c["table"] == table]
    names = {
        seat: iter(card["card"] for card in own["laid"] if card["table"] == table)
        for seat, own in scene.known.items()
    }
    owners = [card["seat"] for card in view["cards"] if card["table"] == table]
    return [(seat, next(names[seat]) if seat in names else "") for seat in owners]


def _box(
    scene: VabanqueScene,
    roster: Roster,
    table: int,
    size: tuple[int, int],
    steps: int | None,
    focused: bool,
    notes: list[Line],
) -> list[Line]:
    """Draw one table. What does not fit is appended to `notes`, which go under the ring."""
    inner, rows = size[0] - 3, size[1] - 2
    pawns = [seat for seat, at in enumerate(scene.view["pawns"]) if at == table]
    cards = _cards(scene, table)

    def pawn_tokens(width: int) -> list[Line]:
        return [line(roster.tag(seat, width), f"seat{seat}") for seat in pawns]

    def card_tokens(width: int, own: str = "") -> list[Line]:
        tokens = []
        own_first = sorted(Counter(cards).items(), key=lambda item: item[0][0] != roster.me)
        for (seat, name), count in own_first:
            text = ":".join(part for part in (roster.tag(seat, width), name) if part)
            if seat == roster.me:
                text = own + name
            elif count > 1:
                text += f"×{count}"
            tokens.append(line(text, f"seat{seat}"))
        return tokens

    def fitted(
        mark: str, tokens: Callable[[int], list[Line]], room: int, what: str, in_full: list[Line]
    ) -> list[Line]:
        for width in _NAME_WIDTHS:
            marked = [[(style, mark + text)] for ((style, text),) in tokens(width)]
            whole = all(width_of(token) <= inner for token in marked)
            if whole and len(wrapped := wrap(joined(marked), inner)) <= room:
                return wrapped if marked else []
        if width_of(packed := line(mark) + joined(tokens(_NAME_WIDTHS[-1]), ",")) <= inner:
            return [packed]
        if scene.view["phase"] == "payout":
            if what == "cards" and table <= scene.view["turned"]:
                return [line(_card_counts([name for _, name in cards], inner), "strong")]
            return [line(f"{mark}{len(pawns if what == 'pawns' else cards)} {what}")]
        notes.append(
            line(f"{what.title()} at {LETTERS[table]}: ", "strong") + joined(in_full, ", ")
        )
        return [line(f"{mark}{what} listed ↓")]

    inside = fitted("●", pawn_tokens, (rows + 1) // 2, "pawns", pawn_tokens(8))
    laid = fitted("▮", card_tokens, max(1, rows - len(inside)), "cards", card_tokens(6, "your "))
    # In a small window the cards lie on the table's edge.
    inside, edge = (inside, laid) if rows == 1 else (inside + laid, [])
    style = "strong" if focused else "" if steps is not None else "faint"
    a, b, c, d, bar, side = "╔╗╚╝═║" if focused else "╭╮╰╯─│"
    title = line(f" {LETTERS[table]} ", "selected" if focused else "strong")
    title += line(f"{scene.view['chips'][table]} ", "strong")
    mark = [] if steps is None else line(f" walk {steps}", "turn")

    def row(left: str, content: Line, right: str, fill: str) -> Line:
        return line(left, style) + fit(content, inner, fill, style) + line(right, style)

    return [
        row(a, fit(title, inner - width_of(mark), bar, style) + mark, b, bar),
        *(row(side, content, side, " ") for content in [*inside, *[line("")] * rows][:rows]),
        row(c, edge[0] if edge else [], d, bar),
    ]


def _card_counts(names: Sequence[str], width: int) -> str:
    """Count the revealed cards by kind. If space is short, omit bluffs, which change nothing."""
    counts = [f"{names.count(card)} {card}" for card in rules.CARDS if card in names]
    return " ".join(counts if len(" ".join(counts)) <= width else counts[:2])


def _players(scene: VabanqueScene, roster: Roster, width: int) -> list[Line]:
    view, rows, name_width = scene.view, [], min(width - 22, 32)
    has_chips = "chip" not in scene.hidden
    for seat in view["order"]:
        label = roster.label(seat)
        name = f"{roster.short(seat, name_width - len(label) - 1)} {label}"
        left = view["chips_left"][seat] if view["phase"] == "chips" and has_chips else 0
        rows.append(
            line(" ▶ " if seat in scene.to_move else "   ", "turn")
            + cell(name, name_width, f"seat{seat}")
            + line(f"{view['money'][seat]:>10,}", "strong")
            + line(f"  {left} left" if left else "", "faint")
        )
    margin = line(" " * ((width - name_width - 22) // 2))
    return [margin + row for row in rows]


def _own_cards(scene: VabanqueScene, roster: Roster) -> str:
    if roster.me is None or roster.me not in scene.known or "card" in scene.hidden:
        return ""
    own = scene.known[roster.me]
    cards = [f"{card['card']} at {LETTERS[card['table']]}" for card in own["laid"]]
    if held := [card for card in own["hand"] if card not in scene.hidden]:
        cards.append(f"{', '.join(held)} in hand")
    return f"Your cards: {'; '.join(cards)}."
