"""This module lists the host's commands, and sends each to the server or to the data folder."""

from pathlib import Path
from typing import Literal, NamedTuple

from vabanque_protocol.text import counted, listing

from ..data_folder import typed_path
from ..storage.database import DATABASE
from ..storage.reader import is_in_use, read_folder
from . import remote
from .errors import AdminError
from .new_file import new_file


class Command(NamedTuple):
    """A command has an argument and a description, as `--help` shows them."""

    argument: str
    help: str


COMMANDS = {
    "status": Command("", "whether the server runs, and what it holds"),
    "who": Command("", "who is on, where, and from which address"),
    "members": Command("", "every member, with ratings, devices and addresses"),
    "rooms": Command("", "every unfinished room, who sits there, and whose turn it is"),
    "tournaments": Command("", "every unfinished tournament, and who organises it"),
    "kick": Command("NAME", "remove a player for a minute"),
    "mute": Command("NAME", "stop a player's chat"),
    "ban": Command("NAME", "keep a player and their address out"),
    "pardon": Command("NAME", "lift a ban or a mute"),
    "announce": Command("TEXT", "tell everyone who is on"),
    "close": Command("CODE", "end a room or a tournament"),
    "handover": Command("CODE NAME", "give a tournament a new organiser"),
    "link": Command("NAME", "issue a code that lets a member in on a new device"),
    "forget": Command("NAME", "remove a member, and their name from the games"),
    "season": Command("", "start a new season of ratings"),
    "export": Command("FILE.csv", "write every ended game's result to a new file"),
    "export-tournaments": Command("FILE.csv", "write ended tournaments' standings to a new file"),
    "backup": Command("FILE", "copy the database to a new file"),
}


def run(folder: Path, command: str, argument: str) -> str:
    """Run a command and return its output. Raises `AdminError` or `FolderError`."""
    _check_folder(folder)
    if command == "backup":
        return _backup(folder, typed_path(argument))
    if command == "export":
        return _export(folder, typed_path(argument), "game")
    if command == "export-tournaments":
        return _export(folder, typed_path(argument), "tournament")
    if is_in_use(folder) or remote.answers(folder):  # the lock file may have been deleted
        text = remote.ask(folder, command, argument)
        return text + _note_on_copies(folder) if command == "forget" else text
    if command == "status":
        return _status_when_stopped(folder)
    raise AdminError(
        f'No server is running on {folder}, and "{command}" needs one. '
        "Start vabanque-server, or give its folder with --data."
    )


def _check_folder(folder: Path) -> None:
    try:
        (folder / DATABASE).open("rb").close()
    except (FileNotFoundError, NotADirectoryError):
        raise AdminError(
            f"{folder} is not a server's data folder. Give the one that the server names "
            "when it starts, with --data."
        ) from None
    except OSError as error:
        raise AdminError(
            f"Cannot read the data folder {folder} ({error.strerror}). "
            "Run this as the server's user."
        ) from None


def _note_on_copies(folder: Path) -> str:
    copies = sorted(path.name for path in folder.glob(f"{DATABASE}.*"))
    return f"\nSuch copies in {folder} are yours to delete: {', '.join(copies)}" if copies else ""


def _status_when_stopped(folder: Path) -> str:
    with read_folder(folder) as reader:
        return "\n".join(["The server is not running.", *reader.summary().lines()])


def _backup(folder: Path, target: Path) -> str:
    with new_file(target, folder) as draft, read_folder(folder) as reader:
        reader.copy_to(draft)
    return f"The backup is in {target}. Keep it private: it holds the server's key."


def _export(folder: Path, target: Path, what: Literal["game", "tournament"]) -> str:
    from . import export  # its imports would slow every other command

    write = export.write_games if what == "game" else export.write_tournaments
    with new_file(target, folder) as draft, read_folder(folder) as reader:
        written, unreadable = write(reader, draft)
    text = f"Wrote {counted(written, what)} to {target}."
    if unreadable:
        examples = listing(unreadable[:5], "and")
        text += f" Left out {len(unreadable):,} that cannot be read, such as {examples}."
    return text
