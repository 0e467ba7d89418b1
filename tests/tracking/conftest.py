import json

import pytest

SOURCE = "Invoice INV-1042 is paid. Order ORD-5821 has shipped."


@pytest.fixture
def record():
    """A record that the judge passed, unless told otherwise."""

    def make(name, output, **fields):
        return {"id": name, "output": output, "source": SOURCE, "judge": {"flagged": False}} | fields

    return make


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write records to a file in the working directory, which is a new one."""
    monkeypatch.chdir(tmp_path)

    def save(records, name="records.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return name

    return save
