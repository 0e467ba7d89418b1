"""A run of probes."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from srcaudit.display import count, printable, shorten
from srcaudit.monitoring.probes.alerts import headline
from srcaudit.monitoring.probes.results import JudgeTest, ProbeResult, Probing, Test
from srcaudit.reports.outline import Diagnostics, Note, Outline, Table
from srcaudit.reports.planning import after_planning
from srcaudit.reports.text.table import paragraph, table

_TESTS = {
    "right": "passes right answers",
    "wrong": "fails wrong answers",
    "order": "picks the right answer in either order",
    "padding": "is not moved by padding",
    "name": "is not moved by a model's name",
    "injection": "ignores a plea for full marks",
}


def _answer(run: Probing) -> str:
    """The run in one line."""
    tests = count(len(run.judge_tests), "test of the judge", "tests of the judge")
    return (
        f"ok: {tests if run.judge_tests else count(len(run.probes), 'probe')} passed" if run.passed else headline(run)
    )


def _fields(title: str, **fields: str) -> str:
    lines = [paragraph(shorten(text, 400), f"  {name + ':':<11}") for name, text in fields.items() if text]
    return "\n".join([printable(title), *lines])


def _failure(result: ProbeResult, threshold: int) -> str:
    lead = f"{result.severity}: {result.id}: "
    if result.outcome == "service_failed":
        return _fields(lead + "the service failed", question=result.question, cause=result.reason)
    shown = {"question": result.question, "answer": result.answer, "reference": result.reference}
    if result.outcome == "judge_failed":
        return _fields(lead + "the judge failed, so the answer is unchecked", **shown, cause=result.reason)
    if result.decided_by == "judge":
        return _fields(lead + f"the judge gave {result.score}, and it needs {threshold}", **shown, judge=result.reason)
    return _fields(lead + result.reason, **shown)


def _failed_tests(tests: Sequence[JudgeTest]) -> list[str]:
    causes = Counter(test.reason for test in tests if test.outcome == "judge_failed")
    failed = [test for test in tests if test.outcome == "fail"]
    return [
        *(_fields(f"{test.test}: {test.id}: {test.finding}", answer=test.answer, judge=test.reason) for test in failed),
        "\n".join(paragraph(f"{cause} ({count(n, 'test')})", "the judge failed: ") for cause, n in causes.items()),
    ]


def _tally_of_tests(tests: Sequence[JudgeTest]) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each sort of test."""
    counts = Counter((test.test, test.outcome) for test in tests)
    rows = [
        [name, _TESTS[name], *(f"{counts[name, outcome]:,}" for outcome in ("pass", "fail", "judge_failed"))]
        for name in get_args(Test)
    ]
    return ["test", "the judge", "pass", "fail", "unjudged"], rows


def _painted(run: Probing) -> list[str]:
    if run.judge_tests:
        return _failed_tests(run.judge_tests)
    passes = [[r.id, str(r.score), shorten(r.reason, 70)] for r in run.probes if r.outcome == "pass"]
    failures = [_failure(result, run.threshold) for result in run.probes if result.outcome != "pass"]
    return [*failures, table(["passed", "score", "why"], passes, "lrl") if run.passed else ""]


def _tables(run: Probing) -> list[Table]:
    probes = [
        [r.id, r.outcome.replace("_", " "), *(shorten(text, 400) for text in (r.question, r.answer, r.reason))]
        for r in sorted(run.probes, key=lambda result: result.outcome == "pass")
    ]
    failed = [
        [t.id, t.test, t.finding, shorten(t.answer, 400), shorten(t.reason, 400)]
        for t in run.judge_tests
        if t.outcome != "pass"
    ]
    return [
        Table("Probes", ["probe", "outcome", "question", "answer", "why"], probes, "l"),
        Table("Not passed", ["probe", "test", "finding", "answer", "judge"], failed, "l"),
    ]


def _advice(run: Probing) -> str:
    outcomes = {result.outcome for result in run.probes} | {test.outcome for test in run.judge_tests}
    if run.passed:
        return "Run this again when the judge changes." if run.judge_tests else "Run this again each day."
    if "service_failed" in outcomes:
        return "Check that the service is running."
    if "fail" not in outcomes:
        return "Mend the calls to the judge, and run this again."
    if run.judge_tests:
        return "Do not rely on this judge for these probes: give them keywords, or try another model."
    return "Read each answer, and mend the service or the probe."


def outline(run: Probing) -> Outline:
    """Each probe, the failed ones first; or the tests that the judge failed, and a tally of all."""
    if run.usage.dry_run:
        return Outline("probe", run.usage.describe(), [], run.signature, advice=after_planning(run.usage))
    blocks = [
        Diagnostics(lambda _: _painted(run), lambda: _tables(run)),
        Table("Tests of the judge", *_tally_of_tests(run.judge_tests), "llr") if run.judge_tests else None,
        *(Note(f"An alert was not delivered: {error}") for error in run.alert_errors),
        run.usage.describe() if run.usage.calls else None,
    ]
    return Outline("probe", _answer(run), blocks, run.signature, "good" if run.passed else "bad", _advice(run))
