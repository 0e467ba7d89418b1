import random

import pytest

import srcaudit

THINGS = ["flour", "butter", "sugar", "oats", "raisins", "almonds", "honey"]


def recipe(seed):
    pick = random.Random(seed)
    grams = dict(zip(THINGS, pick.sample(range(101, 899), len(THINGS)), strict=True))
    return pick, grams, {f"{thing}_g": weight for thing, weight in grams.items()}


def listed(weights):
    return "You need:\n" + "".join(f"- {weight} g {thing}\n" for thing, weight in weights.items())


@pytest.mark.parametrize("seed", range(10))
def test_a_calculation_without_a_word_for_it_raises_no_alarm(seed):
    _, grams, source = recipe(seed)
    output = listed({thing: 3 * weight for thing, weight in grams.items()})
    result = srcaudit.check(output, source=source, question="What do I need for 3 batches?")
    assert not result.alarms
    assert not [mention for mention in result.mentions if mention.status == "present"]


def test_invented_figures_seldom_pass_for_a_calculation():
    passed = 0
    for seed in range(60):
        pick, grams, source = recipe(seed)
        wrong = dict(zip(pick.sample(THINGS, 3), pick.sample(range(901, 1400), 3), strict=True))
        result = srcaudit.check(listed(grams | wrong), source=source, question="What do I need for 3 batches?")
        passed += not result.alarms
    assert passed <= 3


def test_a_step_is_shown_but_vouches_for_nothing():
    source, output = (
        {"rent": 1840, "parking": 135, "storage": 62},
        "You pay $1,975 with a car, or $1,902 with a locker.",
    )
    judge = {"flagged": True, "saw": "reference", "rationale": "$1,975 is not in the reference."}
    (result,) = srcaudit.audit([{"output": output, "source": source, "judge": judge}]).records
    assert result.verdict not in ("artifact", "confirmed")
    assert result.mentions[0].note == "the output works figures out; it may be 1840 + 135"


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ({"rate_per_kwh": 0.162}, "You pay 16.2¢ per kWh."),
        ("Base price (p/litre): 40.50", "It is 40.5p a litre."),
        ({"price_eur_kwh": 0.59}, "It costs €0.59/kWh."),
        ({"start": "15:30", "end": "16:30"}, "The demo is 3:30–4:30."),
        ("hour,precip_prob\n15,30\n17,65", "Rain chances climb to 65%."),
        ({"carrier": "Redwing", "shipments": 3200, "spend": 29440}, "Redwing costs $9.20 per shipment."),
        ("Reno has 2,250 and Columbus 1,750.", "You have 4,000 (2,250 in Reno and 1,750 in Columbus)."),
        ("Fee $12,400. Siblings: 15% off. Books $350.", "It is $10,540 after the 15% discount + $350 = $10,890."),
        ("Elapsed: 03:47:12", "The elapsed time was 3 hours 47 minutes."),
        (
            [{"name": "August letter", "orders": 118}, {"name": "September letter", "orders": 152}],
            "The September letter won:\n\n| | August | September |\n|---|---|---|\n| Orders | 118 | 152 |",
        ),
    ],
)
def test_another_form_of_a_value_raises_no_alarm(source, output):
    assert not srcaudit.check(output, source=source).alarms


def test_a_code_stands_in_a_key():
    assert not srcaudit.check("PM10 was 41.", source={"pm10_daily_mean": 41}).alarms
    assert srcaudit.check("PM10 was 41.", source={"pm100_daily_mean": 41}).alarms
