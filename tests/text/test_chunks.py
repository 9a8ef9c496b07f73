from itertools import pairwise

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from remory.text.chunks import readable, split


def pieces(text, *arguments):
    return [text[start:end] for start, end in split(text, *arguments)]


@settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.text("ab .\n,。中\0\u3000", max_size=300), st.integers(1, 40), st.integers(3, 60))
def test_spans_cover_the_text_and_fit(text, longest, most_bytes):
    spans = list(split(text, longest, lambda piece: len(piece.encode()) <= most_bytes))

    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    assert all(first[1] == second[0] for first, second in pairwise(spans))
    for start, end in spans:
        piece = text[start:end].strip()
        assert len(piece) <= longest
        assert len(piece.encode()) <= most_bytes
        assert piece or not text.strip()


def test_a_sentence_end_is_preferred_to_a_later_comma_or_space():
    text = "One two three four five. Six, seven eight nine ten eleven."
    assert pieces(text, 36) == ["One two three four five. ", "Six, seven eight nine ten eleven."]


def test_chinese_is_cut_after_its_full_stops():
    assert pieces("下周去杭州部署服务。我对花生过敏不能吃。", 14) == ["下周去杭州部署服务。", "我对花生过敏不能吃。"]


def test_the_last_words_are_not_left_alone():
    assert [len(piece) for piece in pieces("word " * 21, 100)] == [65, 40]


def test_the_work_grows_with_the_length_and_no_faster():
    def characters_examined(length):
        examined = []
        list(split("x" * length, 1000, lambda piece: examined.append(len(piece)) or len(piece) <= 300))
        return sum(examined)

    assert characters_examined(1_000_000) < 11 * characters_examined(100_000)


def test_nuls_and_lone_surrogates_are_made_readable():
    assert readable(" a\0b\ud800 ") == "a b?"
