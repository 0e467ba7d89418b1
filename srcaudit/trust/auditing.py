"""The public `audit`, which can also keep a baseline and write the input back with corrected flags."""

from dataclasses import replace
from typing import Any, Literal, Unpack

from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike
from srcaudit.model.outputs import reserve, same_file
from srcaudit.model.results import Audit
from srcaudit.pipeline.api import AuditOptions, split_options
from srcaudit.readers.options import Inputs
from srcaudit.tracking.baseline import baselines


def audit(
    data: Inputs,
    *,
    corrected: PathLike | None = None,
    correct_only: Literal["flags", "passes"] | None = None,
    baseline: PathLike | None = None,
    write_baseline: PathLike | None = None,
    **options: Unpack[AuditOptions],
) -> Audit:
    """Cross-check a batch: paths of files, mappings in the record layout, records, or a data frame.

    `corrected` is a file for the input's rows with their verdicts and corrected flags, of which `correct_only` limits
    the changes to the judge's flags or to its passes. `write_baseline` is a file that accepts the findings; given as
    `baseline` later, it has `Audit.baseline` list those that are new.
    """
    if correct_only not in (None, "flags", "passes") or (correct_only and corrected is None):
        raise SrcauditError("correct_only must be 'flags' or 'passes', and needs corrected=")
    if corrected is not None:
        from srcaudit.trust.tables import check_table_path

        check_table_path(corrected)
    with reserve({"corrected=": corrected, "write_baseline=": write_baseline}):
        tracker = baselines(None if same_file(baseline, write_baseline) else baseline, write_baseline)
        pipeline, reading = split_options(options)
        rows: list[Any] | None = None if corrected is None else []
        made = pipeline.audit(data, reading, rows=rows)
        if corrected is not None and rows:
            from srcaudit.trust.corrected import write_corrected

            write_corrected(zip(rows, made.records, strict=True), corrected, correct_only, data)
        if tracker is None:
            return made
        tracker.add(made.records)
        tracker.write()
        return replace(made, baseline=tracker.match())
