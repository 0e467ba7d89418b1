"""The options of every command that calls a model."""

import click

from srcaudit.cli.output import options
from srcaudit.judging.options import Settings

model_options = options(
    click.option("--base-url", metavar="URL", help="An OpenAI-compatible server.  [default: $OPENAI_BASE_URL]"),
    click.option("--model", metavar="NAME", help="The model to ask."),
    click.option(
        "--model-command",
        metavar="COMMAND",
        help="Ask this shell command, not a server. It reads the prompt on standard input and prints the reply.",
    ),
    click.option("--api-key-env", metavar="NAME", help="The variable that holds the key.  [default: OPENAI_API_KEY]"),
    click.option("--temperature", default=Settings.temperature, show_default=True, help="Sampling temperature."),
    click.option("--max-tokens", type=int, help="The longest reply, reasoning included.  [default: the server's]"),
    click.option("--timeout", default=Settings.timeout, metavar="SECONDS", show_default=True, help="For each request."),
    click.option("--retries", default=Settings.retries, show_default=True, help="After a temporary server failure."),
    click.option("--concurrency", default=Settings.concurrency, show_default=True, help="Calls under way at once."),
    click.option(
        "--log", metavar="FILE", default=Settings.log, show_default=True, help="The log of calls, and their cache."
    ),
    click.option("--fresh", is_flag=True, help="Ask again even where the log has a reply."),
    click.option("--dry-run", is_flag=True, help="Count calls and tokens. Ask nothing and write nothing."),
)
"""A decorator whose keyword arguments are exactly the keys of `ModelOptions`."""
