"""`srcaudit compare`."""

from typing import Any

import click

from srcaudit.cli.options.audit import audit_options, files_argument
from srcaudit.cli.options.report import publish, report_options
from srcaudit.cli.options.trust import seed_option
from srcaudit.cli.options.verify import verify_options
from srcaudit.cli.output import notice
from srcaudit.trust.compare import compare


@click.command(short_help="See whether an effect survives without the tainted scores.")
@files_argument
@click.option("--by", required=True, metavar="FIELD", help="The field that names the condition.")
@click.option("--pair-on", metavar="FIELD", help="The field that the conditions share, such as a question's id.")
@click.option("--group", metavar="FIELD", help="Resample the pairs that share this field together.")
@click.option("--within", metavar="FIELD", help="Compare for each value of this field too.")
@click.option("--baseline", metavar="CONDITION", help="Compare with this condition only, not every two.")
@click.option(
    "--tainted",
    multiple=True,
    metavar="DIMENSION",
    help="A dimension to leave out. Repeatable.  [default: the one that scores hallucination]",
)
@click.option("--lower-is-better", multiple=True, metavar="DIMENSION", help="Reverse it in the composite. Repeatable.")
@click.option("--alpha", default=0.05, show_default=True, metavar="P", help="The level for Holm-adjusted p-values.")
@seed_option
@audit_options
@report_options("comparison")
@verify_options()
def command(files: tuple[str, ...], form: str, destination: str | None, **options: Any) -> None:
    """Compare an experiment's conditions, with and without the scores that a blind judge taints.

    \b
    Example:
      srcaudit compare results.jsonl --by meta.condition --pair-on meta.question_id
      srcaudit compare results.jsonl --by meta.condition --pair-on meta.question_id --within meta.task
    """
    result = compare(files, on_notice=notice, **options)
    publish(result, form, destination)
