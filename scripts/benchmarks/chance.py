"""Measure how often chance vouches for a figure: in a large corpus, and through a formula, a table or prose.

FIQA is a folder with `corpus.jsonl` and `cited_answers.jsonl`, whose records cite their own `source` as `[n]`.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from statistics import mean

import srcaudit
from benchmarks.measurements import markdown, publish
from srcaudit.display import share
from srcaudit.files.examples import shipped

NUMBER = re.compile(r"(?<![\w.,])\$?\d+(?:[.,]\d+)*%?(?![\w(])")
ASSISTANTS = Path(__file__).parents[2] / "fixtures" / "assistants.jsonl"
DIGITS = (2, 3, 4)
Row = dict[str, object]


def charged(name: str, output: str, number: str) -> Row:
    """A record whose judge calls one number missing."""
    return {"id": name, "output": output, "judge": {"flagged": True, "rationale": f"{number} is not in the reference."}}


def in_a_corpus(folder: Path, seeds: int) -> str:
    """Charge one number of each answer, as it is and with a digit changed, against the whole corpus."""
    own, same, changed = [], [], []
    answers = [json.loads(line) for line in (folder / "cited_answers.jsonl").open(encoding="utf-8")]
    for seed in range(seeds):
        rng = random.Random(seed)
        for answer in answers:
            name, output = f"{seed}:{answer['id']}", re.sub(r"\s*\[\d+(?:, ?\d+)*\]", "", answer["output"])
            if numbers := list(NUMBER.finditer(output)):
                number = rng.choice(numbers)
                at = rng.choice([at for at in range(*number.span()) if output[at].isdigit()])
                wrong = output[:at] + rng.choice([d for d in "123456789" if d != output[at]]) + output[at + 1 :]
                same.append(charged(name, output, number[0]))
                own.append(same[-1] | {"source": answer["source"]})
                changed.append(charged(name, wrong, wrong[slice(*number.span())]))
    with tempfile.TemporaryDirectory() as index:
        srcaudit.index(folder / "corpus.jsonl", index)
        audits = srcaudit.audit(own), srcaudit.audit(same, corpus=index), srcaudit.audit(changed, corpus=index)
    by_own, by_corpus, wrongly = ({result.id for result in audit.records if result.refuted} for audit in audits)
    rows = [
        ("with a digit changed", share(len(wrongly), len(changed))),
        ("unchanged, of those that the answer's own documents refute", share(len(by_own & by_corpus), len(by_own))),
    ]
    return markdown(("Numbers", "Charges refuted"), rows)


def with_padding(folder: Path) -> str:
    """Audit the library against its own corpus, and again with ever more of FiQA beside that."""
    library, rows = shipped("library"), []
    own = (library / "corpus.jsonl").read_text(encoding="utf-8")
    padding = (folder / "corpus.jsonl").read_text(encoding="utf-8").rstrip("\n").split("\n")
    before = srcaudit.audit(library / "answers.jsonl", corpus=library / "corpus.jsonl").records
    for size in (100, 1000, len(padding)):
        documents = ({"id": f"fiqa-{n}", "text": json.loads(line)["text"]} for n, line in enumerate(padding[:size]))
        with tempfile.TemporaryDirectory() as scratch:
            corpus = Path(scratch, "corpus.jsonl")
            corpus.write_text(own + "".join(json.dumps(document) + "\n" for document in documents), encoding="utf-8")
            after = srcaudit.audit(library / "answers.jsonl", corpus=corpus).records
        changed = sum(old.verdict != new.verdict for old, new in zip(before, after, strict=True))
        rows.append((f"{size:,}", share(changed, len(before))))
    return markdown(("Documents added", "Verdicts that change"), rows)


def beside_own_sources(folder: Path) -> str:
    """Audit the model-written answers with their own sources, and again with some of FiQA's documents in each."""
    padding = [json.loads(line)["text"] for line in (folder / "corpus.jsonl").open(encoding="utf-8")]
    records = [json.loads(line) for line in ASSISTANTS.open(encoding="utf-8")]
    records = [record for record in records if isinstance(record.get("source"), str | dict)]

    def alarms(size: int) -> list[set[int]]:
        rng = random.Random(0)
        padded = [record | {"source": [record["source"], *rng.sample(padding, size)]} for record in records]
        return [{mention.start for mention in result.alarms} for result in srcaudit.audit(padded).records]

    before, rows = alarms(0), []
    for size in (3, 30, 130):
        pairs = list(zip(before, alarms(size), strict=True))
        lost, gained = sum(bool(old - new) for old, new in pairs), sum(bool(new - old) for old, new in pairs)
        rows.append((str(size), share(lost, len(records)), share(gained, len(records))))
    return markdown(("Documents added", "Outputs that lose an alarm", "Outputs that gain one"), rows)


def by_a_formula(trials: int) -> list[str]:
    """Put a made-up total after eight amounts that the source holds."""
    rng, auditor = random.Random(0), srcaudit.Auditor()
    row = ["Made-up totals of eight amounts that are called `derived`"]
    for digits in DIGITS:
        derived = 0
        for _ in range(trials):
            *known, total = (f"${n:,}" for n in rng.sample(range(10 ** (digits - 1), 10**digits), 9))
            result = auditor.check(f"The items cost {', '.join(known)}. The total is {total}.", "; ".join(known))
            derived += result.mentions[-1].status == "derived"
        row.append(share(derived, trials))
    return row


NAMES = "Alder Birch Cedar Dogwood Elm Fir Ginkgo Hazel Juniper Larch Maple Oak".split()
COLUMNS = "orders visits returns calls tickets".split()
Table = list[dict[str, int]]
SENTENCES: dict[str, Callable[[Table], float] | None] = {
    "The branches had {} orders in total.": lambda rows: sum(row["orders"] for row in rows),
    "The branches averaged {} visits.": lambda rows: mean(row["visits"] for row in rows),
    "Alder and Birch had {} calls combined.": lambda rows: rows[0]["calls"] + rows[1]["calls"],
    "The gap in tickets between Alder and Cedar is {}.": lambda rows: abs(rows[0]["tickets"] - rows[2]["tickets"]),
    "Alder had {}% of all orders.": lambda rows: 100 * rows[0]["orders"] / sum(row["orders"] for row in rows),
    "The total is {}.": None,
    "Alder is ahead by {}.": None,
    "Alder stands at {}%.": None,
    "Birch had {} visits.": None,
}
"""Each with the way to its right figure, unless it leaves its operands unnamed or gives a single cell."""


def by_a_table(trials: int) -> tuple[list[str], list[str]]:
    """Say things of random tables: with the right figure, and with a made-up one of as many digits."""
    rng, auditor = random.Random(0), srcaudit.Auditor()

    def check(sentence: str, figure: str, table: Table) -> srcaudit.Mention:
        source = {"branches": [{"name": name} | row for name, row in zip(NAMES, table, strict=False)]}
        return next(m for m in auditor.check(sentence.format(figure), source).mentions if m.kind == "number")

    derived = ["Made-up figures about a table that are called `derived`"]
    quiet = ["Right figures about a table that raise no alarm"]
    for digits in DIGITS:
        made_up, right = [], []
        for _, (sentence, work_out) in zip(range(trials), cycle(SENTENCES.items())):
            low, high = 10 ** (digits - 1), 10**digits
            table = [{key: rng.randrange(low // 4, high // 4) for key in COLUMNS} for _ in range(rng.randint(3, 12))]
            places = digits - 2 if "%" in sentence else 0
            truth = f"{work_out(table):,.{places}f}" if work_out else None
            if (figure := f"{rng.randrange(low, high) / 10**places:,.{places}f}") != truth:
                made_up.append(check(sentence, figure, table).status == "derived")
            if truth:
                mention = check(sentence, truth, table)
                right.append(mention.status != "absent" and not mention.misbound)
        derived.append(share(sum(made_up), len(made_up)))
        quiet.append(share(sum(right), len(right)))
    return derived, quiet


PROSE: dict[str, Callable[[int, int], float]] = {
    "Orders rose by {}.": lambda old, new: new - old,
    "There were {} orders in total over both years.": lambda old, new: new + old,
    "Orders grew {}%.": lambda old, new: 100 * (new - old) / old,
}


def by_prose(trials: int) -> tuple[list[str], list[str]]:
    """The same of five random sentences, each of which gives one thing's count in two years."""
    rng, auditor = random.Random(0), srcaudit.Auditor()
    derived = ["Made-up figures about prose that are called `derived`"]
    quiet = ["Right figures about prose that raise no alarm"]
    for digits in DIGITS:
        made_up, right = [], []
        for _, (sentence, work_out) in zip(range(trials), cycle(PROSE.items())):
            low, high = 10 ** (digits - 1), 10**digits
            counts = [(old := rng.randrange(high // 4, high // 3), old + rng.randrange(low, old)) for _ in COLUMNS]
            pairs = zip(COLUMNS, counts, strict=True)
            source = " ".join(f"We had {new:,} {name}, up from {old:,} a year before." for name, (old, new) in pairs)
            places = digits - 2 if "%" in sentence else 0
            truth = f"{work_out(*counts[0]):,.{places}f}"
            if (figure := f"{rng.randrange(low, high) / 10**places:,.{places}f}") != truth:
                made_up.append(auditor.check(sentence.format(figure), source).mentions[0].status == "derived")
            right.append(auditor.check(sentence.format(truth), source).ok)
        derived.append(share(sum(made_up), len(made_up)))
        quiet.append(share(sum(right), len(right)))
    return derived, quiet


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fiqa", type=Path, nargs="?", metavar="FIQA")
    parser.add_argument("--write", action="store_true", help="rewrite the tables in docs/measurements.md")
    arguments = parser.parse_args()
    if arguments.fiqa:
        publish("chance", in_a_corpus(arguments.fiqa, seeds=5), write=arguments.write)
        publish("padding", with_padding(arguments.fiqa), write=arguments.write)
        publish("padding-own", beside_own_sources(arguments.fiqa), write=arguments.write)
    figures = [by_a_formula(trials=1000), *by_a_table(trials=900), *by_prose(trials=900)]
    publish("derivation", markdown(("Digits of the figure", *map(str, DIGITS)), figures), write=arguments.write)
