"""Samples and second readings where each output has several judges."""

import json

import pytest

import srcaudit
from tests.verifying.scripted_model import TESTED, TestedServer, answers
from tests.verifying.test_batch_files import answered
from tests.verifying.test_model import CHARGE, PROOF, flat, row
from tests.verifying.test_rulings import Scripted
from tests.verifying.test_second_reading import DISPUTE

PASSES = {"flagged": False}
BLIND = {"flagged": True, "rationale": CHARGE, "saw": "reference"}
SIGHTED = {"flagged": True, "rationale": DISPUTE, "saw": "source"}


def rows(number, **judges):
    return [{k: v for k, v in row(f"r{n}", judges=judges).items() if k != "judge"} for n in range(number)]


def verified(records, first="supported", second="supported", **options):
    def script(request):
        return answers(request.prompt, second if "judge's best case" in request.prompt else first, PROOF)

    with TestedServer(script) as server:
        verifier = srcaudit.ModelVerifier(**server.options, log=None)
        return srcaudit.audit(records, verify=verifier, **options), len(server.asked)


@pytest.mark.parametrize(
    ("answer", "verdict", "faulty"), [("supported", "artifact", 0), ("unsupported", "confirmed", 5)]
)
def test_a_drawn_output_is_verified_for_each_judge_in_one_call(answer, verdict, faulty):
    audit, calls = verified(rows(20, lax=PASSES, blind=BLIND), answer, verify_sample=5)
    rate = audit.summary.hallucination_rate.verified
    assert (calls, rate.records, rate.sampled, rate.faulty, rate.unsettled) == (5, 20, 5, faulty, 0)
    assert audit.judges["blind"].verdicts[verdict] == 5
    assert audit.of_judge("lax").summary.hallucination_rate.verified == rate


def test_the_order_of_the_judges_does_not_change_the_sample():
    def drawn(*names):
        records = rows(30)
        for number, record in enumerate(records):
            judges = {"lax": PASSES, "blind": PASSES if number % 10 else BLIND}
            record["judges"] = {name: judges[name] for name in names}
        srcaudit.audit(records, verify=(verifier := Scripted("supported", PROOF)), verify_sample=2)
        return sorted((len(inquiry.charges), inquiry.id) for inquiry in verifier.asked)

    assert drawn("lax", "blind") == drawn("blind", "lax")
    assert [charges for charges, _ in drawn("lax", "blind")] == [0, 1]


def test_a_charge_that_stays_open_under_any_judge_leaves_the_output_unsettled():
    audit, _ = verified(rows(4, lax=PASSES, sighted=SIGHTED), second="contradicted", verify_sample=4)
    assert audit.summary.hallucination_rate.verified.unsettled == 4


@pytest.mark.parametrize(("second", "verdict"), [("supported", "artifact"), ("contradicted", "undecided")])
def test_sighted_judges_share_one_second_reading(second, verdict):
    other = SIGHTED | {"rationale": "It is false that water damage closed the east wing."}
    audit, calls = verified(rows(1, blind=BLIND, one=SIGHTED, other=other), second=second)
    assert (calls, [result.verdict for result in audit.records]) == (2, ["artifact", verdict, verdict])


def test_no_batch_parts_the_judges_of_an_output():
    srcaudit.audit(rows(50, a=BLIND, b=BLIND, c=BLIND), verify=(verifier := Scripted("supported", PROOF)))
    assert len(verifier.asked) == 50


def test_a_sample_goes_through_batch_files_and_every_report_gives_its_rate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = rows(12, lax=PASSES, blind=BLIND, sighted=SIGHTED)
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    given = ("audit", "in.jsonl", "--verify", "model", "--model", "m", "--verify-sample", "3")
    assert cli(*given, "--batch-out", "out.jsonl").stdout.startswith(f"{2 * 3 + TESTED} calls written")
    (tmp_path / "results.jsonl").write_text("".join(answered(tmp_path / "out.jsonl")))
    cli(*given, "--batch-in", "results.jsonl", "-o", "saved.json")
    assert json.loads((tmp_path / "saved.json").read_text())["judges"]["sighted"]["verdicts"]["artifact"] == 3
    for options in [], ["--format", "markdown"], ["--format", "html"], ["--metric", "sighted"]:
        assert "from a random sample of 3 of the 12 outputs" in flat(cli("report", "saved.json", *options).stdout)
