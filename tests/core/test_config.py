import pytest

import srcaudit
from srcaudit import Config, SrcauditError


def statuses(output, source, config=None):
    return {m.text: m.status for m in srcaudit.check(output, source, config=config).mentions if m.kind != "name"}


def test_patterns_terms_and_ignore_rules():
    config = Config(identifiers=[r"ZX/[a-z]+"], terms=["blue heron", "red kite"], ignore=[r".*\.pdf"])
    found = statuses("ZX/alpha ran Blue Heron and red kite, see a_1.pdf.", "ZX/beta and blue-heron", config)
    assert found == {"ZX/alpha": "absent", "Blue Heron": "present", "red kite": "absent"}


@pytest.mark.parametrize(("name", "header"), [("srcaudit.toml", ""), ("pyproject.toml", "[tool.srcaudit]\n")])
def test_the_nearest_file_is_used(tmp_path, monkeypatch, name, header):
    (tmp_path / name).write_text(f"{header}term_files = ['terms.txt']\nignore = ['INV-\\d+']\n", encoding="utf-8-sig")
    (tmp_path / "terms.txt").write_text("red kite\r\n\r\n")
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")
    assert statuses("INV-7 is a red kite.", "Nothing.") == {"red kite": "absent"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ignored = []", "unknown key 'ignored'. Did you mean 'ignore'"),
        ("ignore = 'x'", "ignore must be a list"),
        ("identifiers = ['(']", "not a regular expression"),
        ("ignore = [", "not valid TOML"),
        ("term_files = ['none.txt']", "none.txt: cannot read"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(SrcauditError, match=message) as caught:
        srcaudit.check("x", "y", config=tmp_path / "rules.toml")
    assert str(tmp_path) in str(caught.value)
