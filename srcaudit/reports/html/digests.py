"""What the browser files a reviewer's decisions under.

A reviewer's decisions are filed under a hash of the audit's outputs, judgements and kept sources. Another audit of the
same outputs offers to copy them. Decisions from a page of version 0.2 go to the first page of those outputs that you
open.
"""

# Stored decisions are found by these hashes, so what goes into them must never change.

import hashlib
from collections.abc import Iterable, Iterator

from srcaudit.files.serial import dumps
from srcaudit.model.report_sources import KeptRecord
from srcaudit.model.results import Audit, result_key


def _digest(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(dumps(part))
    return digest.hexdigest()[:16]


def outputs_digest(audit: Audit) -> str:
    """The same for audits that give the same outputs the same verdicts. Version 0.2 filed decisions under it alone."""
    return _digest([audit.signature, *([r.id, r.verdict, r.question, r.output] for r in audit.records)])


def _grounds(audit: Audit) -> Iterator[object]:
    for source in audit.kept.sources:
        yield [(text.doc, text.text) for text in source.texts]
    for result in audit.records:
        kept = audit.kept.records.get(result_key(result), KeptRecord())
        yield [result_key(result), kept.source, kept.reference]
        yield [(m.status, [(e.doc, e.snippet) for e in m.evidence]) for m in result.mentions]
        if judge := result.judge:
            claims = [(claim.text, claim.rationale, claim.flagged) for claim in judge.claims]
            yield [judge.flagged, judge.score, judge.rationale, judge.error, claims]


def audit_digest(audit: Audit) -> str:
    """The same for each page of one audit. It also covers the sources, as far as they are kept, and the judges."""
    return _digest([outputs_digest(audit), *_grounds(audit)])
