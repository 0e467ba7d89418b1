"""`--corrected`, where a score is a share of claims, and in one direction."""

import json

import pytest

SOURCE = "Invoice INV-1042 was paid in full. Order ORD-77 has shipped."
PRESENT = {"text": "Invoice INV-1042 was paid in full.", "flagged": True}
ABSENT = {"text": "Ticket TCK-9 is closed.", "flagged": True}
PASSED = {"text": "Order ORD-77 has shipped.", "flagged": False}


def row(score, *claims):
    judge = {"flagged": any(claim["flagged"] for claim in claims), "score": score, "claims": claims}
    return {"output": " ".join(claim["text"] for claim in claims), "source": SOURCE, "judge": judge}


@pytest.fixture
def corrected(cli, tmp_path):
    def run(rows, field, *options):
        cli("audit", "-", "--corrected", tmp_path / "out.jsonl", *options, stdin="\n".join(map(json.dumps, rows)))
        return [json.loads(line).get(field, "no column") for line in (tmp_path / "out.jsonl").read_text().splitlines()]

    return run


def test_refuted_claims_count_as_supported(corrected):
    rows = [row(0.33, PRESENT, ABSENT, PASSED), row(0.5, PRESENT, PASSED), row(0.5, ABSENT, PASSED), row(1, PASSED)]
    assert corrected(rows, "corrected_score") == [2 / 3, 1, 0.5, 1]
    assert corrected(rows, "corrected_score", "--correct-only", "passes") == [0.33, 0.5, 0.5, 1]


def test_a_share_of_flagged_claims_falls(corrected):
    rows = [row(0.67, PRESENT, ABSENT, PASSED), row(0.5, PRESENT, PASSED), row(0, PASSED)]
    assert corrected(rows, "corrected_score") == [1 / 3, 0, 0]


def test_a_score_that_is_no_share_is_left_alone(corrected):
    assert corrected([row(2, PRESENT, PASSED), row(5, PASSED), row(1, PASSED)], "corrected_score") == ["no column"] * 3
    assert corrected([row(0.5, PRESENT, PASSED), row(1, PASSED), row(0.8, ABSENT)], "corrected_score") == [1, 1, None]


@pytest.mark.parametrize(
    ("options", "flags"),
    [([], [False, True]), (["--correct-only", "flags"], [False, False]), (["--correct-only", "passes"], [True, True])],
)
def test_one_direction(corrected, options, flags):
    assert corrected([row(0, PRESENT), row(1, ABSENT | {"flagged": False})], "corrected_flag", *options) == flags
