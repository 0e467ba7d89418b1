import json
from pathlib import Path

import pytest

import srcaudit
from srcaudit.rules import checking
from srcaudit.search import memory

FIXTURES = Path(__file__).parents[2] / "fixtures"
CASES = [
    json.loads(line)
    for name in ("membership.jsonl", "membership_more.jsonl", "membership_kinds.jsonl")
    for line in (FIXTURES / name).read_text(encoding="utf-8").split("\n")
    if line
]


def mention(output, source, text, **given):
    (found,) = [m for m in srcaudit.check(output, source, **given).mentions if m.text == text]
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    start = case["output"].index(case["text"])
    end = start + len(case["text"])
    result = srcaudit.check(case["output"], case["source"])
    statuses = {m.status for m in result.mentions if m.start < end and start < m.end}
    said = next((s for s in ("absent", "derived", "present", "echoed", "unchecked") if s in statuses), "ignored")
    assert said == case["expect"]
    assert all(case["output"][m.start : m.end] == m.text for m in result.mentions)


@pytest.mark.parametrize("case", [case for case in CASES if "-k" in case["id"]], ids=lambda case: case["id"])
def test_postings_find_what_a_direct_search_does(case, monkeypatch):
    direct = srcaudit.check(case["output"], case["source"])
    monkeypatch.setattr(memory, "SMALL", 0)
    indexed = srcaudit.check(case["output"], case["source"])
    assert [m.status for m in indexed.mentions] == [m.status for m in direct.mentions]


def test_an_amount_is_a_weak_hit_for_a_rate():
    assert mention("Give 250 mg.", "Give 250 mg/kg.", "250 mg").weak
    assert not mention("Give 250 mg per kilo.", "Give 250 mg/kg.", "250 mg").weak


@pytest.mark.parametrize(
    ("output", "source", "text", "match"),
    [
        ("See INV-1042.", "INV-1042 is paid", "INV-1042", "exact"),
        ("See INV-1042.", "inv‑1042 is paid", "INV-1042", "normalized"),
        ("It cost $1.2 million.", "It cost $1,200,000.", "$1.2 million", "value"),
        ("The rate was 41.9%.", "The rate was 41.87%.", "41.9%", "rounded"),
        ("Open a 401(k) plan.", "my 401k plan", "401(k)", "normalized"),
        ("Open a 401k plan.", "my 401(k) plan", "401k", "normalized"),
        ("Stock was $11,461M.", "(in millions)\nInventories11,461 16,047Receivables", "$11,461M", "value"),
    ],
)
def test_match_says_how(output, source, text, match):
    assert mention(output, source, text).match == match


def test_evidence_indexes_the_original_text():
    source = "Ｃａｆé &amp; bar\u200b: booking BK-\u200b90317 is ﬁne."
    (evidence,) = mention("It is BK-90317.", source, "BK-90317").evidence
    assert source[evidence.start : evidence.end] == evidence.text == "BK-\u200b90317"
    assert evidence.snippet[evidence.snippet_start :].startswith(evidence.text)


def test_evidence_in_json_has_a_path_and_indexes_the_value():
    (evidence,) = mention("Pay INV-7001.", {"open": [{"note": "see INV-7001"}]}, "INV-7001").evidence
    assert (evidence.path, evidence.start, evidence.end) == ("open[0].note", 4, 12)


def test_evidence_in_csv_indexes_the_whole_text():
    source = "sku,count\nLMP-204,75\nLMP-310,840\n"
    (evidence,) = mention("There are 840 lamps.", source, "840").evidence
    assert source[evidence.start : evidence.end] == "840"


def test_evidence_is_the_hit_with_the_most_shared_words():
    source = "The north depot has 12 drivers. " + "Nothing more is known of it. " * 9 + "The annex stores 12 pallets."
    assert "annex" in mention("The annex holds 12 pallets.", source, "12").evidence[0].snippet


def test_question_and_ambient_text_only_echo():
    assert mention("INV-7 is open.", "Nothing.", "INV-7", question="Is INV-7 open?").status == "echoed"
    assert mention("INV-7 is open.", "Nothing.", "INV-7", ambient="Example: INV-7").status == "echoed"
    assert mention("INV-7 is open.", "Nothing.", "INV-7", reference="INV-7").status == "absent"


def test_own_source_wins_over_the_corpus(tmp_path):
    (tmp_path / "ledger.txt").write_text("INV-2041 is paid.")
    found = mention("INV-2041 is paid.", "No invoices.", "INV-2041", corpus=tmp_path)
    assert found.status == "absent"
    assert "ledger.txt" in found.note


@pytest.mark.parametrize("source", [None, "", "  \n", [], [""], {}, [{"id": "a", "text": ""}]])
def test_no_source_is_unchecked(source):
    result = srcaudit.check("INV-2041 is paid.", source, judge={"flagged": True})
    assert (result.verdict, result.mentions[0].status) == ("unchecked", "unchecked")


@pytest.mark.parametrize(
    ("output", "source", "text", "closest"),
    [
        ("Billed on INV-2041.", "INV-2014 and ORD-9 are paid.", "INV-2041", "INV-2014"),
        ("It enrolled 642 adults.", "In 2019 it enrolled 624 adults.", "642", "624"),
        (
            'He said "sales rose by a fifth this year".',
            "Sales rose by a tenth this year.",
            "sales rose by a fifth this year",
            "Sales rose by a tenth this year",
        ),
    ],
)
def test_closest(output, source, text, closest):
    assert mention(output, source, text).closest.text == closest


def test_a_common_number_out_of_context_is_weak_and_refutes_nothing():
    source = "Minutes of the harbour board. " * 200 + "The ferry has 3 decks."
    judge = {"flagged": True, "rationale": "The figure 3 is not in the reference."}
    stray = srcaudit.check("Voters elected 3 councillors.", source, judge=judge)
    assert (stray.mentions[0].weak, stray.verdict) == (True, "undecided")
    assert srcaudit.check("The ferry has 3 decks.", source, judge=judge).verdict == "artifact"


def test_small_counts_and_names_raise_no_alarm():
    result = srcaudit.check("It has three owners, led by Marit Olsund.", "It is a shop.")
    assert [(m.text, m.status) for m in result.mentions] == [("three", "unchecked"), ("Marit Olsund", "unchecked")]


@pytest.mark.parametrize(
    ("output", "source", "text", "formula"),
    [
        ("It costs $88 against $62.50, so $25.50 more.", "$88 and $62.50", "$25.50", "$88 − $62.50"),
        ("It took 2 hours.", "It took 120 minutes.", "2 hours", "120 minutes in h"),
        ("Margin: 1,248 / 8,750 = 14.3%", "1,248 of 8,750", "14.3%", "1,248 / 8,750"),
    ],
)
def test_derived_reports_its_formula(output, source, text, formula):
    found = mention(output, source, text)
    assert (found.status, found.formula) == ("derived", formula)


def test_wrong_arithmetic_is_named():
    found = mention("Total: 1,248 + 8,750 = 9,898", "1,248 and 8,750", "9,898")
    assert (found.status, found.note) == ("absent", "wrong arithmetic: 1,248 + 8,750 is 9,998")


@pytest.mark.parametrize(
    ("source", "quote", "status"),
    [
        ("Net sales $510,329 $481,317Membership 4,076", "Net sales $510,329 $481,317", "present"),
        ("Cash Flow ActivitiesThe table sums up our cash flows.", "The table sums up our cash flows", "present"),
        ("In 2023, 3Mexpects to go on paying a dividend.", "expects to go on paying a dividend", "present"),
        ("It may not be comparable to otherfirms' rates.", "may not be comparable to other firms' rates", "present"),
        ("Currency hit the Cost of Goods Soldpartially offset", "Currency hit the Cost of Goods Sold", "present"),
        ("Net sales $510,329 $481,3175 in all", "Net sales $510,329 $481,317", "absent"),
        ("The Unexpected loss was booked in May.", "expected loss was booked in May", "absent"),
    ],
)
@pytest.mark.parametrize("most_work", [0, memory._MOST_WORK], ids=["through postings", "directly"])
def test_a_quote_may_end_where_a_pdf_runs_two_lines_together(source, quote, status, most_work, monkeypatch):
    monkeypatch.setattr(memory, "_MOST_WORK", most_work)
    monkeypatch.setattr(checking, "_MANY", 0)
    mentions = srcaudit.check(f'The filing says: "{quote}"', source).mentions
    assert [mention.status for mention in mentions if mention.kind == "quote"] == [status]
