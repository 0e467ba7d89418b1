import json
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

import srcaudit
from srcaudit.readers.load import read_records
from srcaudit.readers.records import record_to_row


@pytest.fixture
def validator(cli):
    def load(name):
        schema = json.loads(cli("report", "--schema", name).stdout)
        Draft202012Validator.check_schema(schema)
        return Draft202012Validator(schema)

    return load


def structure(path):
    """A schema without its descriptions."""
    return json.loads(
        path.read_text(encoding="utf-8"),
        object_hook=lambda d: {k: v for k, v in d.items() if not (k == "description" and isinstance(v, str))},
    )


def test_the_schemas_keep_up_with_the_dataclasses(root, tmp_path):
    subprocess.run([sys.executable, root / "scripts/write_schemas", tmp_path], check=True)
    fresh, shipped = (
        {path.name: structure(path) for path in folder.glob("*.json")}
        for folder in (tmp_path, root / "srcaudit/reports/schemas")
    )
    assert len(fresh) == 3
    assert shipped == fresh, "run scripts/write_schemas"


@pytest.mark.parametrize("name", ["corpora/library/answers.jsonl", "fixtures/rationales.jsonl", "fixtures/chats.jsonl"])
def test_real_records_validate(validator, root, name):
    check = validator("record")
    rows = [json.loads(line) for line in (root / name).read_text(encoding="utf-8").splitlines()]
    for row in [*rows, *map(record_to_row, read_records(root / name))]:
        check.validate(json.loads(json.dumps(row)))


@pytest.mark.parametrize(
    "row", [{}, {"output": 3}, {"output": "", "judge": {"flagged": []}}, {"output": "", "judge": {"claims": [{}]}}]
)
def test_a_bad_record_does_not(validator, row):
    assert not validator("record").is_valid(row)


def test_real_results_validate_and_spoilt_ones_do_not(validator, results, demo):
    check = validator("result")
    for result in [*results.values(), demo]:
        data = json.loads(srcaudit.report(result, "json"))
        check.validate(data)
    data = json.loads(srcaudit.report(results["audit"], "json"))
    data["records"][0]["mentions"][0]["status"] = "false"
    assert not check.is_valid(data)


def test_real_lines_validate(validator, results):
    check = validator("line")
    for line in srcaudit.report(results["audit"], "jsonl").removesuffix("\n").split("\n"):
        check.validate(json.loads(line))
    assert not check.is_valid({"id": "a", "verdict": "clean"})
