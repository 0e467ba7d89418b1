"""Where commands print: results to standard output or `-o`, notices to standard error."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, BinaryIO

import click

from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import atomic_write
from srcaudit.text.display import printable

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_ENDINGS = {
    ".txt": "text", ".json": "json", ".jsonl": "jsonl", ".html": "html", ".htm": "html", ".md": "markdown",
    ".xml": "junit", ".csv": "csv", ".parquet": "parquet", ".xlsx": "xlsx", ".pdf": "pdf",
}  # fmt: skip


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


def output_options(*formats: str, default: str = "text", other_endings: tuple[str, ...] = ()) -> Decorator:
    """`--format` and `-o`, passed as `form` and `destination`. Without the first, the second's ending decides."""

    def settle(context: click.Context, parameter: click.Parameter, form: str | None) -> str:
        destination = context.params.get("destination") or "-"
        ending = PurePath(destination).suffix.lower()
        named = _ENDINGS.get(ending)
        if not form and named and named not in formats and ending not in (".md", *other_endings):
            raise SrcauditError(
                f"this command writes no {named}", destination, f"Its formats are {', '.join(formats)}."
            )
        form = form or (named if named in formats else None) or default
        if form in ("html", "parquet") and destination == "-" and sys.stdout.isatty():
            raise SrcauditError(f"{form} is not for a terminal", remedy=f"Add -o report.{form}, or use --format text.")
        return form

    return options(
        click.option(
            "--format",
            "form",
            type=click.Choice(formats),
            metavar="FORMAT",
            callback=settle,
            help=f"{', '.join(formats)}.  [default: by the ending of -o, or {default}]",
        ),
        # Eager, so that it is known when the format is settled.
        click.option(
            "-o", "--output", "destination", metavar="FILE", is_eager=True, help="Write here, not to standard output."
        ),
    )


def protect_inputs(given: Mapping[str, Any]) -> None:
    """Refuse a command whose `-o` is a file that another of its arguments names."""
    destination = given.get("destination")
    if not destination or not os.path.isfile(destination):  # noqa: PTH113 - unlike Path, it takes any text
        return
    values = (value for name, value in given.items() if name != "destination")
    for path in (one for value in values for one in (value if isinstance(value, tuple) else (value,))):
        if isinstance(path, str) and os.path.isfile(path) and Path(path).samefile(destination):  # noqa: PTH113
            raise SrcauditError(
                "-o would write over a file that this command reads", destination, "Choose another name."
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
