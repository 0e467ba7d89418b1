"""The formulas on many facts: totals, means, shares and counts down a column or along a row."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from srcaudit.document.labels import content, label_word, spoken
from srcaudit.document.rows import Row
from srcaudit.lang.meanings import saying
from srcaudit.rules.figure import Figure, Formula, rank
from srcaudit.rules.operands import Operand
from srcaudit.rules.operations import is_operation
from srcaudit.rules.subjects import Subjects
from srcaudit.text.words import STOP_WORDS, tokens
from srcaudit.values.units import CURRENCIES

_EXCEPTION = saying("exception")
_PART = saying("shown")
_FEW_ROWS = 5
_GROUPS = 4
_SPELLED_OUT = 4
"""A formula lists up to this many operands."""
_MOST_OWN = 12


def _has_unknown_qualifier(figure: Figure, rows: Sequence[Row]) -> bool:
    """Whether the statement means only some rows, by a word that the table lacks: `cancelled orders`."""
    statement = figure.statement
    lower, (start, end) = statement.document.lower, statement.clause
    nouns = {word for cell in rows[0].cells for word in cell.label.words}.union(content(rows[0].kind.lower()))
    said, known = tokens(lower[start:end]), " ".join(row.text for row in rows[:500])
    return statement.says(_EXCEPTION) or _EXCEPTION.search(lower, *statement.sentence) is not None or any(
        label_word(noun) in nouns and word.isalpha() and word not in STOP_WORDS and not is_operation(word)
        and label_word(word) not in nouns and word not in known and word not in figure.query.written.lower()
        and not word.endswith("ing")
        for word, noun in pairwise(said)
    )  # fmt: skip


def _subsets(figure: Figure, members: list[Operand]) -> Iterator[list[Operand]]:
    """Those of a column's facts that the statement names; if it names none, all, and those of each record's list."""
    common = set.intersection(*(set(member.gains) for member in members))
    own = [set(member.gains) - common for member in members]
    years = figure.operands.years
    if len(years) > 1 and (spanned := [m for m in members if min(years) <= m.fact.year <= max(years)]):
        yield spanned
    if any(own) and not figure.is_whole:
        yield [member for member, words in zip(members, own, strict=True) if words]
        most = max(map(len, own))
        yield [member for member, words in zip(members, own, strict=True) if len(words) == most]
        return
    rows = [member.fact.cell.row for member in members if member.fact.cell]
    if not rows or (figure.context.data.whole and not rows[0].cut_off and not _has_unknown_qualifier(figure, rows)):
        yield members


def _named(members: Sequence[Operand], noun: str) -> tuple[str, Sequence[Operand]]:
    cell = members[0].fact.cell
    if len(members) <= _SPELLED_OUT and noun == "sum":
        return " + ".join(f"{{{n}}}" for n in range(len(members))), members
    if cell and all(member.fact.series == members[0].fact.series for member in members):
        label = spoken(cell.key).replace("{", "{{").replace("}", "}}")
        return f"{noun} of {label} in {len(members)} rows", members
    listed = (
        ", ".join(f"{{{n}}}" for n in range(len(members))) if len(members) <= _MOST_OWN else f"{len(members)} figures"
    )
    return f"{noun} of {listed}", members


def _of_group(figure: Figure, members: list[Operand]) -> Iterator[Formula]:
    whole = sum(member.value for member in members)
    cut_off = not figure.context.data.whole or any(m.fact.cell and m.fact.cell.row.cut_off for m in members[:1])
    for part in _subsets(figure, members):
        score, values = rank(part, 1.0), [member.amount for member in part]
        if figure.unit == "%" and len(part) < len(members) and whole and not cut_off and part[0].unit != "%":
            template = "{0}" if len(part) == 1 else f"({_named(part, 'sum')[0]})"
            yield Formula(
                score, sum(m.value for m in part) / whole, "share", f"{template} / the sum of {len(members)} rows", part
            )
        if len(part) > 1 and None not in values:
            total = sum(value or 0 for value in values)
            yield Formula(score + 0.05, total, "total", *_named(part, "sum"))
            yield Formula(score + 0.05, total / len(part), "mean", *_named(part, "mean"))


def _extended(figure: Figure, members: list[Operand]) -> Iterator[Formula]:
    """The sum of a price times a count, over all rows."""
    operands = figure.operands
    rows = [{other.fact.series: other for other in operands.group(m.fact.record) if other.is_amount} for m in members]
    for series in set.intersection(*map(set, rows)) - {members[0].fact.series}:
        counts = [row[series] for row in rows]
        if all(count.value == int(count.value) and not count.unit for count in counts) and counts[0].fact.cell:
            total = sum(count.value * member.value for count, member in zip(counts, members, strict=True))
            template = _named(members, "sum of " + spoken(counts[0].fact.cell.key).replace("{", "") + " ×")[0].replace(
                "× of", "×"
            )
            yield Formula(rank(members, 1.0), total, "total", template, members)


def of_groups(figure: Figure, amounts: Sequence[Operand]) -> Iterator[Formula]:
    """The formulas on the columns and the rows of the best operands."""
    facts = [operand.fact for operand in amounts if not operand.own]
    for key in dict.fromkeys([*list(dict.fromkeys(f.series for f in facts))[:_GROUPS], *(f.record for f in facts[:2])]):
        members = [member for member in figure.operands.group(key) if member.is_amount]
        # A row of totals is no part of its own sum.
        members = [m for m in members if "total" not in m.fact.subject | m.fact.label] or members
        if len(members) > 1:
            yield from _of_group(figure, members)
            priced = figure.unit in CURRENCIES or (not figure.unit and figure.value != int(figure.value))
            if priced and members[0].fact.cell and key == members[0].fact.series and len(members) <= 100:
                yield from (f for part in _subsets(figure, members) if len(part) > 1 for f in _extended(figure, part))


def of_own_runs(figure: Figure, amounts: Sequence[Operand]) -> Iterator[Formula]:
    """The total and the mean of the amounts that the output gives just before or after the figure."""
    own = sorted((o for o in amounts if o.own and o.amount is not None), key=lambda o: o.fact.item.start)
    before = [o for o in own if o.fact.item.start < figure.lookup.item.start and o.unit == figure.unit][-_MOST_OWN:]
    after = [o for o in own if o.fact.item.start > figure.lookup.item.start and o.unit == figure.unit][:_MOST_OWN]
    runs = [before[-size:] for size in range(3, len(before) + 1)] + [after[:size] for size in range(3, len(after) + 1)]
    for run in runs:
        total = sum(operand.value for operand in run)
        yield Formula(rank(run, 1.0), total, "total", *_named(run, "sum"))
        yield Formula(rank(run, 1.0), total / len(run), "mean", *_named(run, "mean"))


def _counted(rows: Sequence[Row], noun: set[str]) -> bool:
    """Whether a noun is what some rows are: the key of their list, or that of their first name."""
    keys = " ".join([rows[0].kind, *(key for key, _ in rows[0].names)])
    return not noun.isdisjoint(content(spoken(keys).lower()))


def is_rows_shown(figure: Figure) -> bool:
    """Whether a count is only how many rows a cut-off result shows."""
    records = [table.records for table in figure.context.view(Subjects).tables if not figure.unit]
    return any(own.table_sizes[row.table] == figure.value and row.cut_off for own in records for row in own.rows)


def may_count_rows(figure: Figure) -> bool:
    """Whether a number of things may be a number of rows, as in `she wrote 4 songs`."""
    sizes = (size for table in figure.context.view(Subjects).tables for size in table.records.table_sizes.values())
    whole = not figure.unit and figure.value == int(figure.value) and bool(figure.statement.noun)
    return whole and any(_FEW_ROWS < size >= figure.value for size in sizes)


def of_counts(figure: Figure) -> Iterator[Formula]:
    """How many rows, items of a list or different values there are, or what share of the rows."""
    statement, subjects = figure.statement, figure.context.view(Subjects)
    noun = set(statement.noun or statement.trail[:2] or statement.lead[-2:])
    tables: dict[object, list[Row]] = {}
    for row in (row for document in subjects.tables for row in document.records.rows):
        tables.setdefault(row.table, []).append(row)
    namings = subjects.in_sentence(statement) if tables else []
    for rows in tables.values():
        if (rows[0].cut_off and not statement.says(_PART)) or not figure.context.data.whole:
            continue
        members = set(rows)
        named = [own for naming in namings if (own := naming.rows & members) and (own != members or len(rows) == 1)]
        chosen = frozenset(rows).intersection(*named) or frozenset().union(*named)
        counted = rows[0].cut_off or _counted(rows, noun)
        score = 1.0 + 4 * counted + len(named) - (not rows[0].cut_off and _has_unknown_qualifier(figure, rows)) * 9
        if score <= 0:
            continue
        if figure.unit == "%":
            if not rows[0].cut_off and counted and named:
                yield Formula(score, len(chosen) / len(rows), "count", f"{len(chosen)} of {len(rows)} rows", ())
            continue
        if len(rows) > 1 and (counted or (named and "count" in figure.operations)):
            yield Formula(score, len(chosen), "count", f"count of {len(chosen)} rows", ())
            if named and figure.is_whole:
                yield Formula(score, len(rows), "count", f"count of {len(rows)} rows", ())
        for label in {c.label for row in chosen for c in row.cells if c.label.required and c.label.required <= noun}:
            values = {cell.text for row in chosen for cell in row.under(label) if not cell.text[0].isdigit()}
            if len(values) > 1:
                yield Formula(score + 1, len(values), "count", f"count of {len(values)} different values", ())
