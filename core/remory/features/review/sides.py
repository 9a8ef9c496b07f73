"""Parting what a conflict disputes from what else its sides say, so that an answer loses no other fact."""

import re
from typing import NamedTuple

from remory.language.statements.clauses import Reading
from remory.language.statements.verdict import compare_readings
from remory.text.patterns import regex
from remory.text.sentences import Span, sentence_spans

_CODE = regex(r"```.*?(?:```|\Z)", re.DOTALL)
_GOES_ON = regex(r"(?:it|its|that|this)\b|它|这样", re.IGNORECASE)
_MOST_SENTENCES = 60


class Side(NamedTuple):
    start: int = 0
    """Where its first disputed sentence begins."""
    rest: str | None = None
    """The text without those sentences. None if nothing is left, or if no sentence is disputed by itself."""


def parted(older: str, newer: str, disputed: tuple[Span, Span] | None = None) -> tuple[Side, Side]:
    """`disputed` is where the reader found the conflict. Without it the rules look, sentence by sentence."""
    first, second = disputed or (None, None)
    return _side(older, newer, first, is_older=True), _side(newer, older, second, is_older=False)


def _side(text: str, opposing: str, disputed: Span | None, *, is_older: bool) -> Side:
    prose = _CODE.sub(lambda code: " " * len(code[0]), text[: Reading.MOST_CHARACTERS])
    sentences = list(sentence_spans(prose))[:_MOST_SENTENCES]
    if len(sentences) < 2 and prose == text:
        return Side()
    other, cuts, was_cut = Reading(opposing), [], False
    for start, end in sentences:
        own = Reading(text[start:end])
        if disputed:
            is_disputed = start < disputed[1] and disputed[0] < end
        else:
            is_disputed = compare_readings(*((own, other) if is_older else (other, own))).relation == "conflict"
        # "It is red" means nothing once "I own a Civic" has gone.
        was_cut = bool(was_cut and _GOES_ON.match(own.text)) or is_disputed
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
