"""The comparisons of `scripts.compatibility` must notice a break, and allow growth."""

import pytest

from scripts.compatibility.api import accepts_old_calls
from scripts.compatibility.expectations import Incompatible, expect_table_kept
from scripts.compatibility.programs.names import parameters_of


@pytest.mark.parametrize(
    ("old", "new", "compatible"),
    [
        (lambda a, b=1: 0, lambda a, b=1, c=2, *, d=3, **more: 0, True),
        (lambda a: 0, lambda a=1: 0, True),
        (lambda a, /: 0, lambda b: 0, True),
        (lambda *, a, b: 0, lambda b, a: 0, True),
        (lambda *a, **b: 0, lambda *c, **d: 0, True),
        (lambda a: 0, lambda b: 0, False),
        (lambda a, b: 0, lambda b, a: 0, False),
        (lambda a: 0, lambda a, b: 0, False),
        (lambda a: 0, lambda *, a: 0, False),
        (lambda a: 0, lambda a, /: 0, False),
        (lambda a, /: 0, lambda: 0, False),
        (lambda a=1: 0, lambda a=2: 0, False),
        (lambda a=1: 0, lambda a: 0, False),
        (lambda *a: 0, lambda: 0, False),
        (lambda *a: 0, lambda b=1, *a: 0, False),
        (lambda: 0, "an attribute", False),
    ],
)
def test_a_signature_may_grow_but_not_change(old, new, compatible):
    assert accepts_old_calls(parameters_of(old), parameters_of(new)) == compatible


@pytest.mark.parametrize(
    "new", [[], [{"a": "1"}], [{"a": "1", "b": "3"}], [{"b": "2", "a": "1"}]], ids=str
)
def test_a_table_may_only_gain_columns_at_its_end(new):
    old = [{"a": "1", "b": "2"}]
    expect_table_kept(old, [{"a": "1", "b": "2", "c": "3"}], "table")
    with pytest.raises(Incompatible):
        expect_table_kept(old, new, "table")
