"""The files that a release wrote still open, whole."""

import json
from pathlib import Path

import pytest

import srcaudit
from srcaudit.files.serial import dumps
from srcaudit.llm.log import read_log
from srcaudit.reports import formats

STORED = Path(__file__).resolve().parents[2] / "fixtures" / "stored"
KINDS = [kind.replace("_", "-") for kind in formats.KINDS]
RESULTS = [path for kind in KINDS for path in sorted(STORED.glob(f"{kind}-*.json"))]


def lost(stored, opened, path=""):
    """The places where what was stored is missing or changed."""
    if isinstance(stored, dict) and isinstance(opened, dict):
        return [place for key in stored for place in lost(stored[key], opened.get(key, ...), f"{path}.{key}")]
    if isinstance(stored, list) and isinstance(opened, list) and len(stored) == len(opened):
        return [place for at, item in enumerate(stored) for place in lost(item, opened[at], f"{path}[{at}]")]
    return [] if stored == opened else [path]


def test_there_is_a_result_of_every_kind():
    assert [kind for kind in KINDS if STORED / f"{kind}-1.json" not in RESULTS] == []


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.name)
def test_a_result_opens_whole_and_renders(path):
    stored = json.loads(path.read_bytes())
    assert lost(stored, json.loads(srcaudit.report(path, "json"))) == []
    opened = srcaudit.load(path)
    assert path.name.startswith(formats.kind_of(opened).replace("_", "-") + "-")
    shown = stored.get("signature", "").partition("|")[0] or stored.get("path") or stored["mentions"][0]["text"]
    for form in ("text", "markdown", "html"):
        assert shown in srcaudit.report(path, form)


def test_an_audit_stands_in_for_its_records():
    assert srcaudit.gate(STORED / "audit-1-full.json").records == 3
    assert srcaudit.calibrate(STORED / "audit-1-full.json").reviewed == 3


def test_a_baseline_accepts_its_findings():
    match = srcaudit.audit(STORED.parent / "weekly/monday.jsonl", baseline=STORED / "baseline-1.json").baseline
    assert (match.accepted, match.new, match.stale) == (3, (), ())


def test_an_audit_is_compared_with_a_later_one():
    diff = srcaudit.diff(
        STORED / "audit-1.json", srcaudit.audit({"id": "r1", "output": "See ZZ-1042.", "source": "No."})
    )
    assert [finding.text for finding in diff.new_alarms] == ["ZZ-1042"]
    assert [finding.rule for finding in diff.fixed] == ["flagged-but-present"]


def test_the_gate_reads_a_calibration():
    gate = srcaudit.gate(
        STORED / "audit-1-full.json", calibration=STORED / "calibration-1.json", fingerprint=["prompt=v4"]
    )
    (check,) = (check for check in gate.checks if check.name == "calibration")
    assert "prompt was 'v3' and is 'v4'" in check.finding


def test_an_index_is_searched():
    result = srcaudit.check("INV-20417 for $18,450 was issued on March 4, 2025.", corpus=STORED / "index-1")
    assert [mention.status for mention in result.mentions] == ["present"] * 3


def test_a_log_opens_whole_and_is_sampled():
    path = STORED / "log-1.jsonl"
    stored = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert lost(stored, [json.loads(dumps(entry)) for entry in read_log(path)]) == []
    assert {record.id for record in srcaudit.sample_log(100, log=path)} == {entry["id"] for entry in stored}
