"""This module validates maps strictly, and converts them to attrs classes by type annotations.

Nothing is coerced but what the protocol allows: a whole float is an integer, an empty array is
an empty map, and nil is absent. `Annotated[T, check]` runs `check` after T's own. A `Literal`
lists the words known today and is read as any string, since a later version may add more.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import attrs

from .errors import Refusal, bad_request
from .text import has_control, listing, quote, shows_something, tidy

T = TypeVar("T")
Word = TypeVar("Word", bound=str)
Check = Callable[[str, Any], Any]
Map = dict[str, Any]
RequestId = int | str


def describe(value: object) -> str:
    """Describe an untrusted value in a few words, for an error message."""
    match value:
        case None:
            return "missing"
        case bool():
            return f"the boolean {str(value).lower()}"
        case int() | float():
            return "a huge number" if abs(value) > 1e20 else repr(value)
        case str():
            return f"the string {quote(value)}"
        case bytes():
            return "msgpack bin (send text as str)"
        case dict():
            return "a map"
        case list():
            return "an array"
    return f"a {type(value).__name__}"


def wrong(name: str, wanted: str, value: object) -> Refusal:
    return bad_request(f"`{name}` must be {wanted}, but it is {describe(value)}.")


def integer(name: str, value: object) -> int:
    if type(value) is int:
        return value
    if type(value) is float and value.is_integer():
        return int(value)
    raise wrong(name, "an integer", value)


def string(name: str, value: object) -> str:
    if type(value) is not str:
        raise wrong(name, "a string", value)
    return value


def boolean(name: str, value: object) -> bool:
    if type(value) is not bool:
        raise wrong(name, "true or false", value)
    return value


def mapping(name: str, value: object) -> Map:
    if type(value) is dict:
        return value
    if value == []:
        return {}
    raise wrong(name, "a map", value)


def between(name: str, value: object, least: int, most: int) -> int:
    if (type(value) is int or type(value) is float) and least <= value <= most and value % 1 == 0:
        return int(value)
    raise wrong(name, f"an integer from {least} to {most}", value)


def one_of(name: str, value: object, words: Sequence[Word]) -> Word:
    if type(value) is str and value in words:
        return words[words.index(value)]
    raise wrong(name, listing(f'"{word}"' for word in words), value)


def line(most: int) -> Check:
    """Return a check for one line of visible text, of up to `most` characters."""

    def check(name: str, value: str) -> str:
        text = " ".join(value.split())
        # NFC is slow on a long run of combining marks, and shrinks text to a quarter at best.
        if len(text) <= 4 * most:
            text = tidy(text)
        if not 0 < len(text) <= most:
            raise bad_request(f"`{name}` must have 1 to {most} characters, not {len(text)}.")
        if has_control(text):
            raise bad_request(f"`{name}` must be plain text, but it holds a control character.")
        if not shows_something(text):
            raise bad_request(
                f"`{name}` must show something, but it holds only invisible characters or marks."
            )
        return text

    return check


def structure(cls: type[T], source: Mapping[str, Any]) -> T:
    """Build `cls` from a map, ignoring unknown keys. Raise `Refusal` to name a bad field."""
    values = {}
    for name, check, required, plain_type in _plan(cls):
        value = source.get(name)
        if type(value) is plain_type:
            values[name] = value
        elif value is not None or required:
            values[name] = check(name, value)
    return cls(**values)


def unstructure(instance: Any) -> Map:
    """Convert an attrs instance to a map, leaving out the fields that are None."""
    return {
        name: value if type(value) in _SIMPLE else _plain(value)
        for name, _, _, _ in _plan(type(instance))
        if (value := getattr(instance, name)) is not None
    }


def _plain(value: Any) -> Any:
    """Unstructure a list or a nested instance. For speed, callers skip this for simple values."""
    if type(value) is list:
        return [item if type(item) in _SIMPLE else _plain(item) for item in value]
    return unstructure(value) if hasattr(value, "__attrs_attrs__") else value


class _Field(NamedTuple):
    """This holds the precomputed validation of one field of an attrs class."""

    name: str
    check: Check
    required: bool
    plain_type: type | None  # a value of exactly this type needs no check


@cache
def _plan_for(cls: Any) -> list[_Field]:
    hints = get_type_hints(cls, include_extras=True)
    plan = []
    for field in attrs.fields(cls):
        hint = hints[field.name]
        kind = get_origin(hint) or hint
        required = field.default is attrs.NOTHING
        plan.append(
            _Field(field.name, _check_for(hint), required, kind if kind in _SIMPLE else None)
        )
    return plan


_plan: Callable[[type], list[_Field]] = _plan_for  # mypy rejects `type[T]` as a cache key
_SIMPLE: dict[object, Check] = {int: integer, str: string, bool: boolean, dict: mapping}


def _check_for(hint: Any) -> Check:
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin in _SIMPLE:
        return _SIMPLE[origin]
    if hint is Any:
        return lambda _, value: value
    if origin is Literal:
        return string
    if origin is Annotated:
        kind, first, then = arguments[0], _check_for(arguments[0]), arguments[1]
        return lambda name, value: then(name, value if type(value) is kind else first(name, value))
    if origin in (Union, UnionType):
        (present,) = (argument for argument in arguments if argument is not NoneType)
        return _check_for(present)
    if origin is list:
        return _array_of(_check_for(arguments[0]))
    return lambda name, value: structure(hint, mapping(name, value))


def _array_of(check_item: Check) -> Check:
    def check(name: str, value: object) -> list[Any]:
        if type(value) is not list:
            raise wrong(name, "an array", value)
        return [check_item(name, item) for item in value]

    return check
