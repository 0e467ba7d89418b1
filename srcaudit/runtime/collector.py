"""Making Python's cycle collector run less often. At its default, it takes up to a fifth of the time on tables."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLD = 10_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Raise the collector's threshold for a while, unless the program has raised it further or switched it off."""
    before = gc.get_threshold()[0]
    if not 0 < before < _THRESHOLD:
        yield
        return
    gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        if gc.get_threshold()[0] == _THRESHOLD:
            gc.set_threshold(before)
