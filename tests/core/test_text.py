"""Stems and reasoning blocks."""

import pytest

from srcaudit.text.reasoning import blank_reasoning
from srcaudit.text.words import search_stem, stem, stemmer


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [("en", "logged", "logs"), ("de", "häuser", "haus"), ("pt-BR", "vendas", "venda"), ("ru", "книги", "книгами")],
)
def test_forms_of_a_word_share_a_stem(language, one, other):
    assert stemmer(language)(one) == stemmer(language)(other)


def test_a_language_without_a_stemmer_keeps_its_words():
    assert stemmer("zh")("sales") == "sales" != stem("sales")


@pytest.mark.parametrize(("one", "other"), [("company", "companies"), ("closes", "closing"), ("logged", "log")])
def test_a_search_stem_finds_other_forms(one, other):
    assert search_stem(one) in f" {other}" and search_stem(other) in f" {one}"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("<think>Maybe 41.\nNo.</think>It is 42.", "It is 42."),
        ("Maybe 41.</think>\nIt is 42.", "It is 42."),
        ("A <Thinking>41</Thinking> B <scratchpad>43</scratchpad> C", "A B C"),
        ("<thinking>41 <reflection>40</reflection> 39</thinking>42", "42"),
        ("[THINK]41[/THINK]42", "42"),
        ("◁think▷41◁/think▷42", "42"),
        ("<|begin_of_thought|>41<|end_of_thought|>42", "42"),
        ("<|channel|>analysis<|message|>41<|end|><|start|>assistant<|channel|>final<|message|>42", "42"),
        ("<think>Maybe 41, or", ""),
        ("Models write `<think>` and `</think>` 42 times.", "Models write `<think>` and `</think>` 42 times."),
        ("The <think> tag is 7 long.", "The <think> tag is 7 long."),
    ],
)
def test_reasoning_is_blanked_in_place(text, left):
    blanked = blank_reasoning(text)
    assert " ".join(blanked.split()) == left
    assert all(new in (old, " ") for old, new in zip(text, blanked, strict=True))


def test_a_judge_gives_its_reasons_in_a_reasoning_tag():
    text = "<reasoning>INV-7 is invented.</reasoning><score>1</score>"
    assert blank_reasoning(text, rationale=True) == text != blank_reasoning(text)
