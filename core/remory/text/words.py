"""Small questions about a text's words (its content terms, negations and language), and shortening it for display."""

import re

from remory.base.locale import Language
from remory.text.patterns import regex
from remory.text.stop_words import CHATTER, STOP_CHARACTERS, STOP_WORDS
from remory.text.terms import HAN, phrase_of, pieces

STOP_TERMS = frozenset(phrase_of(" ".join(STOP_WORDS)))
"""The stop words as the keyword index spells them."""

_READ_CHARACTERS = 2000
_HAN = regex(f"[{HAN}]")
_LATIN_WORD = regex("[A-Za-z]+")
# 无 negates nothing in words such as 无线 (wireless) and 无数 (countless). It does in 无线程 and 无数据.
_ORDINARY_AFTER_WU = "线(?![程索])|数(?![据量字值])|限(?![制额])|论(?!文)|疑(?![问义])|[锡聊奈辜缝穷]|人机|花果|障碍"
_NEGATION = regex(
    rf"\b(?:no|not|never|none|neither|without|cannot)\b|n['’]t\b|[不没未别勿]|无(?!{_ORDINARY_AFTER_WU})", re.IGNORECASE
)


def content_stems(text: str) -> set[str]:
    """Return the stems, or single characters in an unspaced script, less stop words. For loose comparisons."""
    return set(phrase_of(text)) - STOP_TERMS


def content_terms(text: str, length: int = _READ_CHARACTERS) -> frozenset[str]:
    """Return the stems, or pairs of characters in an unspaced script, of the first `length` characters."""
    terms: set[str] = set()
    for piece in pieces(text[:length]):
        if piece.unspaced:
            terms.update(pair for pair in piece.joined if STOP_CHARACTERS.isdisjoint(pair))
        else:
            terms.update(part for part, word in zip(piece.parts, piece.words, strict=True) if word not in STOP_WORDS)
    return frozenset(terms)


def count_negations(text: str) -> int:
    return len(_NEGATION.findall(text))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def count_han(text: str) -> int:
    return len(_HAN.findall(text))


def has_han(text: str) -> bool:
    return not text.isascii() and bool(_HAN.search(text))


def language_of(text: str) -> Language:
    return "zh" if count_han(text) > len(_LATIN_WORD.findall(text)) else "en"


def shortened(text: str, length: int) -> str:
    """Return the first `length` characters, and "…" if there are more."""
    return text if len(text) <= length else text[:length].rstrip() + "…"


def one_line(text: str, length: int) -> str:
    """Return the text with single spaces, in at most `length` characters, the "…" included."""
    line = " ".join(text.split(maxsplit=length))
    return line if len(line) <= length else shortened(line, length - 1)


def is_chatter(text: str) -> bool:
    """Whether the text is only small talk, such as "ok, thanks"."""
    if len(text) > 100:
        return False
    return all(CHATTER.issuperset(set(piece.words) - STOP_CHARACTERS - STOP_WORDS) for piece in pieces(text))
