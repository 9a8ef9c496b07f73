"""Small differences that turn a statement round, and that frames are too coarse to hold. Each forbids a merge."""

import re

from remory.language.statements.clauses import ParsedText
from remory.language.statements.quantities import TIMES
from remory.language.statements.words import Word
from remory.masking.findings import MARKER
from remory.text.patterns import regex
from remory.text.terms import HAN
from remory.text.words import has_han

_SYMBOL = regex(r"[<>≤≥≠!]=|[<>≤≥≠]|(?<![\w-])--?[a-z][\w-]*|[\u2600-\u27bf\U0001f300-\U0001faff]", re.I)
_COMPOUND = regex(r"\b[a-z\d]++(?:[-_][a-z\d]++)+")
_RAW = regex(rf"[{HAN}]|[^\W{HAN}]+")
_OPPOSED = """
in out, inside outside, up down, on off, over under, above below, this next, this last, next last, to from, all some,
always sometimes, and or, he she, his her, can must, may must, will was, start end, first last, come go, before after,
has will, have will, already will, i me, we us, c f, celsius fahrenheit, for by, for about, 上 里, 把 被,
上 下, 里 外, 内 外, 前 后, 这 下, 本 下, 来 去, 和 或, 他 她, 开 关, 左 右, 已 将, 已 要, 已 会, 了 将, 了 要, 进 出
"""
# Each must be in both texts or in neither: who lends to whom, a lesser degree, what is not yet so, company, and bits.
_TURNS = [
    regex(pattern, re.I)
    for pattern in (
        "[借租][^,，。]{0,10}给",
        r"有点|有些|稍微|几乎|差点|部分|\b(?:almost|nearly|slightly|partly|partially|somewhat|a bit)\b",
        r"将要|即将|就要|快要|\b(?:about to|being|would(?! (?:like|rather|prefer)))\b",
        r"^(?:I|we) (?:should|could|might|may|ought)\b",
        r"\bwork(?:s|ed|ing)? with\b",
        r"\d ?(?-i:[KMGT]b)",
    )
]
_OPPOSED_SHAPES = [
    (regex(this, re.I), regex(that, re.I))
    for this, that in (
        (r"\bis my\b|是我", r"^I(?: am|['’]m) .*(?:['’]s|\bof)\b|^我是"),
        ("正在", "已"),
        (r"\bon (?:\w+day|the \d)", r"\bby (?:\w+day|the \d)"),
        (r"\bon the [a-z]+\W*$", r"\bin the [a-z]+\W*$"),
    )
]
_CONSTANT = regex(r"\b[A-Z][A-Z\d]*+(?:_[A-Z\d]++)+")
_EVERY = regex(r"all (\w+) are\b", re.I)
_OWNER = regex(rf"\b(my|our)\b|\b(\w+)['’]s\b|([我你他她]们?|[{HAN}])的", re.I)
_OPPOSED_PAIRS = [tuple(pair.split()) for pair in _OPPOSED.split(",")]
_OWNERS = {"my": "us", "our": "us", "your": "you", "his": "him", "her": "her", "their": "them"}
_NOT_OWNERS = frozenset({"it", "that", "there", "let", "he", "she"})
_SPEAKER = {"my": "i", "our": "we"}
_MOST_WORDS = 40
_SYMMETRIC = frozenset({"be", "~and", ",", "~the", "~a", "married", "@to", "dating"})


def differ_in_detail(old: ParsedText, new: ParsedText) -> bool:
    """Whether two texts differ in a symbol, a small word or an owner that may turn their meaning round."""
    if set(_SYMBOL.findall(" ".join(old.sentences))) != set(_SYMBOL.findall(" ".join(new.sentences))):
        return True
    if any(MARKER.search(each.text) for each in (old, new)):
        return True  # the masked values may differ
    if any(bool(turn.search(old.text)) != bool(turn.search(new.text)) for turn in _TURNS):
        return True
    if _changes_hands(old, new) or any(_is_turned(a.text, b.text) for a, b in ((old, new), (new, old))):
        return True
    compounds = [set(_COMPOUND.findall(each.text.casefold())) for each in (old, new)]
    parts = [
        {tuple(sorted(re.split("[-_]", each))) for each in side}
        for side in (compounds[0] - compounds[1], compounds[1] - compounds[0])
    ]
    if parts[0] & parts[1]:
        return True
    first, second = (set(_RAW.findall(each.text.casefold())) for each in (old, new))
    only_old, only_new = first - second, second - first
    if any((a in only_old and b in only_new) or (b in only_old and a in only_new) for a, b in _OPPOSED_PAIRS):
        return True
    owners = [{_OWNERS[word] for word in side if word in _OWNERS} for side in (first, second)]
    if owners[0] - owners[1] and owners[1] - owners[0]:
        return True
    return _names(old) != _names(new) and bool(_names(old) and _names(new))


def _is_turned(one: str, other: str) -> bool:
    if any(this.search(one) and that.search(other) and not that.search(one) for this, that in _OPPOSED_SHAPES):
        return True
    if any(name not in other for name in _CONSTANT.findall(one) if name.lower() in other):
        return True
    if (every := _EVERY.match(one)) and (others := _EVERY.match(other)) and every[1].lower() != others[1].lower():
        return True
    # The passive, with the doer left where it was: A调用B and A被B调用.
    return "被" in one and "被" not in other and other.startswith(one.partition("被")[0])


def _changes_hands(old: ParsedText, new: ParsedText) -> bool:
    """Whether owner and owned have changed places: "Tom is my boss" and "I am Tom's boss"."""
    texts = [each.text.casefold() for each in (old, new)]
    owners = [{match[match.lastindex or 0] for match in _OWNER.finditer(text)} - _NOT_OWNERS for text in texts]
    return all(
        any(_SPEAKER.get(owner, owner[0] if has_han(owner[0]) else owner) in words for owner in own - others)
        for own, others, words in zip(owners, owners[::-1], (_RAW.findall(text) for text in texts[::-1]), strict=True)
    )


def _names(reading: ParsedText) -> set[str]:
    """Return what the text calls something, to the letter: a table named "user" is not one named "users"."""
    words = [word for word in reading.words if word.is_content]
    is_naming = any(word.key == "name" for word in words)
    return {words[-1].text} if is_naming and len(words) > 2 and "name" in (words[-2].key, words[-3].key) else set()


def exchanged(old: ParsedText, new: ParsedText) -> list[Word] | None:
    """Return the words between two phrases that have changed places while all else has stayed, or None."""
    first, second = ([word for word in each.words if word.key not in ("~the", "~a")] for each in (old, new))
    before, after = [word.key for word in first], [word.key for word in second]
    if before == after or sorted(before) != sorted(after) or len(before) > _MOST_WORDS:
        return None
    differing = [n for n in range(len(before)) if before[n] != after[n]]
    start, end = differing[0], differing[-1] + 1
    for left in range(start + 1, end - 1):
        for right in range(left + 1, end):
            if before[right:end] + before[left:right] + before[start:left] == after[start:end]:
                return first[left:right] if _matters(first[start:left], first[left:right], first[right:end]) else None
    return None


def _matters(left: list[Word], between: list[Word], right: list[Word]) -> bool:
    keys = {word.key for word in between}
    if keys <= _SYMMETRIC - {"@to"} or ("married" in keys and keys <= _SYMMETRIC):
        return False
    if any(word.text in ("是", "为") for word in between):
        return False
    if keys & {"~and", ","} and min(len(left), len(right)) > 1:
        return False  # whole clauses in another order
    return any(word.kind in TIMES for word in left) == any(word.kind in TIMES for word in right)
