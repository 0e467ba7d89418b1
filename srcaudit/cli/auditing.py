"""The options of every command that audits. Their keyword arguments are the keys of `AuditOptions`."""

import click

from srcaudit.cli.output import options
from srcaudit.cli.reading import record_options

config_option = click.option(
    "--config", metavar="FILE", help="Patterns, terms and ignore rules.  [default: the nearest srcaudit.toml]"
)
jobs_option = click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Processes.  [default: all cores]")

audit_options = options(
    click.option(
        "--corpus",
        multiple=True,
        metavar="PATH",
        help="The source of records that have none: a file, folder, glob or index. Repeatable.",
    ),
    record_options,
    config_option,
    jobs_option,
)
