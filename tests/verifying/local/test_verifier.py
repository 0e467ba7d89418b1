"""The local verifier's decisions, with a scripted model in place of a real one."""

import importlib.util
import json
import sys

import pytest

import srcaudit
from srcaudit.verifying.local import entailment
from srcaudit.verifying.local.classifier import batches
from srcaudit.verifying.local.labels import Odds

SOURCE = (
    "The council voted to shut the ferry. Divers inspected the bridge during spring. "
    "Repairs were paid for by a harbour tax. The mayor praised the crew."
)
FERRY, BRIDGE, MAYOR = (
    "The ferry was shut by a council vote.",
    "The bridge was inspected by divers.",
    "The crew was praised by the mayor.",
)
INVENTED = "Angry pensioners burned effigies outside parliament overnight."
YES, PERHAPS, NO, OPPOSITE = Odds(7, -8), Odds(0.5, -1.5), Odds(-7, -3), Odds(-8, 7.5)


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "checker").mkdir()
    (path / "config.json").write_text("{}")
    (path / "model.safetensors").write_text("weights")
    return path


@pytest.fixture
def model(monkeypatch, tmp_path):
    class Scripted:
        device = "cpu"

        def __init__(self):
            self.says, self.rounds = {INVENTED: NO}, []

        def score(self, pairs):
            self.rounds.append([pair.statement for pair in pairs])
            yield {pair: self.says.get(pair.statement, YES) for pair in pairs}

    scripted = Scripted()
    monkeypatch.setattr(entailment, "Classifier", lambda *_: scripted)
    monkeypatch.setenv("SRCAUDIT_CACHE", str(tmp_path / "cache"))
    return scripted


def flag(*sentences, rationale="What became of the ferry is unsupported.", **judge):
    return {
        "output": " ".join(sentences),
        "source": SOURCE,
        "judge": {"flagged": True, "rationale": rationale, **judge},
    }


def audit(folder, *records, **options):
    return srcaudit.audit(records, jobs=1, verify=srcaudit.LocalVerifier(folder), **options).records


@pytest.mark.parametrize(
    ("odds", "verdict", "quoted"),
    [(YES, "artifact", True), (PERHAPS, "undecided", False), (OPPOSITE, "confirmed", True), (None, "undecided", False)],
)
def test_the_models_odds_decide_the_charge(folder, model, odds, verdict, quoted):
    model.says[FERRY] = odds
    (result,) = audit(folder, flag(FERRY, BRIDGE))
    assert (result.verdict, model.rounds) == (verdict, [[FERRY]])
    assert [evidence.text.rstrip(".") for evidence in result.charges[0].evidence] == [SOURCE[:35]] * quoted


def test_shared_words_alone_clear_nothing(folder, model):
    model.says[FERRY] = Odds(-0.5, -8)
    assert audit(folder, flag(FERRY, rationale="", saw="reference"))[0].verdict == "undecided"


def test_a_blind_judge_is_overruled_on_less_unless_it_disputes_the_statement(folder, model):
    model.says[FERRY] = PERHAPS
    unfound = {"rationale": "Some details are unsupported."}
    records = (
        flag(FERRY, saw="reference", **unfound),
        flag(FERRY, saw="source", **unfound),
        flag(FERRY, saw="reference", rationale="It misstates what became of the ferry."),
    )
    assert [result.verdict for result in audit(folder, *records)] == ["artifact", "undecided", "undecided"]


def test_a_sighted_judge_who_disputes_a_statement_is_never_overruled(folder, model):
    (result,) = audit(folder, flag(FERRY, rationale="It misstates what became of the ferry."))
    assert [charge.code for charge in result.charges] == ["readers-disagree"]


@pytest.mark.parametrize("odds", [YES, OPPOSITE])
@pytest.mark.parametrize(
    ("source", "statement"),
    [
        ("| ferry | crew |\n|---|---|\n| Alba | Reed |\n| Brisa | Varga |", "The crew of the ferry Alba is Varga's."),
        ([{"ferry": "Alba", "crew": "Reed"}, {"ferry": "Brisa", "crew": "Varga"}], "The crew of Alba is Varga's."),
        ({"ferry": "Alba", "adults": 14, "children": 17}, "Alba carried more adults than children."),
    ],
)
def test_it_abstains_on_tables_and_arithmetic(folder, model, source, statement, odds):
    model.says[statement] = odds
    (result,) = audit(folder, flag(statement, rationale="") | {"source": source})
    assert (result.verdict, model.rounds) == ("undecided", [])


@pytest.mark.parametrize(("word", "verdict"), [("unsafe", "artifact"), ("safe", "undecided")])
def test_a_word_without_its_negating_prefix_is_not_borne_out(folder, model, word, verdict):
    said = "The harbour divers found the northern ferry bridge {} during the spring inspection."
    record = flag(said.format(word), rationale="") | {"source": said.format("unsafe")}
    assert audit(folder, record)[0].verdict == verdict


def test_an_invented_statement_confirms_its_charge(folder, model):
    assert audit(folder, flag(FERRY, INVENTED, rationale="The effigies are unsupported."))[0].verdict == "confirmed"


def test_an_invented_statement_that_nobody_charged_keeps_the_flag(folder, model):
    (result,) = audit(folder, flag(FERRY, INVENTED))
    assert (result.verdict, [statement.text for statement in result.unsupported]) == ("suspect", [INVENTED[:-1]])


def test_a_vague_charge_needs_every_statement_and_stops_at_the_first_that_fails(folder, model):
    vague = "Several assertions are unsupported."
    sound, false = audit(folder, flag(FERRY, BRIDGE, INVENTED, rationale=vague), flag(MAYOR, FERRY, rationale=""))
    assert (sound.verdict, false.verdict) == ("undecided", "artifact")
    assert model.rounds == [[INVENTED, MAYOR], [FERRY]]


def test_claims_are_decided_one_by_one(folder, model):
    claims = [{"text": text, "flagged": True} for text in (FERRY, INVENTED)]
    (result,) = audit(folder, flag(FERRY, INVENTED, rationale="", claims=claims))
    assert [charge.status for charge in result.charges] == ["refuted", "upheld"]


def test_a_pass_is_read_only_on_request(folder, model):
    record = flag(FERRY, INVENTED) | {"judge": {"flagged": False}}
    assert [audit(folder, record, verify_passes=passes)[0].verdict for passes in (False, True)] == ["clean", "missed"]


def test_scores_are_kept_until_the_model_changes(folder, model, tmp_path):
    first, second = (audit(folder, flag(FERRY)) for _ in range(2))
    assert first == second and len(model.rounds) == 1
    assert b"ferry" not in (tmp_path / "cache/entailment-1.sqlite").read_bytes()
    (folder / "model.safetensors").write_text("other weights")
    audit(folder, flag(FERRY))
    assert len(model.rounds) == 2


@pytest.mark.parametrize(("name", "warned"), [("checker", True), ("DeBERTa-v3-base-mnli-fever-anli", False)])
def test_another_model_is_said_to_have_no_thresholds_of_its_own(folder, name, warned):
    notices = []
    srcaudit.LocalVerifier(folder.rename(folder.with_name(name)), on_notice=notices.append)
    assert ["may overturn more" in notice for notice in notices] == [True] * warned


def test_a_damaged_cache_only_costs_time(folder, model, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/entailment-1.sqlite").write_text("not a database, though long enough to look like one" * 9)
    assert audit(folder, flag(FERRY))[0].verdict == "artifact"


def test_the_command_names_the_model_and_shows_progress(cli, folder, model, tmp_path, monkeypatch):
    monkeypatch.setattr("srcaudit.verifying.local.verifier._SECONDS_BETWEEN_NOTICES", 0)
    (path := tmp_path / "flags.jsonl").write_text(json.dumps(flag(FERRY)))
    done = cli("audit", path, "--verify", "local", "--verify-model", folder, "--format", "json")
    result = json.loads(done.stdout)
    assert result["summary"]["verifier"]["cleared"] == 1 and "checker" in result["signature"]
    assert "1 statement read, 0 of 1 record done" in done.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nobody/no-such-model", "not on this machine and could not be downloaded"),
        ("./no-such-folder", "this is not a folder"),
        (".", "lacks config.json or the weights"),
    ],
)
def test_a_missing_model_is_explained(cli, name, message):
    done = cli("check", FERRY, "--source", __file__, "--verify", "local", "--verify-model", name)
    assert done.exit_code == 2 and message in done.stderr


def test_a_check_with_nothing_to_look_up_opens_with_the_verifiers_finding(cli, folder, model, tmp_path):
    (source := tmp_path / "source.txt").write_text(SOURCE)
    done = cli("check", INVENTED, "--source", source, "--verify", "local", "--verify-model", folder)
    assert (done.exit_code, done.stdout.splitlines()[0]) == (1, "The source does not bear out 1 statement.")


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(srcaudit.SrcauditError, match="needs the 'verify' extra"):
        srcaudit.LocalVerifier(folder)


def test_batches_hold_pairs_of_like_length():
    assert list(batches([100, 10, 11, 12, 105, 300], budget=250, spread=1.25)) == [[1, 2, 3], [0, 4], [5]]
