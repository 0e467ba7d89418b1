"""`--verify-sample`: the draw, and the rate for the whole batch."""

import json
import random

import pytest

import srcaudit
from srcaudit import Answer, Doubt, Verification
from srcaudit.pipeline.sampling import Sample, allocate
from tests.verifying.scripted_model import TESTED, TestedServer, answers

SOURCE = "The museum shut its east wing after a flood."
RIGHT, WRONG = "The museum shut its east wing.", "The director resigned."


def rows(size=400):
    """A tenth are flagged. Half of the flags, and a ninth of the passes, are faulty: 15% in all."""
    return [
        {
            "id": str(n),
            "question": f"What is new in part {n}?",
            "output": WRONG if n % 20 == 0 or n % 10 == 1 else RIGHT,
            "source": SOURCE,
            "judge": {"flagged": n % 10 == 0},
        }
        for n in range(size)
    ]


class Oracle:
    name = "oracle"

    def __init__(self, fails=lambda inquiry: False):
        self.asked, self.fails = [], fails

    def reply(self, inquiry):
        wrong = inquiry.output == WRONG
        answer = Answer(answer="unsupported") if wrong else Answer(answer="supported", quotes=(SOURCE,))
        other = (Doubt(text=WRONG),) * (wrong and not inquiry.charges)
        return Verification(charges=(answer,) * len(inquiry.charges), other=other, saw_whole_source=True)

    def verify(self, inquiries):
        self.asked += [inquiry.id for inquiry in inquiries]
        return [Verification(error="down") if self.fails(q) else self.reply(q) for q in inquiries]


def sampled(records, size, verifier=None, **options):
    verifier = verifier or Oracle()
    return srcaudit.audit(records, verify=verifier, verify_sample=size, jobs=1, **options), set(verifier.asked)


def test_only_the_sample_is_verified_and_passes_are_in_it():
    audit, asked = sampled([*rows(), {"id": "bare", "output": WRONG}], 100)
    rate, plain = audit.summary.hallucination_rate.verified, srcaudit.audit(rows())
    assert (len(asked), sum(int(name) % 10 == 0 for name in asked)) == (100, 10)
    assert (rate.records, rate.sampled, rate.unsettled) == (400, 100, 0)
    assert rate.low < 0.15 < rate.high < rate.low + 0.2
    assert [r for r in audit.records[:400] if r.id not in asked] == [r for r in plain.records if r.id not in asked]
    assert sampled(rows(), 1000)[0].summary.hallucination_rate.verified.value == 0.15


def test_the_draw_follows_the_seed_and_not_the_order():
    drawn = sampled(rows(), 40)[1]
    assert drawn == sampled(rows()[::-1], 40)[1] != sampled(rows(), 40, seed=1)[1]
    assert drawn < sampled(rows(), 80)[1]


def test_failed_calls_widen_the_interval_and_are_no_passes():
    def rate(fails):
        return sampled(rows(), 100, Oracle(fails))[0].summary.hallucination_rate.verified

    whole, some, none = rate(lambda q: False), rate(lambda q: q.output == WRONG), rate(lambda q: True)
    assert (some.unsettled, some.faulty, some.low, some.high) == (whole.faulty, 0, 0, whole.high)
    assert (none.value, none.low, none.high) == (None, 0, 1)


def test_an_alarm_that_the_verifier_does_not_second_counts_but_may_be_false():
    records = [row | {"output": f"{RIGHT} See INV-1042."} if row["output"] == WRONG else row for row in rows(100)]
    rate = sampled(records, 100)[0].summary.hallucination_rate.verified
    assert (rate.value, rate.low) == (0.15, 0)


def test_an_output_with_several_judges_is_drawn_once():
    records = [{**row, "judge": None, "judges": {"a": row["judge"], "b": {"flagged": False}}} for row in rows(100)]
    rate = sampled(records, 100)[0].summary.hallucination_rate.verified
    assert (rate.records, rate.sampled, rate.value) == (100, 100, 0.15)


@pytest.mark.parametrize(
    ("total", "shares"), [(1, {"a": 1}), (3, {"a": 1, "b": 1, "c": 1}), (101, {"a": 90, "b": 10, "c": 1})]
)
def test_every_stratum_gets_a_record_and_the_rest_is_shared_in_proportion(total, shares):
    assert allocate({"a": 9000, "b": 1000, "c": 2}, total) == shares


@pytest.mark.parametrize("shares", [(0.0, 0.5), (0.01, 0.9), (0.3, 1.0)])
def test_the_interval_holds_the_true_rate_even_if_a_stratum_shows_no_fault(shares):
    rng, held, sizes = random.Random(0), 0, {"clean": 4500, "confirmed": 500}
    sample = Sample(200, 0)
    for at, verdict in enumerate(verdict for verdict, size in sizes.items() for _ in range(size)):
        sample.add(at, (srcaudit.Record(id=str(at), output=""), srcaudit.Result(id=str(at), verdict=verdict)))
    strata, chances = [one.stratum for one in sample.drawn()], dict(zip(sizes, shares, strict=True))
    for _ in range(300):
        rate = sample.rate((stratum, "fault" if rng.random() < chances[stratum] else "sound") for stratum in strata)
        held += rate.low <= 0.9 * shares[0] + 0.1 * shares[1] <= rate.high
    assert held >= 0.93 * 300


def test_the_reports_lead_with_the_rate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows(100)))
    given = ("audit", "in.jsonl", "--verify", "model", "--verify-sample", "20", "--seed", "3")
    assert cli(*given, "--dry-run").stdout.startswith(f"Dry run: {20 + TESTED} calls")
    with TestedServer(lambda r: answers(r.prompt, "supported", SOURCE)) as server:
        assert "Verified hallucination rate" in cli(*given, *server.arguments, "-o", "saved.json").stderr
    text = cli("report", "saved.json", "--format", "text").stdout
    assert text.startswith("Verified hallucination rate: 0.0% (95% interval 0.0% to")
    assert ("as good as the verifier" in " ".join(text.split()), text.endswith("|sample:20|seed:3\n")) == (True, True)
    assert cli("audit", "in.jsonl", "--verify-sample", "20").exit_code == 2


@pytest.mark.parametrize("options", [{"verify_sample": 5}, {"verify": Oracle(), "verify_sample": 0}])
def test_a_sample_needs_a_verifier_and_a_size(options):
    with pytest.raises(srcaudit.SrcauditError, match="sample"):
        srcaudit.audit(rows(3), **options)
