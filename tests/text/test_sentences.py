import pytest

from remory.text.sentences import clause_spans, sentence_spans


@pytest.mark.parametrize(
    "parts",
    [
        ["We use Jest, e.g. for units.", " ", "Ask Dr. Li about v1.2 of app.py.", "\n\n  ", "no full stop"],
        ["好的。", "", "你呢？", "", "ok 🎉 see loader.py.", " ", "他说“行。”", "", "完"],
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
