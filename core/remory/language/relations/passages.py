"""Cutting Markdown prose into the short passages that the reader is shown."""

from collections.abc import Iterator
from itertools import takewhile

from remory.text.patterns import regex
from remory.text.sentences import segment_spans

_LONGEST_PASSAGE = 400
_USUAL_PASSAGE = 200
_BLOCK_BREAK = regex(r"\n\s*\n|\n(?= *(?:[-*+•#|]|\d+[.)] ))|(?<=[.!?:。！？：])\n")
_HEADING = regex(r"(?m)^(#+ .*)$")
_INDENTED_CODE = regex(r"(?: {4}|\t)\s*(?![-*+•] |\d+[.)] )\S")
_MARKUP = regex(r"!\[[^\[\]]*\]|(?<=\])\([^()\s]*\)?|<[a-zA-Z/!][^<>]*>?|^(?:[-*+•#]+|\d+[.)]) +|\*\*|[\[\]]")
_A_WORD = regex(r"[^\W\d_]{2}")


def opening_passages(prose: str, characters: int) -> list[str]:
    """Return the passages that begin within the first `characters` of prose."""
    left = characters

    def fits(passage: str) -> bool:
        nonlocal left
        left -= len(passage)
        return left + len(passage) > 0

    return list(takewhile(fits, _passages(prose)))


def without_markup(passage: str) -> str:
    return " ".join(_MARKUP.sub("", passage).split())


def _passages(prose: str) -> Iterator[str]:
    """Yield runs of whole sentences, each from one paragraph, list item or heading."""
    for block in _BLOCK_BREAK.split(_HEADING.sub(r"\1\n", prose)):
        if _INDENTED_CODE.match(block):
            continue
        text, cuts = " ".join(block.split()), list[tuple[int, int]]()
        for start, end in segment_spans(text):
            if cuts and end - cuts[-1][0] <= _USUAL_PASSAGE:
                start = cuts.pop()[0]
            cuts.append((start, end))
        for start, end in cuts:
            if end - start > _LONGEST_PASSAGE:
                end = max(text.rfind(" ", start, start + _LONGEST_PASSAGE), start + _USUAL_PASSAGE)
            if _A_WORD.search(without_markup(text[start:end])):
                yield text[start:end]
