"""Turns examples into tokens and targets, varied anew for each epoch."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from tokenizers import Tokenizer

from remory.models import reader_format as form
from remory.models.reader_format import Framing, Input
from training.corpus import Corpus, Marked, Pair, Span, Turn

IGNORED = -100
_WITHOUT_CONTEXT, _LOWER_CASE, _SWAPPED = 0.3, 0.1, 0.5
_SHORT_REPLY = 24  # characters
_UNRELATED_PAIRS = 0.12
_QUIET_ASSISTANTS = 0.5  # the share that an epoch takes of assistants' turns with nothing marked
_NEIGHBOURHOOD = 60


class Encoded(NamedTuple):
    input: Input
    targets: dict[str, list[int]]
    """For each token head that the example teaches."""
    relation: int = IGNORED


class Encoder:
    def __init__(self, tokenizer: Tokenizer, rng: random.Random) -> None:
        self._tokenizer, self._rng = tokenizer, rng
        self._framing = Framing(self._tokens, *tokenizer.encode("").ids)

    def epoch(self, corpus: Corpus) -> Iterator[Encoded]:
        rng = self._rng
        for turn in corpus.turns:
            labels = {span.label for span in turn.said.spans} - {"chosen"}
            if "accept" in labels:
                yield from (self._turn(turn, form.LONG_CONTEXT) for _ in range(2))  # they are few
                yield self._turn(turn, form.SHORT_CONTEXT)
            elif turn.speaker == "assistant":
                if labels or rng.random() < _QUIET_ASSISTANTS:
                    yield self._turn(turn, 0)
            elif len(turn.said.text) <= _SHORT_REPLY:
                yield self._turn(turn, rng.choice((0, form.SHORT_CONTEXT, form.LONG_CONTEXT)))
            else:
                yield self._turn(turn, 0 if rng.random() < _WITHOUT_CONTEXT else form.SHORT_CONTEXT)
        for index, pair in enumerate(corpus.pairs):
            is_swapped = pair.relation == "same" and rng.random() < _SWAPPED
            yield self._pair(Pair(pair.newer, pair.older, "same") if is_swapped else pair)
            other = corpus.pairs[index - rng.randint(_NEIGHBOURHOOD // 4, _NEIGHBOURHOOD)]
            if rng.random() < _UNRELATED_PAIRS:
                yield self._pair(Pair(other.older, pair.newer, "stands"))
        yield from map(self._names, corpus.names)

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _labelled(self, marked: Marked) -> tuple[list[int], list[Span | None]]:
        """The tokens, and the span in which each ends."""
        text = marked.text
        if self._rng.random() < _LOWER_CASE and len(text.lower()) == len(text):
            text = text.lower()
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        ends = [start + max(len(text[start:end].rstrip()), 1) for start, end in encoding.offsets]
        return encoding.ids, [next((s for s in marked.spans if s.start < end <= s.end), None) for end in ends]

    def _turn(self, turn: Turn, context: int) -> Encoded:
        (before, offered), (tokens, spans) = self._labelled(turn.before), self._labelled(turn.said)
        framed = self._framing.turn(before, turn.speaker, tokens, context)
        spans = [None if span and span.label == "chosen" else span for span in spans]
        is_note = [bool(span and span.label in form.NOTE_LABELS) for span in spans]
        columns = {
            "turn": [form.TURN_LABELS.index(span.label) if span else 0 for span in spans],
            "change": [int(s.detail == "!") if s and note else IGNORED for s, note in zip(spans, is_note, strict=True)],
            "span_start": _starts(spans),
        }
        targets = _placed(framed, columns)
        if any(span.label == "accept" for span in turn.said.spans):
            chosen = [form.TURN_LABELS.index("chosen") if s and s.label == "chosen" else 0 for s in offered]
            targets["turn"][framed.first] = chosen[len(chosen) - len(framed.tokens[framed.first]) :]
        return Encoded(framed, targets)

    def _names(self, marked: Marked) -> Encoded:
        tokens, spans = self._labelled(marked)
        framed = self._framing.turn([], "user", tokens, 0)
        columns = {
            "name": [form.NAME_LABELS.index(span.label) if span else 0 for span in spans],
            "name_start": _starts(spans),
            "charge": [form.CHARGE_LABELS.index(span.detail or "none") if span else IGNORED for span in spans],
        }
        return Encoded(framed, _placed(framed, columns))

    def _pair(self, pair: Pair) -> Encoded:
        framed = self._framing.pair(pair.older, pair.newer)
        return Encoded(framed, {}, form.RELATIONS.index(pair.relation))


def _starts(spans: list[Span | None]) -> list[int]:
    return [int(span != last) if span else IGNORED for last, span in zip([None, *spans], spans, strict=False)]


def _placed(framed: Input, columns: dict[str, list[int]]) -> dict[str, list[int]]:
    start, stop = framed.second.start, framed.second.stop
    return {head: [IGNORED] * start + values[: stop - start] + [IGNORED] for head, values in columns.items()}
