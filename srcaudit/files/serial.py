"""Frozen dataclasses to strict JSON and back."""

import dataclasses
import functools
import re
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import orjson

T = TypeVar("T")
_MISSING = re.compile(r"missing \d+ required .*?: (.*)")


def _fallback(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)


def _storable(value: Any) -> Any:
    """Replace what orjson refuses: lone surrogates and integers beyond 64 bits."""
    if isinstance(value, str):
        return "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in value)
    if isinstance(value, int) and abs(value) >= 2**63:
        return str(value)
    if dataclasses.is_dataclass(value):
        return {name: _storable(item) for name, item in vars(value).items()}
    if isinstance(value, Mapping):
        return {_storable(k): _storable(v) for k, v in value.items()}
    return [_storable(v) for v in value] if isinstance(value, list | tuple) else value


def dumps(value: object, *, indent: bool = False) -> bytes:
    """Strict JSON that ends in a newline. NaN and infinities become null."""
    option = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
    option |= orjson.OPT_INDENT_2 if indent else 0
    try:
        return orjson.dumps(value, default=_fallback, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(_storable(value), default=_fallback, option=option)


def _scalar(kind: type) -> Callable[[Any], Any]:
    allowed = (int, float) if kind is float else kind

    def check(data: Any) -> Any:
        if not isinstance(data, allowed):
            raise ValueError(f"expected {kind.__name__}, found {type(data).__name__}")
        return data

    return check


def _choice(choices: tuple[Any, ...]) -> Callable[[Any], Any]:
    def check(data: Any) -> Any:
        if data not in choices:
            raise ValueError(f"{data!r} is not one of {', '.join(map(str, choices))}")
        return data

    return check


@functools.cache
def _restorer(kind: Any) -> Callable[[Any], Any]:
    """A function that rebuilds a value of this type. Looking at each type once makes large results quick to read."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        options = [a for a in arguments if a is not type(None)]
        inner = _restorer(options[0] if len(options) == 1 else Any)
        return lambda data: None if data is None else inner(data)
    if origin is typing.Literal:
        return _choice(arguments)
    if origin is tuple and arguments[-1] is ...:
        item = _restorer(arguments[0])
        return lambda data: tuple(map(item, data))
    if origin is tuple:
        return lambda data: tuple(_restorer(k)(item) for k, item in zip(arguments, data, strict=True))
    if origin in (Mapping, dict):
        value = _restorer(arguments[1])
        return lambda data: {key: value(item) for key, item in data.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = {name: _restorer(hint) for name, hint in typing.get_type_hints(kind).items()}
        return lambda data: kind(**{name: fields[name](item) for name, item in data.items() if name in fields})
    return _scalar(kind) if kind in (str, int, bool, float) else lambda data: data


def restore(kind: type[T], data: Any) -> T:
    """Rebuild a dataclass from parsed JSON, ignoring unknown keys. Raises ValueError when it does not fit."""
    try:
        return typing.cast(T, _restorer(typing.cast(Any, kind))(data))
    except (TypeError, AttributeError) as error:
        missing = _MISSING.search(str(error))
        raise ValueError(f"it lacks {missing[1]}" if missing else str(error)) from error
