"""Figures that follow from the source's own, in another unit or by arithmetic on its prose."""

import pytest

import srcaudit

PROSE = (
    "Profit fell to £72 million from £90 million. The hall is let at £8,500 per month. The van weighs 2,300 kg and has "
    "a range of 100 km. The outage lasted from 14:05 to 15:50. Repairs cost $4,700, and penalties added $11,300."
)
RECORDS = [
    {"name": "Kestrel", "duration_s": 840, "bytes": 3 * 1024**3, "weight_kg": 18500, "price_eur": 210, "pts": 31},
    {"name": "Osprey", "duration_s": 15000, "bytes": 48 * 10**9, "weight_kg": 9200, "price_eur": 165, "pts": 16},
]


def figure(sentence, written, source):
    mentions = srcaudit.check(sentence.format(written), source).mentions
    return [mention for mention in mentions if mention.text in written][-1]


@pytest.mark.parametrize(
    ("source", "sentence", "right", "wrong", "formula"),
    [
        (PROSE, "Profit fell {}.", "20%", "23%", "(£72 million − £90 million) / £90 million"),
        (PROSE, "Profit was down by {}.", "£18m", "£19m", "£90 million − £72 million"),
        (PROSE, "Repairs and penalties together came to {}.", "$16,000", "$15,000", "$4,700 + $11,300"),
        (PROSE, "The hall costs {} a year.", "£102,000", "£112,000", "£8,500 × 12"),
        (PROSE, "Over three years the hall is {}.", "£306,000", "£25,500", "£8,500 for each month of three years"),
        (PROSE, "The outage lasted {}.", "105 minutes", "145 minutes", "15:50 − 14:05"),
        (PROSE, "The outage lasted {}.", "1 hour 45 minutes", "1 hour 55 minutes", "15:50 − 14:05"),
        (PROSE, "Its range is about {}.", "62 miles", "72 miles", "100 km in mi"),
        (RECORDS, "Kestrel ran for {}.", "14 minutes", "17 minutes", "840 (duration s) in min"),
        (RECORDS, "Osprey ran for {}.", "4 hours 10 minutes", "4 hours 20 minutes", "15000 (duration s) in min"),
        (RECORDS, "Osprey wrote {}.", "48 GB", "58 GB", "48000000000 (bytes) in GB"),
        (RECORDS, "Kestrel wrote {}.", "3 GB", "5 GB", "3221225472 (bytes) in GB"),
        (RECORDS, "Three nights at Kestrel are {}.", "€630", "€495", "3 × 210 (price eur, Kestrel)"),
        (RECORDS, "Kestrel and Osprey combined for {} points.", "47", "46", "31 (pts, Kestrel) + 16 (pts, Osprey)"),
        (
            RECORDS,
            "Their total weight is {}.",
            "27.7 tonnes",
            "28.7 tonnes",
            "18500 (weight kg, Kestrel) + 9200 (weight kg, Osprey), in t",
        ),
    ],
)
def test_the_right_figure_is_derived_and_a_wrong_one_is_absent(source, sentence, right, wrong, formula):
    mention = figure(sentence, right, source)
    assert (mention.status, mention.formula) == ("derived", formula)
    assert figure(sentence, wrong, source).status == "absent"


@pytest.mark.parametrize(
    ("sentence", "written"),
    [("The penalties were {}.", "$16,000"), ("The wages came to {} in total.", "$16,000"), ("It is {} long.", "60 mi")],
)
def test_a_result_that_the_words_do_not_call_for_stays_absent(sentence, written):
    assert figure(sentence, written, PROSE).status == "absent"
