"""JUnit XML, which CI servers show as tests.

In JUnit, a test is a record of `audit`, a check of `gate`, or a `--require` rule of `calibrate`. A record fails if it
has a finding or is `suspect`; with `--fail-on`, only if it has that verdict. What could not be tested is skipped.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from srcaudit.display import printable, shorten
from srcaudit.model.results import Audit, Result
from srcaudit.reports.findings import MEANINGS
from srcaudit.reports.outlines.calibration import measured
from srcaudit.reports.text.diagnostics import Painter
from srcaudit.tracking.findings import all_findings
from srcaudit.trust.results.calibration import Calibration, Calibrations, PairwiseCalibration, Requirement
from srcaudit.trust.results.gate import Check, Gate
from srcaudit.trust.results.ranking import Ranking

_IN_FULL = 3
"""A record's further findings get a line each, since CI servers limit the size of a report."""
_NOT_XML = re.compile("[\ufffe\uffff]")


class _Case(NamedTuple):
    name: str
    outcome: Literal["failure", "skipped"] | None
    kind: str
    message: str
    detail: str = ""


def _line(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))


def _is_at_fault(result: Result, has_findings: bool) -> bool:
    """Under a policy, a check fails here exactly when it does on the command line."""
    return not result.ok if result.policy else has_findings or result.verdict in ("suspect", "confirmed", "missed")


def _record(result: Result, fail_on: Collection[str], accepted: bool) -> _Case:
    found, painter = all_findings(result), Painter(colour=False)
    detail = [painter.finding(result, finding, printable(result.origin)) for finding in found[:_IN_FULL]]
    if rest := found[_IN_FULL:]:
        detail.append("\n".join(f"{finding.rule}: {finding.message}" for finding in rest))
    message = f"{result.verdict}: {found[0].message if found else MEANINGS[result.verdict]}"
    message += f", and {len(found) - 1:,} more" if len(found) > 1 else ""
    error = result.judge and result.judge.error
    if not accepted and (result.verdict in fail_on if fail_on else _is_at_fault(result, bool(found))):
        said = result.judge and (error or result.judge.rationale)
        detail += [f"The judge: {shorten(said, 2000)}"] if said else []
        return _Case(result.id, "failure", result.verdict, message, "\n\n".join(detail))
    if error or not result.has_source:
        reason = f"the judge failed: {shorten(error, 200)}" if error else MEANINGS["unchecked"]
        return _Case(result.id, "skipped", result.verdict, reason)
    return _Case(result.id, None, result.verdict, message, "\n\n".join(detail))


def _check(check: Check) -> _Case:
    if check.status == "passed":
        return _Case(check.name, None, check.status, check.finding, check.finding)
    outcome: Literal["failure", "skipped"] = "skipped" if check.status == "untested" else "failure"
    return _Case(check.name, outcome, check.status, check.finding, check.remedy or "")


def _requirement(requirement: Requirement) -> _Case:
    message = f"the figure is {measured(requirement)}"
    return _Case(requirement.rule, None if requirement.met else "failure", "not met", message, message)


def _suite(command: str, signature: str, cases: Iterable[_Case]) -> str:
    name, root = f"srcaudit.{command}", Element("testsuites")
    suite = SubElement(root, "testsuite")
    SubElement(SubElement(suite, "properties"), "property", name="signature", value=_line(signature))
    outcomes: Counter[str | None] = Counter()
    for case in cases:
        outcomes[case.outcome] += 1
        test = SubElement(suite, "testcase", classname=name, name=_line(case.name))
        if case.outcome or case.detail:
            said = {"message": _line(case.message)} if case.outcome else {}
            said |= {"type": case.kind} if case.outcome == "failure" else {}
            body = SubElement(test, case.outcome or "system-out", said)
            body.text = "\n".join(map(_line, case.detail.split("\n")))
    totals = {"name": name, "tests": str(outcomes.total()), "failures": str(outcomes["failure"]), "errors": "0"}
    root.attrib, suite.attrib = totals, totals | {"skipped": str(outcomes["skipped"])}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _of(judge: str | None, case: _Case) -> _Case:
    return case if judge is None else case._replace(name=f"{case.name} ({judge})")


def render(
    result: Audit | Gate | Ranking | Calibration | Calibrations | PairwiseCalibration, fail_on: Collection[str] = ()
) -> str:
    """A test for each record, check or stated limit.

    A record fails if its verdict is in `fail_on`; without that, if it has a finding or a verdict that says so. With a
    baseline, it must also have a finding that is new.
    """
    if isinstance(result, Audit):
        new = {entry.id for entry in result.baseline.new} if result.baseline else None
        cases = (_of(r.judge_name, _record(r, fail_on, new is not None and r.id not in new)) for r in result.records)
        return _suite("audit", result.signature, cases)
    if isinstance(result, Gate):
        return _suite("gate", result.signature, map(_check, result.checks))
    if isinstance(result, Ranking):
        checks = (_of(judge.name, _check(check)) for judge in result.judges for check in judge.gate.checks)
        return _suite("gate", result.signature, checks)
    if isinstance(result, Calibrations):
        rules = (_of(name, _requirement(rule)) for name, own in result.judges.items() for rule in own.requirements)
        return _suite("calibrate", result.signature, rules)
    return _suite("calibrate", result.signature, map(_requirement, result.requirements))
