"""Results as polars tables."""

from collections.abc import Iterable

import polars as pl

from srcaudit.model.results import Mention, Result

_MENTION_FIELDS = {
    "kind": str, "text": str, "start": int, "end": int, "status": str, "match": str, "weak": bool, "charge": str,
    "seen_by_judge": bool, "miscited": bool, "formula": str, "note": str, "step": int, "misbound": bool,
}  # fmt: skip
_EVIDENCE_FIELDS = {"doc": str, "path": str, "start": int, "end": int, "snippet": str}


def _charged_by(result: Result, number: int) -> str | None:
    """Who decided the charge against a mention."""
    status = result.mentions[number].charge
    return next((c.by for c in result.charges if c.status == status and number in c.mentions), status and "rules")


def _mention_row(result: Result, number: int, mention: Mention) -> tuple[object, ...]:
    evidence = mention.evidence[0] if mention.evidence else None
    return (
        result.id,
        result.verdict,
        *(getattr(mention, name) for name in _MENTION_FIELDS),
        *(getattr(evidence, name, None) for name in _EVIDENCE_FIELDS),
        mention.closest.text if mention.closest else None,
        mention.expected.text if mention.expected else None,
        _charged_by(result, number),
    )


def mention_frame(results: Iterable[Result]) -> pl.DataFrame:
    """A row per mention, with its best evidence."""
    evidence = {f"evidence_{name}": kind for name, kind in _EVIDENCE_FIELDS.items()}
    schema = {"id": str, "verdict": str, **_MENTION_FIELDS, **evidence, "closest": str}
    schema |= {"expected": str, "charge_by": str}
    rows = [_mention_row(r, n, m) for r in results for n, m in enumerate(r.mentions)]
    return pl.DataFrame(rows, schema=schema, orient="row")


def record_frame(results: Iterable[Result]) -> pl.DataFrame:
    """A row per record, with its counts of mentions."""
    schema = {"id": str, "verdict": str, "flagged": bool, "score": float}
    counts = {"mentions": int, "absent": int, "refuted": int, "misbound": int, "unsupported": int}
    rows = [
        (r.id, r.verdict, r.judge and r.judge.flagged, r.judge and r.judge.score, len(r.mentions), len(r.absent),
         len(r.refuted), sum(m.misbound for m in r.mentions), len(r.unsupported))
        for r in results
    ]  # fmt: skip
    return pl.DataFrame(rows, schema=schema | counts, orient="row")
