"""Ending a command whose verifier has only counted its calls, or written them to a batch file."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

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
            raise click.exceptions.Exit(0)
