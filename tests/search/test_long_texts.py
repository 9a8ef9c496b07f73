"""The work that a very long text or a long run of marks costs, counted and not timed."""

import unicodedata

import pytest
import sentencex

from remory.base.unicode import normalised
from remory.search import passages
from remory.text.sentences import sentences_of
from remory.text.terms import analyse

LOG = "".join(f"12:00:{n % 60} INFO worker-{n} concatenated request {n * 7919}\n" for n in range(20_000))


@pytest.mark.parametrize(
    ("line", "query"),
    [
        ("The broker in Zürich timed out.", "zurich worker"),
        ("A cat sat on the switch.", "cat"),
        ("Nobody was happy.", "happy"),
        ("The disk went away.", "go"),
        ("数据库连接超时了。", "连接超时"),
        ("Сервер упал.", "сервер"),
    ],
)
def test_a_passage_of_a_huge_text_is_found_by_reading_little_of_it(monkeypatch, line, query):
    read = []
    segments = passages._segments
    monkeypatch.setattr(passages, "_segments", lambda text: read.append(len(text)) or segments(text))
    weights = {term: 0.1 if term == "worker" else 2.0 for term in analyse(query).terms.split()}
    assert line in passages.passage(f"{LOG[:700_000]}\n{line}\n{LOG[700_000:]}", 100, weights, None)
    assert sum(read) < 5000


def test_with_no_word_in_common_the_closest_chunk_is_the_passage():
    text = f"{LOG[:500_000]}\nThe disk is full.\n{LOG[500_000:]}"
    assert "disk is full" in passages.passage(text, 100, {"storag": 1.0}, (500_001, 500_018))


@pytest.mark.parametrize("marks", ["\u0316\u0301", "\u0e48\u0e38", "\uff9e\u0301"], ids=ascii)
def test_a_run_of_marks_is_normalised_in_short_pieces(monkeypatch, marks):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    analyse("a" + marks * 5000)
    assert 0 < max(lengths) < 200


@pytest.mark.parametrize("quote", "`'“«")
def test_a_run_of_open_quotes_is_split_in_windows(monkeypatch, quote):
    lengths, split = [], sentencex.get_sentence_boundaries
    monkeypatch.setattr(
        sentencex, "get_sentence_boundaries", lambda *given: lengths.append(len(given[1])) or split(*given)
    )
    assert sentences_of(f"It broke. Then {quote * 20_000} came")[0] == "It broke."
    assert max(lengths) <= 2000


def test_other_text_is_normalised_as_a_whole():
    text = "Cafe\u0301 ﬁne ｶﾞ 한국어 👩\u200d👧 ──" * 50
    assert all(normalised(form, text) == unicodedata.normalize(form, text) for form in ("NFC", "NFKD"))
