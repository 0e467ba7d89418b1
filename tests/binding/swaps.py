"""Seeded sources with true statements about them, and the same statements with one thing swapped."""

import json
import random
from typing import NamedTuple

SYLLABLES = "ba ro ve lin dor ka mi tes nu gal fen os tri wel ada pon".split()
COUNTED = "parcels orders visits claims crates repairs lessons shifts tickets samples pallets refunds".split()
VERBS = ["had", "had exactly", "recorded", "reported", "finished with"]
FLAGS = [
    '"{}" is not supported by the source.',
    "{} is unsupported.",
    "The context does not mention {}.",
    "There is no evidence for {} in the data.",
    "{} is fabricated.",
]


class Case(NamedTuple):
    kind: str
    source: object
    true: str
    swapped: str
    true_item: str
    swapped_item: str

    def judged(self, rng, *, swapped):
        """The output and a terse flag: of the item, of the statement, or of the whole claim."""
        output, item = (self.swapped, self.swapped_item) if swapped else (self.true, self.true_item)
        claim = {"text": output, "flagged": True, "rationale": "This is not supported by the context."}
        judge = rng.choice(
            [
                {"rationale": rng.choice(FLAGS).format(item)},
                {"rationale": f"The claim that {output.rstrip('.')} is not supported."},
                {"claims": [claim]},
            ][0 if item else 1 :]
        )
        return output, {"flagged": True, **judge}


def word(rng):
    return "".join(rng.sample(SYLLABLES, 3)).title()


def _cells(rows, form):
    return [form.format(*map(str, [name, *values.values()])) for name, values in rows.items()]


def _with_titles(rows, form):
    return [form.format("name", *next(iter(rows.values()))), *_cells(rows, form)]


def _markdown(rows):
    title, *lines = _with_titles(rows, "| {} | {} | {} | {} |")
    return "\n".join([title, "|---|---|---|---|", *lines])


def _turned(rows):
    lines = ["| | " + " | ".join(rows) + " |", "|---" * (len(rows) + 1) + "|"]
    for label in next(iter(rows.values())):
        lines.append(f"| {label} | " + " | ".join(str(values[label]) for values in rows.values()) + " |")
    return "\n".join(lines)


def _prose(rows):
    lists = {name: [f"{value} {label}" for label, value in values.items()] for name, values in rows.items()}
    return " ".join(f"{name} had {a}, {b} and {c}." for name, (a, b, c) in lists.items())


RENDERINGS = {
    "json": lambda rows: [{"name": name, **values} for name, values in rows.items()],
    "nested json": lambda rows: {"data": {"staff": [{"who": {"name": n}, "totals": v} for n, v in rows.items()]}},
    "keyed json": lambda rows: json.dumps(rows),
    "matrix": lambda rows: {
        "columns": ["name", *next(iter(rows.values()))],
        "rows": [[name, *values.values()] for name, values in rows.items()],
    },
    "csv": lambda rows: "\n".join(_with_titles(rows, "{},{},{},{}")),
    "tabs": lambda rows: "\n".join(_with_titles(rows, "{}\t{}\t{}\t{}")),
    "aligned": lambda rows: "\n".join(_with_titles(rows, "{:<28}{:<12}{:<12}{}")),
    "markdown": _markdown,
    "turned markdown": _turned,
    "html": lambda rows: "<table>" + "".join(_with_titles(rows, "<tr>" + "<td>{}</td>" * 4 + "</tr>")) + "</table>",
    "key-value": lambda rows: "\n\n".join(
        "\n".join([f"Name: {name}", *(f"{label}: {value}" for label, value in values.items())])
        for name, values in rows.items()
    ),
    "prose": _prose,
}


def table_case(rng, rendering):
    """A figure of one person, swapped for that of another row or another column."""
    labels, figures = rng.sample(COUNTED, 3), iter(rng.sample(range(11, 990), 12))
    rows = {f"{word(rng)} {word(rng)}": {label: next(figures) for label in labels} for _ in range(4)}
    (name, other), label = rng.sample(list(rows), 2), labels[0]
    wrong = rng.choice([rows[other][label], rows[name][labels[1]], rows[other][labels[2]]])
    form = rng.choice(
        [
            "{name} {verb} {item}.",
            "{surname} {verb} {item}.",
            "{name} {verb} {beside} and {item}.",
            "{item} were recorded for {name}.",
            "{other} {verb} {theirs}, while {name} {verb} {item}.",
        ]
    )
    said = {"name": name, "surname": name.split()[1], "other": other, "verb": rng.choice(VERBS)}
    said |= {"beside": f"{rows[name][labels[2]]} {labels[2]}", "theirs": f"{rows[other][labels[1]]} {labels[1]}"}
    items = f"{rows[name][label]} {label}", f"{wrong} {label}"
    return Case(rendering, RENDERINGS[rendering](rows), *(form.format(item=item, **said) for item in items), *items)


SMALL_WORDS = [
    ("The {a} permit must be renewed {} {date}.", "before", "after", "{date}"),
    ("The {a} permit is valid {} {date}.", "until", "from", "{date}"),
    ("A night at the {a} lodge costs ${n} {} breakfast.", "without", "with", "${n}"),
    ("The {a} levy applies to loads {} {n} kg.", "over", "under", "{n} kg"),
    ("The {a} fund pays {} ${n} a claim.", "at most", "at least", "${n}"),
    ("The {a} plan costs ${n} {}.", "a year", "a month", "${n}"),
    ("Exports from {a} {} {p}% in the spring.", "rose", "fell", "{p}%"),
    ("The {a} tariff was raised {} {p}%.", "by", "to", "{p}%"),
    ("The {a} council {} approve the ${n} grant.", "did", "did not", "${n}"),
    ("The {a} depot {} hire {n} drivers.", "may", "will", "{n} drivers"),
    ("{} {a} stores charge ${n} for delivery.", "Some", "All", "${n}"),
    ("The {a} mill was {} in {year}.", "built", "demolished", "{year}"),
    ("The {a} dose is {n} {}.", "mg/kg", "mg", "{n}"),
]
ROLES = [
    ("{} sold {n} pallets to {}.", "{n} pallets"),
    ("{} acquired {} for ${n} million.", "${n} million"),
    ("The barge carried {n} crates from {} to {}.", "{n} crates"),
    ("{} was audited by {} in {year}.", "{year}"),
    ("{} paid ${n}, and {} paid ${m}.", "${n}"),
    ("{} replaced {} as the chief buyer.", ""),
]


def _values(rng):
    n, m = rng.sample(range(110, 990), 2)
    date = f"{rng.randint(2, 28)} {rng.choice(['March', 'June', 'October'])} {rng.randint(2021, 2027)}"
    return {"a": word(rng), "n": n, "m": m, "p": rng.randint(11, 49), "date": date, "year": rng.randint(1901, 1999)}


def _among_others(rng, sentence):
    filler = ["The office moved last winter.", "Visitors sign in at the gate.", sentence]
    return " ".join(rng.sample(filler, 3))


def small_word_case(rng):
    form, right, wrong, item = rng.choice(SMALL_WORDS)
    values = _values(rng)
    true, swapped = (form.format(small, **values) for small in (right, wrong))
    return Case("small word", _among_others(rng, true), true, swapped, *[item.format(**values)] * 2)


def role_case(rng):
    form, item = rng.choice(ROLES)
    values, one, other = _values(rng), word(rng), word(rng)
    true, swapped = form.format(one, other, **values), form.format(other, one, **values)
    return Case("role", _among_others(rng, true), true, swapped, *[item.format(**values)] * 2)


def cases(kind, count, seed=0):
    rng = random.Random(f"{kind} {seed}")
    make = {"small word": small_word_case, "role": role_case}.get(kind) or (lambda rng: table_case(rng, kind))
    return rng, [make(rng) for _ in range(count)]


KINDS = [*RENDERINGS, "small word", "role"]
