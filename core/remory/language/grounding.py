"""Whether what a chat model says is borne out by the text that it read. Neither is trusted.

No wording may add a value or turn a negation round. How many words of its own it may have depends on what it is:
a rewording (`Source.bears_out`), sentences joined (`says_the_same`) or a conclusion (`supports`).
"""

import re
from collections.abc import Sequence

from remory.language.prose import any_of, is_asserted, sentences
from remory.language.statements.verdict import compare
from remory.masking import drop_private, mask
from remory.text.patterns import regex
from remory.text.stop_words import STOP_CHARACTERS
from remory.text.terms import UNSPACED, pieces
from remory.text.words import content_stems, content_terms, is_chatter, is_negated

_LONGEST_QUOTE = 400
# A wrong one does harm however well the rest is borne out: numbers, names within a sentence, addresses and options.
_VALUES = (
    regex(r"(?<![A-Za-z\d])[A-Za-z]*\d[A-Za-z\d]*(?:[.,:-]\d[A-Za-z\d]*)*"),
    regex(r"(?<=[^.?!] )(?<!\n- )[A-Z][A-Za-z]+\b", re.ASCII),
    regex(r"\b\w+(?:[./@:_\\]+\w+)+|(?<![\w-])--?[A-Za-z][\w-]*", re.ASCII),
)
_LATIN_WORD = regex(r"\b[A-Za-z]{2,}\b", re.ASCII)
_NUMBER = regex(r"\d+(?:[.:,-]\d+)*")
_FIRST_PERSON = any_of(r"\b(?:I|me|my|we|our|user)\b", "我|用户")
_MARKUP = regex(r"[\x00-\x1f<>`]")


FEWEST_SOURCES = 2
_SHORTEST_QUOTE_TERMS = 2
_FROM_SOURCES = 0.7
_OWN_WORDS = 2
# What it takes to draw a conclusion, which no source need hold.
_CONCLUDING = (
    "user person tend usually often always repeatedly regularly consistently keep prefer like seem likely appear "
    "habit pattern cause lead follow depend make get happen recur come back whenever across every several "
    "rather instead"
)
_CONCLUDING_TERMS = content_terms(_CONCLUDING)
_CONCLUDING_CHARACTERS = STOP_CHARACTERS | set(
    "用户通常经常往往总是倾向于喜欢偏好习惯反复多次每次导致因为所以似乎可能会容易之后以前时而"
)
_SHELL_SYMBOLS = frozenset("<>|`$&{}[]")
_AVOIDING = regex(r"\b(?:stop|avoid)\b", re.IGNORECASE)
_CHARACTER = regex(f"[{UNSPACED}]")


class Source:
    """A text that a chat model read, against which its answer is checked."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._sentences = sentences(text)

    def quoted(self, quote: str) -> str | None:
        """Return the text's own spelling of a quote. None if the text lacks it, or it is only small talk."""
        if not 0 < len(quote) <= _LONGEST_QUOTE or is_chatter(quote):
            return None
        return find_spelling(self.text, quote)

    def around(self, quote: str) -> str:
        """Return a quote's whole sentence, since a quote can leave out a "not" or an "if"."""
        return next((sentence for sentence in self._sentences if quote in sentence), quote)

    def affirms(self, quote: str) -> bool:
        """Whether the quote's sentence is a statement without a negation."""
        sentence = self.around(quote)
        return is_asserted(sentence) and not is_negated(sentence)

    def bears_out(self, wording: str, quote: str, share: float) -> bool:
        """Whether a wording's values are in the quote, `share` of its words are in the text, and no negation
        differs.
        """
        terms = _content_words(wording)
        return (
            bool(terms)
            and _is_plain_and_from(wording, quote)
            and len(terms & _content_words(self.text)) >= share * len(terms)
            and is_negated(wording) == is_negated(self.around(quote))
        )

    def is_asked_by(self, question: str, quote: str) -> bool:
        """Whether a question is about the quote, and adds no value to it."""
        same_subject = _content_words(question) & _content_words(quote) or (
            speaks_of_self(question) and speaks_of_self(quote)
        )
        return question.endswith(("?", "？")) and bool(same_subject) and _is_plain_and_from(question, quote)


def says_the_same(wording: str, joined: Sequence[str]) -> bool:
    """Whether a wording can stand for these sentences: no new word, and no number or negation lost or gained."""
    together = " ".join(joined)
    words, theirs = content_stems(wording), content_stems(together)
    return (
        words <= theirs
        and 2 * len(words) > len(theirs)
        and _adds_no_value(wording, together)
        and set(_NUMBER.findall(wording)) == set(_NUMBER.findall(together))
        and set(map(is_negated, joined)) == {is_negated(wording)}
    )


def supports(sources: Sequence[str], wording: str, *, is_claim: bool) -> bool:
    """Whether several texts bear out what was drawn from them.

    A claim must also draw on each source, contradict none, and do more than repeat one or string them together.
    """
    if len(sources) < FEWEST_SOURCES:
        return False
    if mask(drop_private(wording)) != wording or not wording.replace("\n", " ").isprintable():
        return False
    together = " ".join(sources)
    if not _adds_no_value(wording, together) or _SHELL_SYMBOLS.intersection(wording).difference(together):
        return False
    ours, theirs = _units(wording), [_units(source) for source in sources]
    allowed = _OWN_WORDS * (2 if _CHARACTER.search(wording) else 1)
    if len(ours) < 2 or len(ours.difference(*theirs)) > min(allowed, (1 - _FROM_SOURCES) * len(ours)):
        return False
    if _is_against(wording) not in map(_is_against, sources):
        return False
    return not is_claim or all(
        ours & own
        and not _holds(source, wording)
        and not (len(own) > 2 and _holds(wording, source))
        and compare(source, wording).relation != "conflict"
        for source, own in zip(sources, theirs, strict=True)
    )


def quotes(source: str, quote: str) -> bool:
    """Whether the source holds the quote, and the quote is long enough to mean something."""
    return len(content_terms(quote)) >= _SHORTEST_QUOTE_TERMS and _holds(source, quote)


def find_spelling(text: str, words: str) -> str | None:
    """Return the text's spelling of these whole words, whatever their case and spacing, or None."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    found = re.search(rf"(?<![A-Za-z0-9]){spaced}(?![A-Za-z0-9])", text, re.IGNORECASE) if spaced else None
    return found[0] if found else None


def speaks_of_self(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def _is_plain_and_from(wording: str, quote: str) -> bool:
    return not _MARKUP.search(wording) and _adds_no_value(wording, quote)


def _adds_no_value(wording: str, quote: str) -> bool:
    is_chinese = any(piece.unspaced for piece in pieces(wording))
    patterns = (*_VALUES, _LATIN_WORD) if is_chinese else _VALUES
    return all(find_spelling(quote, value) for pattern in patterns for value in pattern.findall(wording))


def _content_words(text: str) -> set[str]:
    return content_stems(text) - STOP_CHARACTERS


def _holds(text: str, part: str) -> bool:
    """Whether the text contains the part, whatever their case and spacing and the part's full stop."""
    return " ".join(part.casefold().split()).strip(".。") in " ".join(text.casefold().split())


def _is_against(text: str) -> bool:
    return is_negated(text) or bool(_AVOIDING.search(text))


def _units(text: str) -> set[str]:
    """Return the stems and single characters to compare: a new sentence pairs its sources' characters differently."""
    stems = {term for term in content_terms(text) if not _CHARACTER.match(term)}
    return (stems - _CONCLUDING_TERMS) | (set(_CHARACTER.findall(text)) - _CONCLUDING_CHARACTERS)
