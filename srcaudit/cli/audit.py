"""`srcaudit audit`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, Literal

import click

from srcaudit.cli.options.audit import audit_options, files_argument
from srcaudit.cli.options.report import listing_options, publish, report_options
from srcaudit.cli.options.verify import only_plans, verify_options, verifying_command
from srcaudit.cli.output import OutputFile, emit, notice, open_output
from srcaudit.cli.progress import with_progress
from srcaudit.display import count
from srcaudit.errors import SrcauditError
from srcaudit.files.guard import same_file
from srcaudit.model.report_sources import SOURCE_LIMIT
from srcaudit.model.results import Audit
from srcaudit.pipeline.api import split_options
from srcaudit.pipeline.pipeline import Notices, records_of
from srcaudit.pipeline.running import Done, json_line
from srcaudit.pipeline.spooling import spool_for
from srcaudit.pipeline.summary import Tally, advice_on
from srcaudit.reports.formats import check_request
from srcaudit.tracking.baseline import Baselines, baseline_line, baselines, fails
from srcaudit.verifying.wording import open_flags_line, verifier_line

_PREVIEWED = 3
_NO_SOURCE = (
    "no record has a source. Pass the documents as --corpus PATH, or name their field with --map source=FIELD. A "
    "system prompt is no source unless it is named so."
)
_WITH_SOURCES = ("text", "json", "html")


def _stream_lines(batches: Iterable[Done], destination: str | None) -> Tally:
    tally = Tally()
    with open_output(destination) as stream:
        for done in batches:
            stream.write(done.lines or b"".join(map(json_line, done.results)))
            tally.merge(done.tally)
    return tally


def _tracked(batches: Iterable[Done], tracker: Baselines | None) -> Iterator[Done]:
    for done in batches:
        if tracker:
            tracker.add(done.results)
        yield done


def _matched(audit: Audit, tracker: Baselines | None) -> Audit:
    return replace(audit, baseline=tracker.match()) if tracker else audit


def _to_write(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
    if path == "-":
        raise SrcauditError("--write-baseline needs a file", remedy="Standard output holds the report.")
    return path


def _unless_rewritten(context: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
    """A baseline that is being written again is not read, so that settings may name it for every run."""
    written = context.params.get("write_baseline")
    return None if isinstance(written, str) and same_file(path, written) else path


@click.command("audit")
@files_argument
@report_options("audit")
@listing_options
@click.option(
    "--baseline",
    metavar="FILE",
    callback=_unless_rewritten,
    help="Findings that this file accepts do not count toward --fail-on.",
)
@click.option(
    "--write-baseline",
    type=OutputFile("json"),
    is_eager=True,
    callback=_to_write,
    help="Accept today's findings, in a file for --baseline.",
)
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
@verify_options(sample=True)
def command(
    files: tuple[str, ...],
    form: str,
    destination: str | None,
    show: tuple[str, ...],
    everything: bool,
    fail_on: tuple[str, ...],
    baseline: str | None,
    write_baseline: str | None,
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
      srcaudit audit results.jsonl --metric all
      srcaudit audit scores.csv --corpus docs/ --flag-if 'score<=3' --show artifact
    """
    check_request("audit", form, show)
    if corrected:
        from srcaudit.pipeline.table_writer import check_table_path

        check_table_path(corrected)
    elif correct_only:
        raise SrcauditError("--correct-only needs --corrected FILE", remedy="Add that, or leave this out.")
    tracker = baselines(baseline, write_baseline)
    pipeline, reading = split_options(given | {"on_notice": notice})
    notices = Notices(notice)
    pairs = pipeline.read(files, reading | {"on_notice": notices}, need_flags=not preview)
    if preview:
        from srcaudit.reports.text.preview import render

        emit(render([record for _, record in islice(pairs, _PREVIEWED)]), destination)
        return
    rows: list[Any] | None = [] if corrected else None
    streaming = not corrected and not only_plans()
    keeper = pipeline.keeper() if form in _WITH_SOURCES else None
    records = keeper.watch(records_of(pairs, rows)) if keeper else records_of(pairs, rows)
    running = _tracked(pipeline.run(records, lines=streaming and form == "jsonl" and not tracker), tracker)
    batches = with_progress(running, lambda done: done.records, "records")
    if streaming and form == "jsonl":
        tally = _stream_lines(batches, destination)
        summary, judges = tally.summary(), tally.judges()
    elif streaming and form == "json" and keeper:
        with spool_for(destination) as spool:
            audit = _matched(pipeline.drain(batches, [spool.add, keeper.add], notices), tracker)
            with open_output(destination) as stream:
                spool.write(audit, keeper, stream)
        summary, judges = audit.summary, audit.judges
    else:
        audit = _matched(pipeline.collect(batches, notices, keeper), tracker)
        summary, judges = audit.summary, audit.judges
        if corrected and rows:
            from srcaudit.pipeline.corrected import write_corrected

            write_corrected(zip(rows, audit.records, strict=True), corrected, correct_only, files)
        publish(audit, form, destination, show=show, everything=everything, fail_on=fail_on)
    match = tracker.match() if tracker else None
    if tracker and write_baseline:
        notice(f"{write_baseline} accepts {count(tracker.write(), 'finding')}. Pass it to later runs as --baseline.")
    if baseline and (form != "text" or destination):
        notice(baseline_line(match))
    if not summary.checked and not given.get("corpus"):
        notice(_NO_SOURCE)
    for advice in advice_on(summary, judges) if form != "text" else ():
        notice(advice)
    if summary.verifier and (form != "text" or destination):
        notice(verifier_line(summary))
        if verified := summary.hallucination_rate.verified:
            from srcaudit.reports.rates import verified_sentences

            notice(verified_sentences(verified))
    elif form == "text" and open_flags_line(summary):
        notice(f"to settle the open flags: {verifying_command()}")
    if fails(fail_on, summary, match):
        counts = (match or summary).verdicts
        failing = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in fail_on if counts.get(verdict))
        notice(f"--fail-on fails this run: {failing}{', beyond the baseline' if match else ''}.")
        sys.exit(1)
