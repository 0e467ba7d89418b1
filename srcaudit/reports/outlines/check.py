"""The check of one output."""

from collections import Counter
from collections.abc import Iterator, Sequence

from srcaudit.display import count, shorten
from srcaudit.model.results import STATUSES, Mention, Result
from srcaudit.reports.basis import basis_of
from srcaudit.reports.findings import MEANINGS
from srcaudit.reports.grounds import ground, quotes_of
from srcaudit.reports.outline import Block, Diagnostics, Outline, Table, Tone
from srcaudit.reports.text.diagnostics import Painter
from srcaudit.tracking.findings import all_findings

_NAMED = 8


def _faulty(mentions: Sequence[Mention], total: str, fault: str) -> str:
    texts = list(dict.fromkeys(shorten(mention.text, 40) for mention in mentions))
    listed = "; ".join(texts[:_NAMED]) + "; …" * (len(texts) > _NAMED)
    return f"{len(mentions):,} of {total} {'is' if len(mentions) == 1 else 'are'} {fault}: {listed}"


def _policy_line(result: Result) -> str:
    if not result.policy or not result.has_source:
        return ""
    rules = ", ".join(f"{kind}={rule}" for kind, rule in result.policy.items())
    if not result.violations:
        return f"No mention breaks the policy ({rules})."
    return _faulty(result.violations, count(len(result.mentions), "mention"), f"against the policy ({rules})")


def _looked_up(result: Result) -> bool:
    return any(mention.status != "unchecked" for mention in result.mentions)


def _answer(result: Result) -> str:
    if not result.has_source:
        return "Nothing was checked: there is no source."
    total = count(len(result.mentions), "mention")
    if result.alarms:
        misbound = [mention for mention in result.alarms if mention.status != "absent"]
        faults = ((result.absent, "not in the source"), (misbound, "in the source, but given to the wrong thing"))
        return ". ".join(_faulty(mentions, total, fault) for mentions, fault in faults if mentions)
    if statements := len(result.unsupported) + sum(c.status == "upheld" and c.by == "verifier" for c in result.charges):
        return f"The source does not bear out {count(statements, 'statement')}."
    if not result.mentions:
        return "Nothing to check: the output holds no identifier, number, date, quote or tag, apart from ignored ones."
    statuses = Counter(mention.status for mention in result.mentions)
    tally = ", ".join(f"{statuses[status]:,} {status}" for status in STATUSES if statuses[status])
    return f"{'Nothing is absent' if _looked_up(result) else 'Nothing could be checked'}. Of {total}: {tally}."


def _advice(result: Result) -> str:
    if not result.has_source:
        return "Pass one with --source."
    if not result.ok:
        return "Correct the output, or add what the source lacks."
    if figures := sum(mention.is_unchecked_figure for mention in result.mentions):
        return (
            f"{count(figures, 'worked-out figure')} could not be checked: pass --verify, or read the output yourself."
        )
    return "This does not prove the claims in prose: read them, or have --verify do so."


def _tables(result: Result) -> list[Block]:
    def status(m: Mention) -> str:
        return "misbound" if m.misbound else "unchecked figure" if m.is_unchecked_figure else m.status

    mentions = [
        [
            m.text,
            m.kind,
            status(m) + " (weak)" * m.weak + " (miscited)" * m.miscited,
            m.charge or "",
            ground(m),
            basis_of(m),
        ]
        for m in result.mentions
    ]
    charges = [
        [
            c.item or c.text,
            c.status + " (verifier)" * (c.by == "verifier"),
            "; ".join([c.reason, *quotes_of(c)]),
            basis_of(c),
        ]
        for c in result.charges
    ]
    unsupported = [[statement.text] for statement in result.unsupported]
    return [
        result.output,
        Table("", ["mention", "kind", "status", "charge", "source", "rule"], mentions, "l"),
        Table("", ["charge", "status", "reason", "rule"], charges, "l"),
        Table("", ["not borne out by the source, as the verifier found"], unsupported, "l"),
    ]


def _painted(result: Result, painter: Painter, everything: bool) -> Iterator[str]:
    yield from (painter.finding(result, finding) for finding in all_findings(result))
    for mention in result.mentions:
        if (everything or mention.by == "verifier") and not mention.alarm and not mention.miscited:
            how = ", ".join(filter(None, [mention.kind, mention.match, "weak" if mention.weak else None]))
            colour = "yellow" if mention.status == "unchecked" else "green"
            title = f"{painter.style(mention.status, colour)}: {shorten(mention.text, 60)} ({how})"
            yield "\n".join([title, *painter.mention(result, mention, colour)])


def _tone(result: Result) -> Tone | None:
    if result.has_source and not result.ok:
        return "bad"
    if not _looked_up(result) or any(mention.is_unchecked_figure for mention in result.mentions):
        return "unsure"
    return None if result.alarms or (result.judge and result.judge.flagged) else "good"


def outline(result: Result, *, everything: bool = False) -> Outline:
    """One record with all its mentions. A terminal has those at fault; with `everything`, the others too."""
    blocks: list[Block | Diagnostics] = [
        _policy_line(result),
        f"The verdict is {result.verdict}: {MEANINGS[result.verdict]}." if result.judge else "",
        Diagnostics(lambda colour: _painted(result, Painter(colour), everything), lambda: _tables(result)),
    ]
    return Outline("check", _answer(result), blocks, tone=_tone(result), advice=_advice(result))
