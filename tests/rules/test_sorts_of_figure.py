"""A figure is worked out only from figures of its own sort, and only where the output says so."""

import pytest

import srcaudit


def mention(source, output, written, **given):
    return next(m for m in srcaudit.check(output, source, **given).mentions if m.text == written)


@pytest.mark.parametrize(
    ("source", "output", "written", "code"),
    [
        ("The bridge spans 340 m.", "It is about 1,115 feet long.", "1,115 feet", "worked-out"),
        ("The bridge spans 340 m.", "It is about 1,315 feet long.", "1,315 feet", "absent"),
        ("They bought 4 chairs for $310.", "The chairs cost $314 in total.", "$314", "absent"),
        (
            "Return on funds %\nFlexibles 11,154 2,029  12.8\nRigid 3,540 265  7.5",
            "Flexibles made 12.8%.",
            "12.8%",
            "terse-spelling",
        ),
        (
            "(in millions) Assets 57,517 Funds held 36,357",
            "| Item | Amount ($M) |\n|---|---|\n| Own assets ($57,517M − $36,357M) | $21,160 |",
            "$21,160",
            "worked-out",
        ),
        ("Give ten (10) business days' notice.", "Give 10 calendar days' notice.", "10 calendar days", "absent"),
        ("Give ten (10) business days' notice.", "Give 10 working days' notice.", "10 working days", "present"),
        ("12 pallets at 450 kg each", "That is 5.4 tonnes in total.", "5.4 tonnes", "worked-out"),
        ("Weight 70 kg. Enoxaparin 1.5 mg/kg.", "Give enoxaparin 105 mg.", "105 mg", "worked-out"),
        ("Weight 70 kg. Enoxaparin 1 mg/kg.", "Give enoxaparin 70 mg.", "70 mg", "worked-out"),
        ("Weight 70 kg. Enoxaparin 1.5 mg/kg.", "Give enoxaparin 70 mg.", "70 mg", "absent"),
        ("Amoxicillin q8h.", "Take it every 8 hours.", "8 hours", "terse-spelling"),
        ("It negatively affected growth by 4.5%.", "It moved growth by -4.5%.", "-4.5%", "present"),
        ("Monthly rent = $1,640\nDeposit = $3,280", "The monthly rent is $3,280.", "$3,280", "misbound"),
        (
            "The mill is due €18,400 for rework and €2,640 for the delay.",
            "We can recover €21,040:\n\n- €18,400 for rework\n- €2,640 for the delay",
            "€21,040",
            "worked-out",
        ),
        (
            "The mill is due €18,400 for rework and €2,640 for the delay.",
            "We can recover €21,400:\n\n- €18,400 for rework\n- €2,640 for the delay",
            "€21,400",
            "absent",
        ),
    ],
)
def test_the_code_of_a_figure(source, output, written, code):
    assert mention(source, output, written).code == code


def test_a_length_of_time_is_no_evidence_for_a_count():
    source = "The firm has traded for 25 years."
    assert mention(source, "The firm has traded in 25 countries.", "25").weak
    assert not mention(source, "The firm has traded for 25 years.", "25 years").weak


def test_the_only_row_with_a_label_is_not_expected_of_another_named_row():
    rows = [{"name": "Harrow Mill", "recovered_eur": 3610}, {"name": "Korvenna", "status": "blocked"}]
    assert mention(rows, "We recovered €2,104 last week.", "€2,104").expected.text == "3610"
    assert mention(rows, "We recovered €2,104 from Korvenna.", "€2,104").expected is None


def test_the_nearest_label_says_which_date_is_meant():
    order = {"order": "ORD-5512", "ordered_on": "2026-03-02", "shipped_on": "2026-03-09"}
    judge = {"flagged": True, "rationale": '"2 March 2026" is not supported by the source.'}
    assert srcaudit.check("Order ORD-5512 shipped on 2 March 2026.", order, judge=judge).verdict != "artifact"
    assert srcaudit.check("ORD-5512 was ordered on 2 March 2026.", order, judge=judge).verdict == "artifact"
