"""Results as polars tables."""

from collections.abc import Iterable

import polars as pl

from srcaudit.model.results import Mention, Result

_MENTION_FIELDS = {
    "kind": str, "text": str, "start": int, "end": int, "status": str, "match": str, "weak": bool, "charge": str,
    "seen_by_judge": bool, "miscited": bool, "formula": str, "note": str, "step": int,
}  # fmt: skip
_EVIDENCE_FIELDS = {"doc": str, "path": str, "start": int, "end": int, "snippet": str}


def _mention_row(result: Result, mention: Mention) -> tuple[object, ...]:
    evidence = mention.evidence[0] if mention.evidence else None
    return (
        result.id,
        result.verdict,
        *(getattr(mention, name) for name in _MENTION_FIELDS),
        *(getattr(evidence, name, None) for name in _EVIDENCE_FIELDS),
        mention.closest.text if mention.closest else None,
    )


def mention_frame(results: Iterable[Result]) -> pl.DataFrame:
    """A row per mention, with its best evidence."""
    evidence = {f"evidence_{name}": kind for name, kind in _EVIDENCE_FIELDS.items()}
    schema = {"id": str, "verdict": str, **_MENTION_FIELDS, **evidence, "closest": str}
    return pl.DataFrame([_mention_row(r, m) for r in results for m in r.mentions], schema=schema, orient="row")


def record_frame(results: Iterable[Result]) -> pl.DataFrame:
    """A row per record, with its counts of mentions."""
    schema = {"id": str, "verdict": str, "flagged": bool, "score": float}
    counts = {"mentions": int, "absent": int, "refuted": int}
    rows = [
        (r.id, r.verdict, r.judge and r.judge.flagged, r.judge and r.judge.score, len(r.mentions), len(r.absent),
         len(r.refuted))
        for r in results
    ]  # fmt: skip
    return pl.DataFrame(rows, schema=schema | counts, orient="row")
