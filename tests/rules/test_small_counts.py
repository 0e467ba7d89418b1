"""Counts in words that are no mentions until a cell disagrees."""

import pytest

import srcaudit

ORDERS = [
    {"customer": "Ines Varga", "chairs": 4, "tables": 2, "lamps": 1},
    {"customer": "Bo Lind", "chairs": 6, "tables": 1, "lamps": 2},
]


def alarms(output):
    return [(alarm.text, alarm.expected.text) for alarm in srcaudit.check(output, ORDERS).alarms]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Ines Varga ordered 4 chairs and one table.", [("one", "2")]),
        ("Ines Varga ordered 4 chairs, a table and a lamp.", [("a table", "2")]),
        ("Ines Varga ordered 4 chairs and a pair of lamps.", [("a pair of lamps", "1")]),
        ("Bo Lind ordered 6 chairs, a table and a pair of lamps.", []),
    ],
)
def test_a_small_count_is_held_against_its_cell(output, expected):
    assert alarms(output) == expected


@pytest.mark.parametrize("output", ["Ines Varga ordered a table.", "Ines Varga ordered 4 chairs for a table."])
def test_an_article_outside_a_list_of_counts_counts_nothing(output):
    assert alarms(output) == []


def test_a_report_says_that_the_count_differs():
    audit = srcaudit.audit([{"output": "Ines Varga ordered 4 chairs and a table.", "source": ORDERS}])
    assert "a table is not the count that the source gives" in srcaudit.report(audit, format="text")


@pytest.mark.parametrize("said", ["It stays warm for five days.", "It stays warm over five days."])
def test_a_period_in_words_is_not_worked_out_from_bare_cells(said):
    source = [{"day": "Monday", "warm": 23}, {"day": "Tuesday", "warm": 28}]
    assert [m.status for m in srcaudit.check(said, source).mentions] == ["unchecked"]
