"""Rubrics: what a judge is asked, read from TOML.

The top of a rubric may set `name`, `instructions`, `format` (1), `needs_source` and `kind`: `hallucination`, or
`correctness` for a judge that the audit must not blame for misses. Each `[[criterion]]` needs `id` and `description`.
Its `scale` is `1-5`, where high is good, or `pass-fail`. `threshold` (4) is the lowest score that passes, and the judge
is not told it. `levels` says what some scores mean. `bug-report` has the criteria `reproducibility`, `severity`,
`clarity` and `actionability`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from srcaudit.errors import SrcauditError
from srcaudit.files.toml_values import Table
from srcaudit.files.writing import PathLike

SCORES = (1, 2, 3, 4, 5)
DEFAULT_THRESHOLD = 4
_SHIPPED = Path(__file__).with_name("rubrics")


@dataclass(frozen=True, kw_only=True)
class Criterion:
    """One thing to score by itself."""

    id: str
    description: str
    threshold: int | None = DEFAULT_THRESHOLD
    """The lowest score that passes, or None for a criterion that is passed or failed outright."""
    levels: Mapping[str, str] = field(default_factory=dict)
    """What some of the scores, or `pass` and `fail`, mean."""


@dataclass(frozen=True, kw_only=True)
class Rubric:
    """Independent criteria. An output passes when it passes them all."""

    name: str
    criteria: tuple[Criterion, ...]
    instructions: str = ""
    kind: Literal["hallucination", "correctness"] = "hallucination"
    needs_source: bool = False


def load_rubric(name: PathLike) -> Rubric:
    """A shipped rubric by its name, or a TOML file."""
    shipped = {path.stem: path for path in sorted(_SHIPPED.glob("*.toml"))}
    path = shipped.get(name, Path(name)) if isinstance(name, str) else Path(name)
    if not path.exists():
        raise SrcauditError("there is no such rubric", str(name), f"Give a TOML file, {' or '.join(shipped)}.")
    top = Table.read(path, ["name", "kind", "needs_source", "instructions", "criterion"])
    return Rubric(
        name=top.text("name", path.stem),
        criteria=tuple(map(_criterion, top.tables("criterion", ["description", "scale", "threshold", "levels"]))),
        instructions=top.text("instructions", ""),
        kind=top.choice("kind", "hallucination", ("hallucination", "correctness")),
        needs_source=top.choice("needs_source", False, (False, True)),
    )


def _criterion(table: Table) -> Criterion:
    scored = table.choice("scale", "1-5", ("1-5", "pass-fail")) == "1-5"
    if not scored and "threshold" in table.values:
        raise SrcauditError("a pass-fail criterion has no threshold", table.where, "Remove 'threshold' or 'scale'.")
    names = [str(score) for score in reversed(SCORES)] if scored else ["pass", "fail"]
    levels = table.values.get("levels", {})
    if not isinstance(levels, dict) or not set(levels) <= set(names):
        raise table.error("levels", f"a table with keys among {', '.join(names)}", f'levels.{names[0]} = "..."')
    return Criterion(
        id=table.text("id"),
        description=table.text("description"),
        threshold=table.choice("threshold", DEFAULT_THRESHOLD, SCORES) if scored else None,
        levels={name: Table(levels, f"{table.where}, levels").text(name) for name in names if name in levels},
    )
