"""Overruling a sighted judge who disputes a statement."""

from types import SimpleNamespace

import pytest

import srcaudit
from tests.verifying.scripted_model import TestedServer, answers
from tests.verifying.test_model import CHARGE, PROOF, row
from tests.verifying.test_rulings import Scripted

DISPUTE = "That water damage closed the east wing is wrong."


def verified(second, rationale=DISPUTE, first=("supported", PROOF), **judge):
    def script(request):
        if "judge's best case" not in request.prompt:
            return answers(request.prompt, *first)
        return answers(request.prompt, *second) if second else "No idea."

    with TestedServer(script) as server:
        record = row(judge={"flagged": True, "rationale": rationale, **judge})
        audit = srcaudit.audit([record], verify=srcaudit.ModelVerifier(**server.options, log=None))
    return audit.records[0].verdict, [charge.code for charge in audit.records[0].charges], len(server.asked)


@pytest.mark.parametrize("judge", [{"saw": "source"}, {}])
@pytest.mark.parametrize(
    ("second", "verdict", "code"),
    [
        (("supported", PROOF), "artifact", "verifier-supported"),
        (("supported", "words that are not there"), "undecided", "quote-not-found"),
        (("contradicted", PROOF), "undecided", "readers-disagree"),
        (("unsure",), "undecided", "readers-disagree"),
        (None, "undecided", "readers-disagree"),
    ],
)
def test_it_takes_two_readings_that_agree(judge, second, verdict, code):
    assert verified(second, **judge) == (verdict, [code], 2)


def test_one_reading_cannot_drop_the_charge_either():
    assert verified(("contradicted", PROOF), first=("none",)) == ("undecided", ["readers-disagree"], 2)


def test_no_second_reading_is_paid_for_where_none_is_needed():
    assert verified(None, saw="reference") == ("artifact", ["verifier-supported"], 1)
    assert verified(None, CHARGE, saw="source") == ("artifact", ["verifier-supported"], 1)
    assert verified(None, first=("contradicted", PROOF)) == ("confirmed", ["verifier-contradicted"], 1)


@pytest.mark.parametrize(
    ("promise", "verdict", "code", "readings"),
    [(False, "undecided", "readers-disagree", [False]), (True, "artifact", "verifier-supported", [False, True])],
)
def test_a_users_verifier_overrules_a_sighted_judge_only_if_it_promises_second_readings(
    promise, verdict, code, readings
):
    scripted = Scripted("supported", PROOF)
    verifier = scripted if promise else SimpleNamespace(name="plain", verify=scripted.verify)
    audit = srcaudit.audit([row(judge={"flagged": True, "rationale": DISPUTE, "saw": "source"})], verify=verifier)
    assert (audit.records[0].verdict, audit.records[0].charges[0].code) == (verdict, code)
    assert [inquiry.second_reading for inquiry in scripted.asked] == readings
    assert audit.summary.verifier.failed == 0
