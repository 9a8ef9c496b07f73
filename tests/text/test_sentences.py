import time

import pytest

from remory.text.sentences import clause_spans, sentence_spans, sentences_of


@pytest.mark.parametrize(
    "parts",
    [
        ["We use Jest, e.g. for units.", " ", "Ask Dr. Li about v1.2 of app.py.", "\n\n  ", "no full stop"],
        ["好的。", "", "你呢？", "", "ok 🎉 see loader.py.", " ", "他说“行。”", "", "完"],
        ["We use System.Text.Json, see https://example.com/a?B=1 for why.", " ", "我用Python.", "", "她用Go；都行。"],
        ["1. Build it.", " ", "2. Ship it.", "\n", "3.", "\n", "The limit is 5.", " ", "Keep it."],
        ["**Done.**", " ", "Half a pair \ud800 is no fault.", " ", "*Fine.*"],
    ],
)
def test_sentences(parts):
    text = "".join(parts)
    assert [text[start:end] for start, end in sentence_spans(text)] == parts[::2]


@pytest.mark.parametrize(
    "clauses",
    [
        ["fix it,", "we take 5,000 at 10:30 -", "no more"],
        ["那就换duckdb吧", "sqlite顶不住", "内存只有16g", "算了"],
        ["数据层我用 JPA 写了一个 Repository。"],
    ],
)
def test_clauses(clauses):
    text = " ".join(clauses)
    assert [text[start:end] for start, end in clause_spans(text)] == clauses


def test_a_chinese_semicolon_ends_a_sentence_on_request():
    assert sentences_of("我用Go；她用C。", at_semicolons=True) == ["我用Go；", "她用C。"]


@pytest.mark.parametrize("unit", ["word ", "字", "e.g. ", "(a ", "A.B", "字；"])
def test_cost_is_linear_in_a_text_without_sentence_ends(unit):
    def seconds(length):
        text, started = unit * (length // len(unit)), time.process_time()
        assert sentences_of(text) == [text.strip()]
        return time.process_time() - started

    assert seconds(1_000_000) < 30 * seconds(100_000) + 0.5
