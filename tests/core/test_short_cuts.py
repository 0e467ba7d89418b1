"""Each short cut gives what the plain way does."""

import gc
import random

import pytest

import srcaudit
from srcaudit.charges.rationale.cues import language
from srcaudit.config import Config
from srcaudit.document import document
from srcaudit.document.document import Document
from srcaudit.document.mentions import Extractor
from srcaudit.document.parts import source_parts
from srcaudit.lang.meanings import language_codes
from srcaudit.runtime.collector import collecting_seldom
from srcaudit.search.match.dates import moment_candidates
from srcaudit.search.query import Query
from srcaudit.text.squash import Squashed
from srcaudit.values import numbers
from srcaudit.values.items import ONE

FIGURES = "0 0.5 1 3 4.2 12 12.5 42 99.6 100 304 420 1,250 1999 4,200 4,215.5 125,000 4,200,000".split()
FORMS = ("{}", "{}%", "${}", "${} million", "about {}", "over {} thousand", "{} cents", "{} bp", "({})", "-{}")
MOMENTS = ("3 March 1999", "March 1999", "the 3rd", "at 3", "3 pm", "15:00")
VALUES = [form.format(figure) for form in FORMS for figure in FIGURES] + list(MOMENTS)
SOURCES = {
    "prose": " and then ".join(VALUES),
    "scaled table": "| item | (in millions) |\n" + "\n".join(f"| sales | {figure} |" for figure in FIGURES),
    "table without a header": "\n".join(f"sales {figure}  {figure}" for figure in FIGURES),
    "keys with units": [dict.fromkeys(("rate", "fee_cents", "spread_bp"), figure) for figure in FIGURES],
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("lead", ["It was", "| (in thousands) |\n|"])
def test_numbers_chosen_by_size_hold_every_match(source, lead):
    passage, extractor, matches = Document(source_parts(SOURCES[source])[0]), Extractor(Config()), 0
    for value in VALUES:
        folded = Document.of_text(f"{lead} {value} then")
        for query in (Query(item, folded) for item in extractor.values(folded) if item.kind != "identifier"):
            near = query.amount.candidates(passage) if query.amount else moment_candidates(query.item.value, passage)
            expected = list(query.among(passage, passage.items))
            assert list(query.among(passage, near)) == expected, value
            matches += len(expected)
    assert matches > 50


def test_squashed_text_leads_back_to_each_letter():
    pick = random.Random(0)
    for _ in range(200):
        text = "".join(pick.choices(["a", "b", "7", "é", "水", " ", "_", "—", "." * 30], k=40))
        letters = [at for at, char in enumerate(text) if char.isalnum()]
        squashed = Squashed(text)
        assert squashed.text == "".join(text[at] for at in letters)
        assert list(squashed.find("a")) == [(at, at + 1) for at in letters if text[at] == "a"]


def test_a_word_that_many_names_share_still_finds_its_row():
    source = [{"name": f"Depot K{number}", "parcels": 1000 + 7 * number} for number in range(300)]
    result = srcaudit.check("Depot K12 handled 1,091 parcels.", source=source)
    assert [m.expected.text for m in result.mentions if m.misbound] == ["1084"]


@pytest.mark.parametrize("digits", ["0", "007", "12", "1999", "2101", "0.5", "10.50", "1999.5", "9" * 15, "9" * 35])
def test_a_bare_number_reads_as_any_other(digits):
    assert repr(numbers.bare(digits)) == repr(numbers.plain(digits, False, ONE, None, False, None))


@pytest.mark.parametrize("code", language_codes())
def test_one_scan_finds_the_cues_that_each_sort_finds_alone(code):
    cues, sorts = language(code), ("missing", "unsupported", "praise", "dispute", "turn")
    text = (
        "a is supported, but b is not supported and made up; it is wrong. b ist erfunden, aber falsch. b est invente, "
        "mais faux. b es inventado, pero b e inventato, ma b e inventado, mas 但是编造 しかし捏造"
    )
    alone = [(*match.span(), sort) for sort in sorts for match in cues.pattern(sort).finditer(text)]
    assert alone
    assert sorted(cues.scan(sorts, text)) == sorted(alone)


def test_a_passage_forgets_rather_than_grow(monkeypatch):
    monkeypatch.setattr(document, "_MOST_RECENT", 3)
    passage, asked = Document.of_text(""), []

    def work(_, key):
        asked.append(key)
        return [key]

    assert [passage.recall(work, key)[0] for key in "abacda"] == list("abacda")
    assert asked == list("abcda")


def test_an_audit_leaves_nothing_to_the_cycle_collector():
    judge = {"flagged": True, "rationale": "The reference does not mention 30 deals or the $37 million."}
    sources = [
        [{"rep": "Ines Varga", "deals": 13}, {"rep": "Jun Sato", "deals": 17}],
        "It was $412 million, or $375 million.",
    ]
    records = [{"output": "Jun Sato rose $37 million, for 30 deals.", "source": s, "judge": judge} for s in sources]
    srcaudit.audit(records, jobs=1)
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        srcaudit.audit(records, jobs=1)
        gc.collect()
        assert not [kept for kept in gc.garbage if type(kept).__module__.startswith("srcaudit")]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


@pytest.mark.parametrize("threshold", [0, 700, 10**6])
def test_the_collector_is_left_as_the_program_set_it(threshold):
    before = gc.get_threshold()
    gc.set_threshold(threshold)
    try:
        with collecting_seldom():
            assert (gc.get_threshold()[0] > threshold) == (threshold == 700)
        srcaudit.audit([{"output": "PO-1", "source": "PO-1"}])
        assert gc.get_threshold() == (threshold, *before[1:])
    finally:
        gc.set_threshold(*before)
