"""Ending a command whose verifier has only counted its calls, or written them to a batch file."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from srcaudit.cli.output import notice
from srcaudit.verifying.model import ModelVerifier


class PlanningVerifier(ModelVerifier):
    """While calls are outstanding, the cost is printed in place of a result, and no other file is written."""

    @contextmanager
    def run(self) -> Iterator[None]:
        """The span of one audit."""
        with super().run():
            yield
        if self.usage.dry_run:
            click.echo(self.usage.describe())
            given = click.get_current_context().params
            if given.get("destination") or given.get("fail_on"):
                notice("there is no result yet, so -o writes nothing and --fail-on does not apply")
            raise click.exceptions.Exit(0)
