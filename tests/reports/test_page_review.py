import csv
import dataclasses

import pytest

import srcaudit
from srcaudit.reports.html.digests import audit_digest, outputs_digest
from tests import firefox

SOURCE = "Order PO-7731 left the depot in the rain. " + "The yard is swept daily. " * 40 + "The driver was cheerful."


def row(name, rationale, **more):
    judge = {"flagged": bool(rationale), "rationale": rationale}
    return {"id": name, "output": "PO-7731 left. The driver was sad.", "source": SOURCE, "judge": judge} | more


ROWS = [
    row("a", "PO-7731 is not in the source. The driver's mood is wrong.", reference="It left."),
    row('=b,"\u202e"', "The driver's mood is wrong."),
    row("007", "The driver's mood is wrong."),
    row("d", ""),
]


@pytest.fixture(scope="module")
def small():
    audit = srcaudit.audit(ROWS)
    assert [r.verdict for r in audit.records] == ["suspect", "undecided", "undecided", "clean"]
    return srcaudit.report(audit)


@pytest.fixture(scope="module")
def firefox_page(tmp_path_factory):
    if not firefox.EXECUTABLE:
        pytest.skip("there is no firefox on PATH")
    with firefox.firefox(tmp_path_factory.mktemp("firefox")) as page:
        yield page


@pytest.fixture(params=["chromium", "firefox"])
def visit_in_either(request, tmp_path):
    if request.param == "chromium":
        return request.getfixturevalue("visit")
    page, file = request.getfixturevalue("firefox_page"), tmp_path / "report.html"

    def open_page(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    return open_page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def decisions(page):
    return page.evaluate(
        "Array.from(document.querySelectorAll('.decision'), d => d.querySelector('[aria-pressed=true]')?.value)"
    )


def test_review_by_keyboard_survives_a_reload_and_joins_back(visit_in_either, small, tmp_path):
    page = visit_in_either(small)
    press(page, "r")
    assert (page.inner_text("#progress"), page.inner_text(":focus h3")) == ("0 of 3 reviewed", "a")
    press(page, "s")
    assert page.inner_text(".whole .text") == SOURCE
    press(page, "e")
    assert page.inner_text(".reference") == "It left."
    press(page, "Escape", "n")
    page.keyboard.type('=sad, "pfu"')
    press(page, "Enter", "f", "f")
    assert decisions(page) == ["fail", "fail", None]
    page.reload()
    assert (decisions(page), page.evaluate("document.querySelector('.decision input').value")) == (
        ["fail", "fail", None],
        '=sad, "pfu"',
    )
    press(page, "z", "p", "u")
    assert (decisions(page), page.inner_text("#progress")) == (["fail", "pass", "unsure"], "3 of 3 reviewed")

    with page.expect_download() as download:
        press(page, "d")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    with file.open(encoding="utf-8-sig", newline="") as stream:
        assert next(csv.DictReader(stream))["review.note"] == '\'=sad, "pfu"'
    joined = srcaudit.audit(ROWS, join=file).records
    labels = [r.review and (r.review.flagged, r.review.insufficient) for r in joined]
    assert labels == [(True, False), (False, False), (None, True), None]
    assert '=sad, "pfu"' in joined[0].meta.values()
    assert srcaudit.calibrate(ROWS, join=file).reviewed == 3


def test_search_a_record_and_back_to_the_same_place(visit_in_either, html):
    page = visit_in_either(html)
    page.keyboard.type("/the")
    press(page, "Enter", *"j" * 25)
    place = "[document.activeElement.dataset.id, Math.round(document.activeElement.getBoundingClientRect().top)]"
    name, top = page.evaluate(place)
    assert page.inner_text(":focus .hit").lower() == "the"
    press(page, "Enter", "ArrowRight")
    assert page.inner_text("#count").startswith("Record 26 of")
    assert page.evaluate("document.activeElement.getAttribute('aria-pressed')") == "true"
    page.go_back()
    assert page.evaluate(place) == [name, pytest.approx(top, abs=2)]


def test_decisions_belong_to_one_audit(visit, small):
    press(visit(small), "r", "f")
    other = srcaudit.audit([ROWS[0] | {"output": "PO-7731 left. The driver was angry."}, *ROWS[1:]])
    assert visit(srcaudit.report(other)).inner_text("#progress") == "0 of 3 reviewed"
    page = visit(srcaudit.report(srcaudit.audit(ROWS), show="suspect"))
    assert page.inner_text("#progress") == "1 of 1 reviewed"


def test_nothing_is_decided_unseen_or_by_a_held_key(visit, small):
    page = visit(small)
    press(page, "f")
    assert decisions(page) == [None] * 4
    for _ in range(3):
        page.keyboard.down("p")
    assert decisions(page) == ["pass", None, None, None]


def test_buttons_decide_and_the_filter_finds_the_decisions(visit, small):
    page = visit(small)
    page.click(".record:last-child .decision .fail")
    assert page.inner_text("#progress") == "0 of 3 reviewed, and 1 other"
    page.get_by_label("decision", exact=True).select_option("fail")
    assert page.inner_text(".record h3") == "d"
    page.click("#undo")
    assert page.is_disabled("#download")


def test_a_browser_that_stores_nothing_says_so(visit, small):
    page = visit(small)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, "r", "p")
    assert page.inner_text("#progress") == "1 of 3 reviewed"
    assert "download them" in page.inner_text("#review-note")


def test_an_open_charge_shows_the_passage_it_is_about(visit, small):
    page = visit(small, "#record=007")
    assert "The driver was cheerful." in page.inner_text(".evidence")


def test_the_whole_source_opens_at_the_evidence(visit, html, demo):
    result = [r for r in demo.records if r.verdict == "artifact"][-1]
    page = visit(html, f"#record={result.id}")
    press(page, "s")
    chosen, pane = page.locator(".whole mark.chosen").first, page.locator(".whole").bounding_box()
    assert chosen.inner_text() == page.text_content(".evidence mark")
    assert pane["y"] <= chosen.bounding_box()["y"] <= pane["y"] + pane["height"]


def test_a_page_says_why_it_lacks_a_source(visit, root):
    page = visit(srcaudit.report(root / "fixtures/stored/audit-1.json"))
    press(page, "j", "s")
    assert "only snippets" in page.inner_text(".whole")
    audit = srcaudit.audit(ROWS)
    page = visit(srcaudit.report(dataclasses.replace(audit, kept=dataclasses.replace(audit.kept, records={}))))
    press(page, "j", "s")
    assert "did not fit" in page.inner_text(".whole")


def test_misbound_values_and_the_verifier(visit, verified):
    page = visit(srcaudit.report(verified))
    assert "the source gives 13 for deals" in page.inner_text(".evidence")
    assert page.inner_text(".evidence .expected mark") == "13"
    assert "the verifier decided 2" in page.inner_text(".judge")
    page.click(".judge .upheld")
    assert "The verifier upheld the charge" in page.inner_text(".evidence")
    assert page.inner_text(".evidence mark") == "Nobody works on Sundays"
    assert page.inner_text(".output .stretch.chosen") == "Staff work every day."
    page.get_by_label("charge", exact=True).select_option("unsupported")
    assert page.inner_text(".evidence .unsupported .ruling") == "The canteen won a prize."


@pytest.mark.parametrize(
    "change",
    [
        {"source": f"{SOURCE} So was the porter."},
        {"judge": {"flagged": True, "rationale": "The driver's mood is incorrect."}},
    ],
)
def test_another_source_or_judge_shares_no_decision_unasked(visit, small, change):
    other = srcaudit.audit([*ROWS[:2], ROWS[2] | change, ROWS[3]])
    other = dataclasses.replace(other, signature=srcaudit.audit(ROWS).signature)
    press(visit(small), "r", "f")
    page = visit(srcaudit.report(other))
    assert page.inner_text("#progress") == "0 of 3 reviewed"
    page.click("#handover-take")
    assert decisions(page) == ["fail", None, None, None]


def test_the_page_waits_for_the_browser_before_it_opens_a_store(visit, small):
    """The race itself is too rare to test. Chromium gives a store that keeps nothing to a file that asks too early."""
    page = visit(small)
    page.add_init_script(
        """window.used = [];
        for (const [owner, name] of [[Document.prototype, "cookie"], [window, "localStorage"]]) {
          const { get } = Object.getOwnPropertyDescriptor(owner, name);
          Object.defineProperty(owner, name, { get() { used.push(name); return get.call(this); } });
        }"""
    )
    page.reload()
    assert page.evaluate("used")[:2] == ["cookie", "localStorage"]


def test_decisions_of_version_0_2_go_to_the_first_audit_and_stay_stored(visit, root):
    audit = srcaudit.load(root / "fixtures/stored/audit-1-full.json")
    assert (outputs_digest(audit), audit_digest(audit)) == ("072bf97f98f8f5c5", "6ced5c67dcbc0bab")
    key = f"srcaudit:review:{outputs_digest(audit)}:{audit.records[0].id}"
    page = visit(srcaudit.report(audit), f"#record={audit.records[0].id}")
    page.evaluate("key => localStorage.setItem(key, JSON.stringify({decision: 'fail', note: 'old'}))", key)
    for _ in range(2):
        page.reload()
        assert (decisions(page), page.input_value(".decision input")) == (["fail"], "old")
    page.click(".decision .fail")
    assert "fail" in page.evaluate("key => localStorage.getItem(key)", key)
    page.reload()
    assert decisions(page) == [None]
    records = tuple(dataclasses.replace(r, judge=dataclasses.replace(r.judge, rationale="No.")) for r in audit.records)
    page = visit(srcaudit.report(dataclasses.replace(audit, records=records)))
    assert set(decisions(page)) == {None}


@pytest.mark.parametrize(
    ("filters", "names"),
    [("q=007", ["007"]), ("verdict=suspect", ["a"]), ("verdict=clean", ["d"]), ("q=not+in+source&record=007", ["a"])],
)
def test_a_review_stays_within_the_filters(visit, small, filters, names):
    page = visit(small, f"#{filters}")
    press(page, "r")
    assert page.locator(".record h3").all_inner_texts() == names
    assert page.inner_text("#progress").endswith("; 1 left within the filters")
    press(page, "p")
    assert page.inner_text("#progress").endswith("; none left within the filters")
    assert page.inner_text(":focus h3") == names[0]
