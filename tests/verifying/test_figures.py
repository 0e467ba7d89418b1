"""A verifier's formulas: what derives a figure, and what changes nothing."""

import json

import pytest

import srcaudit
from srcaudit import Answer, Figure, Verification
from srcaudit.reports.report import render
from srcaudit.verifying.formulas import parse

BOOKS = (
    "Balance sheet (in millions)\nInventories 1,210\nReceivables 930\nCash 2,700\nTotal current assets 4,840\n"
    "Sales were 5,000 in 2021 and 6,655 in 2024. The tax rate is 21%. The lease began on 31 August 2023 and runs for "
    "18 months. It was signed on 2 May 2023. The shift starts at 22:15 and ends at 06:45. The track is 13 miles long."
)
STOCK, TOTAL, CASH, OWED = "Inventories 1,210", "Total current assets 4,840", "Cash 2,700", "Receivables 930"
SALES, LEASE = "Sales were 5,000 in 2021 and 6,655 in 2024", "began on 31 August 2023 and runs for 18 months"


class Calculator:
    """Gives one formula for each figure, and the same answer to each charge."""

    name = "calculator"

    def __init__(self, formula, *quotes, answer="unsure"):
        self.formula, self.quotes, self.answer, self.asked = formula, quotes, answer, []

    def verify(self, inquiries):
        self.asked += inquiries
        return [
            Verification(
                charges=tuple(Answer(answer=self.answer, quotes=self.quotes) for _ in q.charges),
                figures=tuple(Figure(text, self.formula, self.quotes) for text in q.figures),
                saw_whole_source=True,
            )
            for q in inquiries
        ]


def figure(written, formula, quotes, **keywords):
    """The figure under the rules alone, and with the formula. Its sentence gives the rules nothing to go on."""
    output = f"The outcome is {written}."
    results = (srcaudit.check(output, BOOKS, verify=v, **keywords) for v in (None, Calculator(formula, *quotes)))
    return [result.mentions[-1] for result in results]


@pytest.mark.parametrize(
    ("written", "formula", "quotes"),
    [
        ("25%", "1210 / 4840 * 100", [STOCK, TOTAL]),
        ("25%", "$1,210 ÷ $4,840 = 25%", [STOCK, TOTAL, "words that are not there"]),
        ("75%", "(1 - 1210 / 4840) * 100", [STOCK, TOTAL]),
        ("0.75", "(4840 - 1210) / 4840", [STOCK, TOTAL]),
        ("$2.14 billion", "(1210 + 930) / 1000", [STOCK, OWED]),
        ("$2,140 million", "1210 + 930", [STOCK, OWED]),
        ("1,613.3", "(1210 + 930 + 2700) / 3", [STOCK, OWED, CASH]),
        ("-1,655", "5000 - 6655", [SALES]),
        ("10%", "((6655 / 5000) ^ (1 / 3) - 1) * 100", [SALES]),
        ("1,050", "5000 * 21%", [SALES, "The tax rate is 21%"]),
        ("88.3 days", "365 * 1210 / 5000", [STOCK, SALES]),
        ("41.8 km", "(13 + 13) * 1.609", ["is 13 miles long"]),
        ("28 February 2025", "2023-08-31 + 18 months", [LEASE]),
        ("121 days", "2023-08-31 - 2023-05-02", [LEASE, "signed on 2 May 2023"]),
        ("8.5 hours", "(06:45 - 22:15) / 60", ["starts at 22:15 and ends at 06:45"]),
    ],
)
def test_a_formula_on_quoted_operands_derives_its_figure(written, formula, quotes):
    before, after = figure(written, formula, quotes)
    assert before.status != "derived"
    assert (after.status, after.by, after.formula) == ("derived", "verifier", formula.partition(" =")[0])
    assert [BOOKS[place.start : place.end] for place in after.evidence] == [q for q in quotes if q in BOOKS]


@pytest.mark.parametrize(
    ("written", "formula", "quotes"),
    [
        ("26%", "1210 / 4840 * 100", [STOCK, TOTAL]),
        ("25.1%", "1210 / 4840 * 100", [STOCK, TOTAL]),
        ("0.25%", "1210 / 4840", [STOCK, TOTAL]),
        ("25%", "1210 / 4840 * 100", [STOCK]),
        ("25%", "1210 / 4840 * 100", []),
        ("30%", "1452 / 4840 * 100", ["Inventories 1,452", TOTAL]),
        ("30%", "1452 / 4840 * 100", [STOCK, TOTAL]),
        ("30%", "30", [STOCK, TOTAL]),
        ("1,310", "1210 + 100", [STOCK]),
        ("1,212", "1210 + 2", [STOCK, TOTAL]),
        ("2,420", "1210 * 2", [STOCK, TOTAL]),
        ("14,520", "1210 * 12", [STOCK]),
        ("84 days", "12 * 7", [STOCK]),
        ("$2,140 billion", "1210 + 930", [STOCK, OWED]),
        ("$2,140 billion", "(1210 + 930) * 1000", [STOCK, OWED]),
        ("$1,210 billion", "1210 + 930 - 930", [STOCK, OWED]),
        ("-1,655", "6655 - 5000", [SALES]),
        ("1 March 2025", "2023-08-31 + 18 months", [LEASE]),
        ("31 March 2025", "2023-08-31 + 19 months", [LEASE]),
        ("25%", "1210 / (4840 - 4840)", [STOCK, TOTAL]),
        ("25%", "4840 ^ 4840 ^ 4840", [TOTAL]),
        ("25%", "round(1210 / 4840 * 100)", [STOCK, TOTAL]),
        ("25%", "open('made', 'w') and 1210 / 4840 * 100", [STOCK, TOTAL]),
        ("25%", "(" * 150 + "1210", [STOCK]),
        ("25%", "", [STOCK, TOTAL]),
    ],
)
def test_anything_else_leaves_the_figure_as_it_was(written, formula, quotes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, after = figure(written, formula, quotes)
    assert (after, after.alarm or after.is_unchecked_figure, list(tmp_path.iterdir())) == (before, True, [])


@pytest.mark.parametrize("formula", ["1 // 2", "1 2", "()", "1(2)", "n", "1e3", "*1", "2023-13-45", "1 if 2 else 3"])
def test_only_arithmetic_is_parsed(formula):
    with pytest.raises(ValueError, match=r"arithmetic|month"):
        parse(formula)


def test_a_count_is_the_number_of_separate_quotes():
    names = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew", "Lime"]
    quotes = [f"{name} Lane flooded" for name in names]

    def status(*given):
        verifier = Calculator("13", *given)
        return srcaudit.check("Water reached 13 streets.", ". ".join(quotes), verify=verifier).mentions[0].status

    assert status(*quotes) == "derived"
    assert status(*quotes[:-1]) == status(*quotes[:-1], "Ash Lane") != "derived"


def test_an_operand_may_be_quoted_from_the_question():
    _, after = figure("20,570", "1210 * 17", [STOCK, "17 branches"], question="What would 17 branches hold?")
    assert after.status == "derived"


@pytest.mark.parametrize(
    ("output", "formula"),
    [("Revenue fell $37 million.", "449 - 412"), ("Revenue fell $37 million.", "412 - 449")],
)
def test_a_formula_does_not_turn_a_rise_into_a_fall(output, formula):
    source = "Revenue was $412 million in 2023 and $449 million in 2024."
    assert srcaudit.check(output, source, verify=Calculator(formula, source)).alarms


def test_a_formula_does_not_move_a_value_to_another_row():
    source = [{"name": "Ines Varga", "deals": 13}, {"name": "Tom Reed", "deals": 29}]
    for formula in "29", "29 + 13 - 13":
        verifier = Calculator(formula, "deals: 29", "deals: 13")
        assert srcaudit.check("Ines Varga had 29 deals.", source, verify=verifier).alarms
        assert verifier.asked[0].figures == ("29",)


QUICK = "The quick ratio is 0.75."
FORMULA = ("(4840 - 1210) / 4840", STOCK, TOTAL)


def audit(verifier, output=QUICK, **judge):
    return srcaudit.audit([{"id": "1", "output": output, "source": BOOKS, "judge": judge}], verify=verifier)


@pytest.mark.parametrize(
    ("judge", "answer", "verdict"),
    [
        ({"rationale": "9.75 is not supported by the source."}, "supported", "artifact"),
        ({"rationale": "9.75 is not supported by the source."}, "unsure", "undecided"),
        ({"rationale": "9.75 is not supported by the source."}, "unsupported", "confirmed"),
        ({"rationale": "The reference does not mention 9.75.", "saw": "reference"}, "unsure", "artifact"),
        ({}, "supported", "artifact"),
    ],
)
def test_a_false_alarm_no_longer_confirms_a_flag(judge, answer, verdict):
    def result(written, verifier):
        given = {key: text.replace("9.75", written) for key, text in judge.items()}
        return audit(verifier, f"The inventories end at {written}.", flagged=True, **given).records[0]

    assert result("0.75", None).verdict == "confirmed"
    assert result("0.75", Calculator(*FORMULA, answer=answer)).verdict == verdict
    assert result("0.85", Calculator(*FORMULA, answer=answer)) == result("0.85", None)


def test_an_absent_identifier_stays_absent():
    verifier = Calculator(*FORMULA, answer="supported")
    output, rationale = "Form TX-7731 has 0.75.", "TX-7731 and 0.75 are invented."
    (result,) = audit(verifier, output, flagged=True, rationale=rationale).records
    assert (result.verdict, [m.text for m in result.alarms], verifier.asked[0].figures) == (
        "confirmed",
        ["TX-7731"],
        ("0.75",),
    )


def test_the_figures_of_a_pass_are_settled_without_verify_passes():
    output = "The inventories end at 0.75."
    assert audit(None, output, flagged=False).records[0].verdict == "missed"
    made = audit(Calculator(*FORMULA), output, flagged=False)
    assert (made.records[0].verdict, made.summary.verifier.figures, made.summary.verifier.derived) == ("clean", 1, 1)


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_reports_show_the_formula_with_its_quotes(form):
    made = audit(Calculator(*FORMULA, answer="supported"), flagged=True, rationale="0.75 is not supported.")
    shown = render(made, form, everything=True)
    shown = json.dumps(json.loads(shown)["records"]) if form == "json" else shown.replace("\\", "")
    assert [text for text in FORMULA if text not in shown] == []
