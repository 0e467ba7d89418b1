"""An audit, for a terminal."""

from collections.abc import Collection, Iterator
from pathlib import PurePath

from srcaudit.model.results import VERDICTS, Audit, Result
from srcaudit.pipeline.summary import gap_notice
from srcaudit.reports.findings import CAVEAT, MEANINGS, citation_line, findings, headline, membership_line, rate_line
from srcaudit.reports.text.diagnostics import Painter
from srcaudit.reports.text.table import page, paragraph, table
from srcaudit.text.display import count, printable, shorten

_SCREEN = 44


def _where(result: Result) -> str:
    origin = result.origin if len(result.origin) <= 40 else PurePath(result.origin).name
    return (
        f"{shorten(result.id, 60)} ({printable(origin)}): {result.verdict}"
        if origin
        else f"{shorten(result.id, 60)}: {result.verdict}"
    )


def _record(audit: Audit, result: Result, painter: Painter, *, even_without: bool) -> Iterator[str]:
    """Every finding of a record, and then the charges that stay open."""
    found = [painter.finding(result, finding, _where(result)) for finding in findings(result, audit.summary.gaps)]
    yield from found
    left = [charge for charge in result.charges if charge.status == "open"]
    if even_without and (left or not found):
        title = "open-charge" if left else result.verdict
        lines = [
            f"{painter.style(title)}: "
            f"{count(len(left), 'charge') + ' that a look-up cannot settle' if left else MEANINGS[result.verdict]}",
            f"  {_where(result)}",
        ]
        for charge in left:
            lines += [
                painter.charge(charge),
                painter.line("open", shorten(f"{charge.item}: {charge.reason}".lstrip(": "), 170)),
            ]
            shown = [m for number in charge.mentions if (m := result.mentions[number]).evidence or m.formula]
            lines += [
                line
                for mention in list({m.text: m for m in shown}.values())[:3]
                for line in painter.mention(result, mention, None)
            ]
        if not left:
            said = result.judge and (result.judge.error or result.judge.rationale)
            lines += [painter.line("judge", shorten(said, 89))] if said else []
            lines.append(painter.line("output", shorten(result.output, 89)))
            unseen = [m.text for m in result.mentions if m.status == "present" and m.seen_by_judge is False]
            lines += [painter.line("unseen", shorten(", ".join(unseen), 89))] if unseen else []
        yield "\n".join(lines)


def _first_screen(audit: Audit, ranked: list[Result], painter: Painter, room: int) -> list[str]:
    """One finding from each of the first records, the sorts of finding taking turns."""
    by_sort: dict[str, list[str]] = {}
    for result in ranked:
        found = sorted(findings(result, audit.summary.gaps), key=lambda f: f.mention.kind != "identifier")
        for finding in {f.sort: f for f in reversed(found)}.values():
            if len(blocks := by_sort.setdefault(finding.sort, [])) < _SCREEN // 5:
                blocks.append(painter.finding(result, finding, _where(result)))
    order = [by_sort[sort] for sort in ("refuted", "absent", "miscited") if sort in by_sort]
    shown: list[tuple[int, str]] = []
    for sort, block in [
        (n, blocks[turn]) for turn in range(_SCREEN // 5) for n, blocks in enumerate(order) if turn < len(blocks)
    ]:
        if (room := room - block.count("\n") - 2) < 0 and shown:
            break
        shown.append((sort, block))
    return [block for _, block in sorted(shown, key=lambda pair: pair[0])]


def render(audit: Audit, *, show: Collection[str] = (), everything: bool = False, colour: bool = False) -> str:
    """The answer, the counts, and a screenful of findings; or all those of the verdicts in `show`, or `everything`."""
    summary, painter = audit.summary, Painter(colour)
    counts = [(verdict, f"{n:,}", MEANINGS[verdict]) for verdict in VERDICTS if (n := summary.verdicts[verdict])]
    lines = [membership_line(summary) if summary.checked else "", rate_line(summary), citation_line(summary)]
    head = [
        painter.style(paragraph(headline(summary))),
        table(None, counts, "lrl"),
        "\n".join(map(paragraph, filter(None, lines))),
    ]
    for gap in summary.gaps:
        text, _, rule = gap_notice(gap, summary).partition("\n")
        head.append(f"{paragraph(text, 'note: ')}\n    {printable(rule)}")
    ranked = sorted(audit.records, key=lambda result: VERDICTS.index(result.verdict))
    hint = ""
    if show or everything:
        chosen = [result for result in ranked if result.verdict in show or not show]
        blocks = [
            b
            for r in chosen
            for b in _record(audit, r, painter, even_without=bool(show or (r.judge and r.judge.flagged)))
        ]
        hint = "" if chosen else f"No record is {' or '.join(show)}."
    else:
        blocks = _first_screen(audit, ranked, painter, _SCREEN - page(head).count("\n") - 4)
        if more := sum(1 for result in ranked for _ in findings(result, summary.gaps)) - len(blocks):
            hint = (
                f"{count(more, 'more finding')}: list them with --all, or by verdict, as in --show {ranked[0].verdict}."
            )
    return page(
        [*head, *blocks, "\n".join(filter(None, [hint, CAVEAT, painter.style(printable(audit.signature), dim=True)]))]
    )
