"""Frozen dataclasses to strict JSON and back."""

import dataclasses
import functools
import types
import typing
from collections.abc import Mapping
from typing import Any, TypeVar

import orjson

T = TypeVar("T")


def _fallback(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)


def _storable(value: Any) -> Any:
    """Replace what orjson refuses: lone surrogates and integers beyond 64 bits."""
    if isinstance(value, str):
        return "".join("\ufffd" if "\ud800" <= c <= "\udfff" else c for c in value)
    if isinstance(value, int) and abs(value) >= 2**63:
        return str(value)
    if dataclasses.is_dataclass(value):
        return {f.name: _storable(getattr(value, f.name)) for f in dataclasses.fields(value)}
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


_hints = functools.cache(typing.get_type_hints)


def _restore(kind: Any, data: Any) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind is Any:
        return data
    if origin in (types.UnionType, typing.Union):
        options = [a for a in arguments if a is not type(None)]
        return data if data is None or len(options) > 1 else _restore(options[0], data)
    if origin is typing.Literal:
        if data not in arguments:
            raise ValueError(f"{data!r} is not one of {', '.join(map(str, arguments))}")
        return data
    if origin is tuple:
        kinds = [arguments[0]] * len(data) if arguments[-1] is ... else arguments
        return tuple(_restore(k, item) for k, item in zip(kinds, data, strict=True))
    if origin in (Mapping, dict):
        return {key: _restore(arguments[1], item) for key, item in data.items()}
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = _hints(kind)
        return kind(**{name: _restore(hints[name], item) for name, item in data.items() if name in hints})
    if kind in (str, int, bool, float) and not isinstance(data, (int, float) if kind is float else kind):
        raise ValueError(f"expected {kind.__name__}, found {type(data).__name__}")
    return data


def restore(kind: type[T], data: Any) -> T:
    """Rebuild a dataclass from parsed JSON, ignoring unknown keys. Raises ValueError when it does not fit."""
    try:
        return typing.cast(T, _restore(kind, data))
    except (TypeError, AttributeError) as error:
        raise ValueError(str(error)) from error
