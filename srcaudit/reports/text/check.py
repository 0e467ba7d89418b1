"""The check of one output, for a terminal."""

from collections import Counter

from srcaudit.model.results import STATUSES, Result
from srcaudit.reports.findings import findings
from srcaudit.reports.text.diagnostics import Painter
from srcaudit.reports.text.table import page, paragraph
from srcaudit.text.display import count, shorten

_NAMED = 8


def _answer(result: Result) -> str:
    if not result.mentions:
        return (
            "Nothing to check: the output holds no identifier, number, date, quote or tag, or none that is not ignored."
        )
    total = count(len(result.mentions), "mention")
    if not (absent := result.absent):
        statuses = Counter(mention.status for mention in result.mentions)
        return (
            f"Nothing is absent. Of {total}: "
            + ", ".join(f"{statuses[s]:,} {s}" for s in STATUSES if statuses[s])
            + "."
        )
    texts = list(dict.fromkeys(shorten(mention.text, 40) for mention in absent))
    listed = "; ".join(texts[:_NAMED]) + "; …" * (len(texts) > _NAMED)
    return f"{len(absent):,} of {total} {'is' if len(absent) == 1 else 'are'} not in the source: {listed}"


def render(result: Result, *, everything: bool = False, colour: bool = False) -> str:
    """What is absent or miscited; with `everything`, the evidence for the rest too."""
    painter = Painter(colour)
    blocks = [painter.finding(result, finding) for finding in findings(result)]
    for mention in result.mentions if everything else ():
        if mention.status != "absent" and not mention.miscited:
            how = ", ".join(filter(None, [mention.kind, mention.match, "weak" if mention.weak else None]))
            title = f"{painter.style(mention.status, 'green')}: {shorten(mention.text, 60)} ({how})"
            blocks.append("\n".join([title, *painter.mention(result, mention, "green")]))
    return page([painter.style(paragraph(_answer(result))), *blocks])
