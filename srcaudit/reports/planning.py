"""What to do after a run that only counted its calls, or wrote them to a batch file."""

from srcaudit.llm.calls import Usage


def after_planning(usage: Usage) -> str:
    """The step that gets the calls answered."""
    if usage.batched:
        return "Have the batch answered, and run this command again with --batch-in."
    return "Run this command again without --dry-run."
