"""`srcaudit audit`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import click

from srcaudit.cli.auditing import audit_options
from srcaudit.cli.output import Decorator, emit, notice, open_output, options, output_options, wants_colour
from srcaudit.cli.progress import with_progress
from srcaudit.model.errors import SrcauditError
from srcaudit.model.records import Record
from srcaudit.model.results import VERDICTS, Audit, Summary
from srcaudit.model.serial import dumps
from srcaudit.pipeline.api import split_options
from srcaudit.pipeline.pipeline import Notices
from srcaudit.pipeline.running import Done, json_line
from srcaudit.pipeline.summary import Tally, gap_notice

_PREVIEWED = 3


def _verdicts(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    choice = click.Choice(VERDICTS, case_sensitive=False)
    return tuple(choice.convert(name.strip(), parameter, context) for value in values for name in value.split(","))


def verdicts_option(flag: str, text: str) -> Decorator:
    """An option that takes verdicts, repeated or with commas between."""
    return click.option(flag, multiple=True, metavar="VERDICT", callback=_verdicts, help=text)


listing_options = options(
    verdicts_option("--show", f"List every record with this verdict: {', '.join(VERDICTS)}."),
    click.option("--all", "everything", is_flag=True, help="List every finding, not only the first screen."),
)


def _render(audit: Audit, form: str, show: tuple[str, ...], everything: bool, colour: bool) -> str | bytes:
    if form == "text":
        from srcaudit.reports.text.audit import render

        return render(audit, show=show, everything=everything, colour=colour)
    return dumps(audit) if form == "json" else b"".join(map(json_line, audit.records))


def _stream_lines(batches: Iterable[Done], destination: str | None) -> Summary:
    tally = Tally()
    with open_output(destination) as stream:
        for done in batches:
            stream.write(done.lines)
            tally.merge(done.tally)
    return tally.summary()


def _records(pairs: Iterable[tuple[Any, Record]], rows: list[Any] | None) -> Iterator[Record]:
    for row, record in pairs:
        if rows is not None:
            rows.append(row)
        yield record


@click.command("audit")
@click.argument("files", nargs=-1, metavar="FILE...")
@output_options("text", "json", "jsonl")
@listing_options
@verdicts_option("--fail-on", "Exit 1 if any record has this verdict. Repeatable.")
@click.option("--corrected", metavar="FILE", help="Also write the input's rows with the verdict and a corrected flag.")
@click.option("--preview", is_flag=True, help="Show how the first rows are read, and stop.")
@audit_options
@click.option("--scheduler", "client", metavar="ADDRESS", help="Run on this Dask scheduler.")
def command(
    files: tuple[str, ...],
    form: str,
    destination: str | None,
    show: tuple[str, ...],
    everything: bool,
    fail_on: tuple[str, ...],
    corrected: str | None,
    preview: bool,
    **given: Any,
) -> None:
    """Hold a judge's flags against the source.

    FILE is JSON Lines records, a table, a chat log or an evaluation tool's export; - or none is standard input.

    \b
    Example:
      srcaudit audit results.jsonl
      srcaudit audit scores.csv --corpus docs/ --flag-if 'score<=3' --show artifact
    """
    if not files and sys.stdin.isatty():
        raise SrcauditError("no input", remedy="Name a file of records, or try `srcaudit demo`.")
    pipeline, reading = split_options(given | {"on_notice": notice})
    notices = Notices(notice)
    pairs = pipeline.read(files or "-", reading | {"on_notice": notices}, need_flags=not preview)
    if preview:
        from srcaudit.reports.text.preview import render

        emit(render([record for _, record in islice(pairs, _PREVIEWED)]), destination)
        return
    rows: list[Any] | None = [] if corrected else None
    streaming = form == "jsonl" and not corrected
    batches = with_progress(pipeline.run(_records(pairs, rows), lines=streaming), lambda done: done.records, "records")
    if streaming:
        summary = _stream_lines(batches, destination)
    else:
        audit = pipeline.collect(batches, notices)
        summary = audit.summary
        if corrected and rows:
            from srcaudit.trust.corrected import write_corrected

            write_corrected(zip(rows, audit.records, strict=True), corrected)
        emit(_render(audit, form, show, everything, wants_colour(destination)), destination)
    for gap in summary.gaps if form != "text" else ():
        notice(gap_notice(gap, summary))
    if any(summary.verdicts[verdict] for verdict in fail_on):
        sys.exit(1)
