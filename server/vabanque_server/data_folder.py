"""The flag `--data`, which the server and `vabanque-admin` must read alike."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs


def typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's own raises)


def add_data_flag(add: Callable[..., object]) -> None:
    home = os.environ.get("VABANQUE_HOME") or platformdirs.user_data_dir("vabanque", False)
    words = "where games are kept (default: %(default)s)"
    add("--data", metavar="DIR", type=typed_path, default=Path(home, "server"), help=words)
