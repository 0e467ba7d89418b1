"""Making frozen dataclasses quickly."""

from typing import Any, TypeVar

T = TypeVar("T")


def build(kind: type[T], values: dict[str, Any]) -> T:
    """An instance from all its fields, in their order. A frozen `__init__` takes five times as long."""
    instance = object.__new__(kind)
    object.__setattr__(instance, "__dict__", values)
    return instance
