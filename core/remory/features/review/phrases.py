"""Reading what a person typed: a mere reply, a bare value, a remark, or a statement to store."""

import re
import unicodedata

from remory.text.patterns import regex
from remory.text.stop_words import STOP_WORDS
from remory.text.terms import phrase_of

_PHRASES = {
    "yes": "y|yes|yeah|yep|yup|ok|okay|sure|right|correct|true|that's right|that is right|yes please|please|thanks|"
    "still true|是|是的|对|对的|好|好的|可以|行|嗯|没错|正确|同意|确认|谢谢",
    "no": "n|no|nope|wrong|false|incorrect|not true|not right|that's wrong|that is wrong|no thanks|not any more|"
    "not anymore|no longer|不|不是|不对|不是的|否|错|错了|不要|不用|不行|不正确|不同意",
    "keep_new": "new|newer|the new one|the newer one|新的",
    "keep_old": "old|older|earlier|the old one|the older one|the earlier one|旧的",
    "keep_both": "both|both are true|both are right|keep both|都对|都保留|两个都对|都是",
    "unsure": "skip|later|maybe|not sure|i'm not sure|i don't know|don't know|dunno|idk|no idea|neither|none|"
    "needs correction|both are wrong|first|second|the first|the second|the first one|the second one|"
    "the former|the latter|"
    "不知道|不确定|不清楚|跳过|以后再说|都不对|都不是|前者|后者|第一个|第二个",
}
_MEANINGS = {phrase: meaning for meaning, phrases in _PHRASES.items() for phrase in phrases.split("|")}
_OPENING = regex(r"(.{1,20}?)(?:[,:;!.]\s+|[，。：；！]\s*)(?=\S)", re.DOTALL)
_HAN = "\u3400-\u9fff"
_TOKEN = regex(rf"[{_HAN}]|[^\W{_HAN}]+(?:[-.:/'’][^\W{_HAN}]+)*")
_LONGEST_VALUE = 3
_RESTATED_SHARE = 0.45
_SMALL_WORDS = frozenset(phrase_of(" ".join(STOP_WORDS)))


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("_", " ")
    return " ".join("".join(each if each.isalnum() or each == "'" else " " for each in text).split())


def meaning_of(text: str) -> str | None:
    """Only a whole reply is ever matched: "not right now" and "不对外公开" mean neither yes nor no."""
    return _MEANINGS.get(words) if (words := plain(text)) else "unsure"


def without_opening(text: str) -> tuple[str | None, str]:
    """Parts "No, it is on Friday" into the meaning of its first word and the rest."""
    if (opening := _OPENING.match(text)) and (meaning := _MEANINGS.get(plain(opening[1]))):
        return meaning, text[opening.end() :]
    return None, text


def restates(text: str, *statements: str) -> bool:
    """Whether it is about the same thing in enough of the same words to stand in their place."""
    said = set(phrase_of(text))
    theirs = [set(phrase_of(each)) for each in statements]
    enough = max(_weight(said), _LONGEST_VALUE)
    return any(_weight(said & each) >= _RESTATED_SHARE * min(_weight(each), enough) for each in theirs)


def _weight(terms: set[str]) -> float:
    return len(terms) - len(terms & _SMALL_WORDS) / 2


def is_bare_value(text: str) -> bool:
    tokens = _TOKEN.findall(text)
    chinese = sum(bool(re.match(f"[{_HAN}]", token)) for token in tokens)
    return len(tokens) - chinese / 2 < _LONGEST_VALUE and not {"i", "we", "我"} & {each.lower() for each in tokens}


def holds(statement: str, value: str) -> bool:
    whole, part = (" ".join(_TOKEN.findall(each.casefold())) for each in (statement, value))
    return f" {part} " in f" {whole} "


def with_value(old: str, new: str, value: str) -> str | None:
    """The newer text with `value` where the two differ, if that is one number or one name, and `value` is alike."""
    before, after = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    for end in (0, -1):
        while before and after and before[end][0] == after[end][0]:
            del before[end], after[end]
    value = value.strip(" .。!！")
    if not (before and after):
        return None
    start, stop = after[0].start(), after[-1].end()
    values = (old[before[0].start() : before[-1].end()], new[start:stop], value)
    are_alike = any(all(is_a(each[0]) for each in values) for is_a in (str.isdigit, str.isupper))
    return f"{new[:start]}{value}{new[stop:]}" if are_alike and all(map(is_bare_value, values)) else None
