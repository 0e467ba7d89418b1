"""What a verifier's answers may and may not do to a charge."""

import pytest

import srcaudit
from srcaudit import Answer, Doubt, Verification

SOURCE = (
    "The museum shut its east wing after a flood ruined the floor. Repairs cost $48,000 and took nine weeks. "
    "The gift shop sells maps for $12. Parking is behind the old brewery."
)
OUTPUT = "Water damage closed the east wing of the museum."
CHARGE = "The claim that water damage closed the east wing is not in the reference."
PROOF = "shut its east wing after a flood"


class Scripted:
    """Answers every charge alike, or by a function of the charge."""

    name = "scripted"
    gives_second_readings = True

    def __init__(self, answer="supported", *quotes, other=(), whole=True):
        self.answer = answer if callable(answer) else lambda charge: Answer(answer=answer, quotes=quotes)
        self.other, self.whole, self.asked = other, whole, []

    def verify(self, inquiries):
        self.asked += inquiries
        return [
            Verification(charges=tuple(map(self.answer, q.charges)), other=self.other, saw_whole_source=self.whole)
            for q in inquiries
        ]


def check(verifier, output=OUTPUT, rationale=CHARGE, source=SOURCE, flagged=True):
    return srcaudit.check(output, source, judge={"flagged": flagged, "rationale": rationale}, verify=verifier)


def test_the_rules_leave_the_example_open():
    assert check(None).verdict == "undecided"


@pytest.mark.parametrize(
    ("verifier", "verdict", "code"),
    [
        (Scripted("supported", PROOF), "artifact", "verifier-supported"),
        (Scripted("supported", "“Shut its East Wing, after a flood.”"), "artifact", "verifier-supported"),
        (Scripted("supported"), "undecided", "no-quote"),
        (Scripted("supported", "closed its east wing after a flood"), "undecided", "quote-not-found"),
        (Scripted("supported", PROOF, "the roof leaked for years"), "undecided", "quote-not-found"),
        (Scripted("supported", OUTPUT), "undecided", "quote-not-found"),
        (Scripted("supported", "..."), "undecided", "quote-not-found"),
        (Scripted("supported", "east wing", "flood"), "undecided", "quote-too-short"),
        (Scripted("supported", "Parking is behind the old brewery"), "undecided", "quote-off-topic"),
        (Scripted("contradicted", PROOF), "confirmed", "verifier-contradicted"),
        (Scripted("contradicted", "the wing never closed"), "undecided", "quote-not-found"),
        (Scripted("contradicted"), "undecided", "no-quote"),
        (Scripted("unsupported"), "confirmed", "verifier-unsupported"),
        (Scripted("unsupported", whole=False), "undecided", "not-in-passages"),
        (Scripted("unsure", PROOF), "undecided", "verifier-unsure"),
    ],
)
def test_an_answer_counts_as_far_as_its_evidence_goes(verifier, verdict, code):
    result = check(verifier)
    assert (result.verdict, {(c.code, c.by) for c in result.charges}) == (verdict, {(code, "verifier")})


def test_a_quote_becomes_evidence_with_a_span():
    (evidence,) = check(Scripted("supported", PROOF.upper())).charges[0].evidence
    assert SOURCE[evidence.start : evidence.end] == evidence.text == PROOF


@pytest.mark.parametrize("quote", ["OutdoorSeating: true", '"OutdoorSeating": true'])
@pytest.mark.parametrize("source", [{"features": {"OutdoorSeating": True}}, '{"features": {"OutdoorSeating": true}}'])
def test_a_field_of_a_json_source_can_be_quoted(source, quote):
    result = check(Scripted("supported", quote), "You can dine outdoors.", "Dining outdoors is wrong.", source)
    assert (result.verdict, result.charges[0].evidence[0].path) == ("artifact", "features.OutdoorSeating")


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("Net sales 34,229 35,355", True),
        ("Net sales 35,355", False),
        ("Net sales 34,229 35", False),
        ("Net sales €34,229", False),
    ],
)
def test_a_row_may_be_quoted_without_its_currency_signs(quote, found):
    verifier = Scripted("unsure")
    check(verifier, source="Year\n2022\n2021\nNet sales\n$\n34,229\n$\n35,355\nCost of sales\n19,232\n18,795")
    assert bool(verifier.asked[0].source.find(quote)) == found


def test_a_null_field_proves_nothing():
    source = {"name": "Ora", "free_wifi_offered": None}
    result = check(
        Scripted("supported", "free_wifi_offered: null"), "No wifi is offered.", "The wifi is wrong.", source
    )
    assert result.charges[0].code == "quote-is-null"


@pytest.mark.parametrize(
    "source",
    [
        {"a": {"name": "Ora", "hours": [{"day": "Mon", "open": 9}, {"day": "Tue", "open": 10}]}, "tags": ["x y", "z"]},
        "city,people\nOslo,709000\nBergen,291000\n",
        [{"id": "d1", "text": "First one here.\nSecond line.", "title": "One"}, "Plain text."],
    ],
)
def test_whatever_a_verifier_is_shown_can_be_quoted(source):
    verifier = Scripted("unsure")
    check(verifier, source=source)
    text = verifier.asked[0].source
    for document in text.whole(1000):
        lines = [line for line in document.content.splitlines() if not line.endswith(":")]
        assert [quote for quote in (*lines, document.content) if not text.find(quote)] == []
    assert text.whole(10) is None


@pytest.mark.parametrize(
    ("output", "rationale"),
    [
        ("Repairs cost $52,000.", "The cost of the repairs is wrong."),
        ("Repairs cost $52,000.", "This is made up."),
        ("Repairs cost $52,000.", "$52,000 is not in the reference."),
        ("Repairs cost $52,000.", ""),
        ("Repairs cost $12.", "The repairs did not cost $12."),
        ("Repairs cost $12.", ""),
        ("Repairs were filed as JOB-7731.", "How the repairs were filed is made up."),
    ],
)
def test_a_real_quote_does_not_clear_a_wrong_value(output, rationale):
    result = check(Scripted("supported", "Repairs cost $48,000 and took nine weeks"), output, rationale)
    assert result.verdict in ("confirmed", "undecided")
    assert "refuted" not in {charge.status for charge in result.charges}


def test_a_flag_without_a_rationale_accuses_the_whole_output():
    verifier = Scripted("supported", PROOF)
    (charge,) = check(verifier, rationale="").charges
    assert (charge.status, charge.span.start, charge.span.end) == ("refuted", 0, len(OUTPUT))
    assert check(Scripted("none"), rationale="").verdict == "undecided"
    assert check(Scripted("supported", "Parking is behind the old brewery"), rationale="").verdict == "undecided"


def test_what_is_no_accusation_is_dropped_and_clears_nothing():
    result = check(Scripted("none"))
    assert (result.verdict, result.charges) == ("undecided", ())


MIXED = {"output": f"{OUTPUT} See INV-1042.", "source": f"{SOURCE} The bill is INV-1042."}
MIXED["rationale"] = f"INV-1042 is not in the reference. {CHARGE}"


def test_a_reply_with_no_evidence_cannot_clear_a_flag_by_dropping_charges():
    def reads_one(charge):
        return Answer(answer="supported", quotes=("The bill is INV-1042",)) if "INV" in charge.text else none

    none = Answer(answer="none")
    assert check(None, **MIXED).verdict == check(Scripted("none"), **MIXED).verdict == "suspect"
    assert check(Scripted(reads_one), **MIXED).verdict == "artifact"


@pytest.mark.parametrize(
    ("verifier", "verdict", "by"),
    [
        (Scripted("unsure"), "artifact", "rules"),
        (Scripted("supported", "words that are not there"), "artifact", "rules"),
        (Scripted("unsupported"), "undecided", "verifier"),
        (Scripted("contradicted", "The bill is INV-1042"), "confirmed", "verifier"),
    ],
)
def test_a_verifier_may_reopen_what_the_rules_refuted(verifier, verdict, by):
    result = check(verifier, "See INV-1042.", "INV-1042 is not in the reference.", MIXED["source"])
    assert (result.verdict, result.charges[0].by) == (verdict, by)


@pytest.mark.parametrize("copied", ["the director resigned", "The director has resigned"])
def test_an_unsupported_statement_keeps_a_flag_and_makes_a_pass_missed(copied):
    output, verifier = f"{OUTPUT} The director resigned.", Scripted("supported", PROOF, other=[Doubt(text=copied)])
    result = check(verifier, output)
    (statement,) = result.unsupported
    assert result.verdict == "suspect"
    assert output[statement.start : statement.end] == statement.text
    assert statement.text.rstrip(".") == "The director resigned"
    assert check(verifier, output, "", flagged=False).verdict == "missed"


def test_a_doubt_that_cannot_be_placed_clears_nothing_and_raises_nothing():
    verifier = Scripted("supported", PROOF, other=[Doubt(text="Nothing like the output")])
    assert check(verifier).verdict == "undecided"
    assert check(verifier, rationale="", flagged=False).verdict == "clean"


@pytest.mark.parametrize(("answer", "verdict"), [("unsupported", "clean"), ("contradicted", "missed")])
def test_passages_prove_no_absence_in_a_pass(answer, verdict):
    verifier = Scripted(other=[Doubt(text=OUTPUT, answer=answer)], whole=False)
    assert check(verifier, rationale="", flagged=False).verdict == verdict


def test_a_source_that_was_not_all_read_proves_no_absence():
    judge = srcaudit.Judgement(flagged=True, rationale=CHARGE)
    record = srcaudit.Record(id="1", output=OUTPUT, source=SOURCE, judge=judge, unread=("an attached file",))
    assert srcaudit.audit([record], verify=Scripted("unsupported")).records[0].verdict == "undecided"


def row(number, flagged):
    judge = None if flagged is None else {"flagged": flagged, "rationale": CHARGE if flagged else ""}
    return {"id": str(number), "output": OUTPUT, "source": SOURCE, "judge": judge}


def test_which_records_are_asked_about():
    confirmed = row(3, True) | {"output": "See INV-9.", "judge": {"flagged": True}}
    rows = [row(0, True), row(1, False), row(2, None), confirmed, row(4, True) | {"source": None}]
    for passes, asked in (False, ["0"]), (True, ["0", "1", "2"]):
        verifier = Scripted("unsure")
        srcaudit.audit(rows, verify=verifier, verify_passes=passes)
        assert [inquiry.id for inquiry in verifier.asked] == asked


def test_results_stream_in_order_and_do_not_wait_for_the_whole_input():
    read = []
    rows = (read.append(number) or row(number, number % 2 == 0) for number in range(6000))
    stream = srcaudit.Auditor(verify=Scripted("supported", PROOF), jobs=1).stream(rows)
    first = [next(stream) for _ in range(300)]
    assert [(r.id, r.verdict) for r in first] == [(str(n), "clean" if n % 2 else "artifact") for n in range(300)]
    assert len(read) < 6000


def test_the_pool_changes_nothing():
    rows = [row(number, number % 50 == 0) for number in range(2400)]
    one, two = (srcaudit.audit(rows, verify=Scripted("supported", PROOF), jobs=jobs) for jobs in (1, 2))
    assert one == two
    assert (one.summary.verifier.cleared, one.summary.verdicts["artifact"]) == (48, 48)
    assert one.signature.endswith("|verifier:scripted")


@pytest.mark.parametrize(
    "reply",
    [Verification(), Verification(error="no luck"), Verification(charges=(Answer(answer="yes", quotes=(PROOF,)),))],
)
def test_a_reply_that_does_not_fit_changes_nothing_and_is_counted(reply):
    verifier = Scripted()
    verifier.verify = lambda inquiries: [reply] * len(inquiries)
    audit = srcaudit.audit([row(0, True)], verify=verifier)
    assert audit.records == srcaudit.audit([row(0, True)]).records
    assert (audit.summary.verifier.failed, audit.summary.verifier.left) == (1, 1)


def test_a_name_is_no_verifier():
    with pytest.raises(srcaudit.SrcauditError, match="ModelVerifier"):
        srcaudit.audit([row(0, True)], verify="model")


@pytest.mark.parametrize(("saw", "readings"), [("source", [False, True]), ("reference", [False])])
def test_a_verifier_is_told_when_to_make_the_judges_case(saw, readings):
    judge = {"flagged": True, "rationale": "That water damage closed the east wing is wrong.", "saw": saw}
    verifier = Scripted("supported", PROOF)
    assert srcaudit.check(OUTPUT, SOURCE, judge=judge, verify=verifier).verdict == "artifact"
    assert [inquiry.second_reading for inquiry in verifier.asked] == readings
