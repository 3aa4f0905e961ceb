"""This module parses the command line of `vabanque-admin`, and prints the result."""

import argparse
import signal
import sys
from typing import TextIO

from vabanque_protocol import cli_args
from vabanque_protocol.text import fold, listing, printable, quote
from vabanque_system import streams

from ..data_folder import add_data_flag
from ..storage.errors import FolderError
from .commands import COMMANDS, run
from .errors import AdminError

_INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    lines = [f"  {f'{name} {argument}':27} {words}" for name, (argument, words) in COMMANDS.items()]
    parser = cli_args.new_parser(
        "vabanque-admin",
        "Runs a host's command on the server that uses a data folder.",
        epilog="\n".join(["commands:", *lines]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_data_flag(parser.add_argument)
    words = "a command and its argument; put -- before a word that starts with a dash"
    parser.add_argument("words", metavar="COMMAND", nargs="*", help=words)
    return parser


def main() -> None:
    streams.prepare()
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, lambda number, _: sys.exit(128 + number))  # so that drafts go
    # Split here, since argparse's intermixed parsing loses `--` between its two passes.
    typed = sys.argv[1:]
    end = typed.index("--") if "--" in typed else len(typed)
    args, unknown = parser().parse_known_intermixed_args(typed[:end])
    try:
        if unknown:
            advice = "Put -- before a name or a text that starts with a dash."
            raise AdminError(f"{quote(unknown[0])} is not a flag; see --help. {advice}")
        _print(run(args.data, *_read_command([*args.words, *typed[end + 1 :]])), sys.stdout)
    except (AdminError, FolderError) as error:
        _print(str(error), sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _read_command(words: list[str]) -> tuple[str, str]:
    name, argument = fold(words[0]) if words else "", " ".join(words[1:])
    if name not in COMMANDS:
        cause = f"{quote(words[0])} is not a command" if words else "The command is missing"
        raise AdminError(f"{cause}. Give {listing(COMMANDS)}.")
    wanted = COMMANDS[name].argument
    if wanted and not argument.strip():
        raise AdminError(f"Something is missing. Type: {name} {wanted}")
    if argument and not wanted:
        raise AdminError(f"Nothing goes after {name}. Type it alone.")
    if not wanted.startswith("FILE") and argument != argument.encode(errors="replace").decode():
        raise AdminError(f"{wanted} holds bytes that are not valid text. Type it again.")
    return name, argument


def _print(text: str, stream: TextIO) -> None:
    streams.write(stream, "".join(f"{printable(line)}\n" for line in text.split("\n")))


if __name__ == "__main__":
    main()
