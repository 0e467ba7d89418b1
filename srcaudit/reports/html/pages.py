"""Filling the templates."""

import base64
import functools
import hashlib
from collections.abc import Collection, Mapping
from importlib import resources
from itertools import groupby
from typing import Any

import jinja2
from markupsafe import Markup, escape

from srcaudit.display import count, printable
from srcaudit.model.results import VERDICTS, Audit
from srcaudit.pipeline.report_sources.relevant import TO_REVIEW
from srcaudit.readers.options import Notify
from srcaudit.reports.findings import CAVEAT, MEANINGS, advice, headline
from srcaudit.reports.html.payload import payload
from srcaudit.reports.outline import Block, Outline
from srcaudit.reports.outlines import audit as audit_outline
from srcaudit.reports.outlines import gate as gate_outline
from srcaudit.reports.outlines import ranking as ranking_outline
from srcaudit.reports.outlines.baseline import baseline_tables
from srcaudit.reports.outlines.blindness import blindness_chart
from srcaudit.reports.prose import split_code
from srcaudit.reports.rates import verified_sentences
from srcaudit.trust.gate import rank
from srcaudit.version import __version__

_EVERY_PAGE = ("storage", "theme", "marks")
_CARDS = ("data", "search", "evidence", "source", "record")
_AUDIT_PAGE = (*_CARDS, "review", "handover", "filters", "focus", "browse", "keys")


@functools.cache
def _asset(name: str) -> str:
    return (resources.files("srcaudit.reports.html") / "assets" / name).read_text(encoding="utf-8")


def _finalize(value: object) -> object:
    # Markup is a subclass of str, and passes.
    return printable(value) if type(value) is str else value


def _prose(text: str) -> Markup:
    pieces = map(escape, split_code(printable(text)))
    return Markup().join(Markup("<code>{}</code>").format(piece) if n % 2 else piece for n, piece in enumerate(pieces))


def _script(names: Collection[str]) -> str:
    """The page's one script. It stands in the head, so that the theme is set before the first paint."""
    at_once, later = ("".join(_asset(f"{name}.js") for name in group) for group in (_EVERY_PAGE, names))
    return f'"use strict";\n{at_once}addEventListener("DOMContentLoaded", () => {{\n{later}}});\n'


@functools.cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["form"] = lambda block: type(block).__name__.lower()
    environment.filters["runs"] = lambda rows: [(k, list(run)) for k, run in groupby(rows, lambda row: row.group)]
    environment.filters["prose"] = _prose
    return environment


def _page(template: str, outline: Outline, styles: list[str], scripts: Collection[str], **values: Any) -> str:
    script = _script(["tables", *scripts])
    return (
        _templates()
        .get_template(template)
        .render(
            outline=outline,
            style="".join(map(_asset, ["page.css", "blocks.css", *styles])),
            version=f"srcaudit:{__version__}",
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            **values,
        )
    )


def outline_page(outline: Outline) -> str:
    """The page of a result that has no records to browse."""
    return _page("page.html", outline, [], [])


def _left_out_notice(left_out: Mapping[str, int]) -> str:
    counts = ", ".join(f"{n:,} {verdict}" for verdict in reversed(VERDICTS) if (n := left_out.get(verdict)))
    return counts and (
        f"To stay quick, the page leaves out {sum(left_out.values()):,} of the records: {counts}. Its figures count "
        "them. Pass --all to list all, or --show VERDICT to choose."
    )


def _verdict_counts(audit: Audit) -> list[tuple[str, int, str]]:
    return [(verdict, n, MEANINGS[verdict]) for verdict in VERDICTS if (n := audit.summary.verdicts[verdict])]


def audit_page(
    audit: Audit, *, show: Collection[str] = (), everything: bool = False, notify: Notify | None = None
) -> str:
    """The summary of the whole audit, and below it the records with the verdicts in `show`, or all."""
    ranking = rank(audit) if audit.judges else None
    decided = None if ranking else audit_outline.gate_of(audit)
    results = audit_outline.ranked(audit, show)
    data, left_out = payload(audit, results, everything=everything)
    if (notice := _left_out_notice(left_out)) and notify:
        notify(notice)
    to_review = max(len({r.id for r in results if r.verdict in TO_REVIEW}) - sum(left_out[v] for v in TO_REVIEW), 0)
    blocks: list[Block] = [*audit_outline.notes(audit), *baseline_tables(audit.baseline, everything=everything)]
    if ranking and (verified := audit.summary.hallucination_rate.verified):
        blocks.insert(0, verified_sentences(verified))
    gate = decided and gate_outline.outline(decided, with_rates=False)
    step = ranking_outline.next_step(ranking) if ranking else advice(audit.summary, gate.advice if gate else "")
    answer = ranking.advice if ranking else headline(audit.summary)
    return _page(
        "audit.html",
        Outline("audit", answer, blocks, audit.signature, advice=step),
        ["audit.css", "review.css"],
        _AUDIT_PAGE,
        ranking=ranking and [ranking_outline.table(ranking), *ranking_outline.obstacles(ranking)],
        disagreement=ranking and ranking_outline.disagreement_line(ranking),
        disagreed=ranking and ranking.disagreements,
        gate=gate,
        verdicts=_verdict_counts(audit),
        lines=audit_outline.summary_lines(audit),
        unchecked=(figures := audit.summary.unchecked_figures) and ("unchecked figure" + "s" * (figures > 1)),
        chart=None if ranking else blindness_chart(audit.records),
        show=show,
        left_out=notice,
        to_review=to_review and count(to_review, "output" if ranking else "flag"),
        invitation="the suspect and undecided ones, each beside its source",
        caveat=CAVEAT,
        data=data,
    )


def sample_page(drawn: Audit) -> str:
    """A page on which each output of a random sample is to be decided, in the order of the draw."""
    outputs = count(len(drawn.records), "output")
    return _page(
        "audit.html",
        Outline("precision", f"A random sample of {outputs} with an alarm or an overruled flag.", [], drawn.signature),
        ["audit.css", "review.css"],
        _AUDIT_PAGE,
        ranking=None,
        gate=None,
        verdicts=_verdict_counts(drawn),
        lines=["Fail an output that the source does not bear out, and pass the others. Then download the CSV."],
        unchecked="",
        chart=None,
        show=(),
        left_out="",
        to_review=outputs,
        invitation="in order, so that you may stop at any point",
        caveat=CAVEAT,
        data=payload(drawn, drawn.records, everything=True, sample=True)[0],
    )


def fragment(outline: Outline) -> str:
    """A report to stand within another page, in that page's colours."""
    return _templates().get_template("fragment.html").render(outline=outline, style=_asset("blocks.css"))
