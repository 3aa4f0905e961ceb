"""The entry point of `vabanque-bot`, whose start is paid for each game of a tournament."""

import gc


def main(arguments: list[str] | None = None, quiet: bool = False) -> None:
    # What imports make is kept for good, so collecting it, now or at the exit, is wasted time.
    gc.disable()
    from . import cli

    gc.freeze()
    gc.enable()
    cli.main(arguments, quiet)


if __name__ == "__main__":
    main()
