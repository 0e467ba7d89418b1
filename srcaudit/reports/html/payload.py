"""The records of an audit as the page's script reads them.

Offsets count code points, as everywhere in srcaudit, and texts keep their length when they are made safe.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import orjson

from srcaudit.model.results import KINDS, Charge, Evidence, Mention, Result
from srcaudit.model.serial import dumps
from srcaudit.reports.findings import MEANINGS
from srcaudit.text.display import printable, shorten

MAX_BYTES = 40_000_000
"""Records beyond this are left out of the page, unless all are asked for."""
_EVIDENCE = 3
_META_DEPTH = 3


def _safe(text: str) -> str:
    return text if text.isprintable() else "\n".join(map(printable, text.split("\n")))


def _meta(values: Mapping[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, dict) and depth < _META_DEPTH:
            yield from _meta(value, f"{prefix}{key}.", depth + 1)
        elif value not in (None, "", [], {}):
            yield printable(prefix + key), shorten(value if isinstance(value, str) else dumps(value).decode(), 200)


def _mark(mention: Mention) -> str:
    """The one thing that the mark of a mention says."""
    if mention.charge == "refuted":
        return "refuted"
    return "miscited" if mention.miscited else "weak" if mention.weak else mention.status


def _evidence(evidence: Evidence) -> list[Any]:
    start = evidence.snippet_start
    doc = f"document {evidence.doc}" if evidence.doc.isdecimal() else evidence.doc
    place = f"{doc}, {evidence.path}" if evidence.path else doc
    return [printable(place), _safe(evidence.snippet), start, start + len(evidence.text)]


def _mention(mention: Mention) -> list[Any]:
    """What every mention has, by position, and last what only some have, by name."""
    rare = {
        "closest": mention.closest and _evidence(mention.closest),
        "formula": mention.formula and _safe(mention.formula),
        "note": mention.note and _safe(mention.note),
        "cites": list(map(printable, mention.cites)),
        "call": mention.step is not None and _safe(mention.text),
        "further": max(len(mention.evidence) - _EVIDENCE, 0),
    }
    evidence = list(map(_evidence, mention.evidence[:_EVIDENCE]))
    row = [mention.kind, mention.start, mention.end, _mark(mention), mention.match, mention.seen_by_judge, evidence]
    return [*row, kept] if (kept := {name: value for name, value in rare.items() if value}) else row


def _locate(item: str, clause: str, words: Sequence[str]) -> tuple[int, int] | None:
    """Which of the judge's texts holds an accused item, and where."""
    for number, text in enumerate(words):
        if item in clause and clause in text:
            return number, text.index(clause) + clause.index(item)
    # The charge of a claim joins the claim's text and its rationale.
    holders = [number for number, text in enumerate(words) if item in text]
    for number in [n for n in holders if words[n] in clause] or [n for n in holders if len(holders) == 1]:
        return number, words[number].index(item)
    return None


def _charge(charge: Charge, words: Sequence[str]) -> list[Any]:
    """The status, reason and mentions; then the item's text and span among `words`, or else the charge's own words."""
    row: list[Any] = [charge.status, _safe(charge.reason), charge.mentions]
    item = charge.item or charge.text
    if item and (found := _locate(item, charge.text, words)):
        return [*row, [*found, found[1] + len(item)]]
    return [*row, None, _safe(item), _safe(charge.text)]


def _record(result: Result) -> dict[str, Any]:
    judge = result.judge
    words = [judge.rationale, *(text for c in judge.claims for text in (c.text, c.rationale))] if judge else []
    record: dict[str, Any] = {
        "id": printable(result.id),
        "verdict": result.verdict,
        "question": _safe(result.question),
        "output": _safe(result.output),
        "mentions": list(map(_mention, result.mentions)),
        "charges": [_charge(charge, words) for charge in result.charges],
        # Through JSON, so that a value looks the same whether or not the result was saved on the way.
        "meta": list(_meta(orjson.loads(dumps(result.meta)))),
        "origin": printable(result.origin.replace("\\", "/").rpartition("/")[2]),
    }
    if judge:
        vote = {True: "flagged", False: "passed", None: "insufficient evidence" if judge.insufficient else "no vote"}
        score = "" if judge.score is None else f", score {judge.score:.4g}"
        record["vote"] = vote[judge.flagged] + score
        record["words"] = list(map(_safe, words))
        record["error"] = _safe(judge.error or "")
        record["claims"] = [claim.flagged for claim in judge.claims]
    if result.review and result.review.flagged is not None:
        record["review"] = "flagged" if result.review.flagged else "passed"
    return record


def _by_worth(results: Sequence[Result]) -> list[int]:
    """Positions in the order of keeping: first the records that need a look, the verdicts taking turns."""
    turns: Counter[tuple[bool, str]] = Counter()
    order = []
    for position, result in enumerate(results):
        dull = not (result.judge and result.judge.flagged) and not result.absent and not result.refuted
        turns[dull, result.verdict] += 1
        order.append((dull, turns[dull, result.verdict], position))
    return [position for _, _, position in sorted(order)]


def payload(results: Sequence[Result], *, everything: bool) -> tuple[str, Counter[str]]:
    """JSON that is safe within a script element, and how many records of each verdict did not fit."""
    kept: dict[int, bytes] = {}
    left_out: Counter[str] = Counter()
    room = MAX_BYTES
    for position in _by_worth(results):
        text = dumps(_record(results[position])) if everything or room > 0 else None
        if text and (everything or len(text) <= MAX_BYTES):
            kept[position] = text
            room -= len(text)
        else:
            left_out[results[position].verdict] += 1
    head = dumps({"meanings": MEANINGS, "kinds": KINDS}).rstrip()[:-1]
    whole = head + b',"records":[\n' + b",".join(kept[position] for position in sorted(kept)) + b"]}"
    return whole.replace(b"<", rb"\u003c").decode(), left_out
