"""The records of an audit as the page's script reads them.

Past 40 MB of records, the page leaves the rest out, clean ones first, and says so. `--all` lifts the limit.
"""

# Offsets count code points, as everywhere in srcaudit, and texts keep their length when they are made safe.

import inspect
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

import orjson

from srcaudit.charges.standards import STANDARDS
from srcaudit.display import printable, shorten
from srcaudit.document.parts import UNNAMED
from srcaudit.files.serial import dumps
from srcaudit.model.report_sources import KeptRecord, KeptSource
from srcaudit.model.results import KINDS, VERDICTS, Audit, Charge, Evidence, Mention, Result, result_key
from srcaudit.pipeline.judges import disagreements
from srcaudit.pipeline.report_sources.relevant import TO_REVIEW, Relevant, Stretch
from srcaudit.reports.basis import view_of
from srcaudit.reports.findings import MEANINGS
from srcaudit.reports.html.digests import audit_digest, outputs_digest
from srcaudit.reports.html.marks import Mark, charge_marks
from srcaudit.rules.table import RULES

MAX_BYTES = 40_000_000
"""Records beyond this are left out of the page, unless all are asked for."""
_EVIDENCE = 3
_META_DEPTH = 3


Bases = dict[tuple[str, str, str], int]
"""Each rule, code and judge's view that occur together, with the number by which mentions and charges name them."""


def _basis(decided: Mention | Charge, bases: Bases) -> int:
    rule = decided.rule if decided.by == "rules" else ""
    return bases.setdefault((rule, decided.code, view_of(decided)), len(bases))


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
    if mention.misbound and mention.status != "absent":
        return "misbound"
    if mention.is_unchecked_figure:
        return "unworked"
    return "miscited" if mention.miscited else "weak" if mention.weak else mention.status


def _doc(name: str) -> str:
    return "" if name == UNNAMED else f"document {name}" if name.isdecimal() else printable(name)


def _evidence(evidence: Evidence) -> list[Any]:
    start = evidence.snippet_start
    place = ", ".join(filter(None, [_doc(evidence.doc), printable(evidence.path or "")]))
    return [place, _safe(evidence.snippet), start, start + len(evidence.text), evidence.snippet_cut]


def _mention(mention: Mention, bases: Bases) -> list[Any]:
    """What every mention has, by position, and last what only some have, by name."""
    rare = {
        "closest": mention.closest and _evidence(mention.closest),
        "expected": mention.expected and _evidence(mention.expected),
        "formula": mention.formula and _safe(mention.formula),
        "operands": mention.by == "verifier" and list(map(_evidence, mention.evidence)),
        "note": mention.note and _safe(mention.note),
        "cites": list(map(printable, mention.cites)),
        "call": mention.step is not None and _safe(mention.text),
        "further": max(len(mention.evidence) - _EVIDENCE, 0) if mention.by == "rules" else 0,
    }
    evidence = list(map(_evidence, mention.evidence[:_EVIDENCE])) if mention.by == "rules" else []
    row = [mention.kind, mention.start, mention.end, _mark(mention), mention.match, mention.seen_by_judge, evidence]
    row.append(_basis(mention, bases))
    return [*row, kept] if (kept := {name: value for name, value in rare.items() if value}) else row


def _charge(result: Result, charge: Charge, mark: Mark | None, relevant: Relevant, bases: Bases) -> list[Any]:
    """The status, reason, mentions, place among the judge's words, what only some have, by name, and the basis."""
    is_open = charge.status == "open"
    rare = {
        "code": is_open and printable(charge.code),
        "verifier": charge.by == "verifier",
        "accused": charge.span and (charge.span.start, charge.span.end),
        "quotes": list(map(_evidence, charge.evidence)),
        "passages": (is_open or not (charge.evidence or charge.mentions))
        and _plain(relevant.to_charge(result, charge)),
    }
    kept = {name: value for name, value in rare.items() if value}
    if not mark:
        kept |= {"item": _safe(charge.item or charge.text), "clause": _safe(charge.text)}
    return [
        charge.status,
        _safe(charge.reason),
        charge.mentions,
        mark and tuple(mark),
        kept or None,
        _basis(charge, bases),
    ]


def _plain(stretches: Sequence[Stretch]) -> list[tuple[int, ...]]:
    return list(map(tuple, stretches))


def _reading(result: Result, kept: KeptRecord, relevant: Relevant) -> dict[str, Any]:
    """What a reader needs beyond the snippets, as far as the record has it."""
    bare = result.verdict in TO_REVIEW and not any(charge.status == "open" for charge in result.charges)
    values = {
        "key": result.id != printable(result_key(result)) and quote(result.id, errors="replace"),
        "sourceless": not result.has_source,
        "reference": _safe(kept.reference),
        "places": [(p.text, p.start, p.end, p.mention, p.charge) for p in kept.places],
        "passages": (bare or not (result.mentions or result.charges)) and _plain(relevant.to_output(result)),
        "unsupported": [(s.start, s.end, _plain(relevant.to_words(result, s.text))) for s in result.unsupported],
    }
    return {name: value for name, value in values.items() if value} | {"source": kept.source}


def _among_judges(result: Result, split: Collection[str]) -> list[tuple[str, str]]:
    """What the page can filter by, where there are several judges. It stands before the record's `meta`."""
    if result.judge_name is None:
        return []
    judge = "judge", printable(result.judge_name)
    return [judge, ("votes", "disagree")] if result.id in split else [judge]


def _record(result: Result, relevant: Relevant, split: Collection[str], bases: Bases) -> dict[str, Any]:
    judge = result.judge
    words = [judge.rationale, *(text for c in judge.claims for text in (c.text, c.rationale))] if judge else []
    marks = zip(result.charges, charge_marks(result.charges, words), strict=True)
    record: dict[str, Any] = {
        "id": printable(result_key(result)),
        "verdict": result.verdict,
        "question": _safe(result.question),
        "output": _safe(result.output),
        "mentions": [_mention(mention, bases) for mention in result.mentions],
        "charges": [_charge(result, charge, mark, relevant, bases) for charge, mark in marks],
        # Through JSON, so that a value looks the same whether or not the result was saved on the way.
        "meta": [*_among_judges(result, split), *_meta(orjson.loads(dumps(result.meta)))],
        "origin": printable(result.origin.replace("\\", "/").rpartition("/")[2]),
    }
    if result.judge_name is not None:
        record["judge"] = printable(result.judge_name)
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


def _worth(result: Result) -> int:
    """0 for a flag, 1 for an alarm that nobody flagged, and so on down to a clean record without a finding."""
    if result.judge and result.judge.flagged:
        return 0
    if result.verdict != "clean":
        return 1 if result.alarms or result.unsupported else 2
    return 3 if result.refuted or any(mention.miscited for mention in result.mentions) else 4


def _by_worth(results: Sequence[Result]) -> list[int]:
    """Positions in the order of keeping. Among records of equal worth, the verdicts take turns."""
    turns: Counter[tuple[int, str]] = Counter()
    order = []
    for position, result in enumerate(results):
        worth = _worth(result)
        turns[worth, result.verdict] += 1
        order.append((worth, turns[worth, result.verdict], position))
    return [position for _, _, position in sorted(order)]


def _rule_texts(names: Collection[str]) -> dict[str, str]:
    """What each of these rules asks for, if this version has it."""
    rules: dict[str, object] = {rule.name: rule.apply for rule in RULES}
    rules |= {standard.name: standard.apply for row in STANDARDS.values() for standard in row.values()}
    texts = {name: inspect.getdoc(apply) or "" for name, apply in rules.items() if name in names}
    return {name: " ".join(text.replace("`", "").split()) for name, text in texts.items() if text}


def _source(source: KeptSource) -> dict[str, Any]:
    return {"whole": source.whole, "texts": [{"doc": _doc(t.doc), "text": _safe(t.text)} for t in source.texts]}


def payload(
    audit: Audit, results: Sequence[Result], *, everything: bool, sample: bool = False
) -> tuple[str, Counter[str]]:
    """JSON that is safe within a script element, and how many records of each verdict did not fit.

    In a `sample`, every record is to be reviewed.
    """
    rows: dict[int, bytes] = {}
    sources: dict[int, dict[str, Any]] = {}
    left_out: Counter[str] = Counter()
    bases: Bases = {}
    room, relevant, split = MAX_BYTES, Relevant(audit.kept), disagreements(audit)
    for position in _by_worth(results):
        result = results[position]
        kept = audit.kept.records.get(result_key(result), KeptRecord())
        text = (
            dumps(_record(result, relevant, split, bases) | _reading(result, kept, relevant))
            if everything or room > 0
            else None
        )
        if text and (everything or len(text) <= MAX_BYTES):
            rows[position] = text
            room -= len(text)
            if kept.source is not None and kept.source not in sources:
                sources[kept.source] = _source(audit.kept.sources[kept.source])
        else:
            left_out[result.verdict] += 1
    about: dict[str, object] = {
        "meanings": MEANINGS,
        "kinds": KINDS,
        "toReview": TO_REVIEW,
        "digest": audit_digest(audit),
    }
    about |= {"outputs": outputs_digest(audit), "rules": _rule_texts({rule for rule, _, _ in bases})}
    about["bases"] = [{"rule": printable(rule), "code": printable(code), "view": view} for rule, code, view in bases]
    about |= {"toReview": VERDICTS, "command": "precision"} if sample else {"command": "calibrate"}
    head = dumps(about | {"sourceLimit": audit.kept.limit, "sources": sources}).rstrip()[:-1]
    whole = head + b',"records":[\n' + b",".join(rows[position] for position in sorted(rows)) + b"]}"
    return whole.replace(b"<", rb"\u003c").decode(), left_out
