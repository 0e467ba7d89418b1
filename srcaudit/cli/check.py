"""`srcaudit check`."""

import os
import sys

import click

from srcaudit.cli.auditing import config_option
from srcaudit.cli.output import emit, notice, output_options, wants_colour
from srcaudit.model.errors import SrcauditError
from srcaudit.model.serial import dumps
from srcaudit.pipeline.auditor import Auditor
from srcaudit.pipeline.running import json_line
from srcaudit.readers.streams import MAX_FILE_BYTES, label, open_bytes, read_lines
from srcaudit.reports.text.check import render


def _output(text: str | None) -> str:
    if text is None and sys.stdin.isatty():
        raise SrcauditError("no output to check", remedy="Give it as TEXT, as a file or on standard input.")
    path = "-" if text is None else text
    if path != "-" and not os.path.isfile(path):  # noqa: PTH113 - unlike Path, it takes text of any length
        return path
    if path != "-":
        notice(f"checking the contents of the file {path}")
    with open_bytes(path) as stream:
        return b"".join(read_lines(stream, label(path), None, notice, MAX_FILE_BYTES)).decode()


@click.command("check")
@click.argument("text", required=False)
@click.option(
    "--source",
    "sources",
    multiple=True,
    required=True,
    metavar="PATH",
    help="A file, folder, glob or index. Repeatable.",
)
@click.option("--question", default="", metavar="TEXT", help="What was asked. Repeating it raises no alarm.")
@output_options("text", "json", "jsonl")
@click.option("--all", "everything", is_flag=True, help="Show the evidence for every mention, too.")
@config_option
def command(
    text: str | None,
    sources: tuple[str, ...],
    question: str,
    form: str,
    destination: str | None,
    everything: bool,
    config: str | None,
) -> None:
    """Check one output, or a rewrite, against its source.

    TEXT is the output itself or a file that holds it; - or none is standard input. Exits 1 if an identifier, number,
    date, quote or tag is not in the source.

    \b
    Example:
      srcaudit check 'Invoice INV-2041 is overdue.' --source ledger.csv
      srcaudit check rewrite.md --source draft.md
    """
    result = Auditor(sources, config, on_notice=notice).check(_output(text), question=question)
    if not result.has_source:
        raise SrcauditError("the source holds no text", ", ".join(sources), "Check the path.")
    if form == "text":
        emit(render(result, everything=everything, colour=wants_colour(destination)), destination)
    else:
        emit(dumps(result) if form == "json" else json_line(result), destination)
    if result.absent:
        sys.exit(1)
