"""Cutting a long text to the passage that matches."""

import re
from collections.abc import Mapping, Set
from itertools import pairwise

from remory.text.sentences import Span, sentence_spans
from remory.text.terms import UNSPACED, analyse
from remory.text.tokens import estimate_tokens, fitting_length

_SEGMENT = re.compile(r".{1,160}\Z|.{1,160}\s|.{1,80}", re.DOTALL)
_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_UNSPACED_TERM = re.compile(f"[{UNSPACED}]+")


def fits(text: str, tokens: int) -> bool:
    return len(text) <= 4 * tokens and estimate_tokens(text) <= tokens


def passage(text: str, tokens: int, term_weights: Mapping[str, float], closest_span: tuple[int, int] | None) -> str:
    """Returns the stretch of the text around the sentence that has most of the query's words.

    The chunk closest in meaning counts as a third of those words.
    """
    if fits(text, tokens):
        return text
    spans = _segments(text)
    first, last = closest_span or (0, 0)
    meaning = (sum(term_weights.values()) or 1) / 3
    scores = [
        _match_weight(text[start:end], term_weights) + (meaning if start < last and end > first else 0)
        for start, end in spans
    ]
    centre = max(range(len(spans)), key=lambda at: 3 * scores[at] + sum(scores[max(at - 1, 0) : at + 2]))
    start, end = spans[centre]
    if not fits(text[start:end], tokens):
        return _within_sentence(text[start:end], tokens, term_weights)
    before, after = reversed(spans[:centre]), iter(spans[centre + 1 :])
    growing = {"after": after, "before": before}
    while growing:
        for side, further in list(growing.items()):
            span = next(further, None)
            if span and fits(text[min(start, span[0]) : max(end, span[1])], tokens):
                start, end = min(start, span[0]), max(end, span[1])
            else:
                del growing[side]
    return text[start:end].strip() or text.strip()[:tokens]


def matching_words(text: str, terms: Set[str]) -> list[str]:
    """Returns the words of the text that match the terms, as the text writes them.

    In unspaced script, single characters count only where no pair matches.
    """
    words = [word for word in dict.fromkeys(_WORD.findall(text)) if not terms.isdisjoint(analyse(word).terms.split())]
    runs = sorted(term for term in terms if _UNSPACED_TERM.fullmatch(term) and term in text)
    return words + ([run for run in runs if len(run) > 1] or runs)


def _segments(text: str) -> list[Span]:
    """Splits into sentences with the space after them, and long ones into parts that end at a space."""
    starts = [start for start, _ in sentence_spans(text, at_semicolons=True)]
    return [part.span() for span in pairwise([0, *starts[1:], len(text)]) for part in _SEGMENT.finditer(text, *span)]


def _match_weight(segment: str, term_weights: Mapping[str, float]) -> float:
    return sum(term_weights[term] for term in term_weights.keys() & analyse(segment).terms.split())


def _within_sentence(sentence: str, tokens: int, term_weights: Mapping[str, float]) -> str:
    starts = [match.start() for match in re.finditer(r"(?<!\S)\S|[^\x00-\u052f]", sentence)] or [0]
    windows = (sentence[start : start + fitting_length(sentence[start:], tokens)] for start in starts)
    return max(windows, key=lambda window: _match_weight(window, term_weights)).strip()
