"""scripts/bench accuracy, on tiny sets whose figures can be worked out by eye."""

import json
import subprocess
import sys

import pytest

SOURCE = "Invoice INV-1042 came to $4,250."
RIGHT, WRONG = "It came to 4250 dollars.", "It came to $9,100."
LABEL = {"start": 11, "end": 17}
RESPONSES = [{"model": "a", "response": RIGHT, "labels": []}, {"model": "b", "response": WRONG, "labels": [LABEL]}]


def without_halves(table):
    """Which half a record falls in depends on its id, which each layout spells otherwise."""
    return ["|".join(cells[:5] + cells[6:]) for cells in (line.split("|") for line in table.splitlines())]


RAGTRUTH = [
    "| ragtruth | alarms inside a marked span | higher | 1 of 1 (100.0%) | 1 of 2 (50.0%) |",
    "| ragtruth | marked spans with a digit that are found | higher | 1 of 1 (100.0%) | 1 of 1 (100.0%) |",
    "| ragtruth | clean outputs with an alarm | lower | 0 of 1 (0.0%) | 1 of 1 (100.0%) |",
]


@pytest.fixture
def script(root, tmp_path):
    def run(*arguments):
        command = [sys.executable, root / "scripts/bench", "accuracy", tmp_path, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run


def records(outputs):
    return [
        {"id": name, "output": output, "source": SOURCE, "review": {"spans": [LABEL] * (output == WRONG)}}
        for name, output in zip("ab", outputs, strict=True)
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"ragtruth.jsonl": records([RIGHT, WRONG])},
        {
            "FaithJudge/eval_data/ragtruth_qa.jsonl": [
                {"source_id": 1, "source": {"question": "How much?", "passages": SOURCE}, "responses": RESPONSES}
            ]
        },
        {
            "RAGTruth/dataset/source_info.jsonl": [{"source_id": "1", "source_info": SOURCE}],
            "RAGTruth/dataset/response.jsonl": [
                row | {"source_id": "1", "split": split} for row in RESPONSES for split in ("test", "train")
            ],
        },
    ],
)
def test_ragtruth_reads_alike_from_each_layout(script, tmp_path, write, files):
    for name, rows in files.items():
        write(tmp_path / name, rows)
    assert without_halves(script("--suite", "ragtruth").stdout)[2:] == RAGTRUTH


def test_d2t_reads_from_its_own_layout(script, tmp_path, write):
    clone, example = tmp_path / "span-annotation", {"dataset": "d2t-x", "setup_id": "m", "example_idx": 0}
    error = {"type": 0, "start": 0, "text": "Ana scored 12", "reason": "Bo scored 12, whereas Ana scored 30."}
    write(clone / "inputs/d2t-eval/d2t-x/test.json", [{"games": [{"Ana": 30, "Bo": 12}]}])
    write(clone / "outputs/d2t-eval/m/d2t-x-m-test.jsonl", [example | {"output": "Ana scored 12."}])
    for annotator in ("human/d2t-eval/test", "model/d2t-eval/test/judge"):
        write(clone / "annotations" / annotator / "annotations.jsonl", [example | {"annotations": [error]}])
    assert (
        "| sound flags overturned | lower | 0 of 1 (0.0%) | 1 of 1 (100.0%) |"
        in without_halves(script("--suite", "sighted").stdout)[2]
    )


def test_findings_gained_and_lost_are_listed(script, tmp_path, write):
    write(tmp_path / "ragtruth.jsonl", records([RIGHT, WRONG]))
    script("--suite", "ragtruth", "--save", saved := tmp_path / "before.json")
    write(tmp_path / "ragtruth.jsonl", records([WRONG, RIGHT]))
    changes = script("--suite", "ragtruth", "--against", saved).stdout.splitlines()[-3:]
    assert changes == ["ragtruth: 1 gained, 1 lost", "  + a: absent $9,100", "  - b: absent $9,100"]
    saved.write_text(json.dumps({"format": 2, "findings": {}}))
    assert "not a saved run of format 1" in script("--against", saved).stderr


def test_the_table_is_rewritten_only_when_nothing_is_lost(script, tmp_path, write):
    write(tmp_path / "ragtruth.jsonl", records([RIGHT, WRONG]))
    (page := tmp_path / "page.md").write_text(
        text := "Before.\n<!-- table: accuracy -->\n| blind | old |\n<!-- end -->\n"
    )
    assert script("--suite", "ragtruth", "--write", page).returncode == 2 and page.read_text() == text
    page.write_text(text.replace("blind", "ragtruth"))
    table = script("--suite", "ragtruth", "--write", page).stdout
    assert page.read_text() == f"Before.\n<!-- table: accuracy -->\n{table}<!-- end -->\n"
    assert RAGTRUTH[0] in without_halves(table)


def test_without_data_the_shipped_suites_run(script):
    done = script()
    assert {line.split()[1] for line in done.stdout.splitlines()[2:]} == {
        "membership",
        "rationales",
        "trials",
        "unseen",
        "answers",
        "subtle",
        "subtle_more",
        "long",
        "assistants",
        "everyday",
        "sums",
        "library",
    }
    assert done.stderr.count("is left out") == 6
