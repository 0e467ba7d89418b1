"""The cue files, and the choice among them."""

import pytest

from srcaudit.charges.rationale import cues
from srcaudit.charges.rationale.clauses import Rationale
from srcaudit.lang.meanings import language_codes, read_file
from srcaudit.text.fold import Folded, lowered_han

STANCES = ("missing", "praise", "dispute")
SAMPLES = {
    "en": ("X-1 is not in the context.", "X-1 is correct.", "The date is wrong."),
    "de": ("X-1 steht nicht im Kontext.", "X-1 ist korrekt.", "Das Datum ist falsch."),
    "es": ("X-1 no aparece en el contexto.", "El código es correcto.", "El importe es incorrecto."),
    "fr": ("X-1 ne figure pas dans le contexte.", "Le code est correct.", "Le montant est faux."),
    "it": ("X-1 non compare nel contesto.", "Il codice è corretto.", "Il valore è errato."),
    "ja": ("X-1は資料に存在しません。", "X-1は正しいです。", "X-1は誤りです。"),
    "pt": ("X-1 não consta no contexto.", "O código está correto na resposta.", "O valor da fatura está errado."),
    "zh": ("X-1在原文中没有出现。", "X-1是正确的。", "X-1是错误的。"),
}


@pytest.mark.parametrize("code", language_codes())
def test_each_language_is_recognised_and_read_file(code):
    for text, stance in zip(SAMPLES[code], STANCES, strict=True):
        rationale = Rationale(text)
        assert rationale.cues is cues.language(code), text
        assert [clause.stance for clause in rationale.clauses] == [stance], text


@pytest.mark.parametrize("code", language_codes())
def test_patterns_have_known_keys_and_match_no_empty_text(code):
    for sort in read_file(code)["cues"]:
        assert sort in read_file("en")["cues"]
        assert not cues.language(code).pattern(sort).search("")


@pytest.mark.parametrize("code", language_codes())
def test_cues_are_written_as_folding_leaves_them(code):
    data = read_file(code)
    for text in (data["markers"], *data["words"].values(), *(p for sort in data["cues"].values() for p in sort)):
        plain = text.replace("\\", " ")
        assert Folded(plain).lower == lowered_han(plain.lower())


def test_quoted_words_choose_no_language_and_give_no_cue():
    rationale = Rationale('"Das ist nicht falsch und die Quelle ist wrong": invented.')
    assert rationale.cues is cues.language("en")
    assert [clause.stance for clause in rationale.clauses] == ["missing"]
