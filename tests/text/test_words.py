import pytest

from remory.text.words import count_negations, is_negated


@pytest.mark.parametrize("text", ["我用无线键盘", "她住在无锡", "无论如何都要备份", "试了无数次", "他买了无人机"])
def test_wu_inside_an_ordinary_word_is_no_negation(text):
    assert not is_negated(text)


@pytest.mark.parametrize(
    "text", ["无法连接", "无需重启", "表里无数据", "次数无限制", "无线程安全问题", "我不用无线键盘"]
)
def test_a_real_negation_counts_once(text):
    assert count_negations(text) == 1
