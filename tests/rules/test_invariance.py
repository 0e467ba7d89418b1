"""The same content gives the same verdict, whatever its wrapping, order or size."""

import csv
import io
import json
import random
import textwrap

import pytest

import srcaudit
from srcaudit.search import memory
from srcaudit.text.fold import Folded
from tests.rules.swaps import COUNTED, FLAGS, VERBS, word

SEEDS = range(12)


def case(seed):
    """Rows, and a flagged output with a right, a swapped, an invented and a worked-out figure."""
    rng = random.Random(seed)
    labels, figures = rng.sample(COUNTED, 3), iter(rng.sample(range(11, 990), 16))
    rows = [{"name": f"{word(rng)} {word(rng)}", **{label: next(figures) for label in labels}} for _ in range(5)]
    (a, b, c), label = rng.sample(rows, 3), labels[0]
    said = [(a, a[label]), (b, c[label]), (c, next(figures))]
    sentences = [f"{row['name']} {rng.choice(VERBS)} {figure} {label}." for row, figure in said]
    sentences.append(f"{a['name']} and {b['name']} had {a[labels[1]] + b[labels[1]]} {labels[1]} combined.")
    rationale = rng.choice(FLAGS).format(f"{rng.choice(said)[1]} {label}")
    return rng, rows, " ".join(sentences), {"flagged": True, "rationale": rationale}


def outcome(output, judge, source=None, **given):
    result = srcaudit.check(output, source, judge=judge, **given)
    mentions = [(m.text, m.code, m.expected and m.expected.text) for m in result.mentions if m.kind != "name"]
    return result.verdict, mentions, [(charge.status, charge.code) for charge in result.charges]


def as_csv(rows):
    writer = csv.DictWriter(text := io.StringIO(), rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def padding(rng, count):
    return [f"The {word(rng)} office opens onto the {word(rng)} road, beside a mill." for _ in range(count)]


FORMS = {
    "JSON text": lambda rng, rows: json.dumps(rows, indent=2),
    "in a fence": lambda rng, rows: f"```json\n{json.dumps(rows)}\n```",
    "after a line": lambda rng, rows: f"The query returned:\n{json.dumps(rows)}",
    "inside a string": lambda rng, rows: {"content": json.dumps(rows)},
    "as Python prints it": lambda rng, rows: repr(rows),
    "CSV": lambda rng, rows: as_csv(rows),
    "CSV under a title": lambda rng, rows: f"Weekly figures\n{as_csv(rows)}",
    "other order of keys": lambda rng, rows: [dict(rng.sample(list(row.items()), len(row))) for row in rows],
    "other order of rows": lambda rng, rows: rng.sample(rows, len(rows)),
    "given twice": lambda rng, rows: [json.dumps(rows)] * 2,
    "twice, under two ids": lambda rng, rows: [{"id": name, "text": as_csv(rows)} for name in ("a", "b")],
    "twice, under one id": lambda rng, rows: [{"id": "a", "text": as_csv(rows)}] * 2,
    "among other documents": lambda rng, rows: rng.sample([json.dumps(rows), *padding(rng, 200)], 201),
}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cases_have_each_sort_of_figure(seed):
    _, rows, output, judge = case(seed)
    assert [code for _, code, _ in outcome(output, judge, rows)[1]] == ["present", "misbound", "absent", "worked-out"]


@pytest.mark.parametrize("form", FORMS)
def test_wrapping_order_and_padding_change_nothing(form):
    for rng, rows, output, judge in map(case, SEEDS):
        assert outcome(output, judge, FORMS[form](rng, rows)) == outcome(output, judge, rows)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_source_a_corpus_and_an_index_agree(seed, tmp_path, through_postings, monkeypatch):
    rng, rows, output, judge = case(seed)
    expected, corpus = outcome(output, judge, rows), tmp_path / "corpus"
    corpus.mkdir()
    (corpus / f"{word(rng)}.json").write_text(json.dumps(rows))
    for number, text in enumerate(padding(rng, 20)):
        (corpus / f"{word(rng)}{number}.txt").write_text(text)
    assert outcome(output, judge, corpus=corpus) == expected
    assert outcome(output, judge, corpus=srcaudit.index(corpus, tmp_path / "index", jobs=1).path) == expected
    monkeypatch.setattr(memory, "SMALL", 0)
    assert outcome(output, judge, rows) == expected


REPORT = (
    'The directors called it "the largest and the most ambitious scheme by far," according to the minutes, which note '
    'that "it pays its way," and that the state lent €300 million of the cost, that margins were 64.4% in the third '
    "quarter of 2020, and that the line, which is closed for 15 minutes each night, now has 3 million riders a year."
)


@pytest.mark.parametrize("end", ["\n", " \n", "\r\n"])
def test_wrapped_lines_read_as_the_sentence_that_they_are(end):
    output = "It got €300 million, has 3 million riders and shuts for 15 minutes. Margins were 64.4% in Q3 2020."
    for width in range(60, 120):
        source = end.join(textwrap.wrap(REPORT, width))
        mentions = [m for m in srcaudit.check(output, source).mentions if m.kind != "name"]
        assert [(m.status, m.weak) for m in mentions] == [("present", False)] * 5, width
        assert [source[m.evidence[0].start : m.evidence[0].end].split() for m in mentions[:2]] == [
            ["€300", "million"],
            ["3", "million"],
        ]


@pytest.mark.parametrize(
    "text",
    [
        "The number of parcels that were sent out last week was 3\nmillion_dollar_flag: no",
        "The number of parcels that were sent out last week | 3\nmillion | 4",
        "These are the parcels that were sent out, in the order of\n1. weight",
        "Parcels 3\nmillion",
        "The Berlin plant employs 4,210 people and is part of the\nPage 2\nlarger group.",
        "current disk usage reported for the primary volume is 87\npercent of inodes is normal",
    ],
)
def test_fields_rows_items_and_short_lines_keep_their_breaks(text):
    assert Folded(text, unwrap=True).text == text


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("count", "status"), [(3, "refuted"), (12, "open")])
def test_a_year_is_as_rare_as_it_is_in_its_whole_table(form, count, status):
    rng = random.Random(0)
    rows = [{"host": word(rng), "held": 1975 + 4 * number} for number in range(count)]
    judge = {"flagged": True, "saw": "reference", "rationale": "The reference does not mention 1983."}
    for source in (rows, FORMS[form](rng, rows)):
        assert [charge[0] for charge in outcome("The games took place in 1983.", judge, source)[2]] == [status]


def test_a_label_may_open_any_field():
    source = json.dumps({"status": "ok", "result": "passage 1:The fee is $4,250.\n\npassage 2:It is due in May."})
    assert srcaudit.check("The fee is $4,250 (passage 1).", source).ok
    assert not srcaudit.check("The fee is $4,250 (passage 3).", source).ok


GAMES = [
    ("week", "date", "district", "crowd"),
    ("19", "november 1", "ohio 4", "20.2"),
    ("20", "march 19", "ohio 5", "31.7"),
    ("21", "december 3", "ohio 6", "44.9"),
]
DRAWN = {
    "Markdown": lambda head, *rows: "".join(f"| {' | '.join(line)} |\n" for line in (head, ["---"] * 4, *rows)),
    "tabs": lambda *lines: "\n".join("\t".join(line) for line in lines),
    "tabs, the date first": lambda *lines: "\n".join("\t".join([*line[1:], line[0]]) for line in lines),
    "HTML": lambda *lines: (
        f"<table>{''.join('<tr><td>' + '</td><td>'.join(line) + '</td></tr>' for line in lines)}</table>"
    ),
    "CSV": lambda *lines: "\n".join(",".join(line) for line in lines),
    "JSON": lambda head, *rows: [dict(zip(head, row, strict=True)) for row in rows],
}


@pytest.mark.parametrize("form", DRAWN)
@pytest.mark.parametrize(
    ("output", "code"),
    [
        ("They played on November 1st.", "present"),
        ("They played on March 19.", "present"),
        ("They played on December 3.", "present"),
        ("They played on 20 December.", "absent"),
        ("On March 19, the crowd was 31.7.", "present"),
        ("On March 19, the week was 21.", "misbound"),
    ],
)
def test_a_value_ends_with_its_cell_however_the_table_is_drawn(form, output, code):
    assert outcome(output, None, DRAWN[form](*GAMES))[1][-1][1] == code


def in_memory_and_indexed(folder, files, outputs, judge=None):
    (corpus := folder / "corpus").mkdir()
    for name, text in files.items():
        (corpus / name).write_text(text)
    index = srcaudit.index(corpus, folder / "index", jobs=1).path
    return [[outcome(output, judge, corpus=given) for output in outputs] for given in (corpus, index)]


@pytest.mark.parametrize("tag", ["", " [staff.md]"])
@pytest.mark.parametrize("size", [4, 150])
def test_a_cell_in_an_index_is_one_of_its_whole_table(size, tag, tmp_path, through_postings):
    rng = random.Random(size)
    rows = [(f"{word(rng)} {word(rng)}", revenue) for revenue in rng.sample(range(100_001, 999_999, 10), size)]
    table = "| rep | revenue |\n|---|---|\n" + "".join(f"| {name} | {revenue} |\n" for name, revenue in rows)
    judge = {"flagged": True, "saw": "reference", "rationale": "The figure is not in the reference."}
    # Each sentence has its own row's figure, or the next one's.
    outputs = [f"{rows[n][0]} brought in {rows[n + step][1]}{tag}." for n in range(size - 1) for step in (0, 1)]
    files = {"staff.md": "The year in figures.\n" * 120 + table, "notes.txt": "Nothing happened."}
    held, indexed = in_memory_and_indexed(tmp_path, files, outputs[-80:], judge)
    assert indexed == held
    assert {verdict for verdict, _, _ in held[::2]} == {"artifact"}
    assert "artifact" not in {verdict for verdict, _, _ in held[1::2]}


@pytest.mark.parametrize("others", [0, 1, 12])
@pytest.mark.parametrize(
    ("label", "tag"),
    [("--- Page {} ---", "[terms.txt, page {}]"), ("passage {}:", "(passage {})"), ("[A-{}]", "[A-{}]")],
)
def test_an_index_knows_the_labels_within_its_documents(label, tag, others, tmp_path, through_postings):
    filler = " ".join(padding(random.Random(0), 40))
    said = ["The fee is $4,250.", "The deposit is $7,315."]
    files = {"terms.txt": "\n".join(f"{label.format(n)}\n{filler}\n{text}" for n, text in enumerate(said, 1))}
    files |= {f"other-{n}.txt": "--- Page 1 ---\nNothing.\n--- Page 2 ---\nNo more." for n in range(others)}
    outputs = [f"The fee is $4,250 {tag.format(n)}." for n in (1, 2, 9)]
    held, indexed = in_memory_and_indexed(tmp_path, files, outputs)
    assert indexed == held
    assert [(mentions[0][1], mentions[-1][1]) for _, mentions, _ in held] == [
        ("present", "present"),
        ("miscited", "present"),
        ("present", "absent"),
    ]


@pytest.mark.parametrize(
    ("tag", "codes"),
    [
        ("p1/README.md", ["present", "present"]),
        ("p2/README.md", ["miscited", "present"]),
        ("README.md", ["present", "present"]),
        ("1", ["present", "no-such-names"]),
    ],
)
def test_a_name_that_many_documents_share_or_a_stray_label_raises_no_alarm(tag, codes, tmp_path, through_postings):
    for number in range(300):
        (folder := tmp_path / "corpus" / f"p{number}").mkdir(parents=True)
        (folder / "README.md").write_text(f"The package handles {7000 + 13 * number} requests.")
    (folder / "papers.txt").write_text("[1] Plants of Europe.\n[2] Turbines.")
    index = srcaudit.index(tmp_path / "corpus", tmp_path / "index", jobs=1).path
    figure = 7000 + 13 * (99 if tag == "README.md" else 1)
    assert [code for _, code, _ in outcome(f"It handles {figure} requests [{tag}].", None, corpus=index)[1]] == codes


def test_a_later_result_may_update_a_cell_without_naming_its_row():
    source = [json.dumps({"name": "Maria Lopez", "balance": 991.1}), "Payment accepted. The new balance is $842.20."]
    assert srcaudit.check("Maria Lopez has a new balance of $842.20 after the payment.", source).ok


def test_a_date_may_be_spread_over_columns():
    assert srcaudit.check("It opened on 5 March 2024.", "Day\tMonth\tYear\n5\tMarch\t2024\n9\tApril\t2024").ok


def test_an_index_finds_a_code_in_its_plural(tmp_path, through_postings):
    files = {"news.txt": "The 76ers filed their P60s."}
    held, indexed = in_memory_and_indexed(tmp_path, files, ["The 76ers sent a P60."])
    assert indexed == held == [("unjudged", [("76er", "present", None), ("P60", "present", None)], [])]


REPS = json.dumps([{"rep": "Ines Varga", "demos": 29, "deals": 13}, {"rep": "Jun Sato", "demos": 44, "deals": 17}])


@pytest.mark.parametrize(
    ("who", "what", "code"), [("He", "doors", "misbound"), ("Varga", "sales", "present"), ("She", "deals", "present")]
)
def test_only_prose_on_the_same_row_or_thing_outweighs_a_cell(who, what, code):
    source = [REPS, f"{who} finally closed 29 {what} worldwide."]
    assert outcome("Ines Varga finally closed 29 deals worldwide.", None, source)[1] == [
        ("29", code, "13" if code == "misbound" else None)
    ]


@pytest.mark.parametrize(("who", "status"), [("A stranger", "open"), ("Varga", "refuted")])
def test_only_prose_on_the_same_row_clears_an_unbound_cell(who, status):
    source = [REPS.replace("13", "3"), f"{who} proudly sat and waited for a long while and then, at last, saw 3 birds."]
    judge = {"flagged": True, "saw": "reference", "rationale": "The reference does not mention 3."}
    assert [charge[0] for charge in outcome("Ines Varga proudly has 3.", judge, source)[2]] == [status]


def test_a_far_value_with_only_the_same_unit_breaks_no_bound():
    output = "Christchurch is over 200 years old."
    assert srcaudit.check(output, ["Christchurch lies by the sea.", "I waited half a year."]).ok
    assert not srcaudit.check(output, ["Christchurch lies by the sea.", "It was founded 170 years ago."]).ok


@pytest.mark.parametrize(
    ("output", "source", "expected"),
    [
        ("It took three days.", "We tried three times.", ("present", True)),
        ("It took three days.", "It took three full days.", ("present", False)),
        ("A jury of 12 met.", "A jury of half a dozen met.", ("absent", False)),
        ("A jury of 6 met.", "A jury of half a dozen met.", ("present", False)),
        ("It rains at 1 am.", "It rains at one of the camps.", ("absent", False)),
        ("It rains at 1 am.", "It rains at one o'clock.", ("present", True)),
    ],
)
def test_everyday_words_do_not_pass_for_a_value(output, source, expected):
    assert [(m.status, m.weak) for m in srcaudit.check(output, source).mentions] == [expected]


@pytest.mark.parametrize(("output", "weak"), [("See RB-PAY-12.", False), ("See the runbook.", True)])
def test_figures_elsewhere_make_no_hit_in_a_cited_document_a_coincidence(output, weak):
    rng = random.Random(0)
    ledger = " ".join(f"{word(rng)} {rng.randrange(1000, 99999)}" for _ in range(9000))
    source = [{"id": "RB-PAY-12", "text": "Escalate after 20 minutes."}, {"id": "ledger", "text": ledger}]
    assert srcaudit.check(f"It applies at 20 minutes. {output}", source).mentions[0].weak == weak


@pytest.mark.parametrize(
    ("held", "said"),
    [
        ("Part 730.118.045 has 1,450 units.", "Of 730.118.045, count 1,450."),
        ("Signed 20 February 2026.", "It was signed on 20 February 2026."),
    ],
)
def test_a_dotted_code_or_a_whole_date_counts_among_many_figures(held, said):
    rng = random.Random(0)
    ledger = " ".join(f"{word(rng)} {rng.randrange(10**7, 10**8)}" for _ in range(12_000))
    assert [m.weak for m in srcaudit.check(said, [held, ledger]).mentions][-1:] == [False]


def test_a_chance_hit_hides_no_period_from_a_formula():
    terms = "Late delivery costs 0.5% per week of the order value. The order value is €176,000."
    output = "We recover €2,640 for three weeks of delay."
    for source in ([terms], [terms, "Turn to page 3."]):
        assert srcaudit.check(output, source).mentions[0].status == "derived"


@pytest.mark.parametrize("divider", [" | ", "\t"])
def test_a_column_gives_its_unit_however_the_table_is_drawn(divider):
    table = "\n".join(divider.join(line) for line in (("crate", "Weight (kg)"), ("Alder", "412"), ("Birch", "388")))
    assert [srcaudit.check(f"Alder weighs 412 {unit}.", table).ok for unit in ("kg", "miles")] == [True, False]


def test_a_value_that_is_spelt_otherwise_refutes_beside_one_that_is_spelt_alike():
    lots = [{"units": 1000 + n, "share_pct": 1.0 + n} for n in range(20)]
    source = {"lots": lots, "note": "The lot had defects in 1% of its units, so it was accepted."}
    judge = {"flagged": True, "saw": "reference", "rationale": "The reference does not mention 1.0%."}
    assert (
        srcaudit.check("The lot was accepted with defects in 1.0% of units.", source, judge=judge).verdict == "artifact"
    )


@pytest.mark.parametrize(
    "source",
    [
        "Group\tName\tMargin (%)\tStaff\nA\tNorth\t12\t30\n\tSouth\t14\t77",
        "Table 1\n\tMargin (%)\tStaff\nNorth\t12\t30\nSouth\t14\t77",
        "Table 1\n | Staff | Margin (%)\nNorth | 30 | 12\nSouth | 77 | 14",
    ],
)
def test_an_empty_first_cell_shifts_no_column(source):
    assert [srcaudit.check(f"South has a margin of {n}%.", source).ok for n in (14, 77)] == [True, False]


def test_a_key_may_be_a_long_text():
    assert srcaudit.check("It cost $45.", {"One. " * 1500: {"cost": 45}}).mentions[0].status == "present"
