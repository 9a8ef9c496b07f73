"""Finding the option that a reply such as "2" or "the second" points to."""

import re

from remory.text.patterns import regex
from remory.text.sentences import sentence_spans

_ORDINALS = "1 a first 一, 2 b second 二, 3 c third 三, 4 d fourth 四, 5 e fifth 五"
_PLACES = {word: place for place, words in enumerate(_ORDINALS.split(",")) for word in words.split()}
_POINTER = regex(
    r"(?<![\w.])([1-5])(?!\w|\.\d)|\b(first|second|third|fourth|fifth)\b|(?:第|方案 ?)([一二三四五1-5])"
    r"|(?:^|option |plan |with |方案 ?|[选用] ?)([a-e])(?![a-z']| [a-z])",
    re.IGNORECASE | re.ASCII,
)
_MARK = regex(
    r"(?:^|(?<=[\s：:；;。，]))[*(（]*(?:(?:[Oo]ption |方案 ?)([1-5A-E一二三四五])[.):：、，]?"
    r"|([1-5A-Ea-e])(?:[)）、：]|[.:](?!\w)|\.(?=[一-鿿])))\**\s*"
)


def option_named(reply: str, offer: str) -> str | None:
    """Its words in `offer`: up to the next option, or to the end of its line or first sentence."""
    if not (pointer := _POINTER.search(reply)):
        return None
    marks: list[re.Match[str]] = []
    listed: list[re.Match[str]] = []
    for mark in _MARK.finditer(offer):
        place = _PLACES[(mark[1] or mark[2]).lower()]
        marks = [mark] if place == 0 else [*marks, mark] if place == len(marks) else marks
        listed = marks if len(marks) > 1 else listed
    place = _PLACES[next(filter(None, pointer.groups())).lower()]
    if place >= len(listed):
        return None
    is_last = place == len(listed) - 1
    words, line_end, _ = offer[listed[place].end() : None if is_last else listed[place + 1].start()].partition("\n")
    if is_last and not line_end:
        words = words[: next(sentence_spans(words), (0, 0))[1]]
    return words.strip().rstrip(",;，；") or None
