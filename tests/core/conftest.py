import json

import pytest


@pytest.fixture
def write_lines(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture
def many_records(write_lines):
    """Enough for a pool: record n cites INV-n, which every tenth source lacks."""
    rows = (
        {
            "id": str(n),
            "output": f"Pay INV-{n}. " + "So it goes. " * 60,
            "source": f"INV-{n}{'x' * (n % 10 == 0)} is due.",
        }
        for n in range(1500)
    )
    return write_lines("many.jsonl", rows)
