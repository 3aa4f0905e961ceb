"""This module writes the page's generated files, so that words and types have one source."""

import importlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import attrs

from scripts.web_lessons import lesson_json
from vabanque_client.terminal.boards import BOARDS
from vabanque_client.terminal.settings import LEVELS
from vabanque_protocol import limits
from vabanque_protocol.games import GAMES
from vabanque_protocol.wire.messages import MESSAGES
from vabanque_protocol.wire.requests import REQUESTS

WEB = Path(__file__).parent.parent / "client" / "vabanque_web"

_NOTICE = "// Written by scripts/generate.py. Do not edit.\n"
_SCALARS = {int: "number", str: "string", bool: "boolean", Any: "any", NoneType: "undefined"}
# The rules give the terminal's commands as examples, as in "on any table: chip A."
_TYPED_EXAMPLES = re.compile(r": \w+ [A-L\d](?:, \w+ [A-L\d])*(?=\.)")


def web_files() -> dict[Path, str]:
    files = {WEB / "generated/catalog.js": _catalog(), WEB / "generated/messages.d.ts": _messages()}
    files[WEB / "generated/rules.json"] = _rules()
    files |= {WEB / f"generated/{game}-lesson.json": lesson_json(game) for game in BOARDS}
    return files | {WEB / f"generated/{game}.d.ts": _game_types(game) for game in GAMES}


def _rules() -> str:
    rules = {
        name: {heading: _TYPED_EXAMPLES.sub("", text) for heading, text in board.rules.items()}
        for name, board in BOARDS.items()
    }
    return json.dumps(rules, indent=2, ensure_ascii=False) + "\n"


def _catalog() -> str:
    games = {
        name: {
            "title": board.title,
            "pitch": board.pitch,
            "defaults": {
                size: GAMES[name].default_options(size) for size in GAMES[name].player_counts
            },
            "labels": board.option_words,
            "values": {key: list(values) for key, values in board.option_values.items()},
        }
        for name, board in BOARDS.items()
    }
    most = {
        "name": limits.NAME_CHARACTERS,
        "chat": limits.CHAT_CHARACTERS,
        "wait": limits.FREE_SEAT_AFTER,
    }
    return _NOTICE + "".join(
        f"/** @type {{{kind}}} */\nexport const {name} = {json.dumps(value, ensure_ascii=False)};\n"
        for name, kind, value in [
            ("GAMES", 'Record<string, import("../games/contract.js").CatalogEntry>', games),
            ("LEVELS", "Record<string, string>", LEVELS),
            ("MOST", "{name: number, chat: number, wait: number}", most),
        ]
    )


def _messages() -> str:
    types = _Declarations()
    pushes = " | ".join(map(types.name_of, MESSAGES.values()))
    requests = "".join(
        f"  {kind}: {{ {' '.join(types.fields(cls))} }};\n" for kind, cls in REQUESTS.items()
    )
    return f"{types}export type Message = {pushes};\nexport interface Requests {{\n{requests}}}\n"


def _game_types(game: str) -> str:
    types, unions = _Declarations(), ""
    for part in ("events", "views"):
        for name, value in vars(
            importlib.import_module(f"vabanque_protocol.games.{game}.{part}")
        ).items():
            if is_typeddict(value):
                types.name_of(value)
            elif isinstance(value, UnionType):
                unions += f"export type {name} = {types.name_of(value)};\n"
    return f"{types}{unions}"


class _Declarations:
    """This collects TypeScript interfaces for the attrs classes and typed dicts that it meets."""

    def __init__(self) -> None:
        self._interfaces: dict[str, str] = {}

    def __str__(self) -> str:
        return _NOTICE + "".join(self._interfaces.values())

    def name_of(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in _SCALARS:
            return _SCALARS[hint]
        if origin is Annotated:
            return self.name_of(arguments[0])
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin in (Union, UnionType):
            return " | ".join(map(self.name_of, arguments))
        if origin is list:
            return f"Array<{self.name_of(arguments[0])}>"
        if origin is dict:
            return f"Record<string, {self.name_of(arguments[1])}>"
        name: str = hint.__name__
        if name not in self._interfaces:
            tag = [f'type: "{hint.type}";'] if hint in MESSAGES.values() else []
            fields = "".join(f"  {field}\n" for field in (*tag, *self.fields(hint)))
            self._interfaces[name] = f"export interface {name} {{\n{fields}}}\n"
        return name

    def fields(self, cls: Any) -> Iterator[str]:
        hints = get_type_hints(cls)
        if is_typeddict(cls):
            optional = {name: name in cls.__optional_keys__ for name in hints}
        else:
            is_request = cls in REQUESTS.values()
            optional = {
                field.name: field.default is None
                or (is_request and field.default is not attrs.NOTHING)
                for field in attrs.fields(cls)
            }
        for name, is_optional in optional.items():
            yield f"{name}{'?' if is_optional else ''}: {self.name_of(hints[name])};"
