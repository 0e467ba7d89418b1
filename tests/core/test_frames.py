"""Results as tables."""

import pytest

import srcaudit

JUDGE = {"flagged": True, "rationale": "INV-1042 is not in the reference. INV-7 is invented."}
ROWS = [
    {"id": "a", "output": "See INV-1042.", "source": "INV-1042", "judge": JUDGE, "meta": {"run": 1, "tags": ["x"]}},
    {"id": "b", "output": "no mention", "source": "x", "meta": {"run": 2, "tags": "y", "big": 2**70}},
    {"id": "c", "output": "See INV-2041 and INV-2042.", "source": "INV-1042"},
]


@pytest.fixture(scope="module")
def audit():
    return srcaudit.audit(ROWS)


def test_a_row_per_charge(audit):
    charge = audit.to_polars("charges").row(0, named=True)
    assert (charge["id"], charge["status"], charge["mentions"]) == ("a", "refuted", ["INV-1042"])
    assert (charge["accused"], charge["evidence_snippet"], charge["meta.run"]) == ("INV-1042", "INV-1042", 1)


def test_meta_follows_its_record(audit):
    assert audit.to_polars().select("id", "meta.run").rows() == [("a", 1), ("c", None), ("c", None)]
    assert audit.to_polars("records").select("ok", "meta.tags", "meta.big").rows() == [
        (True, '["x"]', None),
        (True, "y", f'"{2**70}"'),
        (False, None, None),
    ]


@pytest.mark.parametrize("rows", ["mentions", "charges", "records"])
def test_pandas_has_the_same_table(audit, rows):
    ours, theirs = audit.to_polars(rows), audit.to_pandas(rows)
    assert (list(theirs.columns), theirs["id"].tolist()) == (ours.columns, ours["id"].to_list())
    assert str(theirs["meta.run"].dtype) == "Int64"
    assert len(audit.records[1].to_pandas(rows)) == (rows == "records")


def test_other_rows_are_refused(audit):
    with pytest.raises(srcaudit.SrcauditError, match="'charges'"):
        audit.to_pandas("flags")
