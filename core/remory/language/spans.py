"""From the reader's probabilities for each token to runs of whole clauses."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from remory.language.prose import strip_lead_in
from remory.models.base import Probabilities, Tokens
from remory.text.sentences import Span, clause_spans, segment_spans

LONGEST = 400
_JOINS, _LEADS, _HARDLY = 0.2, 0.08, 0.03
_STANDS_ALONE, _FEWEST_TOKENS = 0.55, 6
_SENTENCE_ENDS = ".!?。！？"
_UNFINISHED = ("之前，", "之后，", "的时候，", "的话，")  # a Chinese clause of time or condition comes before its point
_TELLING_SHARE = 0.6  # of a clause's tokens: a clause without commas may also hold a filler or an order


class LabelledSpan(NamedTuple):
    """A run of clauses with its likeliest label. `start` and `end` count characters."""

    start: int
    end: int
    label: str
    probability: float
    tokens: slice


class _Clause(NamedTuple):
    start: int
    end: int
    tokens: slice
    probability: float


def labelled_spans(text: str, tokens: Tokens, labels: Sequence[str]) -> Iterator[LabelledSpan]:
    """Yield the runs of clauses that may have one of the labels, each with the likeliest."""
    wanted = tokens.probability("turn", *labels)
    run: list[_Clause] = []
    before: _Clause | None = None
    for clause in _scored(clause_spans(text), tokens.starts, wanted):
        if run and text.endswith(_UNFINISHED, 0, run[-1].end):
            run.append(clause._replace(probability=max(clause.probability, _JOINS)))
            continue
        if run and (clause.probability < _JOINS or _starts_anew(text, tokens, run, clause)):
            yield _joined(text, tokens, labels, run, before)
            run, before = [], None
        if clause.probability >= _JOINS:
            run.append(clause)
        else:
            before = clause
    if run:
        yield _joined(text, tokens, labels, run, before)


def likeliest_sentences(text: str, tokens: Tokens, labels: Sequence[str]) -> list[Span]:
    """Return the sentences that may have one of the labels, likeliest first."""
    sentences = _scored(segment_spans(text), tokens.starts, tokens.probability("turn", *labels))
    return [each[:2] for each in sorted(sentences, key=lambda each: -each.probability) if each.probability >= _HARDLY]


def highest_probability(text: str, tokens: Tokens, labels: Sequence[str]) -> float:
    """Return the probability that the text's likeliest clause has one of the labels."""
    clauses = _scored(clause_spans(text), tokens.starts, tokens.probability("turn", *labels))
    return max((clause.probability for clause in clauses), default=0.0)


def _scored(parts: Iterable[Span], starts: list[int], wanted: Probabilities) -> Iterator[_Clause]:
    """Yield with its probability each part that the reader read from end to end."""
    for start, end in parts:
        if starts[0] <= start and end <= starts[-1]:
            own = slice(bisect_right(starts, start) - 1, bisect_left(starts, end))
            ranked = np.sort(wanted[own])
            yield _Clause(start, end, own, float(ranked[int(len(ranked) * (1 - _TELLING_SHARE)) :].mean()))


def _starts_anew(text: str, tokens: Tokens, run: list[_Clause], clause: _Clause) -> bool:
    """Whether the clause starts a new span. A few words never stand alone where they could join their neighbour,
    and a doubtful start of a sentence stays with the rest, which is often its reason."""
    if run[-1].probability < _STANDS_ALONE and text[run[-1].end - 1] not in _SENTENCE_ENDS:
        return False
    sizes = clause.tokens.start - run[0].tokens.start, clause.tokens.stop - clause.tokens.start
    if "span_start" not in tokens.heads or min(sizes) < _FEWEST_TOKENS:
        return False
    return bool(tokens.probability("span_start", "yes")[clause.tokens][0] > 0.5)


def _joined(
    text: str, tokens: Tokens, labels: Sequence[str], run: list[_Clause], before: _Clause | None
) -> LabelledSpan:
    """Join a run into a span. The clause `before` comes along if it opens the sentence and may hold the subject."""
    sizes = [each.tokens.stop - each.tokens.start for each in run]
    probability = float(np.average([each.probability for each in run], weights=sizes))
    is_lead = before and before.probability >= _LEADS and text[before.end - 1] not in _SENTENCE_ENDS
    first = before if before and is_lead and "\n" not in text[before.end : run[0].start] else run[0]
    last = max((each for each in run if each.end - first.start <= LONGEST), default=run[0])
    own = slice(first.tokens.start, last.tokens.stop)
    label = max(labels, key=lambda each: tokens.probability("turn", each)[own].sum())
    # A lead-in such as "btw" goes, if the reader agrees that it is one.
    words = text[first.start : first.end]
    lead_in = first.start + words.find(strip_lead_in(words) or words)
    skipped = tokens.probability("turn", *labels)[first.tokens.start : bisect_right(tokens.starts, lead_in) - 1]
    start = lead_in if len(skipped) and skipped.mean() < 0.7 else first.start
    return LabelledSpan(start, start + len(text[start : last.end].rstrip(",;:，；：—–- ")), label, probability, own)
