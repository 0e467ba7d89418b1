"""Measure `--verify model` through batch files, so that any model can answer.

`write` puts FOLDER/SET.requests.jsonl in the format of OpenAI's Batch API. Save the results beside it as
SET.results.jsonl, or in several files SET.results*.jsonl. `score` holds the verified flags against the reviews,
and keeps the replies in SET.recording.jsonl, from which `score --replay` works after the prompt has changed.

The set `library` is the demo. The others come from the folder --data, which docs/measurements.md describes. `coverage`
needs no model: it simulates `--verify-sample` on RAGTruth, with the annotators in place of a verifier.
"""

import argparse
import shutil
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import srcaudit
from benchmarks.measurements import markdown, publish, write_table
from benchmarks.suites import sets, verifier_flags
from srcaudit.display import share
from srcaudit.files.examples import shipped
from srcaudit.pipeline.sampling import Sample
from srcaudit.verifying.replay import DEMO_RECORDING, Replay, write_recording
from srcaudit.verifying.wording import verifier_line

PANEL_FLAGS, TATQA_FIGURES, BLIND_FLAGS, REASONED_FLAGS = 20, 100, 100, 100
SAMPLE, DRAWS = 200, 1000


class Recorder(srcaudit.ModelVerifier):
    def __init__(self, **options):
        super().__init__(**options, log=None, on_notice=lambda message: print("  note:", message))
        self.replies, self.tokens = [], Counter()

    def verify(self, inquiries):
        super().verify([])  # The model's test is no part of what a flag costs.
        before = self.usage.prompt_tokens
        replies = super().verify(inquiries)
        self.tokens[any(inquiry.second_reading for inquiry in inquiries)] += self.usage.prompt_tokens - before
        self.replies += zip(inquiries, replies, strict=True)
        return replies

    def costs(self):
        """Prompt tokens for each record that was asked about. A batch holds each second reading that may be needed."""
        records = sum(not inquiry.second_reading for inquiry, _ in self.replies) or 1
        both = {"prompt tokens a flag, with second readings": f"{self.tokens.total() // records:,}"}
        return {"prompt tokens a flag": f"{self.tokens[False] // records:,}"} | both


def flags(path):
    return [row for row in sets.rows(path) if (row.get("judge") or {}).get("flagged")] if path else []


def flag_sets(data):
    """Each set's name, records and corpus."""
    library = shipped("library")
    yield "library", sets.rows(library / "answers.jsonl"), library / "corpus.jsonl"
    held_out = partial(verifier_flags.panel, data, held_out=True)
    yield "panel", [flag for name in verifier_flags.PANEL for flag in held_out(name, PANEL_FLAGS)], None
    yield "tatqa", [{**flag, "judge": None} for flag in held_out("tatqa", TATQA_FIGURES)], None
    yield "tabfact", verifier_flags.blind(data, "tabfact", BLIND_FLAGS), None
    yield "filings", verifier_flags.filings(data), None
    yield "ragtruth", flags(sets.find(data, "ragtruth_blind.jsonl")), None
    yield "reasoned", verifier_flags.some(flags(sets.find(data, "reasoned.jsonl")), REASONED_FLAGS), None


def derived(audit, wrong):
    """TAT-QA's figure ends its answer."""
    answers = [result.mentions[-1] for result in audit.records if result.review.flagged == wrong and result.mentions]
    missing = [mention for mention in answers if mention.status != "present"]
    return share(sum(mention.status == "derived" for mention in missing), len(missing))


def figures(audit):
    def rate(results, *verdicts):
        return share(sum(result.verdict in verdicts for result in results), len(results))

    if not audit.summary.flags:
        return {"right figures derived": derived(audit, False), "wrong figures derived": derived(audit, True)}
    flagged = [result for result in audit.records if result.judge and result.judge.flagged]
    found = {"flags settled": rate(flagged, "artifact", "confirmed")}
    if false := [result for result in flagged if result.review and result.review.flagged is False]:
        found |= {"false flags cleared": rate(false, "artifact"), "false flags confirmed": rate(false, "confirmed")}
    if sound := [result for result in flagged if result.review and result.review.flagged]:
        found |= {"sound flags overturned": rate(sound, "artifact"), "sound flags confirmed": rate(sound, "confirmed")}
    if false or sound:
        return found
    # A flag whose charges all fail is no artifact if the verifier finds another fault.
    decided = sum(bool(r.charges) and all(charge.status != "open" for charge in r.charges) for r in flagged)
    return found | {"flags with every charge settled": share(decided, len(flagged))}


def list_misses(audit):
    for result in (result for result in audit.records if result.judge and result.judge.flagged):
        sound = not result.review or result.review.flagged
        if result.verdict != ("confirmed" if sound else "artifact"):
            print(f"  {result.id}: {result.verdict}, {'sound or unreviewed' if sound else 'false'} flag")
            for charge in result.charges:
                if sound or charge.status != "refuted":
                    print(f"    {charge.status}: {(charge.item or charge.text)[:80]} ({charge.reason})")
            for statement in result.unsupported:
                print(f"    unsupported: {statement.text[:120]}")


def score(arguments, name, rows, corpus):
    """Print a set's figures, and return them as rows of the table."""
    recording = arguments.folder / f"{name}.recording.jsonl"
    results = sorted(arguments.folder.glob(f"{name}.results*.jsonl"))
    if not (recording.exists() if arguments.replay else results):
        print("  no replies")
        return []
    verifier = Replay(recording) if arguments.replay else Recorder(model=arguments.model, batch_in=results)
    plain, verified = (srcaudit.audit(rows, corpus=corpus, jobs=1, verify=one) for one in (None, verifier))
    if not arguments.replay:
        recording.unlink(missing_ok=True)  # The results that it is made from stay.
        write_recording(verifier.name, verifier.replies, recording)
    print(f"  {'':44}{'rules':>22}{'with the verifier':>22}")
    compared = list(zip(figures(plain).items(), figures(verified).values(), strict=True))
    if name == "filings" and not arguments.replay:
        compared += [((label, "0"), cost) for label, cost in verifier.costs().items()]
    for (label, before), after in compared:
        print(f"  {label:44}{before:>22}{after:>22}")
    print(" ", verifier_line(verified.summary))
    left = Counter(c.code for result in verified.records for c in result.charges if c.status == "open")
    print("  charges left open:", ", ".join(f"{code} {number}" for code, number in left.most_common()) or "none")
    if arguments.show:
        list_misses(verified)
    if arguments.ship and name == "library":
        shutil.copyfile(recording, DEMO_RECORDING)
        print(f"  wrote {DEMO_RECORDING}")
    return [(f"{name}: {label}", before, after) for (label, before), after in compared]


def coverage(arguments):
    """How often the interval of a sample holds the rate that the annotators found in all of RAGTruth."""
    if not (rows := sets.ragtruth(arguments.data)):
        raise srcaudit.SrcauditError("RAGTruth is not here", str(arguments.data), "See docs/measurements.md.")
    results = srcaudit.audit(rows, jobs=1).records
    truth = sum(result.review.flagged for result in results) / len(results)
    records = [srcaudit.Record(id=result.id, output="") for result in results]
    rates = {0: [], 10: []}
    for seed in range(DRAWS):
        sample = Sample(SAMPLE, seed)
        for at, pair in enumerate(zip(records, results, strict=True)):
            sample.add(at, pair)
        drawn = [(one.stratum, results[one.position]) for one in sample.drawn()]
        found = [(stratum, "fault" if r.review.flagged else "alarm" if r.alarms else "sound") for stratum, r in drawn]
        for failed, made in rates.items():
            made.append(
                sample.rate((s, "unsettled" if 10 * (n % 10) < failed else o) for n, (s, o) in enumerate(found))
            )
    table = [
        (
            f"{failed}%",
            share(sum(rate.low <= truth <= rate.high for rate in made), DRAWS),
            f"{sum(rate.value for rate in made) / DRAWS:.1%}",
            f"{100 * sum(rate.high - rate.low for rate in made) / DRAWS:.1f} points",
        )
        for failed, made in rates.items()
    ]
    header = ["Calls that fail", f"Intervals that hold {truth:.1%}", "Mean estimate", "Mean width"]
    publish("coverage", markdown(header, table), write=arguments.write)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["write", "score", "coverage"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path())
    parser.add_argument("--model", default="large-model", help="the model that answers; the same for both steps")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="the data sets")
    parser.add_argument("--set", action="append", metavar="NAME", help="only this set; repeatable")
    parser.add_argument("--show", action="store_true", help="list the flags that did not come out as reviewed")
    parser.add_argument("--replay", action="store_true", help="score the recordings, not the results")
    parser.add_argument("--ship", action="store_true", help="make the library's replies those of `demo --verify`")
    parser.add_argument("--write", action="store_true", help="rewrite the table in docs/measurements.md")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    table = []
    try:
        if arguments.step == "coverage":
            coverage(arguments)
            return 0
        for name, rows, corpus in flag_sets(arguments.data):
            if not rows or name not in (arguments.set or [name]):
                continue
            print(f"{name}: {len(rows)} records")
            if arguments.step == "score":
                table += score(arguments, name, rows, corpus)
                continue
            results = sorted(arguments.folder.glob(f"{name}.results*.jsonl"))
            requests = arguments.folder / f"{name}.requests.jsonl"
            verifier = Recorder(model=arguments.model, batch_in=results, batch_out=requests)
            srcaudit.audit(rows, corpus=corpus, jobs=1, verify=verifier)
            print(" ", verifier.usage.describe())
            if not results:
                print(" ", "; ".join(f"{label}: {cost}" for label, cost in verifier.costs().items()))
    except (srcaudit.SrcauditError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if arguments.write and table:
        write_table("verifiers", markdown(["Figure", "Rules", "With `--verify model`"], table))
    return 0


if __name__ == "__main__":
    sys.exit(main())
