"""A misspelt keyword is refused before any work is done."""

import inspect
import pickle
import typing

import pytest

import srcaudit
from srcaudit.integrations.pytest import assert_in_source

ROWS = [{"output": "See INV-1042.", "source": "INV-1042"}]
FUNCTIONS = [name for name in srcaudit.__all__ if inspect.isfunction(getattr(srcaudit, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_refuses_an_unknown_keyword(name):
    with pytest.raises(TypeError, match=rf"^{name}\(\) got an unexpected keyword argument 'zzz'. It takes \w+"):
        getattr(srcaudit, name)(zzz=1)


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda: srcaudit.gate(srcaudit.audit(ROWS), max_refutd=0.5), "max_refuted"),
        (lambda: srcaudit.compare(srcaudit.audit(ROWS), by="id", pairon="id"), "pair_on"),
        (lambda: srcaudit.calibrate(ROWS, pairwise=True, encodng=None), "encoding"),
        (lambda: srcaudit.judge(ROWS, baseurl="x"), "base_url"),
        (lambda: srcaudit.check("x", Source="y"), "source"),
        (lambda: srcaudit.Auditor(corpora="docs"), "corpus"),
        (lambda: srcaudit.Auditor().audit(ROWS, flagif="score<3"), "flag_if"),
        (lambda: srcaudit.Auditor().stream(ROWS, flagif="score<3"), "flag_if"),
        (lambda: srcaudit.Auditor().check("x", questoin="y"), "question"),
        (lambda: srcaudit.audit(ROWS).to_polars(row="records"), "rows"),
        (lambda: srcaudit.Config(ignores=["x"]), "ignore"),
        (lambda: srcaudit.Judgement(flaged=True), "flagged"),
        (lambda: assert_in_source("x", sources="y"), "source"),
    ],
)
def test_the_nearest_keyword_is_suggested(call, meant):
    with pytest.raises(TypeError, match=f"Did you mean '{meant}'"):
        call()


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(srcaudit.check)) is srcaudit.check


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_a_function_returns_is_exported(name):
    returned = typing.get_type_hints(getattr(srcaudit, name))["return"]
    ours = [k for k in typing.get_args(returned) or [returned] if getattr(k, "__module__", "").startswith("srcaudit")]
    assert [kind for kind in ours if getattr(srcaudit, kind.__name__, None) is not kind] == []
