"""Cutting text into the terms that the keyword index holds. Texts and queries go through the same steps."""

import re
import threading
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple, TypeVar

import Stemmer

from remory.base.unicode import normalised
from remory.text.months import MONTHS

_IRREGULAR = """
become became, begin began begun, blow blew blown, break broke broken, bring brought, build built, buy bought,
catch caught, choose chose chosen, come came, dig dug, draw drew drawn, drink drank drunk, drive drove driven,
eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone goes, grow grew grown,
hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, lend lent,
lose lost, make made, mean meant, meet met, pay paid, rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden,
run ran, say said, see saw seen, sell sold, send sent, shoot shot, show shown, sing sang sung, sit sat, sleep slept,
speak spoke spoken, spend spent, stand stood, steal stole stolen, swim swam swum, take took taken, teach taught,
tell told, think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn, win won,
write wrote written, child children, foot feet, index indices, man men, mouse mice, person people, tooth teeth,
wife wives, woman women
"""

IRREGULAR_FORMS = {form: base for base, *forms in map(str.split, _IRREGULAR.split(",")) for form in forms}


FINGERPRINT = f"3 {unicodedata.unidata_version} {Stemmer.version()}"
"""Changes whenever a text's terms might. Raise the first number along with any rule here."""

HAN = "\u3400-\u4dbf\u4e00-\u9fff"
"""Chinese characters, for a class in a pattern."""
# Scripts in which a word cannot be told by spaces: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0edf\u1000-\u103f\u1780-\u17d3\u3005\u3041-\u3096\u30a1-\u30fa\u30fc"
    f"{HAN}\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
# Python's \w leaves out the vowel signs of Indic scripts.
_WORD = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0981-\u0dff])+"
_EMOJI = "[\u2600-\u27bf\U0001f300-\U0001faff]"
_PIECE = re.compile(rf"([{UNSPACED}]+)|({_WORD}(?:(?:[-./\\:@'+]|::|_+){_WORD})*(?:\+\+|#)?)|{_EMOJI}")
_PART = re.compile(rf"{_WORD}(?:\+\+|#)?")
_HUMP = re.compile(
    r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-zA-Z]{3})(?=\d+$)"
)
_PLAIN_WORD = re.compile(r"([A-Za-z][a-z]*)[.,;!?]?")
_CONTRACTION = re.compile(r"[a-z]+'(?:t|m|d|re|ve|ll)")
_SPELLING = re.compile(r"[^\W\d_]{4,30}")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u00ad\u200c\u200d\ufe0f]")
_PLAIN_LETTERS = str.maketrans("đĐøØłŁıħĦ’", "dDoOlLihH'") | {
    ord("æ"): "ae",
    ord("œ"): "oe",
    ord("Æ"): "Ae",
    ord("Œ"): "Oe",
}

_TIME_WORD = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|night|days|(?:week|weekend|month|year)s?|(?:19|20)\d\d"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues|wed|thurs|fri|spring|summer|autumn|winter"
    rf"|{'|'.join(month for month in MONTHS if month != 'may')})\b"
    r"|[昨今明前后去][天年晚]|[上下本这]个?(?:[周月]|星期)|[\d一二三四五六七八九十][天周年月日号]"
)

_LONGEST_TERM = 64
_LONGEST_CACHED = 40
_MOST_CACHED = 50_000

_Value = TypeVar("_Value")
_stemmers = threading.local()


class Piece(NamedTuple):
    """A word, an identifier, or a run of unspaced script."""

    parts: tuple[str, ...]
    """Its stemmed words, or its single characters."""
    joined: tuple[str, ...]
    """The identifier as a whole, or the run's pairs of characters."""
    words: tuple[str, ...]
    """`parts` before stemming."""
    unspaced: bool = False


class Analysis(NamedTuple):
    """A text as the keyword index holds it."""

    terms: str
    """Separated by white space."""
    length: int
    tokens: set[str]
    """What stood between the text's spaces."""
    mentions_time: bool


def fold(text: str) -> str:
    """Drop accents and width variants. Case stays, since it marks the parts of an identifier."""
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", normalised("NFKD", text))
    return normalised("NFC", bare).translate(_PLAIN_LETTERS)


def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    return str(_stemmers.english.stemWord(IRREGULAR_FORMS.get(word, word)))[:_LONGEST_TERM]


def pieces(text: str) -> list[Piece]:
    """Cut a text into words, identifiers and runs of unspaced script."""
    found = []
    for match in _PIECE.finditer(fold(text)):
        if run := match[1]:
            pairs = tuple(run[start : start + 2] for start in range(len(run) - 1))
            found.append(Piece(tuple(run), pairs, tuple(run), unspaced=True))
        else:
            found.append(_piece_by_token[match[0]])
    return found


def _spaced_piece(written: str) -> Piece:
    written = written.removesuffix("'s").removesuffix("'S")
    whole = written.casefold()
    segments = _PART.findall(written)
    if not segments or _CONTRACTION.fullmatch(whole):
        return Piece((whole[:_LONGEST_TERM],), (), (whole,))
    words, joined = [], []
    for segment in segments:
        # The humps of a long blob are noise, not words.
        humps = _HUMP.split(segment) if len(segment) <= _LONGEST_TERM else [segment]
        words += [hump.casefold() for hump in humps]
        if len(humps) > 1:
            joined.append(stem(segment.casefold()))
    if len(segments) > 1 and len(whole) <= 2 * _LONGEST_TERM:
        joined.append(whole)
    return Piece(tuple(map(stem, words)), tuple(joined), tuple(words))


class _ByToken(dict[str, _Value]):
    """Remembers what a function gives for short tokens. A plain look-up is what makes bulk writes fast."""

    def __init__(self, function: Callable[[str], _Value]) -> None:
        self._function = function

    def __missing__(self, token: str) -> _Value:
        value = self._function(token)
        if len(token) <= _LONGEST_CACHED:
            if len(self) >= _MOST_CACHED:
                self.clear()
            self[token] = value
        return value


def _terms_in(token: str) -> str:
    """Return a token's terms, each followed by a space. A tab after them marks a word of time."""
    if plain := _PLAIN_WORD.fullmatch(token):  # most are, and need not be cut
        terms = stem(plain[1].lower()) + " "
    else:
        terms = "".join(f"{term} " for piece in pieces(token) for term in piece.parts + piece.joined)
    return f"{terms}\t" if _TIME_WORD.search(token.lower()) else terms


def _words_in(token: str) -> tuple[str, ...]:
    spellings = _SPELLING.findall(token.casefold()) if len(token) <= _LONGEST_CACHED else ()
    return tuple({*_terms_by_token[token].split(), *filter(str.isascii, spellings)})


_piece_by_token = _ByToken(_spaced_piece)
_terms_by_token = _ByToken(_terms_in)
_words_by_token = _ByToken(_words_in)


def analyse(text: str) -> Analysis:
    tokens = text.split()
    terms = "".join(map(_terms_by_token.__getitem__, tokens))
    return Analysis(terms, terms.count(" "), set(tokens), "\t" in terms)


def count_words(analyses: Iterable[Analysis]) -> dict[str, int]:
    """Each term, and each word as it was spelt, with about how many of the texts hold it: a text that has both
    "cat" and "Cats" counts twice."""
    counts: dict[str, int] = defaultdict(int)
    for token, texts in Counter(chain.from_iterable(analysis.tokens for analysis in analyses)).items():
        for word in _words_by_token[token]:
            counts[word] += texts
    return counts


def phrase_of(text: str) -> list[str]:
    """The terms of a text in order, one to a word, for comparing phrases."""
    return [part for piece in pieces(text) for part in piece.parts]


def forget_cached_words() -> None:
    _piece_by_token.clear()
    _terms_by_token.clear()
    _words_by_token.clear()
