"""Whether what a chat model says is borne out by the text that it read."""

import re

from remory.language.prose import any_of, is_asserted, sentences
from remory.text.patterns import regex
from remory.text.stop_words import STOP_CHARACTERS
from remory.text.terms import pieces
from remory.text.words import content_stems, is_chatter, is_negated

_LONGEST_QUOTE = 400
# Numbers, names within a sentence, and identifiers or addresses.
_VALUE = regex(r"\d+(?:[.,:]\d+)*|(?<=[^.?!] )[A-Z][A-Za-z]+|\w+(?:[./@:_]+\w+)+", re.ASCII)
_LATIN_WORD = regex(r"[A-Za-z]{2,}")
_FIRST_PERSON = any_of(r"\b(?:I|me|my|we|our|user)\b", "我|用户")
_MARKUP = regex(r"[\x00-\x1f<>`]")


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self._sentences = sentences(text)

    def quoted(self, quote: str) -> str | None:
        """The text's own spelling of it, if the text has it and it says anything."""
        if not 0 < len(quote) <= _LONGEST_QUOTE or is_chatter(quote):
            return None
        return spelt_in(self.text, quote)

    def around(self, quote: str) -> str:
        """Its whole sentence, since a quote can leave out a "not" or an "if"."""
        return next((sentence for sentence in self._sentences if quote in sentence), quote)

    def affirms(self, quote: str) -> bool:
        sentence = self.around(quote)
        return is_asserted(sentence) and not is_negated(sentence)

    def bears_out(self, wording: str, quote: str, share: float) -> bool:
        """Its values are in the quote, this share of its words are in the text, and it turns nothing round."""
        terms = _telling(wording)
        return (
            bool(terms)
            and adds_no_value(wording, quote)
            and len(terms & _telling(self.text)) >= share * len(terms)
            and is_negated(wording) == is_negated(self.around(quote))
        )

    def is_asked_by(self, question: str, quote: str) -> bool:
        same_subject = _telling(question) & _telling(quote) or (speaks_of_self(question) and speaks_of_self(quote))
        return question.endswith(("?", "？")) and bool(same_subject) and adds_no_value(question, quote)


def spelt_in(text: str, words: str) -> str | None:
    """Whole words only, whatever their case and spacing."""
    spaced = r"\s+".join(map(re.escape, words.split()))
    found = re.search(rf"(?<![A-Za-z0-9]){spaced}(?![A-Za-z0-9])", text, re.IGNORECASE) if spaced else None
    return found[0] if found else None


def adds_no_value(wording: str, quote: str) -> bool:
    is_chinese = any(piece.unspaced for piece in pieces(wording))
    values = _VALUE.findall(wording) + (_LATIN_WORD.findall(wording) if is_chinese else [])
    return not _MARKUP.search(wording) and all(spelt_in(quote, value) for value in values)


def speaks_of_self(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def _telling(text: str) -> set[str]:
    return content_stems(text) - STOP_CHARACTERS
