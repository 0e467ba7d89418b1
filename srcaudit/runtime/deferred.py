"""A field of a frozen dataclass whose value is made only if somebody reads it."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

from srcaudit.runtime.lazy import lazy

T = TypeVar("T")


class Deferred(Generic[T]):
    """Stands for a value until it is read, saved or pickled."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make

    @lazy
    def value(self) -> T:
        """The value itself."""
        return self._make()

    def __reduce__(self) -> tuple[Any, ...]:
        return _itself, (self.value,)


def _itself(value: T) -> T:
    return value


class _Field:
    def __init__(self, default: object) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> object:
        if instance is None:
            return self._default
        if isinstance(stored := vars(instance)[self._name], Deferred):
            stored = vars(instance)[self._name] = stored.value
        return stored

    def __set__(self, instance: object, value: object) -> None:
        vars(instance)[self._name] = value


def deferrable(default: T) -> T:
    """A field that may be given as `deferred(...)`."""
    return cast(T, _Field(default))


def deferred(make: Callable[[], T]) -> T:
    """What `make` will give, for such a field."""
    return cast(T, Deferred(make))
