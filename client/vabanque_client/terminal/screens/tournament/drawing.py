"""This module draws a tournament: its ways in and who has come, its standings, and its tables."""

from vabanque_protocol.text import counted, isolate, listing
from vabanque_protocol.wire.messages import TableInfo, TournamentInfo, TournamentRow

from ...durations import format_duration
from ...state.server import ServerState
from ...state.tournaments.tournament import TournamentState
from ...styled_text import Line, beside, cell, clip, indented, joined, line, wrap
from ..qr_code import beside_code, page_line, reaches_phones
from ..room.waiting import invitation_rows
from ..summaries import option_labels

_NAMED_AWAY = 8
_WIDEST_STANDINGS = 52


def about(info: TournamentInfo) -> str:
    """Return a tournament's settings in words."""
    parts = [f"{counted(info.rounds, 'round')} at tables of {info.players}"]
    parts += ["the last a final"] * info.final
    if info.break_ms:
        parts.append(f"with breaks of {format_duration(info.break_ms / 1000)}")
    parts += ["by password"] * info.locked
    games = f"Each game: {', '.join(option_labels(info))}."
    return f"{isolate(info.organiser)} organises {', '.join(parts)}. {games}"


def some_names(rows: list[TournamentRow]) -> str:
    names = [isolate(row.name) for row in rows[:_NAMED_AWAY]]
    more = len(rows) - len(names)
    return listing(names + [f"{more} more"] * bool(more), "and")


def ways_in(code: str, server: ServerState) -> list[str]:
    ways = [page_line(server.page, code)] if server.page else []
    if address := server.public_address:
        ways += [f"Others type: vabanque {address.short}", f"   and then: join {code}"]
    return ways


def gathering(
    tournament: TournamentState,
    server: ServerState,
    offer: str,
    width: int,
    height: int,
    with_code: bool,
) -> list[Line]:
    """Draw a tournament before its first round. The QR code stands at the right if it fits."""
    code, page = tournament.code, server.page
    invite, ways = invitation_rows(server, code, width), ways_in(code, server)

    def text(columns: int, rows: int) -> list[Line]:
        top = [*indented([about(tournament.info)], columns), [], *indented(ways, columns), []]
        foot = indented([offer] * bool(offer), columns)
        return top + _who_has_come(tournament, columns, rows - len(top) - len(foot)) + foot

    if page and with_code and reaches_phones(page):
        rows = beside_code(page.url(code), lambda left: text(left + 2, height - len(invite)), width)
        if 0 < len(rows) <= height:
            return rows + invite * (len(rows) + len(invite) <= height)
    if reaches_phones(page):
        ways[0] += "  Type qr for its QR code."
    return [[], *text(width, height - len(invite) - 2), [], *invite]


def _who_has_come(tournament: TournamentState, width: int, height: int) -> list[Line]:
    here, away = [row for row in tournament.playing_next if not row.away], tournament.away
    own = tournament.own_row
    names = [
        line(f"{isolate(row.name)} (you)", "turn") if row is own else line(isolate(row.name))
        for row in sorted(here, key=lambda row: (row is not own, row.name))
    ]
    heading = f"Here ({len(here)}): " if here else "Nobody is here to play yet."
    last = wrap(line(f"Away ({len(away)}): {some_names(away)}", "problem"), width - 4) * bool(away)
    last += [row for why in tournament.declines for row in wrap(line(why, "problem"), width - 4)]
    rows = wrap(line(heading, "strong") + joined(names, ", "), width - 4)
    rows = clip(rows, max(1, height - len(last)), width - 4)
    return [line("  ") + row for row in rows + last]


def verdict(tournament: TournamentState) -> str:
    """Return the sentence that names an ended tournament's first three."""
    rows = [row for row in tournament.info.standings if row.games][:3]
    if not rows:
        return "The tournament ended before any game was played."
    first, *others = rows
    who = "You win" if first is tournament.own_row else f"{isolate(first.name)} wins"
    by = ", by the tie-break" if others and others[0].points == first.points else ""
    places = zip(("Second", "Third"), others, strict=False)
    rest = "".join(f" {place}: {isolate(row.name)}." for place, row in places)
    return f"{who} the tournament with {counted(first.points, 'point')}{by}!{rest}"


def overview(tournament: TournamentState, width: int, height: int) -> list[Line]:
    """Draw the standings and the tables side by side, as far as they fit."""
    left = min(width // 2 + 2, _WIDEST_STANDINGS)
    right = min(width - left - 3, 70)
    tables = [row for text in _tables(tournament) for row in wrap(text, right, indent=3)]
    if len(tables) >= height:
        tables[max(0, height - 2) :] = [line("Type standings for all tables.", "faint")]
    heading = line(f"Tables of round {tournament.info.round}", "faint")
    return beside((_standings(tournament, left, height), left + 2), ([heading, *tables], right))


def in_words(tournament: TournamentState) -> list[Line]:
    """List all the standings and tables as sentences, for a page and for the plain mode."""
    rows = [line("Standings:", "strong")]
    for row in tournament.info.standings:
        is_own = row is tournament.own_row
        facts = [counted(row.points, "point"), counted(row.games, "game"), counted(row.wins, "win")]
        mark = _absence(row, "sits out") or "program" * bool(row.program)
        said = ", ".join(filter(None, [*facts, mark]))
        name = isolate(row.name) + " (you)" * is_own
        rows.append(line(f"{row.place}. {name}: {said}.", "turn" * is_own))
    if tables := _tables(tournament):
        rows += [[], line(f"Tables of round {tournament.info.round}:", "strong"), *tables]
    return rows


def _standings(tournament: TournamentState, width: int, height: int) -> list[Line]:
    """Draw the leaders, and the player's own row wherever it stands."""
    everyone, own = tournament.info.standings, tournament.own_row
    shown = everyone if len(everyone) < height else everyone[: max(1, height - 2)]
    if own and own.place > len(shown):
        shown = [*shown[:-1], own]
    names = width - (26 if any(row.removed for row in shown) else 23)
    rows = [line(" " * 6) + cell("Standings", names, "faint") + line(" Points Games", "faint")]
    for row in shown:
        style = "turn" if row is own else "faint" if row.out else ""
        rows.append(
            line(f"{'▶' if row is own else ' '}{row.place:>3}. ", style)
            + cell(isolate(row.name) + " (you)" * (row is own), names, style)
            + line(f" {row.points:>6} {row.games:>5} ", style)
            + line(_absence(row, "out"), style or "problem")
        )
    if more := len(everyone) - len(shown):
        rows.append(line(f"      And {more} more. Type standings.", "faint"))
    return rows


def _absence(row: TournamentRow, out: str) -> str:
    return "removed" if row.removed else out if row.out else "away" if row.away else ""


def _tables(tournament: TournamentState) -> list[Line]:
    own = tournament.own_row
    return [
        line(f"{number}. {_table(table)}", "turn" if own and own.name in table.names else "")
        for number, table in enumerate(tournament.info.tables, 1)
    ]


def _table(table: TableInfo) -> str:
    names = map(isolate, table.names)
    if table.points:
        best_first = sorted(zip(names, table.points, strict=True), key=lambda pair: -pair[1])
        return ", ".join(f"{name} {points}" for name, points in best_first)
    return f"{', '.join(names)} ({'playing' if table.points is None else 'not counted'})"
