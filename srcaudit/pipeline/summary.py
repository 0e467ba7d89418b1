"""Counting over a batch, a result at a time, in a form that adds up across processes.

A gap in the source is reported when one shape of identifier or tag is absent in at least five outputs, in a fifth of
all that were checked, and in four fifths of those that cite it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from srcaudit.display import count
from srcaudit.model.results import (
    STATUSES,
    VERDICTS,
    Citations,
    Gap,
    HallucinationRate,
    Mention,
    Result,
    Summary,
)  # fmt: skip
from srcaudit.model.verification import VerifiedRate, VerifierSummary
from srcaudit.pipeline.reviewed import ReviewTally
from srcaudit.runtime.patterns import pattern

_ALARMS = ("identifier", "number", "date", "quote", "tag")
_FILE = pattern(r"[^:]*\.([a-z]{2,5})")
_URL = pattern(r"(?:https?://)?((?:[\w-]+\.)+[a-z]{2,})/.*|https?://([\w.-]+)")
_RUNS = pattern(r"\d+")
_FEWEST_RECORDS = 5
_GAP_SHARE = 0.2
_ABSENT_SHARE = 0.8
_MOST_SHAPES = 5000
_EXAMPLES = 3
_Shape = tuple[str, str]


def _shape(mention: Mention) -> _Shape | None:
    """A description of the family that an identifier or tag belongs to, and a pattern for it."""
    text = mention.text
    if len(text) > 200:
        return None
    if url := _URL.fullmatch(text):
        return f"links to {url[1] or url[2]}", rf"(https?://)?{re.escape(url[1] or url[2])}\S*"
    if "@" not in text and (file := _FILE.fullmatch(text)):
        return f"file names ending in .{file[1]}", rf".*\.{file[1]}"
    if not _RUNS.search(text):
        return None
    rule = r"\d+".join(re.sub(r"[^\w -]", r"\\\g<0>", piece) for piece in _RUNS.split(text))
    return (f"{mention.kind}s like {_RUNS.sub('N', text)}", rule) if rule != r"\d+" else None


class Tally:
    """The running counts behind a `Summary`."""

    def __init__(self) -> None:
        self.verifier: VerifierSummary | None = None
        self.verified: VerifiedRate | None = None
        self._counts: Counter[str] = Counter()
        self._reviews = ReviewTally()
        self._by_judge: dict[str, Tally] = defaultdict(Tally)
        self._cited: Counter[_Shape] = Counter()
        self._absent: Counter[_Shape] = Counter()
        self._examples: dict[_Shape, list[str]] = {}

    def add(self, result: Result) -> None:
        """Count one result."""
        self._count(result)
        if result.judge_name is not None:
            self._by_judge[result.judge_name]._count(result)

    def judges(self) -> Mapping[str, Summary] | None:
        """The counts of each judge, if there are several. A verifier's work is not divided among them."""
        for own in self._by_judge.values():
            own.verified = self.verified  # It is a rate of the outputs, whoever judged them.
        return {name: own.summary() for name, own in self._by_judge.items()} if len(self._by_judge) > 1 else None

    def _count(self, result: Result) -> None:
        counts, absent = self._counts, set()
        shapes: dict[_Shape, bool] = {}
        counts["records"] += 1
        counts[result.verdict] += 1
        self._reviews.add(result)
        misbound, unchecked = False, 0
        for mention in result.mentions:
            kind, status = mention.kind, mention.status
            counts[status + " mentions"] += 1
            misbound |= mention.misbound
            unchecked += status == "unchecked" and mention.is_unchecked_figure
            if status == "absent":
                absent.add(kind)
            if kind == "tag":
                counts["tags"] += 1
                counts["resolved"] += status == "present"
            elif kind in _ALARMS:
                counts["values"] += 1
                if mention.cites:
                    counts["checkable"] += len(mention.cites) == 1
                    counts["miscited"] += mention.miscited
            if kind in ("identifier", "tag") and status != "unchecked" and (shape := _shape(mention)):
                shapes[shape] = shapes.get(shape, True) and status == "absent"
                self._note(shape, [mention.text] if status == "absent" else [])
        counts["misbound"] += misbound
        counts["unchecked figures"] += unchecked
        if absent:
            counts.update(f"absent {kind}" for kind in (*absent, "any"))
        for shape, all_absent in shapes.items():
            if shape in self._cited or len(self._cited) < _MOST_SHAPES:
                self._cited[shape] += 1
                self._absent[shape] += all_absent
        counts["checked"] += result.has_source or bool(absent)
        if result.judge and result.judge.flagged is not None:
            counts["judged"] += 1
            counts["judged unchecked figures"] += unchecked
            counts["changed if blind"] += result.verdict_if_blind is not None
            counts["flags"] += result.judge.flagged
            counts["refuted flags"] += result.judge.flagged and any(c.status == "refuted" for c in result.charges)
            counts.update(charge.status + " charges" for charge in result.charges)

    def _note(self, shape: _Shape, examples: list[str]) -> None:
        if examples and (shape in self._examples or len(self._examples) < _MOST_SHAPES):
            self._examples[shape] = list(dict.fromkeys([*self._examples.get(shape, ()), *examples]))[:_EXAMPLES]

    def merge(self, other: "Tally") -> None:
        """Add the counts of the batch that follows."""
        self.verifier = other.verifier or self.verifier
        self.verified = other.verified or self.verified
        self._counts.update(other._counts)
        self._reviews.merge(other._reviews)
        for name, own in other._by_judge.items():
            self._by_judge[name].merge(own)
        for shape, cited in other._cited.items():
            if shape in self._cited or len(self._cited) < _MOST_SHAPES:
                self._cited[shape] += cited
                self._absent[shape] += other._absent[shape]
                self._note(shape, other._examples.get(shape, []))

    def _gaps(self) -> Iterator[Gap]:
        fewest = max(_FEWEST_RECORDS * (len(self._by_judge) or 1), _GAP_SHARE * self._counts["checked"])
        for shape, records in sorted(self._absent.items(), key=lambda pair: (-pair[1], pair[0])):
            if records >= fewest and records >= _ABSENT_SHARE * self._cited[shape]:
                yield Gap(
                    shape=shape[0], pattern=shape[1], records=records, examples=tuple(self._examples.get(shape, ()))
                )

    def summary(self) -> Summary:
        """The counts so far."""
        n = self._counts
        return Summary(
            records=n["records"],
            verdicts={verdict: n[verdict] for verdict in VERDICTS},
            flags=n["flags"],
            flags_with_refuted_charge=n["refuted flags"],
            charges={status: n[status + " charges"] for status in ("refuted", "upheld", "open")},
            mentions={status: n[status + " mentions"] for status in STATUSES},
            checked=n["checked"],
            outputs_with_absent={kind: n[f"absent {kind}"] for kind in ("any", *_ALARMS)},
            hallucination_rate=HallucinationRate(
                judged=n["judged"], flagged=n["flags"], at_least=n["confirmed"] + n["missed"],
                at_most=n["flags"] - n["artifact"] + n["missed"], reviewed=self._reviews.summary(),
                unchecked_figures=n["judged unchecked figures"], verified=self.verified,
            ),
            citations=Citations(
                tags=n["tags"], resolved=n["resolved"], mentions=n["values"],
                checkable=n["checkable"], miscited=n["miscited"]
            ),
            gaps=tuple(self._gaps()),
            verifier=self.verifier,
            outputs_with_misbound=n["misbound"],
            unchecked_figures=n["unchecked figures"],
            flags_changed_if_blind=n["changed if blind"],
        )  # fmt: skip


def _gap_notice(gap: Gap, summary: Summary) -> str:
    """One notice for one cause, with the rule that silences it."""
    rule = f"'{gap.pattern}'" if "'" not in gap.pattern else f"'''{gap.pattern}'''"
    return (
        f"{gap.shape} are not in the source in {gap.records:,} of {count(summary.checked, 'output')} (such as "
        f"{', '.join(gap.examples[:2])}). The source may be incompletely logged. To leave them out, put this in "
        f"srcaudit.toml:\n  ignore = [{rule}]"
    )


def summary_notices(summary: Summary) -> list[str]:
    """What the counts over a batch suggest that the user should change."""
    notices = [_gap_notice(gap, summary) for gap in summary.gaps]
    if changed := summary.flags_changed_if_blind:
        notices.append(
            "The judge speaks of a reference, but nothing records what it saw, so it counts as having read the source. "
            f"If it saw only the reference, pass --judge-saw reference: that would change {changed:,} of "
            f"{count(summary.flags, 'flag')}."
        )
    return notices


def advice_on(summary: Summary, judges: Mapping[str, Summary] | None) -> list[str]:
    """`summary_notices` for a batch that may have several judges. What holds for only some of them names those."""
    if not judges:
        return summary_notices(summary)
    names: dict[str, list[str]] = {}
    for name, own in judges.items():
        for text in summary_notices(own):
            names.setdefault(text, []).append(name)
    return [text if len(some) == len(judges) else f"{', '.join(some)}: {text}" for text, some in names.items()]
