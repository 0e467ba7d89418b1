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
