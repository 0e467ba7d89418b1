"""The suites. Each runs a checker over a data set and returns its figures, or None if the data set is not there.

A checker takes records and perhaps a corpus file, and returns a result in the JSON Lines layout for each record.
"""

import random
import re

from benchmarks.suites import sets
from benchmarks.suites.figures import Figure, alarms, flags, refuted, touches, verdicts
from benchmarks.suites.made_flags import boxscores, terse

_CODE = re.compile(r"\b[A-Z]{2,}[A-Z0-9-]*\d{3}\b(?![-./]\w)")


def _status_of(case, result):
    start = case["output"].index(case["text"])
    found = {
        m["status"] for m in result["mentions"] if touches(m, [{"start": start, "end": start + len(case["text"])}])
    }
    return next((status for status in ("absent", "derived", "present") if status in found), "ignored")


def membership(check, data):
    cases = sets.rows(sets.find(data, "cases/membership.jsonl", "fixtures/membership.jsonl"))
    said = [(case["id"], case["expect"], _status_of(case, result)) for case, result in check(cases)]
    # Text that is no mention may be reported, as long as it raises no alarm.
    right = [(name, got != "absent" if wanted == "ignored" else got == wanted) for name, wanted, got in said]
    vouched = [(name, got in ("present", "derived")) for name, wanted, got in said if wanted == "absent"]
    return [Figure("spans given the right status", True, right), Figure("absent spans vouched for", False, vouched)]


def _is_right(case, result):
    """An `undecided` case is a sound flag, so confirming it is right too."""
    return result["verdict"] in (case["expect"], "confirmed" if case["expect"] == "undecided" else None)


def rationales(check, data):
    cases = sets.rows(sets.find(data, "cases/rationales.jsonl", "fixtures/rationales.jsonl"))
    pairs = check([case | {"judge": {"flagged": case["flagged"], "rationale": case["rationale"]}} for case in cases])
    sound = [(case, result) for case, result in pairs if case["flagged"] and case["expect"] != "artifact"]
    return [
        Figure("right verdicts", True, [(case["id"], _is_right(case, result)) for case, result in pairs]),
        verdicts("sound flags overturned", False, sound, "artifact"),
    ]


def _with_invented_code(record, corpus):
    """The record with the tens digit of a cited code changed, in the rationale too; None if it cites no code."""
    rng = random.Random(record["id"])
    codes = [code for code in _CODE.findall(record["output"]) if code in corpus]
    swaps = [(code, fake) for code in codes for d in range(10) if (fake := f"{code[:-2]}{d}{code[-1]}") not in corpus]
    if not swaps:
        return None
    code, fake = rng.choice(swaps)
    judge = record["judge"] | {"rationale": record["judge"]["rationale"].replace(code, fake)}
    return record | {"output": record["output"].replace(code, fake), "judge": judge, "fake": fake}


def _catches(fake, result):
    return result["verdict"] not in ("artifact", "clean") and any(fake in alarm["text"] for alarm in alarms(result))


def library(check, data):
    folder = sets.find(data, "library", "corpora/library")
    records, corpus = sets.rows(folder / "answers.jsonl"), folder / "corpus.jsonl"
    pairs, text = check(records, corpus), corpus.read_text(encoding="utf-8")
    flagged = [(record, result) for record, result in pairs if record["judge"]["flagged"]]
    planted = [fake for record in records if (fake := _with_invented_code(record, text))]
    caught = [(record["id"], _catches(record["fake"], result)) for record, result in check(planted, corpus)]
    return [
        verdicts("false flags called `artifact` or `suspect`", True, flagged, "artifact", "suspect"),
        verdicts("false flags called `artifact`", True, flagged, "artifact"),
        Figure("faithful outputs with an alarm", False, [(x["id"], bool(alarms(result))) for x, result in pairs]),
        Figure("planted identifiers caught", True, caught),
    ]


def ragtruth(check, data):
    if not (records := sets.ragtruth(data)):
        return None
    inside, found, quiet = {}, [], []
    for record, result in check(records):
        spans, raised = record["review"]["spans"], alarms(result)
        for alarm in raised:  # An output that repeats an alarm's text counts it once.
            name = f"{record['id']}: {alarm['text']}"
            inside[name] = inside.get(name, False) or touches(alarm, spans)
        for span in spans:
            if re.search(r"\d", text := record["output"][span["start"] : span["end"]]):
                found.append((f"{record['id']}: {text}", touches(span, raised)))
        if not spans:
            quiet.append((record["id"], bool(raised)))
    return [
        Figure("alarms inside a marked span", True, list(inside.items())),
        Figure("marked spans with a digit that are found", True, found),
        Figure("clean outputs with an alarm", False, quiet),
    ]


def blind(check, data):
    if not (path := sets.find(data, "ragtruth_blind.jsonl")):
        return None
    pairs = check(sets.rows(path))
    false, sound = flags(pairs, False), flags(pairs, True)
    marked = [
        (f"{x['id']}: {m['text']}", touches(m, x["review"]["spans"])) for x, r in false + sound for m in refuted(r)
    ]
    return [
        Figure("false flags with a refuted charge", True, [(x["id"], bool(refuted(result))) for x, result in false]),
        verdicts("false flags called `artifact`", True, false, "artifact"),
        Figure("refuted mentions inside a marked span", False, marked),
        verdicts("sound flags overturned", False, sound, "artifact"),
    ]


def sighted(check, data):
    if not (records := sets.d2t(data)):
        return None
    sound = flags(check(records), True)
    return [
        verdicts("sound flags overturned", False, sound, "artifact"),
        verdicts("sound flags called `suspect`", False, sound, "suspect"),
    ]


def reasoned(check, data):
    if not (path := sets.find(data, "reasoned.jsonl")):
        return None
    return [verdicts("flags called `artifact` or `suspect`", False, check(sets.rows(path)), "artifact", "suspect")]


def unseen(check, data):
    return trials(check, data, "trials_unseen.jsonl")


def answers(check, data):
    return trials(check, data, "held_out/answers.jsonl")


def subtle(check, data):
    return trials(check, data, "held_out/subtle.jsonl")


def subtle_more(check, data):
    return trials(check, data, "held_out/subtle_more.jsonl")


def long(check, data):
    return trials(check, data, "held_out/long_answers.jsonl")[-1:]


def everyday(check, data):
    return assistants(check, data, "held_out/everyday.jsonl")


def sums(check, data):
    return assistants(check, data, "held_out/sums.jsonl")


def assistants(check, data, file="assistants.jsonl"):
    real, found, quiet = [], [], []
    for record, result in check(sets.rows(sets.ROOT / "fixtures" / file)):
        places = (match for text in record["wrong"] for match in re.finditer(re.escape(text), record["output"]))
        spans, raised = [{"start": match.start(), "end": match.end()} for match in places], alarms(result)
        real += [(f"{record['id']}: {alarm['text']}", touches(alarm, spans)) for alarm in raised]
        if spans:
            found.append((record["id"], any(touches(alarm, spans) for alarm in raised)))
        else:
            quiet.append((record["id"], bool(raised)))
    return [
        Figure("alarms that are real", True, real),
        Figure("wrong values found", True, found),
        Figure("faithful outputs with an alarm", False, quiet),
    ]


def trials(check, data, file="trials.jsonl"):
    pairs = check(sets.rows(sets.ROOT / "fixtures" / file))
    sound, false, clean = (
        [pair for pair in pairs if pair[0]["truth"] == truth] for truth in ("sound", "false", "clean")
    )
    return [
        verdicts("sound flags overturned", False, sound, "artifact"),
        verdicts("false flags called `artifact`", True, false, "artifact"),
        Figure(
            "faithful outputs with an alarm", False, [(x["id"], bool(alarms(result))) for x, result in false + clean]
        ),
    ]


HALVED = (ragtruth, blind, sighted, terse, boxscores, reasoned)
"""The suites on large sets. The rules were developed on the records whose id has an even CRC-32."""
_SHIPPED = (
    membership,
    rationales,
    trials,
    unseen,
    answers,
    subtle,
    subtle_more,
    long,
    assistants,
    everyday,
    sums,
    library,
)
SUITES = {suite.__name__: suite for suite in (*_SHIPPED, *HALVED)}
