"""Real models: tiny ones made here, and the default, which `scripts/test` downloads beforehand."""

import json
import os

import pytest

import srcaudit
from srcaudit.verifying.local.classifier import Classifier
from srcaudit.verifying.local.files import DEFAULT_MODEL, downloaded
from srcaudit.verifying.local.labels import Labels, Odds, Pair, read_labels

YES, NO = [-2.0, 2.0], [2.0, -2.0]


@pytest.mark.parametrize(
    ("names", "trial", "expected"),
    [
        (["entailment", "neutral", "contradiction"], None, Labels(0, 2)),
        (["CONTRADICTION", "NEUTRAL", "ENTAILMENT"], None, Labels(2, 0)),
        (["not_entailment", "entailment"], None, Labels(1, None)),
        (["hallucinated", "consistent"], None, Labels(1, None)),
        (["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"], None, Labels(0, 1)),
        (["LABEL_0", "LABEL_1"], [YES, YES, NO, NO], Labels(1, None)),
        (["0", "1"], [NO, NO, YES, YES], Labels(0, None)),
    ],
)
def test_labels_are_read_by_name_or_by_trial(names, trial, expected):
    assert read_labels("m", names, lambda _: trial) == expected


@pytest.mark.parametrize("names", [["NEGATIVE", "POSITIVE"], ["LABEL_0", "LABEL_1"]])
def test_a_model_for_another_job_is_refused(names):
    with pytest.raises(srcaudit.SrcauditError, match="Pass an entailment model"):
        read_labels("m", names, lambda _: [YES] * 4)


def tiny(folder, labels=("unsupported", "supported"), kind="BertForSequenceClassification"):
    """A model that always answers with its last label, at log-odds of 3."""
    import torch
    import transformers

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(
        vocab_size=8, max_position_embeddings=32, id2label=dict(enumerate(labels)), **sizes
    )
    network = getattr(transformers, kind)(config)
    if hasattr(network, "classifier"):
        network.classifier.weight.data.zero_()
        network.classifier.bias.data = torch.tensor([0.0, 3.0])
    network.save_pretrained(folder)
    (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\nmill\n")
    return folder


def test_a_two_class_checker_works_and_nothing_is_read_cut_off(tmp_path):
    short, long = Pair("the mill", "the mill"), Pair("the mill " * 20, "the mill")
    first, second = Classifier("tiny", tiny(tmp_path)).score([long, short])
    assert first | second == {short: Odds(3.0, None), long: None}


def test_a_batch_that_memory_has_no_room_for_is_read_in_parts(tmp_path):
    import torch

    def run_out(_, __, inputs):
        if len(inputs["input_ids"]) > room:
            raise torch.cuda.OutOfMemoryError("CUDA out of memory.")

    classifier, pairs = Classifier("tiny", tiny(tmp_path)), [Pair("the mill", word) for word in "abcde"]
    classifier._network.register_forward_pre_hook(run_out, with_kwargs=True)
    room = 2
    assert list(classifier.score(pairs)) == [dict.fromkeys(pairs, Odds(3.0, None))]
    room = 0
    with pytest.raises(srcaudit.SrcauditError, match="the model failed: CUDA out of memory"):
        list(classifier.score(pairs))


def test_a_model_that_does_not_fit_on_the_gpu_is_explained(tmp_path, monkeypatch):
    import torch

    def run_out(*_):
        raise torch.cuda.OutOfMemoryError("CUDA out of memory.")

    monkeypatch.setattr("transformers.BertForSequenceClassification.to", run_out)
    with pytest.raises(srcaudit.SrcauditError, match="set CUDA_VISIBLE_DEVICES"):
        Classifier("tiny", tiny(tmp_path), "cuda")


def test_a_model_whose_scores_are_not_numbers_is_refused(tmp_path):
    classifier = Classifier("tiny", tiny(tmp_path))
    classifier._network.classifier.bias.data.fill_(float("nan"))
    with pytest.raises(srcaudit.SrcauditError, match="not numbers"):
        list(classifier.score([Pair("the mill", "the mill")]))


def test_a_model_without_a_trained_head_is_refused(tmp_path):
    with pytest.raises(srcaudit.SrcauditError, match="no trained weights"):
        Classifier("tiny", tiny(tmp_path, kind="BertModel"))


def test_a_token_classifier_is_refused(tmp_path):
    config = json.loads((tiny(tmp_path) / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"architectures": ["BertForTokenClassification"]}))
    with pytest.raises(srcaudit.SrcauditError, match="is a BertForTokenClassification"):
        Classifier("tiny", tmp_path)


def test_a_decoder_without_a_padding_token_reads_each_pair_as_if_alone(tmp_path):
    import tokenizers
    import transformers

    labels = {0: "entailment", 1: "neutral", 2: "contradiction"}
    config = transformers.GPT2Config(vocab_size=3, n_embd=8, n_layer=1, n_head=1, id2label=labels)
    transformers.set_seed(0)
    transformers.GPT2ForSequenceClassification(config).save_pretrained(tmp_path)
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel({"[UNK]": 0, "the": 1, "mill": 2}, "[UNK]"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, unk_token="[UNK]").save_pretrained(tmp_path)
    classifier, pairs = Classifier("tiny", tmp_path), [Pair("the mill " * 4, "the"), Pair("the mill " * 4, "the mill")]
    assert next(classifier.score(pairs)) == {pair: next(classifier.score([pair]))[pair] for pair in pairs}


def test_a_model_without_its_vocabulary_is_refused(tmp_path):
    (tiny(tmp_path) / "vocab.txt").unlink()
    with pytest.raises(srcaudit.SrcauditError, match="tokenizer"):
        Classifier("tiny", tmp_path)


def test_a_models_own_code_is_never_run(tmp_path):
    classes = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    (tiny(tmp_path) / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(srcaudit.SrcauditError, match="code of its own"):
        Classifier("tiny", tmp_path)
    assert not (tmp_path / "ran").exists()


def test_the_default_model_settles_flags():
    if not downloaded(DEFAULT_MODEL) and not os.environ.get("CI"):
        pytest.skip(f"{DEFAULT_MODEL} is not on this machine; scripts/test downloads it")
    prose = "The council voted to shut the ferry. Divers inspected the bridge during spring and found it safe."
    cafe = {"name": "Wren Cafe", "attributes": {"OutdoorSeating": True, "Parking": False}}
    cases = [
        (prose, "The bridge was found safe by divers.", "artifact"),
        (prose, "The council voted to keep the ferry running.", "confirmed"),
        (prose, "Angry pensioners burned effigies outside parliament overnight.", "confirmed"),
        (cafe, "Outdoor seating is what Wren Cafe has.", "artifact"),
        (cafe, "Wren Cafe has parking.", "confirmed"),
    ]
    records = [{"output": output, "source": source, "judge": {"flagged": True}} for source, output, _ in cases]
    audit = srcaudit.audit(records, jobs=1, verify=srcaudit.LocalVerifier(cache=False))
    assert [result.verdict for result in audit.records] == [verdict for _, _, verdict in cases]
    assert {charge.by for result in audit.records for charge in result.charges} == {"verifier"}
    assert audit.summary.verifier.quotes > audit.summary.verifier.quotes_not_found == 0
