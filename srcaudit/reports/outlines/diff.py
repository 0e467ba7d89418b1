"""What changed between two audits."""

from collections import defaultdict
from collections.abc import Sequence

from srcaudit.display import count, printable, share, shorten
from srcaudit.reports.outline import Note, Outline, Table, Tone
from srcaudit.tracking.results import Diff, DiffFinding, PairedChange, Rise
from srcaudit.trust.wording import p_text, rate_text

_ROWS = 10
_NAMES = 3
_BEYOND_CHANCE = 0.05


def _is_void(diff: Diff) -> bool:
    return diff.rise is not None and not diff.rise.new.total and not diff.failed


def _nothing_compared(diff: Diff) -> str:
    """Why the runs could not be compared at all, if so."""
    if _is_void(diff):
        return "no output of the new run could be checked"
    if diff.fail_on == "rise" and diff.rise and not diff.rise.old.total:
        return "no output of the old run could be checked"
    if not diff.looked_up and not (diff.new or diff.fixed or diff.changed):
        return "no output of the new run cites anything that could be looked up"
    return ""


def _headline(diff: Diff) -> str:
    if not (diff.new or diff.fixed or diff.changed):
        return "No finding is new or fixed, and no verdict changed."
    alarms = len(diff.new_alarms)
    lead = count(alarms, "new alarm") if alarms else "No new alarm"
    lead += f" among {count(len(diff.new), 'new finding')}" * (len(diff.new) > alarms)
    return f"{lead}; {count(len(diff.fixed), 'finding')} fixed; {count(len(diff.changed), 'verdict')} changed."


def _rise_headline(diff: Diff, rise: Rise) -> str:
    old, new = (f"the run {printable(name)}" for name in diff.runs) if diff.runs else ("the old run", "the new run")
    if rise.rose:
        apart = " They share no record, so their questions may explain that." * (not diff.matched)
        return f"Worse: {new} has more faulty outputs than {old}, beyond chance.{apart}"
    lead = "Too few records to tell" if rise.too_small else "No rise beyond chance"
    return f"{lead}: nothing shows that {new} is worse than {old}."


def _rise_line(rise: Rise) -> str:
    paired = "" if not rise.pairs else f"{count(rise.pairs, 'pair')}, "
    line = (
        f"Outputs with an alarm or a missed fault: from {rate_text(rise.old)} to {rate_text(rise.new)}. "
        f"That is {'a' if rise.rose else 'no'} rise beyond chance ({paired}{p_text(rise.p_value)})."
    )
    if rise.noticeable and not (rise.rose or rise.too_small):
        line += f" A rise of about {rise.noticeable * 100:.0f} percentage points would show four times in five."
    if rise.left_out:
        line += f" Not counted, since the sources of both runs lack them: {', '.join(rise.left_out)}."
    return line


def size_warning(diff: Diff) -> str:
    """What to say where `--fail-on rise` passes a batch that could hardly fail."""
    if diff.fail_on != "rise" or not diff.rise or diff.rise.rose or not diff.rise.too_small:
        return ""
    if not (least := diff.rise.noticeable):
        return "The batch is too small to notice a rise from this rate with any confidence. Add records."
    return (
        f"The batch is too small to notice a rise of less than about {least * 100:.0f} percentage points. Add records."
    )


def _names(ids: Sequence[str], everything: bool) -> str:
    shown = ids if everything else ids[:_NAMES]
    more = f" and {len(ids) - len(shown):,} more" * (len(ids) > len(shown))
    return ", ".join(printable(name) for name in shown) + more


def _whose(record: str, judge: str | None) -> str:
    return printable(record) + (f" ({printable(judge)})" if judge else "")


def _records(diff: Diff, everything: bool) -> str:
    sides = {"new": diff.added, "old": diff.removed}
    only = [f"Only the {side} one has {_names(ids, everything)}." for side, ids in sides.items() if ids]
    return " ".join([f"The audits share {count(diff.matched, 'record')}.", *only])


def _paired(subject: str, change: PairedChange) -> str | None:
    if not change.pairs:
        return None
    if not change.gained and not change.lost:
        return f"{subject}: the same {share(change.old, change.pairs)}."
    reading = "That is beyond chance" if change.p_value <= _BEYOND_CHANCE else "Chance could explain that"
    return (
        f"{subject}: from {share(change.old, change.pairs)} to {change.new:,} ({change.new / change.pairs:.1%}), with "
        f"{change.gained:,} gained and {change.lost:,} lost. {reading} (paired test, {p_text(change.p_value)})."
    )


def _findings(title: str, found: Sequence[DiffFinding], short: int | None) -> Table:
    rows = []
    for finding in sorted(found, key=lambda finding: not finding.alarm):
        hint = f"; expected {finding.expected}" if finding.expected else f"; closest is {finding.closest}"
        message = finding.message + shorten(hint, 80) * bool(finding.expected or finding.closest)
        rows.append([_whose(finding.id, finding.judge_name), finding.rule, message, finding.excerpt])
    return Table(f"{title} ({len(found):,})", ["record", "rule", "finding", "output"], rows, "l", short=short)


def _verdicts(diff: Diff, everything: bool, *, folded: bool) -> list[Table]:
    """Each change of verdict with its first records; and for a page to unfold, all of them."""
    moved = defaultdict(list)
    for change in diff.changed:
        moved[change.old, change.new].append(_whose(change.id, change.judge_name))
    changes = sorted(moved.items(), key=lambda item: (-len(item[1]), item[0]))
    rows = [[old, new, f"{len(ids):,}", _names(ids, everything)] for (old, new), ids in changes]
    cut = not everything and any(len(ids) > _NAMES for ids in moved.values())
    title, caption = f"Changed verdicts ({len(diff.changed):,})", "--all names every record." * cut
    each = [[name, old, new] for (old, new), ids in changes for name in ids if cut]
    return [
        Table(title, ["old", "new", "records", "ids"], rows, "llrl", caption, short=0 if folded else None),
        Table("Each changed verdict", ["record", "old", "new"], each, "l", short=0),
    ]


def _unshared(diff: Diff, everything: bool) -> Table:
    """For a page to unfold, the records of one audit alone, where the sentence about them names only some."""
    sides = {"new": diff.added, "old": diff.removed}
    rows = [[name, side] for side, ids in sides.items() if len(ids) > _NAMES and not everything for name in ids]
    return Table("Records of one audit alone", ["record", "audit"], rows, "l", short=0)


def _advice(diff: Diff, rise: Rise | None) -> str:
    if _is_void(diff) or (diff.rise and not diff.rise.old.total):
        return "Give both runs their sources, with --corpus or --map."
    if _nothing_compared(diff):
        return "To compare claims in prose, audit both runs with --verify."
    if rise and rise.rose:
        return "Read the new findings, alarms first."
    if rise and rise.too_small:
        return "Add records before you rely on this check."
    if diff.new_alarms and not rise:
        return "Fix each new alarm. If every run writes new answers, use --fail-on rise instead."
    if not (rise or diff.matched):
        return "The audits share no record, so give both the same ids, or use --fail-on rise."
    if diff.warnings:
        return "Read the notes first: the runs differ in more than their outputs."
    return "Keep the new run, to compare the next one with."


def outline(diff: Diff, *, everything: bool = False) -> Outline:
    """The warnings, the tests and the findings, alarms first. Short reports list the first, unless `everything`."""
    rise = diff.rise if diff.fail_on == "rise" else None
    judges = diff.judges or {"the judge": diff.flags}
    warnings = list(filter(None, [size_warning(diff), *diff.warnings]))
    # Regenerated answers bring new findings by chance, so these are folded unless they explain a failure.
    listed = everything or not rise or rise.rose
    rows = None if everything else _ROWS
    blocks = [
        _rise_line(rise) if rise else None,
        *map(Note, warnings),
        f"The old run is {diff.runs[0]}, and the new one {diff.runs[1]}." if diff.runs and not rise else None,
        _records(diff, everything),
        *(_paired(f"Outputs that {name} flagged", flags) for name, flags in judges.items()),
        None if rise else _paired("Outputs with an alarm", diff.alarms),
        _headline(diff) + " --all lists the findings." * (not listed and bool(diff.new or diff.fixed))
        if rise
        else None,
        _findings("New", diff.new, rows if listed else 0),
        _findings("Fixed", diff.fixed, rows if everything or not rise else 0),
        *_verdicts(diff, everything, folded=bool(rise) and not everything),
        _unshared(diff, everything),
    ]
    doubtful = warnings or _nothing_compared(diff) or not (rise or diff.matched)
    tone: Tone = "bad" if diff.failed else "unsure" if doubtful else "good"
    headline = _rise_headline(diff, rise) if rise else _headline(diff)
    if cause := _nothing_compared(diff):
        headline = f"Nothing was compared: {cause}."
    return Outline("diff", headline, blocks, diff.signature, tone, _advice(diff, rise))
