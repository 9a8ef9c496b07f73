"""Where a text's sentences and clauses end."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import sentencex

from remory.text.patterns import regex
from remory.text.terms import UNSPACED

if TYPE_CHECKING:
    pass

Span = tuple[int, int]

_LINE = regex(r"[^\n。！？；]*[。！？；]+[”’」』）]*|[^\n]+")
# Chinese chat has spaces where commas would be. A Latin word with a space on both sides is merely set off.
_CLAUSE_END = regex(
    r"[,;:!?…]\s+|\.\.+\s*|\s[-—–]+\s|[，：]|——"
    rf"|(?<=[{UNSPACED}])(?: +(?=[!-~]{{0,40}}[{UNSPACED}])|[!-~]{{1,40}} +(?=[{UNSPACED}]))"
)


def sentence_spans(text: str) -> Iterator[Span]:
    """Without the space around them. A line's end also ends a sentence."""
    for line in _LINE.finditer(text):
        ends = [each["end_index"] for each in sentencex.get_sentence_boundaries("en", line[0])]
        yield from _trimmed(text, [line.start() + end for end in (0, *ends)])


def clause_spans(text: str) -> Iterator[Span]:
    for start, end in sentence_spans(text):
        yield from _trimmed(text, [start, *(each.end() for each in _CLAUSE_END.finditer(text, start, end)), end])


def _trimmed(text: str, cuts: list[int]) -> Iterator[Span]:
    for start, end in pairwise(cuts):
        if words := (part := text[start:end]).strip():
            start += len(part) - len(part.lstrip())
            yield start, start + len(words)


_SENTENCE_END = regex(r"(?<=[.!?])(?<!\b[A-Za-z]\.)\s+(?=[^a-z])|(?<=[。！？])|\s*\n\s*(?:[-*]\s+)?")


def sentences_of(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip().removeprefix("- "))]
