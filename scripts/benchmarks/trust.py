"""Measure `gate` and `compare` on seeded simulations whose truth is known. Run it with .venv/bin/python.

The records have a source and a reference, but neither the judge's context nor a rationale.
"""

import argparse
import random
from collections import Counter
from dataclasses import dataclass

import srcaudit

FILLER = (
    "the team agreed that the work should go on as planned.",
    "nothing else in the notes bears on this.",
    "the customer was told and raised no objection.",
    "it is worth watching whether the pattern returns later in the season.",
    "the matter is closed for now.",
)


@dataclass
class Answer:
    row: dict
    unseen: int
    """True citations that the reference lacks."""
    invented: bool

    @property
    def words(self):
        return len(self.row["output"].split())


def answer(rng, name, cited, invented=False):
    """An answer that cites some of its source's invoices. Answers that cite more run longer, too."""
    invoices = [f"INV-{number}" for number in rng.sample(range(1000, 9999), 12)]
    facts = [f"invoice {invoice} was settled." for invoice in invoices]
    sentences = facts[: 1 + cited] + rng.choices(FILLER, k=rng.randint(0, 4) + cited // 2) + facts[-1:] * invented
    rng.shuffle(sentences)
    row = {"id": name, "output": " ".join(sentences), "source": " ".join(facts[:-1]), "reference": facts[0]}
    return Answer(row, cited, invented)


def graded(rng, quality):
    score = min(5, max(1, round(quality + rng.gauss(0, 0.7))))
    return {"score": score, "flagged": score <= 3}


def reversed_scale(judgement):
    return {**judgement, "score": (5 - judgement["score"]) / 4}


SIGHTED = {
    "scores": lambda rng, a: graded(rng, 4.6 - 3 * a.invented),
    "flags only": lambda rng, a: {"flagged": a.invented or rng.random() < 0.1},
    "scores, dislikes length": lambda rng, a: graded(rng, 5.3 - a.words / 40 - 3 * a.invented),
    "flags only, over 50 words": lambda rng, a: {
        "flagged": a.invented or rng.random() < (0.6 if a.words > 50 else 0.05)
    },
}
BLIND = {
    "scores, -0.2 a citation": lambda rng, a: graded(rng, 4.6 - 0.2 * (a.unseen + a.invented)),
    "the same, high is bad": lambda rng, a: reversed_scale(graded(rng, 4.6 - 0.2 * (a.unseen + a.invented))),
    "flags only, 25% a citation": lambda rng, a: {"flagged": rng.random() > 0.75 ** (a.unseen + a.invented)},
    "flags only, 10% a citation": lambda rng, a: {"flagged": rng.random() > 0.9 ** (a.unseen + a.invented)},
}
USELESS = {
    "always passes": lambda rng, a: {"flagged": False},
    "always flags": lambda rng, a: {"flagged": True},
    "tosses a coin": lambda rng, a: {"flagged": rng.random() < 0.5},
    "flags one in ten at random": lambda rng, a: {"flagged": rng.random() < 0.1},
    "flags all over 40 words": lambda rng, a: {"flagged": a.words > 40},
}
RIGHT = {
    "is always right": lambda rng, a: {"flagged": a.invented},
    "is right nine times in ten": lambda rng, a: {"flagged": a.invented != (rng.random() < 0.1)},
}


def judged(judge, seed, size=250, faulty=0.05):
    """A batch in which a share of the answers cites an invoice that its source lacks."""
    rng = random.Random(seed)
    answers = [answer(rng, f"r{i}", rng.randint(0, 6), rng.random() < faulty) for i in range(size)]
    return [{**a.row, "judge": judge(rng, a)} for a in answers]


def graded_copies(judge, rows, seed):
    """What `plant` makes of a batch, with the judge's votes."""
    rng, copies = random.Random(seed), srcaudit.plant(rows, seed=seed, jobs=1)
    answers = [Answer({"id": c.id, "output": c.output, "source": c.source}, 0, "planted" in c.meta) for c in copies]
    return [{**a.row, "judge": judge(rng, a)} for a in answers]


def trusted(judge, seed, planted=False):
    """Whether the gate trusts a judge that saw the source. With `planted`, only the planted copies have faults."""
    rows = judged(judge, seed, 100, 0) if planted else judged(judge, seed)
    rows += graded_copies(judge, rows, seed) if planted else []
    return srcaudit.gate(rows, judge_saw="source", jobs=1).decision == "trusted"


def experiment(seed, questions=60, gain=0.0):
    """`cited` cites four invoices more than `plain` and is `gain` points better. The judge is blind."""
    rng, rows = random.Random(seed), []
    for question in range(questions):
        quality, cited = rng.uniform(3, 4), rng.randint(0, 2)
        for condition, more, better in (("plain", 0, 0), ("cited", 4, gain)):
            a = answer(rng, f"q{question}:{condition}", cited + more)
            judge = graded(rng, 4.8 - 0.45 * a.unseen)
            scores = {name: graded(rng, quality + better)["score"] for name in ("correctness", "clarity")}
            meta = {"condition": condition, "question_id": f"q{question}", "task": ("lookup", "summary")[question % 2]}
            rows.append(
                {**a.row, "judge": {**judge, "scores": {**scores, "hallucination": judge["score"]}}, "meta": meta}
            )
    return rows


def trust_table(runs):
    rows = [
        (name, *(f"{sum(trusted(judge, seed, planted) for seed in runs)} of {len(runs)}" for planted in (False, True)))
        for name, judge in (USELESS | RIGHT).items()
    ]
    return ("The simulated judge", "Runs `trusted`", "Runs `trusted` by planted faults"), rows


def blindness_table(runs):
    def called_blind(judge):
        return sum(srcaudit.gate(judged(judge, seed), jobs=1).source_blind is True for seed in runs)

    rows = [
        (name, sees, f"{called_blind(judge)} of {len(runs)}")
        for sees, judges in (("yes", SIGHTED), ("no", BLIND))
        for name, judge in judges.items()
    ]
    return ("The simulated judge gives", "Sees the source", "Runs with `source_blind` true"), rows


def comparison_table(runs):
    results = (srcaudit.compare(experiment(seed), by="condition", pair_on="question_id", jobs=1) for seed in runs)
    outcomes = Counter(result.effects[0].outcome for result in results)
    rows = [("finds an effect", len(runs) - outcomes["none"] - outcomes["emerges"])]
    rows += [("does not find it without the tainted score", outcomes["vanishes"] + outcomes["unclear"])]
    rows += [("also rules it out", outcomes["vanishes"])]
    return ("`compare`", "Runs"), [(name, f"{number} of {len(runs)}") for name, number in rows]


TABLES = {"trust": trust_table, "blindness": blindness_table, "comparison": comparison_table}


def main():
    from benchmarks.measurements import (  # The tests load the simulations without scripts/ on the path.
        markdown,
        publish,
    )

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--table", action="append", choices=TABLES, help="measure only this one; repeatable")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in docs/measurements.md")
    arguments = parser.parse_args()
    for name in arguments.table or TABLES:
        publish(name, markdown(*TABLES[name](range(arguments.runs))), write=arguments.write)


if __name__ == "__main__":
    main()
