"""What a late round trains on: less of what has been seen several times, and many pairs that are unrelated.

Written pairs nearly always share a subject. On those alone, the pair head learns to call any two rules the same.
"""

import random
import re
from collections.abc import Iterator
from typing import TypeVar

from remory.models.reader_format import NOTE_LABELS
from training.corpus import Corpus, Pair

_EARLIER_TURNS, _EARLIER_PAIRS = 0.55, 0.45
_BORROWED = 0.3
_NEAR, _FAR = 8, 60  # places apart: near enough to share a writer's voice, and far enough for another subject
_MOST_SHARED = 0.3
_WORD = re.compile(r"[a-z]{3,}|(?=([一-鿿]{2}))")

_T = TypeVar("_T")


def late_round(corpus: Corpus, earlier_turns: int, earlier_pairs: int, size: float, rng: random.Random) -> Corpus:
    """A `size` under 1 makes a short round, which takes that much less of all that is not new."""

    def thinned(examples: list[_T], earlier: int, share: float) -> list[_T]:
        return [each for place, each in enumerate(examples) if place >= earlier or rng.random() < share * size]

    def some(examples: list[_T]) -> list[_T]:
        return examples if size == 1 else thinned(examples, len(examples), 1)

    pairs = thinned(corpus.pairs, earlier_pairs, _EARLIER_PAIRS) + some(list(_unrelated(corpus, rng)))
    return Corpus(thinned(corpus.turns, earlier_turns, _EARLIER_TURNS), pairs, some(corpus.names))


def _unrelated(corpus: Corpus, rng: random.Random) -> Iterator[Pair]:
    """Notes from different conversations, and a line's older statement with another line's change or repeat."""
    notes = [
        turn.said.text[span.start : span.end]
        for turn in corpus.turns
        for span in turn.said.spans
        if span.label in NOTE_LABELS and turn.speaker == "user"
    ]
    drawn = [(notes[place - rng.randint(_NEAR, _FAR)], note) for place, note in enumerate(notes)]
    drawn += [
        (corpus.pairs[place - rng.randint(_NEAR, _FAR)].older, pair.newer)
        for place, pair in enumerate(corpus.pairs)
        if pair.relation != "stands" and rng.random() < _BORROWED
    ]
    for older, newer in drawn:
        first, second = ({word[1] or word[0] for word in _WORD.finditer(text.lower())} for text in (older, newer))
        if len(first & second) <= _MOST_SHARED * min(len(first), len(second)):
            yield Pair(older, newer, "stands")
