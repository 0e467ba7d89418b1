"""Filling the templates."""

import base64
import functools
import hashlib
from collections.abc import Collection
from importlib import resources
from itertools import groupby
from typing import Any

import jinja2

from srcaudit.model.results import VERDICTS, Audit
from srcaudit.reports.findings import CAVEAT, MEANINGS, headline
from srcaudit.reports.html.payload import payload
from srcaudit.reports.outline import Outline
from srcaudit.reports.outlines import audit as audit_outline
from srcaudit.reports.outlines import gate as gate_outline
from srcaudit.reports.outlines.blindness import blindness_chart
from srcaudit.text.display import printable


@functools.cache
def _asset(name: str) -> str:
    return (resources.files("srcaudit.reports.html") / "assets" / name).read_text(encoding="utf-8")


def _finalize(value: object) -> object:
    # Markup is a subclass of str, and passes.
    return printable(value) if type(value) is str else value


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
    return environment


def _page(template: str, outline: Outline, styles: list[str], scripts: list[str], **values: Any) -> str:
    script = "".join(map(_asset, ["theme.js", *scripts]))
    return (
        _templates()
        .get_template(template)
        .render(
            outline=outline,
            style="".join(map(_asset, ["page.css", "blocks.css", *styles])),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            **values,
        )
    )


def outline_page(outline: Outline) -> str:
    """The page of a result that has no records to browse."""
    return _page("page.html", outline, [], [])


def audit_page(audit: Audit, *, show: Collection[str] = (), everything: bool = False) -> str:
    """The summary of the whole audit, and below it the records with the verdicts in `show`, or all."""
    decided = audit_outline.gate_of(audit)
    data, left_out = payload(audit_outline.ranked(audit, show), everything=everything)
    return _page(
        "audit.html",
        Outline("audit", headline(audit.summary), audit_outline.notes(audit), audit.signature),
        ["audit.css"],
        ["marks.js", "record.js", "browse.js"],
        gate=decided and gate_outline.outline(decided),
        verdicts=[(verdict, n, MEANINGS[verdict]) for verdict in VERDICTS if (n := audit.summary.verdicts[verdict])],
        lines=audit_outline.summary_lines(audit),
        chart=blindness_chart(audit.records),
        show=show,
        left_out=[(verdict, left_out[verdict]) for verdict in VERDICTS if left_out[verdict]],
        caveat=CAVEAT,
        data=data,
    )


def fragment(outline: Outline) -> str:
    """A report to stand within another page, in that page's colours."""
    return _templates().get_template("fragment.html").render(outline=outline, style=_asset("blocks.css"))
