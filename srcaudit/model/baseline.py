"""Findings under their stable ids, and how an audit stands against a baseline of them."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A finding, as it is recognised in another audit."""

    id: str
    """The record. In a baseline file, it is empty for a record that has no id of its own."""
    rule: str
    text: str
    finding: str
    """The stable id, from the record's id, the rule and the text."""


@dataclass(frozen=True, kw_only=True)
class BaselineMatch:
    """An audit's findings against a baseline."""

    accepted: int
    """The findings that the baseline lists."""
    new: tuple[Entry, ...]
    """The findings that it does not list."""
    stale: tuple[Entry, ...]
    """The baseline's entries that match no finding."""
    verdicts: Mapping[str, int]
    """The records that have a new finding, by verdict. Only these count toward `--fail-on`."""
