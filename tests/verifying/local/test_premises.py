import pytest

from srcaudit.search.memory import MemorySource
from srcaudit.verifying.local.premises import SourcePremises
from srcaudit.verifying.quotes import find_quotes
from srcaudit.verifying.source_text import SourceText

PROSE = "The mill stands in Leeds. Its roof is slate. Ada Moss paid £4,000,000 for it. A flood broke the north wheel."
CAFE = {"name": "Wren Cafe", "seats": 40, "attributes": {"OutdoorSeating": True, "Parking": False, "Music": None}}
TABLE = "| Depot | Vans | Staff |\n|---|---|---|\n| Leeds | 12 | 31 |\n| York | 7 | 18 |"
CAUSES = "heavy rain in the hills, a blocked culvert under the mill road and a late warning from the agency"
CHAT = "Maria: When is Branwell coming?\nAnn: Friday\nMaria: Fine\nAnn: Will you fetch him?"
FILLER = [f"Parcel {number} left the sorting hall on time and nothing was reported." for number in range(1500)]


def premise_of(source, statement):
    return SourcePremises(SourceText(MemorySource(source))).of(statement)


@pytest.mark.parametrize(
    ("source", "statement", "expected"),
    [
        (PROSE, "The north wheel was broken by a flood.", "A flood broke the north wheel."),
        (PROSE, "The Leeds mill has a slate roof.", "The mill stands in Leeds. Its roof is slate."),
        (PROSE, "The price was £4 million.", "Ada Moss paid £4,000,000 for it."),
        ("It rained.", "The weather was wet.", "It rained."),
        (CAFE, "There are 40 seats.", "The seats of Wren Cafe is 40."),
        (CAFE, "It has outdoor tables and parking.", "Wren Cafe has outdoor seating. Wren Cafe has no parking."),
        (CAFE, "There is music.", "The music of Wren Cafe is unknown."),
        ({"name": "Kiln", "is_active": False}, "It is active.", "Kiln is not active."),
        (TABLE, "There are 7 vans.", "The Vans is 7."),
        ({"city": "Leeds", "seats": 40}, "There are 40 seats.", "The seats is 40."),
        ({"name": "Flood", "cause": CAUSES}, "A culvert was blocked.", f"The cause of Flood is {CAUSES}."),
        (CHAT, "Branwell comes on Friday.", "Maria: When is Branwell coming? Ann: Friday"),
        ([*FILLER, PROSE], "The north wheel was broken by a flood.", "A flood broke the north wheel."),
    ],
)
def test_the_premise_is_what_the_source_says_of_the_statement(source, statement, expected):
    text = SourceText(MemorySource(source))
    premise = SourcePremises(text).of(statement)
    assert premise.text == expected
    quotes = find_quotes(premise.quotes, text)
    assert quotes.hits and not quotes.missing


@pytest.mark.parametrize(
    ("statement", "denied"),
    [
        ("It has outdoor seating.", False),
        ("It has parking.", True),
        ("It has no parking.", False),
        ("Parking is not offered.", False),
        ("It has parking, but no outdoor seating.", True),
        ("It has no music.", True),
    ],
)
def test_a_field_that_is_blank_or_says_no_bears_nothing_out(statement, denied):
    assert premise_of(CAFE, statement).denied == denied


@pytest.mark.parametrize(
    ("source", "statement", "beyond"),
    [
        (TABLE, "There are 7 vans.", True),
        (PROSE, "It is 34.8%.", True),
        (CHAT, "Branwell comes on Friday.", False),
        ({"name": "Kiln", "opened": 1990, "closed": 2010}, "The kiln was open for 20 years.", True),
        ({"name": "Wren Cafe", "seats": 40, "tables": 10}, "Its 40 seats and 10 tables are good for groups.", False),
        ({"name": "Wren Cafe", "average rating": 4.5}, "Its average rating is 4.5.", False),
    ],
)
def test_only_tables_and_arithmetic_are_beyond_the_model(source, statement, beyond):
    assert premise_of(source, statement).beyond_model == beyond


def test_words_that_the_source_lacks_are_counted():
    premise = premise_of(PROSE, "A flood broke the bronze wheel.")
    assert (premise.covered, premise.novel, premise.lacking) == (0.75, 1, {"bronz"})


def test_a_transcript_without_stops_is_read_in_stretches():
    premise = premise_of(
        "so um you know " * 200 + "the flood broke the wheel " + "and so on " * 200, "A flood broke it."
    )
    assert "flood broke" in premise.text and len(premise.text) <= 400


def test_a_large_source_is_not_held_whole():
    assert [SourcePremises(SourceText(MemorySource(source))).whole for source in (PROSE, FILLER)] == [True, False]
