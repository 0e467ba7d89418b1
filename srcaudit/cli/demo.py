"""`srcaudit demo`."""

from typing import Any

import click

from srcaudit.cli import audit
from srcaudit.cli.output import notice
from srcaudit.model.shipped import shipped

_OFFERED = ("form", "destination", "show", "everything")


@click.command("demo", params=[parameter for parameter in audit.command.params if parameter.name in _OFFERED])
@click.pass_context
def command(context: click.Context, /, **given: Any) -> None:
    """Audit the example that ships with srcaudit.

    It holds 128 answers about an invented company's records, each scored by a judge that saw only a short reference.
    Records, answers and judgements are model-written.

    \b
    Example:
      srcaudit demo
      srcaudit demo --show artifact
      srcaudit demo -o report.html
    """
    folder = shipped("library")
    notice("auditing model-written example data: 128 answers, scored by a judge that never saw their source")
    context.invoke(
        audit.command, files=(str(folder / "answers.jsonl"),), corpus=(str(folder / "corpus.jsonl"),), **given
    )
