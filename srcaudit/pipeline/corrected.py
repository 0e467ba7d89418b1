"""The input's rows, written back with what the audit made of each.

`--corrected` writes JSON Lines, JSON, CSV, TSV, Parquet or xlsx, and keeps the input's separator, types and number
formats. If your own column has an added column's name, the added one gets `srcaudit_` in front. `corrected_score` is
null where a row's claims do not explain its score. Several judges get `verdict.NAME` and `corrected_flag.NAME`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from math import isclose
from typing import Any, Literal

from srcaudit.files.writing import PathLike
from srcaudit.model.labels import corrected_label, judge_label
from srcaudit.model.records import Claim
from srcaudit.model.results import VERDICTS, Result
from srcaudit.pipeline.table_writer import write_table
from srcaudit.readers.exports.tool import GATHERED
from srcaudit.readers.formats.rows import Cells
from srcaudit.readers.load import named_files
from srcaudit.readers.options import Inputs

Direction = Literal["flags", "passes"]
"""Which of the judge's votes may be corrected."""

_ADDED, _PREFIX = ("verdict", "corrected_flag", "corrected_score"), "srcaudit_"
_ROUNDING = 0.0051
"""Tools round a share to two places at the coarsest."""


def _shares(result: Result) -> set[str]:
    """Which shares of its claims a score equals: that of the `supported` ones, of the `flagged` ones, or both."""
    judge = result.judge
    if not judge or judge.score is None or not judge.claims:
        return set()
    flagged = sum(bool(claim.flagged) for claim in judge.claims) / len(judge.claims)
    shares = {"supported": 1 - flagged, "flagged": flagged}
    return {name for name, share in shares.items() if isclose(judge.score, share, abs_tol=_ROUNDING)}


def _scored_share(results: Sequence[Result]) -> str | None:
    """The share that the file's scores are, if most of those that have claims agree on one."""
    found = [_shares(result) for result in results if result.judge and result.judge.claims]
    # Where every score is one half, the rows cannot tell; ragas and DeepEval count the supported claims.
    best = max(("supported", "flagged"), key=lambda name: sum(name in shares for shares in found))
    return best if 2 * sum(best in shares for shares in found) > len(found) else None


def _is_refuted(claim: Claim, result: Result) -> bool:
    """Whether a flagged claim has charges, all of them refuted, and holds nothing else that is at fault."""
    if result.verdict == "artifact":
        return True
    text = claim.text.strip()
    statuses = {c.status for c in result.charges if (text and text in c.text) or (c.text and c.text in claim.rationale)}
    faults = [mention.text for mention in result.alarms] + [statement.text for statement in result.unsupported]
    return statuses == {"refuted"} and not any(fault in text or text in fault for fault in faults)


def _corrected_score(result: Result, share: str, only: Direction | None) -> float | None:
    judge = result.judge
    if not judge or share not in _shares(result):
        return None
    flagged = [claim for claim in judge.claims if claim.flagged]
    standing = sum(only == "passes" or not _is_refuted(claim, result) for claim in flagged)
    if standing == len(flagged):
        return judge.score
    return (len(judge.claims) - standing if share == "supported" else standing) / len(judge.claims)


def _corrected_flag(result: Result, only: Direction | None) -> bool | None:
    said = judge_label(result.judge)
    kept = (only, said) in (("flags", "pass"), ("passes", "fail"))
    return {"pass": False, "fail": True}.get(said if kept else corrected_label(result))


def _own_names(rows: Sequence[Mapping[str, Any]], judge: str | None) -> list[str]:
    """The names of the added columns. They replace those of an earlier run, and stand beside the user's."""
    columns = {column for row in rows for column in row}
    names = [name if judge is None else f"{name}.{judge}" for name in _ADDED]
    verdict, flag, score = (_PREFIX + name if _PREFIX + name in columns else name for name in names)
    if flag in columns and verdict in columns and all(row.get(verdict) in (*VERDICTS, None) for row in rows):
        return [verdict, flag, score]
    while clashing := columns.intersection(names):
        names = [_PREFIX + name if name in clashing else name for name in names]
    return names


def _corrected(
    rows: Sequence[tuple[Mapping[str, Any], Result]], names: Mapping[str | None, Sequence[str]], only: Direction | None
) -> Iterator[Cells]:
    """A row for each output, with the columns of each of its judges."""
    shares = {judge: _scored_share([result for _, result in rows if result.judge_name == judge]) for judge in names}
    for _, group in groupby(rows, lambda pair: pair[1].id):
        judged, added = list(group), dict[str, Any]()
        for _, result in judged:
            (verdict, flag, score), share = names[result.judge_name], shares[result.judge_name]
            added |= {verdict: result.verdict, flag: _corrected_flag(result, only)}
            added |= {score: _corrected_score(result, share, only)} if share else {}
        row = judged[0][0]
        cells = (row if isinstance(row, Cells) else Cells(row)) | added
        for key in GATHERED:
            cells.pop(key, None)
        yield cells


def write_corrected(
    rows: Iterable[tuple[Mapping[str, Any], Result]], path: PathLike, only: Direction | None = None, data: Inputs = ()
) -> None:
    """Write each row with `verdict` and `corrected_flag` added, in the format that the file's ending names.

    The flag is false for an `artifact`, true for a hallucination judge's `missed`, null where the judge gave none, and
    otherwise the judge's. A name that the user's columns have taken gets `srcaudit_` before it. Where the scores
    are shares of claims, `corrected_score` is the share with the refuted claims counted as supported. `data` is
    what the rows were read from. Each of several judges has its own columns, such as `verdict.NAME`.
    """
    rows = list(rows)
    given = [row for row, _ in rows]
    names = {judge: _own_names(given, judge) for judge in dict.fromkeys(result.judge_name for _, result in rows)}
    write_table(_corrected(rows, names, only), path, named_files(data), [n for own in names.values() for n in own])
