"""Small words that look like a denial and are none, and others that change what a value means."""

import pytest

import srcaudit

LAPTOPS = """| | Aerlite | Corvid |
|---|---|---|
| Price | $899 | $1,449 |
| Memory | 8 GB | 16 GB |
| Weight | 1,100 g | 1,750 g |"""


def verdict(source, output, accused):
    judge = {"flagged": True, "rationale": f"{accused} is not supported."}
    return srcaudit.check(output, source, judge=judge).verdict


@pytest.mark.parametrize(
    ("source", "output", "accused"),
    [
        ("He sought $30 million in damages.", "No. He sought $30 million.", "$30 million"),
        ("The fee is $25 or more.", "No, the fee is $25 or more.", "$25"),
        ("Parking is not included, so guests pay €12.", "Guests pay €12.", "€12"),
        ({"tracking_no": "DF9917350", "carrier": "Dash"}, "The tracking number is DF9917350.", "DF9917350"),
        ("02:24 ERROR Paylark timed out with 504", "Paylark timed out with 504.", "504"),
        ("The case number is 22-CV-1187.", "It is case 22-CV-1187.", "22-CV-1187"),
        ("Receivables were €39.7 million.", "Receivables were €39.7 million.", "39.7"),
        ("It now departs at 16:40 instead of 14:15.", "It now departs at 16:40.", "16:40"),
        ("The judge refused to dismiss the case.", "The judge refused to dismiss the case.", '"dismiss the case"'),
        ("Ellis said that Dacosta is leaving Leeds.", "Dacosta is leaving Leeds.", '"Dacosta is leaving"'),
        ("Patient: Gil Amaro\nAllergies: penicillin", "Gil Amaro has an allergy to penicillin.", '"penicillin"'),
        (LAPTOPS, "Corvid has a weight of 1,750 g.", "1,750 g"),
        ("The fee used to be $25.", "The fee was $25.", "$25"),
        ("Bob's order is ORD-1001.", "Bob, your order is ORD-1001.", "ORD-1001"),
    ],
)
def test_a_false_flag_is_cleared(source, output, accused):
    assert verdict(source, output, accused) == "artifact"


@pytest.mark.parametrize(
    ("source", "output", "accused"),
    [
        ("There is no fee of $25.", "No, there is a fee of $25.", "$25"),
        ("The fee used to be $25. It is now $40.", "The fee is $25.", "$25"),
        ("Your order is ORD-1002. Bob's order is ORD-1001.", "Your order is ORD-1001.", "ORD-1001"),
        ("It now departs at 16:40 instead of 14:15.", "It now departs at 14:15.", "14:15"),
        ("The judge refused to dismiss the case.", "The judge dismissed the case.", '"dismissed the case"'),
        ("Priya tried to roll back release 4.7.", "Priya rolled back release 4.7.", '"rolled back release 4.7"'),
        ("Ellis denied that Dacosta is leaving Leeds.", "Dacosta is leaving Leeds.", '"Dacosta is leaving"'),
        (
            "The $535 quote covers packing but not fuel.",
            "The $535 quote covers packing and fuel.",
            '"packing and fuel"',
        ),
        ("Stop it 5 days before the visit.", "Stop it 5 days after the visit.", '"5 days after the visit"'),
        ("Patient: Gil Amaro\nAllergies: penicillin", "Gil Amaro takes penicillin.", '"takes penicillin"'),
        ({"id": "SUP-881", "reporter": "Hana Brook", "assignee": "Dev Malik"}, "Dev Malik reported it.", "Dev Malik"),
        ("She drives a Land Rover.", "She drives a Land Rover Defender.", "The Land Rover model"),
        (LAPTOPS, "Aerlite has a weight of 1,750 g.", "1,750 g"),
        (
            "The inspection due on 3 February was skipped.",
            "The inspection on 3 February found problems.",
            "The claim that the inspection on 3 February found problems",
        ),
    ],
)
def test_a_sound_flag_stands(source, output, accused):
    assert verdict(source, output, accused) in ("confirmed", "undecided")


@pytest.mark.parametrize(
    ("output", "alarms"),
    [
        ("I could not find any problem with your refund of $950.", ["$950"]),
        ("There is no record of late fees on that invoice, which totals $950.", ["$950"]),
        ("I could not find a refund of $950.", []),
    ],
)
def test_only_what_was_not_found_is_excused(output, alarms):
    assert [mention.text for mention in srcaudit.check(output, "The refund is $590.").alarms] == alarms


def test_a_name_after_another_value_does_not_make_an_alarm():
    source = "Hotel costs are capped at $220 per night in most cities and $340 in New York and London."
    assert srcaudit.check("- New York and London: $340 per night", source).ok


def test_a_sum_of_money_is_not_held_against_a_count():
    source = {"name": "Aldercroft Fund", "assets": 6_840_000_000, "holdings_count": 1873}
    assert srcaudit.check("Aldercroft Fund holds $6.84 billion across 1,873 positions.", source).ok


ROUTE = {"train": "RX12", "origin": {"city": "Bergen"}, "destination": {"city": "Oslo"}}
NOTES = "## Tool 2.4.0\n- Added an export\n\n## Tool 2.3.1\n- Fixed the login bug (#912)"


@pytest.mark.parametrize(
    ("source", "statement", "right", "wrong", "accused"),
    [
        (
            "It was Mora's first goal in Vigo and her third league title overall.",
            "It was Mora's {} goal in Vigo.",
            "first",
            "third",
            '"{} goal in Vigo"',
        ),
        (
            "Unemployment eased to 5.2% in June from 5.6% in March.",
            "Unemployment was {} in June.",
            "5.2%",
            "5.6%",
            "{}",
        ),
        (
            "The default timeout is now 80 seconds, up from 40.",
            "The default timeout is now {}.",
            "80 seconds",
            "40 seconds",
            "{}",
        ),
        (
            "TR-7a was found. Its twin TR-7b, mapped in 2019, is older.",
            "{} was mapped in 2019.",
            "TR-7b",
            "TR-7a",
            "2019",
        ),
        (
            "The Holm cafe opens daily from May to August and on weekends only for the rest of the year.",
            "The Holm cafe opens {} from May to August.",
            "daily",
            "only",
            '"{} from May to August"',
        ),
        (
            "A fee of $60 is due before the permit is issued.",
            "A fee of $60 is due {} the permit is issued.",
            "before",
            "after",
            "$60",
        ),
        (
            "Train RX12 now leaves at 9:40 instead of 9:15, from platform B4.",
            "Train RX12 now leaves at {} from platform B4.",
            "9:40",
            "9:15",
            "{}",
        ),
        (
            "I'd like to move order 7731-B to 9 May.",
            "Order 7731-B {} to 9 May.",
            "is to move",
            "was moved",
            "9 May",
        ),
        (
            "Smokers reported 31% more colds.",
            "{} colds.",
            "Smokers reported 31% more",
            "31% of smokers reported",
            "31%",
        ),
        ("Release 6 fixes a crash introduced in 2021.", "The crash was {} in 2021.", "introduced", "fixed", "2021"),
        (ROUTE, "RX12 runs {}.", "from Bergen to Oslo", "from Oslo to Bergen", '"{}"'),
        (
            {"policy": "P-5512", "covered": ["fire", "theft"], "excluded": ["flood", "war"]},
            "Policy P-5512 covers fire and {}.",
            "theft",
            "flood",
            "{}",
        ),
    ],
)
def test_words_of_the_source_in_another_arrangement_refute_nothing(source, statement, right, wrong, accused):
    assert verdict(source, statement.format(right), accused.format(right)) == "artifact"
    assert verdict(source, statement.format(wrong), accused.format(wrong)) in ("confirmed", "undecided")


def test_a_version_that_is_merely_there_refutes_nothing():
    assert verdict(NOTES, "The login bug (#912) was first fixed in 2.4.0.", "Version 2.4.0") == "undecided"
