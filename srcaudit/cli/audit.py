"""`srcaudit audit`."""

import sys
from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal

import click

from srcaudit.cli.options.audit import audit_options, files_argument
from srcaudit.cli.options.report import listing_options, publish, report_options
from srcaudit.cli.options.verify import only_plans, verify_options, verifying_command
from srcaudit.cli.output import OutputFile, emit, notice, open_output
from srcaudit.cli.progress import with_progress
from srcaudit.model.errors import SrcauditError
from srcaudit.model.kept import SOURCE_LIMIT
from srcaudit.model.results import Summary
from srcaudit.pipeline.api import split_options
from srcaudit.pipeline.pipeline import Notices, records_of
from srcaudit.pipeline.running import Done
from srcaudit.pipeline.saved import saved_path
from srcaudit.pipeline.summary import Tally, gap_notice
from srcaudit.pipeline.verification.wording import open_flags_line, verifier_line
from srcaudit.reports.formats import check_request

_PREVIEWED = 3
_WITH_SOURCES = ("text", "json", "html")


def _stream_lines(batches: Iterable[Done], destination: str | None) -> Summary:
    tally = Tally()
    with open_output(destination) as stream:
        for done in batches:
            stream.write(done.lines)
            tally.merge(done.tally)
    return tally.summary()


@click.command("audit")
@files_argument
@report_options("audit")
@listing_options
@click.option("--corrected", type=OutputFile(), help="Also write the input's rows with the verdict and corrected flag.")
@click.option(
    "--correct-only",
    type=click.Choice(["flags", "passes"]),
    help="With --corrected: only clear false flags, or only flag missed passes.",
)
@click.option("--preview", is_flag=True, help="Show how the first rows are read, and stop.")
@click.option(
    "--source-limit",
    type=click.IntRange(min=0),
    default=SOURCE_LIMIT,
    metavar="CHARS",
    help=f"Keep sources up to this size whole, in the page and the JSON; 0 keeps none.  [default: {SOURCE_LIMIT}]",
)
@audit_options
@click.option("--scheduler", "client", metavar="ADDRESS", help="Run on this Dask scheduler.")
@verify_options()
def command(
    files: tuple[str, ...],
    form: str,
    destination: str | None,
    show: tuple[str, ...],
    everything: bool,
    fail_on: tuple[str, ...],
    corrected: str | None,
    correct_only: Literal["flags", "passes"] | None,
    preview: bool,
    **given: Any,
) -> None:
    """Hold a judge's flags against the source.

    FILE is JSON Lines records, a table, a chat log or an evaluation tool's export; - or none is standard input.

    \b
    Example:
      srcaudit audit results.jsonl
      srcaudit audit results.jsonl -o report.html
      srcaudit audit scores.csv --corpus docs/ --flag-if 'score<=3' --show artifact
    """
    check_request("audit", form, show)
    if corrected:
        from srcaudit.trust.tables import check_table_path

        check_table_path(corrected)
    elif correct_only:
        raise SrcauditError("--correct-only needs --corrected FILE", remedy="Add that, or leave this out.")
    if saved_path(files):
        raise SrcauditError("this is a saved audit, which holds no sources", files[0], "Pass it to `srcaudit report`.")
    pipeline, reading = split_options(given | {"on_notice": notice})
    notices = Notices(notice)
    pairs = pipeline.read(files, reading | {"on_notice": notices}, need_flags=not preview)
    if preview:
        from srcaudit.reports.text.preview import render

        emit(render([record for _, record in islice(pairs, _PREVIEWED)]), destination)
        return
    rows: list[Any] | None = [] if corrected else None
    streaming = form == "jsonl" and not corrected and not only_plans()
    keeper = pipeline.keeper() if form in _WITH_SOURCES else None
    records = keeper.watch(records_of(pairs, rows)) if keeper else records_of(pairs, rows)
    batches = with_progress(pipeline.run(records, lines=streaming), lambda done: done.records, "records")
    if streaming:
        summary = _stream_lines(batches, destination)
    else:
        audit = pipeline.collect(batches, notices, keeper)
        summary = audit.summary
        if corrected and rows:
            from srcaudit.trust.corrected import write_corrected

            write_corrected(zip(rows, audit.records, strict=True), corrected, correct_only)
        publish(audit, form, destination, show=show, everything=everything, fail_on=fail_on)
    for gap in summary.gaps if form != "text" else ():
        notice(gap_notice(gap, summary))
    if summary.verifier and (form != "text" or destination):
        notice(verifier_line(summary))
    elif form == "text" and open_flags_line(summary):
        notice(f"to settle the open flags: {verifying_command()}")
    if any(summary.verdicts[verdict] for verdict in fail_on):
        sys.exit(1)
