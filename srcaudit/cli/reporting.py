"""The options and the last step of every command whose result has reports."""

import sys
from collections.abc import Collection
from pathlib import PurePath
from typing import Any

import click

from srcaudit.cli.output import Decorator, emit, options, wants_colour
from srcaudit.model.errors import SrcauditError
from srcaudit.model.results import VERDICTS
from srcaudit.reports.formats import KINDS, render

_ENDINGS = {
    ".txt": "text", ".json": "json", ".jsonl": "jsonl", ".html": "html", ".htm": "html", ".md": "markdown",
    ".xml": "junit", ".csv": "csv", ".parquet": "parquet",
}  # fmt: skip


def _verdicts(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    choice = click.Choice(VERDICTS, case_sensitive=False)
    return tuple(choice.convert(name.strip(), parameter, context) for value in values for name in value.split(","))


def _verdicts_option(flag: str, text: str) -> Decorator:
    """An option that takes verdicts, repeated or with commas between."""
    return click.option(flag, multiple=True, metavar="VERDICT", callback=_verdicts, help=text)


listing_options = options(
    _verdicts_option("--show", f"List every record with this verdict: {', '.join(VERDICTS)}."),
    click.option("--all", "everything", is_flag=True, help="List every finding, however long the report gets."),
    _verdicts_option("--fail-on", "Exit 1 if any record has this verdict. Repeatable."),
)


def report_options(kind: str, default: str = "text") -> Decorator:
    """`--format` with the formats of a kind of result, and `-o`; passed as `form` and `destination`."""
    formats = KINDS[kind].formats

    def settle(context: click.Context, parameter: click.Parameter, form: str | None) -> str:
        destination = context.params.get("destination") or "-"
        named = _ENDINGS.get(PurePath(destination).suffix.lower())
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


def publish(
    result: Any,
    form: str,
    destination: str | None,
    *,
    show: Collection[str] = (),
    everything: bool = False,
    fail_on: Collection[str] = (),
) -> None:
    """Render a result and write it."""
    colour = wants_colour(destination)
    emit(render(result, form, show=show, everything=everything, fail_on=fail_on, colour=colour), destination)
