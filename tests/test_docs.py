"""The manual's examples run, and print what it says they print."""

import json
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import polars as pl
import pytest

import srcaudit
from srcaudit.cli.main import COMMANDS
from tests.chat_server import ChatServer

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
TUTORIAL = ROOT / "docs" / "tutorial.md"
GENERATED = ["commands.md", "details.md", "fields.md", "rules.md"]
WRITTEN = [page for page in PAGES if page.name not in GENERATED]
SPELLINGS = tomllib.loads((ROOT / "fixtures/spellings.toml").read_text(encoding="utf-8"))["group"]
EXAMPLES = runpy.run_path(str(ROOT / "scripts/examples.py"))


def blocks(language, pages=PAGES):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in pages
        for number, block in enumerate(re.findall(rf"^```{language}\n(.*?)^```", TEXTS[page], re.S | re.M), 1)
        if page != TUTORIAL
    ]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A working directory with the repository's data, in which examples may write."""
    for name in ("corpora", "fixtures"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")


@pytest.fixture
def users_files(scratch, no_own_model):
    """The files that examples take the reader to have, and a server to stand for theirs."""
    judge = {"flagged": False, "score": 5, "model": "judge"}
    paid = [
        {"id": f"r{n}", "output": f"INV-{n} is paid.", "source": f"INV-{n}: paid", "judge": judge}
        for n in range(1000, 1040)
    ]
    paid[0]["output"] = "INV-7310 is paid."
    files = {
        "results.jsonl": paid,
        "answers.jsonl": [{**row, "judge": None} for row in paid],
        "reviewed.jsonl": [{**row, "review": {"flagged": False}} for row in paid],
        "table.jsonl": [{"answer": "INV-1000 is paid.", "grade": 5}],
    }
    for name, rows in files.items():
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    srcaudit.plant("results.jsonl", "planted.jsonl")
    graded = Path("planted.jsonl").read_text().splitlines()
    Path("planted-judged.jsonl").write_text("\n".join(json.dumps(json.loads(x) | {"judge": judge}) for x in graded))
    for name in ("old.json", "new.json"):
        Path(name).write_text(srcaudit.report(srcaudit.audit(paid), "json"), encoding="utf-8")
    Path("reviews.csv").write_text("id,review.flagged\nr1000,true\n")
    Path("answer.txt").write_text("INV-1000 is paid.")
    Path("docs").mkdir()
    Path("docs/ledger.txt").write_text("INV-1000: paid")
    Path("fiqa").symlink_to(ROOT / "corpora/finance")
    with ChatServer(["{}"]) as server:
        yield server


@pytest.mark.parametrize("block", blocks("console"))
def test_console_example(block, scratch, cli):
    for line, shown in EXAMPLES["commands"](block):
        program, *arguments = shlex.split(line)
        result = cli(*arguments)
        assert (program, result.exit_code in (0, 1)) == ("srcaudit", True), result.output
        assert EXAMPLES["first_missing"](shown, result.output) is None, result.output


def test_an_example_that_shows_other_output_is_caught():
    first_missing = EXAMPLES["first_missing"]
    assert first_missing("flagged ... of\n128...", "The judge flagged 116 of 128 outputs") is None
    assert first_missing("128 ... flagged", "The judge flagged 116 of 128 outputs") == "flagged"


@pytest.mark.usefixtures("scratch")
def test_the_tutorial_can_be_followed():
    done = subprocess.run([sys.executable, ROOT / "scripts/check_tutorial"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("ok: ") == TEXTS[TUTORIAL].count("$ srcaudit")


@pytest.mark.parametrize("block", blocks("python"))
def test_python_example(block, scratch):
    exec(compile(block, "example", "exec"), {"__name__": "example"})


@pytest.mark.parametrize("block", blocks("sh", WRITTEN))
def test_shell_example(block, users_files, cli):
    """A command that names a server goes as far as a dry run. scripts/check_install runs the lines that install."""
    lines = [shlex.split(line, comments=True) for line in block.splitlines() if line.startswith("srcaudit ")]
    assert lines
    for words in lines:
        if "URL" in words:
            words = [users_files.url if word == "URL" else word for word in words] + ["--dry-run"]
        result = cli(*words[1:])
        assert result.exit_code in (0, 1), result.output
        if "--queue sample.csv" in " ".join(words):
            pl.read_csv("sample.csv").with_columns(pl.lit("false").alias("review.flagged")).write_csv("sample.csv")


@pytest.mark.parametrize("block", blocks("sh", [ROOT / "docs" / "commands.md"]))
def test_an_example_in_the_help_uses_only_its_commands_options(block, cli):
    for line in block.replace("\\\n", "").splitlines():
        words = shlex.split(line)
        known = cli(*words[1 : 3 if words[1] == "bench" else 2], "--help").stdout.replace(",", " ").split()
        assert [word for word in words if word.startswith("-") and word not in known] == []


@pytest.mark.parametrize("block", blocks("toml"))
def test_toml_example(block, users_files, cli):
    Path("example.toml").write_text(block, encoding="utf-8")
    Path("products.txt").write_text("grey heron")
    uses = {
        "[[probe]]": "probe example.toml --command cat --dry-run",
        "[[rule]]": "triggers fixtures/triggers/transcript.jsonl --rules example.toml",
        "[[criterion]]": "judge answers.jsonl --rubric example.toml --model-command cat --dry-run",
        "": "audit table.jsonl --config example.toml",
    }
    result = cli(*next(line for table, line in uses.items() if table in block).split())
    assert result.exit_code in (0, 1), result.output


@pytest.mark.parametrize("block", blocks("json"))
def test_json_example(block):
    assert [result.verdict for result in srcaudit.audit([json.loads(block)]).records] == ["artifact"]


@pytest.mark.parametrize("block", blocks("yaml"))
def test_the_workflow_gives_the_action_only_its_own_inputs(block):
    action = (ROOT / ".github/actions/audit/action.yml").read_text(encoding="utf-8")
    given = re.findall(r"^    ([\w-]+):", block, re.MULTILINE)
    assert given
    assert [name for name in given if f"\n  {name}:" not in action] == []


@pytest.mark.parametrize(("output", "source", "status"), [c for group in SPELLINGS for c in group.get("cases", ())])
def test_spelling(output, source, status):
    assert {m.status for m in srcaudit.check(f"It is {output}.", source).mentions} == {status}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([\w-]+))?\)", re.sub(r"`[^`]*`", "", TEXTS[page])):
        target = (page.parent / path).resolve() if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[target], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_repeats_only_measured_figures():
    headlines = TEXTS[PAGES[0]].partition("## How well it works")[2].partition("\n## ")[0]
    figures = re.findall(r"\d+\.\d+(?:%| ms)", headlines)
    assert figures
    measured = re.findall(r"\d+\.\d+(?:%| ms)", TEXTS[ROOT / "docs" / "measurements.md"])
    assert [figure for figure in figures if figure not in measured] == []


def test_the_generated_reference_is_fresh(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/write_reference", tmp_path], check=True)
    fresh = {page.name: page.read_text(encoding="utf-8") for page in tmp_path.iterdir()}
    assert sorted(fresh) == GENERATED
    assert [name for name, text in fresh.items() if text != TEXTS[ROOT / "docs" / name]] == [], (
        "run scripts/write_reference"
    )


def test_every_command_page_and_public_name_is_documented():
    manual = "\n".join(TEXTS.values())
    assert [name for name in COMMANDS if f"srcaudit {name}" not in manual] == []
    assert [name for name in srcaudit.__all__ if f"`{name}" not in TEXTS[ROOT / "docs" / "api.md"]] == []
    assert [page.name for page in PAGES[3:] if f"docs/{page.name}" not in TEXTS[PAGES[0]]] == []
