"""Where commands print: results to standard output or `-o`, notices to standard error."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import click

from srcaudit.model.files import atomic_write
from srcaudit.text.display import printable

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def options(*decorators: Decorator) -> Decorator:
    """Several click options as one, listed in `--help` in the order given."""

    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def format_option(*formats: str) -> Decorator:
    """`--format`, passed as `form`. The first format is the default."""
    return click.option(
        "--format", "form", type=click.Choice(formats), default=formats[0], show_default=True, help="Output format."
    )


def output_options(*formats: str) -> Decorator:
    """`--format` and `-o`, passed as `form` and `destination`."""
    return options(
        format_option(*formats),
        click.option("-o", "--output", "destination", metavar="FILE", help="Write here, not to standard output."),
    )


def notice(message: str) -> None:
    """Tell the user something that is not the result."""
    click.echo("note: " + "\n".join(map(printable, message.split("\n"))), err=True)


@contextmanager
def open_output(destination: str | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is whole."""
    if destination in (None, "-"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with atomic_write(str(destination)) as stream:
            yield stream


def emit(content: str | bytes, destination: str | None) -> None:
    """Print a finished report."""
    with open_output(destination) as stream:
        stream.write(content if isinstance(content, bytes) else content.encode("utf-8", "replace"))


def wants_colour(destination: str | None) -> bool:
    """Whether a report goes to a terminal whose user has not turned colour off."""
    return destination in (None, "-") and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
