"""What every format says of a verifier's work, or of the work that is left for one."""

from collections.abc import Iterator

from srcaudit.display import count, share, shorten
from srcaudit.model.results import Summary
from srcaudit.model.verification import VerifierSummary


def _moved(work: VerifierSummary) -> Iterator[str]:
    who = f"The verifier ({shorten(work.name, 80)})"
    if not work.records:
        yield f"{who} had no flag to settle. --verify-passes gives it the other records."
        return
    if work.test == "failed":
        yield f"{who} failed its test on records with known answers: {shorten(work.first_failure or '', 240)}."
        yield f"So it changed no verdict of the {count(work.records, 'record')} that it was to verify."
        return
    lead = f"{who}{' passed its test and' * (work.test == 'passed')} was given {count(work.records, 'record')}"
    if work.cleared or work.confirmed or work.left:
        yield f"{lead}: it cleared {work.cleared:,}, confirmed {work.confirmed:,} and left {work.left:,} open."
    else:
        yield f"{lead}."
    if cleared := work.kept + work.overruled:
        yield f"Of {count(cleared, 'flag')} that the rules had cleared, it overruled {work.overruled:,}."
    if work.figures:
        yield f"Its formulas gave {work.derived:,} of {count(work.figures, 'figure')} that the rules had not settled."
    if work.second_readings:
        yield f"It read {count(work.second_readings, 'record')} a second time, to make a sighted judge's case."
    if work.unsupported:
        missed = f", and so {count(work.missed, 'pass is', 'passes are')} now missed" * bool(work.missed)
        yield f"It found {count(work.unsupported, 'unsupported statement')} that nobody had charged{missed}."


def _cost(work: VerifierSummary) -> Iterator[str]:
    if work.quotes:
        yield f"{share(work.quotes_not_found, work.quotes)} of its quotes were not in the source."
    if work.failed and work.test != "failed":
        yield (
            f"It gave no usable reply for {count(work.failed, 'record')}, where the rules' result stands "
            f"({shorten(work.first_failure or '', 160)})."
        )
    if work.pending:
        yield f"It has yet to be asked about {count(work.pending, 'record')}."
    elif work.calls or work.reused:
        tokens = f", {work.prompt_tokens:,} prompt and {work.completion_tokens:,} reply tokens" * bool(
            work.prompt_tokens
        )
        reused = f"; {count(work.reused, 'reply', 'replies')} reused" * bool(work.reused)
        yield f"{count(work.calls, 'call')}{tokens}{reused}."


def describe_work(work: VerifierSummary) -> str:
    """What the verifier moved, how its quotes fared and what it cost."""
    return " ".join([*_moved(work), *_cost(work)])


def verifier_line(summary: Summary) -> str:
    """The verifier's work on a batch; nothing without a verifier."""
    return describe_work(summary.verifier) if summary.verifier else ""


def open_flags_line(summary: Summary) -> str:
    """How many flags a verifier could settle, and in how many calls; nothing if there are none, or one has run."""
    left = summary.verdicts["suspect"] + summary.verdicts["undecided"]
    if summary.verifier or not left:
        return ""
    calls = count(summary.flags, "call")
    lead = f"{count(left, 'flag is', 'flags are')} still open."
    return f"{lead} --verify model asks a model about the flags, in about {calls}; --dry-run counts them."
