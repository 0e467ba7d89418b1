"""Text that makes careless patterns quadratic. A regression shows as a run that does not end."""

import pytest

import srcaudit

SIZE = 40_000
UNITS = [
    "7",
    "7 ",
    "1,",
    "1.",
    '"',
    '"a ',
    "'a ",
    "a",
    "a.",
    "a_",
    "a-",
    "A ",
    "[",
    "[1] ",
    "(",
    "`",
    "\n",
    "é",
    "中",
    "1=1+",
    "one ",
]


@pytest.mark.parametrize("unit", UNITS)
def test_awkward_text_is_read_to_its_end(unit):
    text = unit * (SIZE // len(unit))
    result = srcaudit.check(f"{text}\n\nSee INV-2041 and INV-2014.", f"{text}\n\nINV-2014 is paid.")
    assert [(m.text, m.status) for m in result.mentions[-2:]] == [("INV-2041", "absent"), ("INV-2014", "present")]


def test_lone_surrogates_do_not_stop_a_check():
    assert srcaudit.check("\ud800 INV-7", "INV-7 \udfff").mentions[0].status == "present"


@pytest.mark.parametrize("output", ["The total is 9e999 in all.", "It is due by 3 May 2026."])
@pytest.mark.parametrize("months", [1e300, "9e999"])
def test_no_formula_overflows(output, months):
    assert srcaudit.check(output, source={"start": "1 January 2020", "term_months": months}).mentions


@pytest.mark.parametrize("huge", ["31e98", "9" * 39, "1e999"])
def test_a_number_beyond_decimal_precision_is_only_a_number(huge):
    source = [{"name": "Ann", "opens": "3 pm", "deals": huge}, {"name": "Bo", "opens": "4 pm", "deals": 4}]
    assert srcaudit.check(f"It was {huge} mm.", source="It was 12 mm.").alarms
    judge = {"flagged": True, "rationale": "3 pm is not supported."}
    for given in (source, f"Ann had {huge} deals at 3 pm."):
        audit = srcaudit.audit([{"output": f"Ann had {huge} deals at 3 pm.", "source": given, "judge": judge}])
        assert not audit.records[0].alarms
