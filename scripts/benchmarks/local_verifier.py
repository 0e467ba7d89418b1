"""Fit and measure `--verify local`. DATA is the folder that docs/measurements.md describes.

`fit` prints the constants of srcaudit/verifying/local/decision.py, and how each set fares when it is left out. Give
`report` and `speed` other records than `fit` had. Scores are cached, so only the first run takes minutes. `gpu` holds a
GPU's scores and speed against the CPU's.
"""

import argparse
import functools
import math
import sys
import time
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

import srcaudit
from benchmarks.measurements import markdown, publish
from benchmarks.suites import sets, verifier_flags
from srcaudit.display import share
from srcaudit.search.memory import MemorySource
from srcaudit.verifying.local.classifier import Classifier
from srcaudit.verifying.local.decision import FITTED, features
from srcaudit.verifying.local.labels import Pair
from srcaudit.verifying.local.premises import Premise, SourcePremises
from srcaudit.verifying.local.statements import Statement, statements_of
from srcaudit.verifying.source_text import SourceText

FLAGS, OUTPUTS, TIMED = 500, 40, 20
"""The sizes of the samples: flags of each kind, whole outputs, and records that are timed."""
ACCUSED = 0.6
"""The share of an output's statements that the real blind judge accuses."""
MOST_OVERTURNED, MOST_OVERTURNED_IF_BLIND = 0.02, 0.015
MOST_CALLED_UNSUPPORTED, MOST_CALLED_CONTRADICTED = 0.01, 0.01
"""The errors that the thresholds allow: overturned flags in each set, and the others over all sets."""


class Example(NamedTuple):
    record: dict
    statement: Statement
    premise: Premise

    @property
    def pair(self):
        return Pair(self.premise.text, self.statement.text)

    @property
    def marks(self):
        """The annotators' spans that touch the statement, beyond a space or a full stop."""
        start, end = self.statement.start + 1, self.statement.end - 1
        spans = self.record["review"]["spans"]
        return {(self.record["id"], span["start"]) for span in spans if span["start"] < end and start < span["end"]}


def sample(items, size, name=lambda record: record["id"]):
    """By a hash of each name, so that a change to some items leaves the choice of the others as it was."""
    return sorted(items, key=lambda item: zlib.crc32(name(item).encode()))[:size]


def examples(records):
    for record in records:
        premises = SourcePremises(SourceText(MemorySource(record["source"])))
        for statement in statements_of(record["output"]):
            if statement.claims and (premise := premises.of(statement.text)).text:
                yield Example(record, statement, premise)


def flags(data, name):
    return [record for record in sets.rows(data / name) if record["judge"]["flagged"]]


def audit(records, verifier=None, **options):
    return srcaudit.audit(records, jobs=1, config=srcaudit.Config(), verify=verifier, **options).records


def just_above(values, allowed):
    """The threshold that only a share `allowed` of the values reach."""
    return sorted(values, reverse=True)[int(allowed * len(values))] + 0.001


def weakest_accused(examples, verifier, rule):
    """The confidence up to which a simulated blind flag is cleared: it accuses some statements, chosen at random."""
    accused = sample(examples, math.ceil(ACCUSED * len(examples)), lambda example: example.statement.text)
    lenient, weakest = rule._replace(supported_if_blind=0.5), 1
    for example in sorted(accused, key=lambda example: (not example.marks, example.premise.covered)):
        odds = verifier._model.score([example.pair])[example.pair]
        if lenient.answer(example.premise, odds, blind=True) != "supported":
            return 0
        weakest = min(weakest, rule.confidence(example.premise, odds))
    return weakest


def accused(flag):
    """The statements that a flag of one claim accuses, but for those on which the verifier abstains."""
    start = flag["output"].find(text := flag["judge"]["claims"][0]["text"])
    spans = flag["review"]["spans"] if start < 0 else [{"start": start, "end": start + len(text)}]
    found = [
        e for e in examples([flag]) if any(s["start"] < e.statement.end and e.statement.start < s["end"] for s in spans)
    ]
    return [] if any(example.premise.beyond_model for example in found) else found


def clears_up_to(rule, read):
    """The confidence up to which a flag is cleared, from the premise and odds of each statement that it accuses."""
    lenient = rule._replace(supported=0)
    passed = read and all(lenient.answer(premise, odds, blind=False) == "supported" for premise, odds in read)
    return min(rule.confidence(*pair) for pair in read) if passed else 0


def fitted(readings):
    """The rule for some sets, each a list of whether a flag is sound and what was read for it."""
    from sklearn.linear_model import LogisticRegression

    labelled = [(sound, pair) for one in readings for sound, read in one for pair in read if pair[1]]
    # Only what the model finds entailed can clear a flag, so the weights are for telling those statements apart.
    entailed = [(sound, pair) for sound, pair in labelled if pair[1].entailment > 0]
    table = np.array([features(*pair)[1:] for _, pair in entailed])
    # The two measures of wording are nearly the same, so unpenalised weights swing from one sample to the next.
    model = LogisticRegression(C=0.03).fit(table / table.std(axis=0), [not sound for sound, _ in entailed])
    weights = *model.intercept_, *model.coef_[0] / table.std(axis=0)
    rule = FITTED._replace(weights=tuple(round(float(weight), 2) for weight in weights))
    clean = [pair for sound, pair in labelled if not sound]
    limits = (
        just_above([clears_up_to(rule, read) for sound, read in one if sound], MOST_OVERTURNED) for one in readings
    )
    return rule._replace(
        supported=round(max(limits), 3),
        unsupported=round(-just_above([-rule.confidence(*pair) for pair in clean], MOST_CALLED_UNSUPPORTED), 3),
        contradicted=round(just_above([odds.contradiction or 0 for _, odds in clean], MOST_CALLED_CONTRADICTED), 3),
    )


def fit(data, verifier):
    readings = {}
    for name, flagged in made_flags(data, FLAGS).items():
        # What the rules confirm never reaches the model.
        pairs = zip(flagged, audit(flagged), strict=True)
        found = [(done.review.flagged, [] if done.verdict == "confirmed" else accused(flag)) for flag, done in pairs]
        odds = verifier._model.score(example.pair for _, some in found for example in some)
        readings[name] = [(sound, [(e.premise, odds[e.pair]) for e in some]) for sound, some in found]
    for name, left_out in readings.items():
        rule = fitted([one for other, one in readings.items() if other != name])
        cleared = [
            [clears_up_to(rule, read) >= rule.supported for s, read in left_out if s == sound] for sound in (0, 1)
        ]
        false, sound = (share(sum(some), len(some)) for some in cleared)
        print(f"without {name}: threshold {rule.supported}; it clears {false} and overturns {sound}", flush=True)
    rule = fitted(list(readings.values()))
    # The real blind judge has too few sound flags to tell 2% from 5%.
    faulty = sample([record for record in sets.ragtruth(data) if record["review"]["spans"]], FLAGS)
    blind = [weakest_accused(found, verifier, rule) for record in faulty if (found := list(examples([record])))]
    print(rule._replace(supported_if_blind=round(max(just_above(blind, MOST_OVERTURNED_IF_BLIND), 0.5), 3)))


def terse_flags(records, size):
    """A judge that says only "not supported": of each marked span, and of one statement of each unmarked output."""
    sound, false = [], []
    for record in records:
        output, spans = record["output"], record["review"]["spans"]
        texts = list(dict.fromkeys(output[span["start"] : span["end"]] for span in spans))
        if not spans:
            texts = sample([output[s.start : s.end] for s in statements_of(output) if s.claims], 1, str)
        for number, text in enumerate(texts):
            claim = {"text": text, "flagged": True, "rationale": "This is not supported by the context."}
            if output.count(text) == 1:
                flag = {**record, "id": f"{record['id']}@{number}", "judge": {"flagged": True, "claims": [claim]}}
                (sound if spans else false).append(flag)
    return sample(sound, size) + sample(false, size)


def made_flags(data, size):
    """For each set that is there, `size` sound flags and as many false ones."""
    panel = {name: verifier_flags.panel(data, name, size) for name in verifier_flags.PANEL}
    return {name: found for name, found in {"terse": terse_flags(sets.ragtruth(data), size), **panel}.items() if found}


def rates(results):
    for sound, verdict in ((False, "artifact"), (True, "artifact"), (True, "confirmed"), (False, "confirmed")):
        verdicts = [result.verdict for result in results if result.review.flagged == sound]
        yield share(verdicts.count(verdict), len(verdicts))


def report(data, verifier, write=False):
    header = "Flags", "Decided by", "False, cleared", "Sound, overturned", "Sound, confirmed", "False, confirmed"
    records = sets.ragtruth(data)
    suites = {"blind": flags(data, "ragtruth_blind.jsonl"), **made_flags(data, FLAGS)}
    deciders = {"rules": None, "`local`": verifier}
    rows = [(name, by, *rates(audit(flagged, one))) for name, flagged in suites.items() for by, one in deciders.items()]
    publish("local", markdown(header, rows), write=write)
    outputs = sample(records, OUTPUTS)
    doubts, spans = [], []
    for record, result in zip(outputs, audit(outputs, verifier, verify_passes=True), strict=True):
        marks = record["review"]["spans"]
        doubts += [any(m["start"] < u.end and u.start < m["end"] for m in marks) for u in result.unsupported]
        spans += [any(m["start"] < u.end and u.start < m["end"] for u in result.unsupported) for m in marks]
    print(f"With no judge, on {len(outputs)} outputs: {share(sum(doubts), len(doubts))} of the statements listed")
    print(f"are marked, and {share(sum(spans), len(spans))} of the marked spans are found.")


def speed(data, verifier):
    records = flags(data, "ragtruth_blind.jsonl")
    records = sample([r for r, done in zip(records, audit(records), strict=True) if done.verdict != "confirmed"], TIMED)
    verifier._model.score([Pair("Loading is not timed.", "It is not timed.")])
    began = time.process_time()
    audit(records, verifier)
    verified, read = time.process_time(), verifier._model.scored - 1
    every = verifier._model.score(example.pair for example in examples(records))
    ours, theirs = (verified - began) / len(records), (time.process_time() - verified) / len(records)
    print(f"{len(records)} open flags: {ours:.2f} CPU s a record for {read} statements")
    print(f"every statement: {theirs:.2f} CPU s a record for {len(every)}; ratio {ours / theirs:.2f}")


def gpu(data, verifier):
    model = verifier._model
    if model.classifier.device == "cpu":
        raise srcaudit.SrcauditError("PyTorch finds no GPU")
    found = [e for flagged in made_flags(data, TIMED).values() for e in examples(flagged) if not e.premise.beyond_model]
    pairs, scores = list(dict.fromkeys(example.pair for example in found)), []
    for classifier in (model.classifier, Classifier(model._name, model._folder, "cpu")):
        next(classifier.score(pairs))
        began = time.perf_counter()
        scores.append({pair: odds for batch in classifier.score(pairs) for pair, odds in batch.items()})
        print(f"{classifier.device}: {len(pairs) / (time.perf_counter() - began):.0f} pairs a second")
    ours, theirs = scores
    gap = max(abs(ours[pair].entailment - theirs[pair].entailment) for pair in pairs if ours[pair])
    changed = sum(len({FITTED.answer(e.premise, one[e.pair], blind=False) for one in scores}) > 1 for e in found)
    print(f"log-odds differ by at most {gap:.2f}, and answers for {share(changed, len(found))}")


def main():
    steps = {step.__name__: step for step in (fit, report, speed, gpu)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=steps)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--model", help="a model's name or folder, in place of the default")
    parser.add_argument("--write", action="store_true", help="with report: rewrite its table in docs/measurements.md")
    arguments = parser.parse_args()
    steps["report"] = functools.partial(report, write=arguments.write)
    try:
        if not sets.ragtruth(arguments.data):
            raise srcaudit.SrcauditError("RAGTruth is not here", str(arguments.data), "See docs/measurements.md.")
        steps[arguments.step](arguments.data, srcaudit.LocalVerifier(arguments.model, cache=arguments.step != "speed"))
    except (srcaudit.SrcauditError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
