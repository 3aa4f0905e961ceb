"""This module inspects a bot's source for what a grader must know: copies, and house bots."""

import ast
import hashlib
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from vabanque_protocol.text import printable

from ..play.job import Entrant
from ..work import Work
from .sources import Sources, digest, is_command, is_source

_HINTS = re.compile(r"HouseBot|house_bot|hint|vabanque_client")  # without one, nothing is parsed
_HOUSE = re.compile(
    r"(.*\.)?HouseBot|vabanque(\.\w+)*\.(hint|house_bot)"
    r"|vabanque_client\.(bots\.strategies|review\.hints)\b.*"
)
_LAUNCHER = re.compile(r"(?i)\bvabanque-bot\b|vabanque_client\.bots\.launch")
_PARSED_CHARACTERS = 1_000_000


def inspected(entrant: Entrant, work: Work) -> Entrant:
    """Return the entrant with its work, to which its fingerprint and any house bot are added."""
    if entrant.problem:
        return evolve(entrant, work=work)
    sources = Sources.of_folder(entrant.folder) if entrant.folder else Sources(entrant.files)
    line = " ".join(entrant.command)
    words = set(re.split(r"[\s/\\:=]", line))
    modules = {part for word in words for part in word.split(".")}
    entries = [entrant.file] if entrant.file else []
    # Of a program, that is the Python that its command names, and all code in other languages.
    entries = entries or [
        file
        for file in sources.files
        if file.name in words
        or (file.stem in modules | {"__main__"} if file.suffix == ".py" else is_source(file))
    ]
    used = [file for file in sources.reached_from(entries) if not is_command(file)]
    if _LAUNCHER.search(line) and ".py:" not in line.lower():
        house_bot = "its command starts vabanque-bot with a built-in strategy"
    else:
        scripts = [] if entrant.file or ".py:" in line.lower() else entries
        house_bot = _house_bot(sources, [f for f in used if f.suffix.lower() == ".py"], scripts)
    # One file can hold several bots, and one program can take their settings as arguments.
    arguments = [word for word in entrant.command[1:] if not is_source(Path(word))]
    parts = [*sorted(map(digest, used)), entrant.class_name or "", *arguments]
    fingerprint = hashlib.sha256(repr(parts).encode()).hexdigest() if used else ""
    return evolve(entrant, work=evolve(work, fingerprint=fingerprint, house_bot=house_bot))


def _house_bot(sources: Sources, files: Sequence[Path], scripts: Sequence[Path]) -> str:
    """Return where code that can run in a game names a house bot. `scripts` run as `__main__`."""
    if not any(_HINTS.search(sources.text(file)) for file in files):
        return ""
    statements, budget = [], _PARSED_CHARACTERS
    for file in files:
        text = sources.text(file)
        budget -= len(text)
        if budget >= 0 and (tree := _parsed(text)):
            live = [each for each in tree.body if file in scripts or not _is_main_block(each)]
            statements += [(file, statement) for statement in live]
        elif "HouseBot(" in text:
            return printable(f"HouseBot in {file.name}")
    nodes = list(_live_nodes(statements))
    imports = dict(pair for _, node in nodes for pair in _imports(node))
    for file, node in nodes:
        if isinstance(node, ast.expr) and _HOUSE.fullmatch(name := _meaning(node, imports)):
            return printable(f"{name.rpartition('.')[2][:40]} in {file.name}, line {node.lineno}")
    return ""


def _parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_main_block(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return not statement.orelse
    return False


def _live_nodes(statements: Sequence[tuple[Path, ast.stmt]]) -> Iterator[tuple[Path, ast.AST]]:
    """Yield all nodes but those of functions that nothing else names, such as a `main`."""
    functions: dict[str, list[tuple[Path, ast.stmt]]] = {}
    live = []
    for file, statement in statements:
        if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
            functions.setdefault(statement.name, []).append((file, statement))
        else:
            live.append((file, statement))
    for file, statement in live:  # it grows meanwhile
        for node in ast.walk(statement):
            yield file, node
            match node:
                case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
                    live += functions.pop(name, [])


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Yield each name that a statement imports from our packages, with its full name."""
    match node:
        case ast.Import(names):
            for each in names:
                top = each.name.partition(".")[0]
                if top.startswith("vabanque"):
                    yield (each.asname, each.name) if each.asname else (top, top)
        case ast.ImportFrom(str(module), names) if module.startswith("vabanque"):
            for each in names:
                name = "HouseBot" if each.name == "*" else each.name
                yield each.asname or name, f"{module}.{name}"


def _meaning(node: ast.expr, imports: dict[str, str], depth: int = 6) -> str:
    """Return the full name that an expression stands for, as far as the imports tell."""
    match node:
        case ast.Name(name):
            return imports.get(name, "")
        case ast.Attribute(value, name) if depth:
            return f"{_meaning(value, imports, depth - 1)}.{name}"
        case ast.Call(ast.Name("getattr"), [value, ast.Constant(str(name)), *_]) if depth:
            return f"{_meaning(value, imports, depth - 1)}.{name}"
        case ast.Call(
            ast.Name("__import__" | "import_module") | ast.Attribute(attr="import_module"),
            [ast.Constant(str(name)), *_],
        ):
            return name
    return ""
