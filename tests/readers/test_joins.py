import pytest

import srcaudit
from srcaudit.model.records import Judgement, Review

RECORDS = [
    {"id": "-1", "output": "a", "judge": {"flagged": True, "rationale": "own"}, "review": {"scores": {"style": 2}}},
    {"id": "02", "output": "b", "review": {"flagged": True}},
    {"id": "03", "output": "c", "review": {"flagged": True}},
    {"id": "04", "output": "d"},
]


def test_a_filled_review_sheet_changes_only_what_was_filled(write, read, notices):
    sheet = write(
        "queue.csv",
        "\ufeffid,output,rationale,review.flagged,review.scores.clarity\n"
        "'-1,cut,short,no,4/5\n02,,,,\n03,,,insufficient,\n99,,,yes,\n",
    )
    first, blank, unsure, _ = read(RECORDS, join=sheet, on="id")
    assert (first.output, first.judge) == ("a", Judgement(flagged=True, rationale="own"))
    assert first.review == Review(flagged=False, scores={"style": 2, "clarity": 4})
    assert (blank.review, unsure.review) == (Review(flagged=True), Review(insufficient=True))
    assert notices[-2:] == [f"{sheet}: 1 row matched no record: '99'.", f"{sheet}: 1 record matched no row: '04'."]


def test_a_joined_judge_replaces_the_old_one_whole(write, read):
    assert read(RECORDS, join=write("j.csv", "id,pass\n-1,yes\n"))[0].judge == Judgement(flagged=False)


@pytest.mark.parametrize("on", ["run+n", "@row", "n=place"])
def test_keys(write, read, on):
    rows = [{"run": "a", "n": 1, "answer": "x"}, {"run": "a", "n": 2, "answer": "y"}]
    other = write("j.csv", "run,n,place,hallucinated\na,1,1,no\na,2,2,yes\n")
    assert [record.judge.flagged for record in read(rows, join=other, on=on)] == [False, True]


@pytest.mark.parametrize(
    ("text", "on", "cause"),
    [
        ("id,pass\n02,yes\n02,no\n", "id", "line 3: the key '02' stands in"),
        ("id,pass\n2,yes\n", "id", "its keys are '2', and the records' are '-1', '02'"),
        ("key,pass\n02,yes\n", "id", "no key 'id'"),
        ("id,pass\n02,yes\n", "case", "no key 'case'"),
        ("id,review.flagged\n02,maybe\n", "id", "j.csv, line 2: 'review.flagged'"),
    ],
)
def test_a_join_that_cannot_work_is_refused(write, refusal, text, on, cause):
    assert cause in refusal(RECORDS, join=write("j.csv", text), on=on)


def test_a_joined_score_replaces_its_namesake_in_any_letter_case(tmp_path):
    (tmp_path / "queue.csv").write_text("ID,REVIEW.SCORES.CLARITY\nr1,2\n")
    audit = srcaudit.audit(
        [{"id": "r1", "output": "Paid.", "review": {"scores": {"clarity": 5}}}], join=tmp_path / "queue.csv"
    )
    assert audit.records[0].review.scores == {"clarity": 2}
