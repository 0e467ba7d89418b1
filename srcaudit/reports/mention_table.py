"""An audit as a table with a row per mention.

CSV and Parquet have the columns of `Audit.to_polars()`: the record's `id` and `verdict`, the mention's fields,
`charge_by`, and `evidence_doc`, `evidence_path`, `evidence_start`, `evidence_end` and `evidence_snippet`. A record
without mentions has no row.
"""

import csv
import io

from srcaudit.files.spreadsheets import spreadsheet_text
from srcaudit.model.results import Audit


def _cell(value: object) -> object:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return str(value).lower() if isinstance(value, bool) else value


def as_csv(audit: Audit) -> str:
    """CSV that is safe to open in a spreadsheet and to print."""
    frame, buffer = audit.to_polars(), io.StringIO(newline="")
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_cell, frame.columns))
    writer.writerows(map(_cell, row) for row in frame.iter_rows())
    return buffer.getvalue()


def as_parquet(audit: Audit) -> bytes:
    """Parquet, whose columns have types, so that text needs no guard and is stored as it was."""
    buffer = io.BytesIO()
    audit.to_polars().write_parquet(buffer, metadata={"srcaudit.signature": audit.signature})
    return buffer.getvalue()
