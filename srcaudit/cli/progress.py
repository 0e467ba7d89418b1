"""A progress bar on standard error, when that is a terminal and the work takes a while."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.7


def with_progress(items: Iterable[T], size: Callable[[T], int], noun: str) -> Iterator[T]:
    """The same items, while a count of what they hold is shown."""
    rest, done, began = iter(items), 0, time.monotonic()
    for item in rest:
        done += size(item)
        yield item
        if sys.stderr.isatty() and time.monotonic() - began > _QUIET_SECONDS:
            break
    else:
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), TextColumn("{task.completed:,} {task.description}"), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(noun, total=None, completed=done)
        for item in rest:
            progress.advance(task, size(item))
            yield item
