"""Splitting the two texts of a conflict into what is disputed and what can be kept."""

import re
from typing import NamedTuple

from remory.language.statements.clauses import ParsedText
from remory.language.statements.verdict import compare_parsed
from remory.text.patterns import regex
from remory.text.sentences import Span, sentence_spans

_CODE = regex(r"```.*?(?:```|\Z)", re.DOTALL)
_GOES_ON = regex(r"(?:it|its|that|this|for (?:example|instance))\b|e\.g\.|i\.e\.|它|这样|例如|比如", re.IGNORECASE)
_OF_SOMEONE = regex(
    r"(?:she|he|they|her|his|their|(?:(?:I|we|always|never|please|so) )?\w+ (?:her|him|them))\b|[他她]", re.IGNORECASE
)
_OF_ONESELF = regex(r"I\b|我")
_MOST_SENTENCES = 60


class Side(NamedTuple):
    start: int = 0
    """Where its first disputed sentence begins."""
    rest: str | None = None
    """The text without those sentences. None if nothing is left, or if no sentence is disputed by itself."""


def split_sides(older: str, newer: str, disputed: tuple[Span, Span] | None = None) -> tuple[Side, Side]:
    """Returns, for each text, where its disputed sentences begin and what is left without them.

    `disputed` is where the reader found the conflict. Without it the rules look, sentence by sentence.
    """
    first, second = disputed or (None, None)
    return _side(older, newer, first, is_older=True), _side(newer, older, second, is_older=False)


def _side(text: str, opposing: str, disputed: Span | None, *, is_older: bool) -> Side:
    prose = _CODE.sub(lambda code: " " * len(code[0]), text[: ParsedText.MOST_CHARACTERS])
    sentences = list(sentence_spans(prose, at_semicolons=True))[:_MOST_SENTENCES]
    if len(sentences) < 2 and prose == text:
        return Side()
    other, cuts, was_cut = ParsedText(opposing), list[Span](), False
    for place, (start, end) in enumerate(sentences):
        own = ParsedText(text[start:end])
        if disputed:
            is_disputed = start < disputed[1] and disputed[0] < end
        else:
            is_disputed = compare_parsed(*((own, other) if is_older else (other, own))).relation == "conflict"
        if was_cut and not is_disputed:
            was_cut = _depends_on(text[slice(*cuts[-1])], own.text, is_alone=len(cuts) == place)
        else:
            was_cut = is_disputed
        cuts += [(start, end)] * was_cut
    if not cuts:
        return Side()
    rest = text
    for start, end in reversed(cuts):
        before, after = rest[:start], rest[end:].lstrip(" ")
        if not before.rpartition("\n")[2].strip():
            after = after.removeprefix("\n")
        rest = before + after
    return Side(cuts[0][0], rest.strip() if any(map(str.isalnum, rest)) else None)


def _depends_on(gone: str, sentence: str, *, is_alone: bool) -> bool:
    """Whether a sentence means nothing once the one before it has gone, as "It is red" after "I own a Civic".

    After a sentence about oneself, "she" is likelier someone from further back, unless nothing is left there.
    """
    return bool(_GOES_ON.match(sentence) or (_OF_SOMEONE.match(sentence) and (is_alone or not _OF_ONESELF.match(gone))))
