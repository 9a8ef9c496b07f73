"""Cutting a long text to the passage that matches."""

import re
from collections.abc import Mapping, Set
from itertools import pairwise

from remory.base.unicode import normalised
from remory.text.sentences import Span, sentence_spans
from remory.text.terms import IRREGULAR_FORMS, UNSPACED, analyse
from remory.text.tokens import estimate_tokens, fitting_length

_SEGMENT = re.compile(r".{1,160}\Z|.{1,160}\s|.{1,80}", re.DOTALL)
_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_UNSPACED_TERM = re.compile(f"[{UNSPACED}]+")
_BLOCK, _OVERLAP = 3000, 200
_MOST_SOUGHT = 12
_AS_WORDS = bytes(ord(chr(byte).lower()) if byte < 128 and chr(byte).isalnum() else ord(" ") for byte in range(256))


def fits(text: str, tokens: int) -> bool:
    return len(text) <= 4 * tokens and estimate_tokens(text) <= tokens


def passage(text: str, tokens: int, term_weights: Mapping[str, float], closest_span: tuple[int, int] | None) -> str:
    """Returns the stretch of the text around the sentence that has most of the query's words.

    The chunk closest in meaning counts as a third of those words.
    """
    if fits(text, tokens):
        return text
    first, last = closest_span or (0, 0)
    if len(text) > 3 * _BLOCK + 8 * tokens:
        start, end = _likeliest_stretch(text, 4 * tokens, term_weights, closest_span)
        text, first, last = text[start:end], first - start, last - start
    spans = _segments(text)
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


def _likeliest_stretch(text: str, margin: int, term_weights: Mapping[str, float], closest_span: Span | None) -> Span:
    """Returns the block of a very long text where the weightiest terms seem to be, with a margin on each side.

    It only looks for their letters, which is hundreds of times faster than cutting the text into sentences and terms.
    """
    starts = range(0, len(text), _BLOCK)
    blocks = [text[start : start + _BLOCK + _OVERLAP] for start in starts]
    terms = sorted(term_weights, key=term_weights.__getitem__, reverse=True)[:_MOST_SOUGHT]
    plain = [b" " + _as_ascii(block).translate(_AS_WORDS) + b" " for block in blocks]
    folded = [] if all(map(str.isascii, terms)) else [block.casefold() for block in blocks]
    scores = [0.0] * len(blocks)
    for term in terms:
        likenesses = _likenesses(term, plain) if term.isascii() else [float(term in each) for each in folded]
        for at, likeness in enumerate(likenesses):
            scores[at] += term_weights[term] * likeness
    if closest_span:
        middle = min(sum(closest_span) // 2, len(text) - 1)
        scores[middle // _BLOCK] += (sum(term_weights[term] for term in terms) or 1) / 3
    best = starts[scores.index(max(scores))]
    return max(best - margin - _OVERLAP, 0), best + _BLOCK + margin + _OVERLAP


def _as_ascii(block: str) -> bytes:
    if block.isascii() or _UNSPACED_TERM.search(block):
        return block.encode("ascii", "replace")
    return normalised("NFKD", block).encode("ascii", "ignore")  # without accents


def _likenesses(term: str, blocks: list[bytes]) -> list[float]:
    """Returns for each block 1 if it has the term as a word, less as the start of one, and least within one."""
    whole = term.encode().translate(_AS_WORDS)
    root = whole[:-1] if len(whole) > 3 and term[-1] in "ie" else whole  # "happi" is of "happy", "make" of "making"
    forms = [f" {form} ".encode() for form, base in IRREGULAR_FORMS.items() if base == term]
    return [
        (1 if b" " + whole + b" " in block else 0.8 if b" " + root in block else 0.4)
        if root in block
        else float(bool(forms) and any(form in block for form in forms))
        for block in blocks
    ]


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
