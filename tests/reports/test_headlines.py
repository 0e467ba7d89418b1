"""Every format opens with the same true answer, and a page holds the whole of it."""

import html
import re
from dataclasses import replace

import pytest

import srcaudit
from srcaudit.display import printable
from srcaudit.reports.formats import outline_of

LONG = "a-run-with-a-very-long-name/" * 6


def words(report):
    return " ".join(html.unescape(report).replace("\\", "").split())


@pytest.mark.parametrize(
    ("output", "source", "answer", "tone"),
    [
        ("all is well", "It is.", "Nothing to check", "unsure"),
        ("See INV-2041.", "", "Nothing was checked", "unsure"),
        ("It draws over 500 people.", {"seats": 900, "staff": 40}, "Nothing could be checked", "unsure"),
        ("See INV-2041.", "INV-2041", "Nothing is absent", "good"),
        ("See INV-2041.", "INV-2014", "1 of 1 mention is not in the source", "bad"),
    ],
)
def test_a_check_has_one_answer_and_passes_only_what_it_checked(output, source, answer, tone):
    result = srcaudit.check(output, source)
    assert srcaudit.report(result, "text").startswith(answer)
    assert f"**{answer}" in srcaudit.report(result, "markdown")
    assert re.search(f'<h1 class="{tone}">\\s*<span[^>]*>.</span>\\s*{answer}', srcaudit.report(result))
    assert answer in result._repr_html_()


def test_every_format_opens_with_the_outline(results):
    for kind, result in results.items():
        outline = outline_of(result)
        assert outline.advice, kind
        opening = " ".join(printable(f"{outline.headline} {outline.advice}").split())
        assert " ".join(srcaudit.report(result, "text").split()).startswith(opening), kind
        assert " ".join(printable(outline.headline).split()) in " ".join(html.unescape(srcaudit.report(result)).split())


def test_an_audit_with_nothing_to_look_up_says_so():
    audit = srcaudit.audit([{"output": "all is well", "source": "It is.", "judge": {"flagged": False}}])
    assert srcaudit.report(audit, "text").startswith("Nothing was checked: no output cites anything")


def test_a_calibration_leads_with_the_unmet_limit_and_says_when_it_is_too_small():
    rows = [{"output": "a", "judge": {"flagged": n < 2}, "review": {"flagged": n < 3}} for n in range(6)]
    result = srcaudit.calibrate(rows, require="agreement>=0.99")
    for form in ("text", "markdown", "html"):
        report = words(srcaudit.report(result, form))
        assert report.index("Not met: agreement") < report.index("Review more before") < report.index("Kappa is")


def invoices(flags, source="INV-2014"):
    """Records of which every other cites what the source lacks, as its review says."""
    return [
        {"output": f"See INV-{2041 if n % 2 else 2014}.", "source": source, "judge": {"flagged": flags(n)}}
        | {"review": {"flagged": bool(n % 2)}}
        for n in range(200)
    ]


@pytest.mark.parametrize(
    ("flags", "gate", "calibration"),
    [
        (lambda n: bool(n % 2), "Trusted", "Hold the judge to these figures"),
        (lambda n: n % 4 < 2, "passes too many outputs", "better than guessing"),
        (lambda n: None, "gave no vote", "Nothing was measured"),
    ],
)
def test_the_opening_says_what_is_wrong_with_a_judge(flags, gate, calibration):
    audit = srcaudit.audit(invoices(flags), jobs=1)
    for result, said in ((srcaudit.gate(audit), gate), (srcaudit.calibrate(audit), calibration)):
        assert said in words(srcaudit.report(result, "text").partition("\n\n")[0])


@pytest.mark.parametrize("fail_on", ["new", "rise"])
def test_a_diff_that_looked_nothing_up_is_no_pass(fail_on):
    rows = [{"output": "all is well", "source": "It is."}] * 100
    outline = outline_of(srcaudit.diff(rows, rows, fail_on=fail_on))
    assert (outline.headline.partition(":")[0], outline.tone) == ("Nothing was compared", "unsure")


def test_a_rise_needs_an_old_run_with_a_source():
    diff = srcaudit.diff(invoices(bool, None), invoices(bool), fail_on="rise")
    assert outline_of(diff).headline == "Nothing was compared: no output of the old run could be checked."


def test_a_finding_names_its_rule_and_what_the_judge_saw():
    judge = {"flagged": True, "rationale": "INV-2041 is invented.", "saw": "reference"}
    audit = srcaudit.audit([{"output": "See INV-2041.", "source": "INV-2041", "judge": judge}])
    for form in ("text", "markdown"):
        assert "presence; the judge was blind: it saw only the reference" in srcaudit.report(audit, form)


@pytest.fixture(scope="module")
def worse():
    def run(cited, ids):
        record = {"output": f"See {cited}.", "source": "INV-2014", "judge": {"flagged": False}}
        return srcaudit.audit([record | {"id": f"{LONG}{n:02}"} for n in ids], jobs=1)

    return srcaudit.diff(run("INV-2014", range(20)), run("INV-2041", range(5, 30)))


@pytest.mark.parametrize("fail_on", ["new", "rise"])
def test_the_page_of_a_diff_names_every_record_in_full(worse, fail_on):
    page = srcaudit.report(replace(worse, fail_on=fail_on))
    cells = re.findall(f">{LONG}(\\d+)</td>", page)
    changed, added, removed = range(5, 20), range(20, 30), range(5)
    assert sorted(map(int, cells)) == sorted([*changed, *added] * 2 + [*removed])
    assert "left out" not in page


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_short_report_cuts_the_list_and_no_id(worse, form):
    report = words(srcaudit.report(worse, form))
    assert "15 more are left out; --all lists them." in report
    assert (f"{LONG}14" in report, f"{LONG}15" in report, "…" in report) == (True, False, False)
