"""The input's rows, written back with what the audit made of each."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from srcaudit.model.files import PathLike
from srcaudit.model.results import VERDICTS, Result
from srcaudit.trust.labels import corrected_label
from srcaudit.trust.tables import write_table


def _corrected(rows: Iterable[tuple[Mapping[str, Any], Result]]) -> Iterator[dict[str, Any]]:
    name = "verdict"
    for row, result in rows:
        ours = "corrected_flag" in row and "srcaudit_verdict" not in row and row.get("verdict") in VERDICTS
        if "verdict" in row and not ours:
            name = "srcaudit_verdict"
        yield {
            **row,
            name: result.verdict,
            "corrected_flag": {"pass": False, "fail": True}.get(corrected_label(result)),
        }


def write_corrected(rows: Iterable[tuple[Mapping[str, Any], Result]], path: PathLike) -> None:
    """Write each row with `verdict` and `corrected_flag` added, in the format that the file's ending names.

    The flag is false for an `artifact`, true for a hallucination judge's `missed`, null where the judge gave none, and
    otherwise the judge's. Rows that have a `verdict` of their own keep it and get `srcaudit_verdict`.
    """
    write_table(_corrected(rows), path)
