"""The CSV that reviewers fill in, and that `--join FILE --on id` brings back."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from srcaudit.model.files import PathLike, atomic_write
from srcaudit.model.records import Judgement
from srcaudit.text.display import spreadsheet_text
from srcaudit.trust.labels import judge_label

_CELL = 32_000
"""Spreadsheets hold 32,767 characters in a cell."""


@dataclass(frozen=True, kw_only=True)
class QueueItem:
    """One output to review, and why."""

    id: str
    reason: str
    question: str = ""
    output: str = ""
    judge: Judgement | None = None
    evidence: str = ""


def _context(text: str) -> str:
    if len(text) > _CELL:
        text = f"{text[:_CELL]} [cut: {len(text) - _CELL:,} more characters]"
    return spreadsheet_text(text)


def _ruling(judge: Judgement | None) -> str:
    if judge is None:
        return ""
    scores = ({} if judge.score is None else {"score": judge.score}) | dict(judge.scores)
    return ", ".join([judge_label(judge), *(f"{name} {value:g}" for name, value in scores.items())])


def _reasons(judge: Judgement | None) -> str:
    if judge is None:
        return ""
    claims = [f"“{claim.text}” {claim.rationale}".rstrip() for claim in judge.claims if claim.flagged]
    return "\n".join(filter(None, [judge.error, judge.rationale, *claims]))


def queue_csv(items: Iterable[QueueItem], dimensions: Sequence[str] = ()) -> bytes:
    """A row per item, with empty `review.flagged` and `review.scores.NAME` columns for the reviewer.

    No context column is named like a field of a record, so joining the file back changes only the review.
    """
    buffer = io.StringIO(newline="")
    writer = csv.writer(buffer)
    answers = ["review.flagged", *(f"review.scores.{name}" for name in dimensions)]
    # Excel needs the byte order mark to read UTF-8. `rank` takes it, so that `id` keeps its name in any reader.
    writer.writerow(["rank", "id", *answers, "why", "asked", "answered", "judge_said", "judge_wrote", "audit_found"])
    for rank, item in enumerate(items, 1):
        context = (item.reason, item.question, item.output, _ruling(item.judge), _reasons(item.judge), item.evidence)
        writer.writerow([rank, spreadsheet_text(item.id), *[""] * len(answers), *map(_context, context)])
    return buffer.getvalue().encode("utf-8-sig", "replace")


def write_queue(items: Iterable[QueueItem], path: PathLike, dimensions: Sequence[str] = ()) -> None:
    """Write `queue_csv` to a file."""
    with atomic_write(path) as stream:
        stream.write(queue_csv(items, dimensions))
