"""Further documents cause no alarm, and a repeated one adds nothing."""

import json
import random

import pytest

import srcaudit
from tests.rules.swaps import word

FERRY = (
    "The harbour ferry sails from Quay Road each morning, whatever the weather. Its crossing takes 35 minutes, and "
    "bicycles travel free. Tickets are sold on board, where the crew also serves tea. Dogs must stay on the lower "
    "deck, and passengers with heavy luggage should arrive early. The last boat waits for the evening"
)
RENT = "The harbour flat lease: rent is $1,840. Parking is $135. Storage is $62. The key deposit is $2,250."
RECIPES = [f"Bake the loaf for {minutes} minutes. Flour costs ${300 + minutes}." for minutes in range(40)]


def codes(output, source, **given):
    return [(m.text, m.code) for m in srcaudit.check(output, source, **given).mentions if m.kind != "name"]


def test_figures_on_other_topics_cause_no_alarm_and_excuse_none():
    output = "The harbour flat lease is $1,975 with a car, or $1,902 with a locker. Bring $4,287. There is a $45 levy."
    expected = [(figure, "not-worked-out") for figure in ("$1,975", "$1,902", "$4,287")] + [("$45", "absent")]
    assert codes(output, [RENT, *RECIPES]) == codes(output, RENT) == expected


def test_nor_do_they_in_an_index(tmp_path, through_postings):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(json.dumps({"id": f"d{n}", "text": t}) + "\n" for n, t in enumerate([RENT, *RECIPES])))
    output = "The harbour flat lease is $1,975 with a car, or $1,902 with a locker. Bring $4,287."
    assert codes(output, None, corpus=srcaudit.index(corpus, tmp_path / "index", jobs=1).path) == codes(output, RENT)


@pytest.mark.parametrize(("name", "weak"), [("Ulmarith", False), ("the maker", True)])
def test_a_rare_name_ties_a_hit_to_its_document_among_many_figures(name, weak):
    rng = random.Random(0)
    ledger = [" ".join(f"{word(rng)} {rng.randrange(1000, 99999)}" for _ in range(60)) for _ in range(300)]
    source = ["In March, Ulmarith raised its prices. " + "Nothing else was agreed. " * 8 + "The levy is 4.5%.", *ledger]
    assert srcaudit.check(f"We dispute the 4.5% levy of {name}.", source).mentions[0].weak == weak


@pytest.mark.parametrize(
    "charge",
    [
        {"item": "annual plan", "amount": 485},
        {"item": "annual plan", "amount": 485, "tags": ["web"]},
        {"item": "annual plan", "amount": 485} | {f"flag_{letter}": "no" for letter in "abcdefghijkl"},
        "Annual plan amount: $485",
    ],
)
def test_equal_rows_and_short_texts_each_count(charge):
    assert codes("The annual plan amounts came to $970 in total.", [charge, charge]) == [("$970", "worked-out")]


def test_a_repeated_document_can_be_cited_by_either_place():
    result = srcaudit.check("The crossing takes 35 minutes [2].", [FERRY, FERRY])
    assert [(m.code, m.evidence[0].doc) for m in result.mentions] == [("present", "2")] * 2


def test_a_repeated_document_keeps_its_id():
    source = [{"id": name, "text": FERRY} for name in ("KB-1042", "KB-2077")]
    assert codes("KB-2077 says so.", source) == [("KB-2077", "present")]


def test_a_quote_runs_on_into_a_repeated_document():
    source = [FERRY, "Notice to all passengers. From this week on", FERRY]
    assert [code for _, code in codes('It says "from this week on the harbour ferry sails".', source)] == ["present"]
