"""This module provides a faster `attrs.frozen` for message classes.

attrs compiles a `__repr__`, an `__eq__` and a `__hash__` for each class. For some sixty message
classes, that is a tenth of a command's startup time. These classes use generic ones instead.
"""

from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["value_class"]


def _value_class(cls: type) -> type:
    made: Any = attrs.frozen(cls, repr=False, eq=False)
    values = attrgetter("__class__", *(field.name for field in attrs.fields(made)))

    def equal(self: object, other: object) -> Any:
        return values(self) == values(other) if type(other) is type(self) else NotImplemented

    made.__eq__ = equal
    made.__hash__ = lambda self: hash(values(self))
    made.__repr__ = _repr
    return made  # type: ignore[no-any-return]


def _repr(self: Any) -> str:
    shown = (field.name for field in attrs.fields(type(self)) if field.repr)
    return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"


if TYPE_CHECKING:  # `frozen` behaves the same, and mypy understands it
    from attrs import frozen as value_class
else:
    value_class = _value_class
