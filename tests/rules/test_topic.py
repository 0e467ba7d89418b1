"""A document on another topic vouches for no common value, and a repeated one adds nothing."""

import json
import random

import pytest

import srcaudit
from tests.rules.swaps import word

FERRY = "The harbour ferry sails from Quay Road each morning. Its crossing takes 35 minutes, and bicycles travel free."
BREAD = (
    "Knead the dough until smooth, cover the bowl with a damp towel, and leave it somewhere warm to rise overnight. "
    "Shape it gently, dust a tray with flour, then bake the loaf in a hot oven for {} minutes until its crust sounds "
    "hollow. Cool it on a wire rack before slicing. {}"
)
SERIALS = " ".join(map(str, range(70_001, 70_200)))
"""Among so many digits, chance could explain a figure of two."""
WRONG = "The harbour ferry crossing takes 45 minutes from Quay Road."


def first(output, source=None, **given):
    source = [*source, SERIALS] if isinstance(source, list) else source
    return next(m for m in srcaudit.check(output, source, **given).mentions if m.kind in ("number", "date"))


@pytest.mark.parametrize("step", [1, -1])
def test_a_recipe_hides_no_wrong_crossing_time(step):
    mention = first(WRONG, [{"id": "ferry", "text": FERRY}, {"id": "bread", "text": BREAD.format(45, "")}][::step])
    assert (mention.status, first(WRONG, FERRY).status) == ("absent", "absent")
    assert mention.note == "it stands only by chance in a document on another topic: bread"


def test_nor_does_it_in_an_index(tmp_path, through_postings):
    corpus = tmp_path / "corpus.jsonl"
    texts = [FERRY, BREAD.format(45, ""), SERIALS]
    corpus.write_text("".join(json.dumps({"id": f"d{n}", "text": text}) + "\n" for n, text in enumerate(texts)))
    assert first(WRONG, corpus=srcaudit.index(corpus, tmp_path / "index", jobs=1).path).status == "absent"


@pytest.mark.parametrize(
    ("output", "other"),
    [
        (WRONG, BREAD.format(45, "Sold at Quay Road.")),
        (WRONG.replace(".", " [2]."), BREAD.format(45, "")),
        (WRONG.replace("45", "437"), BREAD.format(437, "")),
        (WRONG, "45 minutes"),
        (WRONG, f"{BREAD.format(10, '')}\n\n| stage | minutes |\n|---|---|\n| rise | 45 |\n| rest | 5 |"),
        (f"{FERRY.replace('35 minutes', 'a while')} Bake the loaf for 45 minutes.", BREAD.format(45, "")),
        (f"{WRONG} It carries 12,480 people.", BREAD.format(45, "Batch 12,480.")),
        (f"{WRONG} A ticket is $1.48.", BREAD.format(45, "A slice is $1.48.")),
    ],
    ids=[
        "a shared name",
        "cited",
        "a rare value",
        "too short",
        "a cell",
        "its own sentence",
        "a shared figure",
        "another mention",
    ],
)
def test_a_document_that_may_be_meant_still_counts(output, other):
    assert first(output, [FERRY, other]).status == "present"


def test_a_small_source_holds_no_figure_by_chance():
    assert srcaudit.check(WRONG, [FERRY, BREAD.format(45, "")]).ok


def test_without_a_better_document_a_hit_stays():
    assert first(WRONG, ["Nothing to report.", BREAD.format(45, "")]).status == "present"


def test_a_stray_hit_hides_none_that_is_rounded():
    mention = first(WRONG, [FERRY.replace("35", "44.8"), BREAD.format(45, "")])
    assert mention.status == "present"


NOTICE = "Sent 21 May 2025. The harbour ferry committee meets at Quay Road."


@pytest.mark.parametrize(
    ("other", "code"), [(BREAD.format(9, "Eat it tomorrow."), "absent"), ("That is tomorrow.", "not-worked-out")]
)
def test_tomorrow_in_a_text_on_another_topic_names_no_day(other, code):
    assert first("The harbour ferry committee meets on May 22.", [NOTICE, other]).code == code


def test_figures_on_other_topics_are_no_operands():
    rates = "The harbour flat lease: rent is $1,840. Parking is $135. Storage is $62. The key deposit is $2,250."
    output = "The harbour flat lease is $1,975 with a car, or $1,902 with a locker. To move in, bring $4,287."
    padding = [BREAD.format(n, f"Flour costs ${n + 300}.") for n in range(40)]
    alone, padded = (srcaudit.check(output, [rates, *more]).mentions for more in ([], padding))
    assert [(m.code, m.note, m.formula) for m in padded] == [(m.code, m.note, m.formula) for m in alone]
    assert [m.alarm for m in alone] == [False] * 3


@pytest.mark.parametrize(("name", "weak"), [("Ulmarith", False), ("the maker", True)])
def test_a_rare_name_ties_a_hit_to_its_document_among_many_figures(name, weak):
    rng = random.Random(0)
    ledger = [" ".join(f"{word(rng)} {rng.randrange(1000, 99999)}" for _ in range(60)) for _ in range(300)]
    source = ["In March, Ulmarith raised its prices. " + "Nothing else was agreed. " * 8 + "The levy is 4.5%.", *ledger]
    assert first(f"We dispute the 4.5% levy of {name}.", source).weak == weak


def test_equal_rows_of_a_list_each_count():
    charge = {"item": "annual plan", "amount": 485}
    assert (
        srcaudit.check("The annual plan amounts came to 970 in total.", [charge, charge]).mentions[0].status
        == "derived"
    )


def test_a_repeated_document_can_be_cited_by_either_place():
    result = srcaudit.check("The crossing takes 35 minutes [2].", [FERRY, FERRY])
    assert [(m.code, m.evidence[0].doc) for m in result.mentions] == [("present", "2")] * 2
