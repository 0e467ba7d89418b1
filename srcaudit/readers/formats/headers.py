"""Finding a table's header among the rows above its data: a title, a row of groups, the names, a row of units.

A title block, a row of units and rows of totals are left out, with a note. `Judge` above `flagged` is the column `Judge
flagged`. A cell that is merged across rows in xlsx stands in each row. A pandas index without a name is the `id`,
unless its first 200 labels repeat or include a number under 100.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srcaudit.readers.layouts.column_names import (
    JUDGE_NAMES,
    JUDGE_PREFIXES,
    RECORD_NAMES,
    REVIEW_PREFIXES,
    TEXT_NAMES,
    normal,
)
from srcaudit.readers.values.cells import read_flag

Line = tuple[int, list[str]]
"""The cells of a row, with the number that an editor or a spreadsheet shows for it."""
HEAD_ROWS = 30
REPEATED = " (column "

_JUDGED = frozenset(("model", "scores", *(name for names in JUDGE_NAMES.values() for name in names)))
_RULINGS = _JUDGED - {"pass", "passed", "flag"}
"""Those of the names that are never a flag's value."""
_GROUPS = frozenset((*JUDGE_PREFIXES, *REVIEW_PREFIXES, "meta"))
_UNIT = re.compile(
    r"""(?ix) [(\[] [^()\[\]"'{}]{1,24} (?<![(\[]\d) (?<![(\[]\d\d) [)\]]
    | [01] \s?(?:-|–|to|\.\.)\s? (?:1|5|7|10|100) | (?:yes/no|y/n|true/false|pass/fail|0/1|1/0)
    | text|string|str|bool|boolean|number|numeric|integer|int|float|list|json|points|pts|tokens|chars|words
    | [%$€£¥] | usd|eur|gbp|chf|jpy | ms|sec|seconds|min|hours|days | kg|mg|km|cm|mm|kwh|°c|°f | pcs|units?"""
)
_FENCE = re.compile(r"```[a-z]{0,3}")
_FIGURE = re.compile(r"[-+($€£]*\d[\d.,]*\s?[%)]?")


class Header(NamedTuple):
    """A table taken apart. Empty rows, and the lines of a code fence around it, are left out."""

    title: list[Line]
    cells: list[str]
    units: Line | None
    body: Iterator[Line]


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())


def _name(cell: str) -> str:
    return normal(cell) if len(cell) < 40 else ""


def known_names(cells: Sequence[str]) -> int:
    return sum(_name(cell) in TEXT_NAMES for cell in cells)


def output_column(cells: Sequence[str]) -> int | None:
    """Where the header has a usual name for the output."""
    return next((at for at, cell in enumerate(cells) if _name(cell) in RECORD_NAMES["output"]), None)


def _extent(cells: Sequence[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _is_label_and_value(head: Sequence[Sequence[str]], at: int) -> bool:
    """Whether a row is like `Model, gpt-4o`: two cells at most, where the table beneath has more."""
    cells = head[at]
    if filled(cells) > 2 or known_names(cells) == 2:
        return False
    wider = [row for row in head[at + 1 :] if _extent(row) > _extent(cells) and filled(row) > 2]
    # Under `output,note`, a longer row is a broken record, unless it is a header itself.
    return bool(wider) and (known_names(wider[0]) > 0 or (output_column(cells) is None and len(wider) > 1))


def header_index(head: Sequence[Sequence[str]]) -> int:
    """The row with the most usual column names, down to the first that is as full as any; else the first wide one."""
    widths, known = [filled(cells) for cells in head], [known_names(cells) for cells in head]
    widest = max(widths)
    rows = [at for at in range(len(head)) if (widths[at] > 1 or widest == 1) and not _is_label_and_value(head, at)]
    last = widths.index(widest) if widest > 1 else len(head)
    # Further down, a usual name may be a value. It takes several of them, with the output's, to be a header.
    named = [at for at in rows if known[at] and (at <= last or (known[at] > 1 and output_column(head[at]) is not None))]
    if named:
        return max(named, key=lambda at: known[at])
    return next((at for at in rows if 2 * widths[at] > widest), last)


def _is_short_word(cell: str) -> bool:
    """Whether a cell could be a unit that has no entry here, and is no figure or flag."""
    try:
        return read_flag(cell) is None
    except ValueError:
        return len(cell) <= 8 and not _FIGURE.fullmatch(cell) and _name(cell) not in _RULINGS


def _is_units(header: Sequence[str], cells: Sequence[str]) -> bool:
    given = [cell.strip() for cell in cells if cell.strip()]
    output = output_column(header)
    if output and not filled(cells[:1]) and not filled(cells[output : output + 1]):
        return all(_UNIT.fullmatch(cell) or _is_short_word(cell) for cell in given)
    # An output may well be `(none)`. Beside a flag or a source, that row is a record.
    enough = len(given) > 1 or output is None or not filled(cells[output : output + 1])
    return enough and all(map(_UNIT.fullmatch, given))


def _is_second_row(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether `lower` names the columns of the groups in `upper`, and leaves its other columns alone."""
    pairs = [(a.strip(), b.strip()) for a, b in itertools.zip_longest(upper, lower, fillvalue="")]
    own = [(at, name) for at, (group, name) in enumerate(pairs) if name and name != group]
    if not own or any(len(name) >= 40 or "\n" in name for _, name in own):
        return False
    spanned = [at for at, _ in own if at and pairs[at][0] in ("", pairs[at - 1][0]) and pairs[at - 1][1]]
    if (output := output_column(upper)) is not None:
        names = [_name(name) for _, name in own]
        return output not in dict(own) and (bool(spanned) or _RULINGS.issuperset(names))
    is_data = any(_FIGURE.fullmatch(name) and not re.fullmatch(r"(19|20)\d\d", name) for _, name in own)
    return bool(spanned) and not is_data and (own[0][0] > 0 or not pairs[0][0])


def _is_group_row(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether `upper` groups the columns of `lower`, and is no title that happens to stand right above them."""
    labels = [(_name(a), _name(b)) for a, b in itertools.zip_longest(upper, lower, fillvalue="") if a.strip()]
    if any(group == "meta" or (group in _GROUPS and name in _JUDGED) for group, name in labels):
        return True
    if len(labels) < 2:
        return False
    names = [name for name in map(_name, lower) if name]
    if len(set(names)) < len(names) <= len(set(_joined(upper, lower))):
        return True
    return not labels[0][1] and not known_names(lower) and _is_second_row(upper, lower)


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """One name for each column. A group reaches to the right as far as there are names under it."""
    names, group = [], ""
    for above, name in ((a.strip(), b.strip()) for a, b in itertools.zip_longest(upper, lower, fillvalue="")):
        group = above or (group if name else "")
        if name in ("", group) or not group or (_name(name) in TEXT_NAMES and _name(group) not in _GROUPS):
            names.append(name or group)
            group = group if name not in ("", group) else ""
        else:
            names.append(f"{group}{'.' if _name(group) == 'meta' else ' '}{name}")
    return names


def _is_empty(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells)) or (len(cells) == 1 and _FENCE.fullmatch(cells[0]) is not None)


def split_header(lines: Iterator[Line]) -> Header:
    """The rows above the header, its cells, the row of units and the rows of data."""
    lines = (line for line in lines if not _is_empty(line[1]))
    head = list(itertools.islice(lines, HEAD_ROWS))
    if not head:
        return Header([], [], None, lines)
    at = header_index([cells for _, cells in head])
    title, (number, cells), body = head[:at], head[at], head[at + 1 :]
    heading = [cells]
    if title and title[-1][0] == number - 1 and _is_group_row(title[-1][1], cells):
        heading.insert(0, title.pop()[1])
    elif len(body) > 1 and not _is_units(cells, body[0][1]) and _is_second_row(cells, body[0][1]):
        heading.append(body.pop(0)[1])
    cells = _joined(*heading) if len(heading) > 1 else cells
    if len(body) > 1 and not cells[0].strip() and filled(body[0][1]) == 1 and known_names(body[0][1][:1]):
        cells = [body.pop(0)[1][0], *cells[1:]]  # Under two rows of names, pandas gives its index's name a third.
    units = body.pop(0) if len(body) > 1 and _is_units(cells, body[0][1]) else None
    return Header(title, cells, units, (line for line in itertools.chain(body, lines) if line[1] not in heading))


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def column_names(cells: Sequence[str]) -> list[str]:
    """Trimmed and distinct names. A column without one is called by its letter."""
    names: dict[str, None] = {}
    for index, cell in enumerate(cells):
        name = cell.strip().strip("\ufeff\u200b") or f"column {_letters(index)}"
        names[f"{name}{REPEATED}{_letters(index)})" if name in names else name] = None
    return list(names)
