"""A named rule, with the examples that are its tests and its entry in the reference."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from srcaudit.rules.lookup import Lookup, Outcome

if TYPE_CHECKING:
    from srcaudit.rules.context import Context

Apply = Callable[[Lookup, "Context"], Outcome | None]
When = Literal["hit", "miss", "either", "alarm"]
"""A rule on an `alarm` takes a second look, once the other rules have decided every mention of the output."""
VALUES = ("number", "date")


class Example(NamedTuple):
    """An output with one mention in «marks», and the code that the rule gives it. None means that it does not apply."""

    source: Any
    output: str
    code: str | None
    question: str = ""
    record: dict[str, Any] | None = None
    """Further fields of the record."""


class Rule(NamedTuple):
    """The docstring of `apply` says what it does."""

    name: str
    apply: Apply
    examples: tuple[Example, ...]
    kinds: tuple[str, ...] | None
    """The kinds of mention that it is tried on; None for all."""
    on: When


def rule(
    name: str, *examples: Example, kinds: tuple[str, ...] | None = None, on: When = "either"
) -> Callable[[Apply], Rule]:
    """Make a function a rule. It takes effect once it is listed in `rules/table.py`."""
    return lambda apply: Rule(name, apply, examples, kinds, on)
