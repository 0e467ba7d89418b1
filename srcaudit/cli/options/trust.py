"""The options that `gate`, `calibrate` and `compare` share."""

import click

seed_option = click.option("--seed", default=0, show_default=True, metavar="N", help="Seed for all that is random.")

fingerprint_option = click.option(
    "--fingerprint",
    multiple=True,
    metavar="KEY=VALUE",
    help="The judge's model, prompt, parameters, rubric or reference_set, where records lack it. Repeatable.",
)
