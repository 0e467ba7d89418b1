"""Each short cut gives what the plain way does."""

import random

import pytest

import srcaudit
from srcaudit.config import Config
from srcaudit.mentions.extract import Extractor
from srcaudit.sources.document.parts import source_parts
from srcaudit.sources.document.passage import Passage
from srcaudit.sources.match.dates import moment_candidates
from srcaudit.sources.query import Query
from srcaudit.text.fold import Folded
from srcaudit.text.squash import Squashed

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
    passage, extractor, matches = Passage(source_parts(SOURCES[source])[0]), Extractor(Config()), 0
    for value in VALUES:
        folded = Folded(f"{lead} {value} then")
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
