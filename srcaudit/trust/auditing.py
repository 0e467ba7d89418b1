"""The public `audit`, which can also write the input back with corrected flags."""

from typing import Any, Literal, Unpack

from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike
from srcaudit.model.results import Audit
from srcaudit.pipeline.api import AuditOptions, split_options
from srcaudit.readers.options import Inputs


def audit(
    data: Inputs,
    *,
    corrected: PathLike | None = None,
    correct_only: Literal["flags", "passes"] | None = None,
    **options: Unpack[AuditOptions],
) -> Audit:
    """Cross-check a batch: paths of files, mappings in the record layout, records, or a data frame.

    `corrected` is a file for the input's rows with their verdicts and corrected flags, of which `correct_only` limits
    the changes to the judge's flags or to its passes.
    """
    if correct_only not in (None, "flags", "passes") or (correct_only and corrected is None):
        raise SrcauditError("correct_only must be 'flags' or 'passes', and needs corrected=")
    pipeline, reading = split_options(options)
    if corrected is None:
        return pipeline.audit(data, reading)
    from srcaudit.trust.corrected import write_corrected
    from srcaudit.trust.tables import check_table_path

    check_table_path(corrected)
    rows: list[Any] = []
    made = pipeline.audit(data, reading, rows=rows)
    write_corrected(zip(rows, made.records, strict=True), corrected, correct_only)
    return made
