"""This module starts `vabanque-bot`, and does so fast, since a tournament runs it for each game."""

import gc


def main(arguments: list[str] | None = None, quiet: bool = False) -> None:
    # Imported objects live until the exit, so garbage collection would only waste time on them.
    gc.disable()
    from . import cli

    gc.freeze()
    gc.enable()
    cli.main(arguments, quiet)


if __name__ == "__main__":
    main()
