"""This module writes the text about who is online, for the lobby and the rooms."""

from vabanque_protocol.text import counted, isolate
from vabanque_protocol.wire.messages import Person, ProgramList, ProgramRow, WhoReply

from ..boards import title_of
from ..settings import LEVEL_OF
from ..state.server import ServerState
from ..styled_text import Line, columns, line


def where(person: Person) -> str:
    if person.room is None:
        return "in the lobby"
    return f"{'watching' if person.watching else 'in room'} {person.room}"


def online_line(server: ServerState, width: int) -> str:
    """Name as many of the others who are on as fit in about this width."""
    people = server.people
    if server.solo or people.total < 2:
        return ""
    named: list[str] = []
    for person in sorted(people.online, key=lambda person: bool(person.program)):
        if person.name == server.name:
            continue
        text = f"{isolate(person.name)} ({'program, ' if person.program else ''}{where(person)})"
        width -= columns(text) + 2
        if named and width < 0:
            break
        named.append(text)
    more = people.total - 1 - len(named)
    return f"Also on: {', '.join(named)}" + (f", and {more} more; type who." if more > 0 else ".")


def who_page(who: WhoReply, server: ServerState, room: str | None) -> list[Line]:
    """List who is on, beginning with those in `room`."""
    rows = []
    for person in sorted(who.players, key=lambda person: not room or person.room != room):
        notes = [where(person)]
        notes += ["you"] if person.name == server.name else []
        notes += ["program"] if person.program else []
        notes += [] if person.member else ["guest"]
        notes += ["ignored"] if person.name in server.people.ignored else []
        rows.append(line(isolate(person.name), "strong") + line(f": {', '.join(notes)}"))
    if who.total > len(rows):
        rows.append(line(f"And {who.total - len(rows):,} more."))
    return rows


def programs_line(listed: ProgramList, verb: str, width: int) -> str:
    """Offer as many programs as fit in about this width. `verb` is the command that brings one."""
    named: list[str] = []
    for row in sorted(listed.programs, key=lambda row: bool(row.declines)):
        text = f"{isolate(row.name)} {row.rating}" + " (declines)" * bool(row.declines)
        width -= columns(text) + 2
        if named and width < 0:
            break
        named.append(text)
    more = len(listed.programs) - len(named)
    rest = f", and {more} more" * bool(more)
    return f"Programs on: {', '.join(named)}{rest}. Type {verb}, or programs." * bool(named)


def programs_page(game: str, listed: ProgramList) -> list[Line]:
    """List the programs that play a game, among the house's bots, best first."""
    rows = [(row, line(isolate(row.name), "strong")) for row in listed.programs]
    rows += [
        (row, line(f"{LEVEL_OF[row.name]} house bot"))
        for row in listed.house
        if row.name in LEVEL_OF
    ]
    text = [line(title_of(game), "turn")]
    for row, name in sorted(rows, key=lambda pair: -pair[0].rating):
        text.append(line("  ") + name + line(f": {rating_in_words(row)}"))
        text += [line(f"    {row.declines}", "faint")] * bool(row.declines)
    return text + [line("  No program that plays it is on.", "faint")] * (not listed.programs)


def rating_in_words(row: ProgramRow) -> str:
    return f"rating {row.rating} after {counted(row.games, 'game')}"


def own_ratings(server: ServerState) -> str:
    rated = ", ".join(f"{title_of(own.game)} {own.rating}" for own in server.club.ratings)
    return f"Your rating: {rated}. Type player for more." if rated else ""
