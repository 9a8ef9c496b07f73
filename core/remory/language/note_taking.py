"""Asking the reader what in a turn is worth a note, and which offered option a reply accepts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from remory.language import spans
from remory.language.announcements import FOR_GOOD, announced, is_work, steps_of
from remory.language.own_words import typed_text, written_text
from remory.language.speech_acts import only_asks
from remory.masking.findings import MARKER
from remory.models.base import Labelled, Turn
from remory.models.local import LocalReader
from remory.models.reader_format import LONG_CONTEXT, NOTE_LABELS
from remory.text.chunks import split
from remory.text.patterns import regex
from remory.text.sentences import segment_spans, sentence_spans, sentences_of
from remory.text.terms import HAN
from remory.text.tokens import estimate_tokens
from remory.text.words import is_chatter

_ORDINALS = "1 a first 一, 2 b second 二, 3 c third 三, 4 d fourth 四, 5 e fifth 五"
_PLACES = {word: place for place, words in enumerate(_ORDINALS.split(",")) for word in words.split()}
_POINTER = regex(
    r"(?<![\w.])([1-5])(?!\w|\.\d)|\b(first|second|third|fourth|fifth)\b|(?:第|方案 ?)([一二三四五1-5])"
    r"|(?:^|option |plan |with |方案 ?|[选用] ?)([a-e])(?![a-z']| [a-z])",
    re.IGNORECASE | re.ASCII,
)
_MARK = regex(
    r"(?:^|(?<=[\s：:；;。，]))[*(（]*(?:(?:[Oo]ption |方案 ?)([1-5A-E一二三四五])[.):：、，]?"
    rf"|([1-5A-Ea-e])(?:[)）、：]|[.:](?!\w)|\.(?=[{HAN}])))\**\s*"
)
_PUT_OFF = regex(r"(?<!from )\b(?:tomorrow|tmrw|next (?:time|session))\b|(?:明天|下次)[先再接继]", re.IGNORECASE)
_BINDING = ("rule", "preference", "decision")
_LASTING = regex(
    r"\b(?:always|never|ever|every|only|must|forbidden|banned|from now on|going forward|by default)\b"
    rf"|{FOR_GOOD}"
    r"|\bstop (?:putting|adding|using|writing)\b|\bwe(?:'re| are) (?:switching|moving|migrating) (?:to|from)\b"
    r"|^\W*no \w+(?: \w+)? (?:in|on|outside|without|anywhere)\b"
    rf"|(?<![{HAN}]{{2}})以后|今后|一律|统一|必须|禁止|不许|不准|不能|不要|永远|每次|都用|只用|别用",
    re.IGNORECASE,
)
_PASSING = regex(
    r"\b(?:this (?:once|time|one|pr|commit)|for now|today|tonight|tomorrow|tmrw|yet|if)\b|这次|今天|明天|暂时|先",
    re.IGNORECASE,
)
_DAYDREAM = regex(
    r"^(?:(?:ok(?:ay)?|so|and|just|hm+)\W+)*(?:suppose|imagine|what if|hypothetically"
    r"|if (?:one day|some ?day|(?:we|I) ever)\b.*(?:\b[wc]ould|\bmight|['’]d))\b"
    r"|^(?:假如|假设|要是|如果|万一)(?:哪天|有一?天)",
    re.IGNORECASE,
)
_OF_ONESELF = regex(r"\b(?:i|my|we|our)\b|我|咱", re.IGNORECASE)
_ONCE = regex(r"\b(?:(?:just )?this once|for (?:the next|this)(?: \w+){1,2} only)\b|就这一次|仅限这", re.IGNORECASE)


# Probabilities, chosen on the months in tests/bench. The bar is lower for what a person tells of their life, which
# costs an agent little if wrong, and for a change, which leaves a wrong note standing if missed.
WORTH_A_NOTE, _LOWER_BAR, _SURE = 0.4, 0.2, 0.55
_TASK = 0.5
_MAY_BE_PASTED = 0.3
_ACCEPTS, _ACCEPTS_UNASKED = 0.6, 0.9
_SHORTEST_NOTE, _SHORTEST_EXPLANATION = 9, 60  # bytes
_TYPED_TOKENS, _EXPLAINING_TOKENS = 280, 160
_LONGEST_OFFER = 6000


class Note(NamedTuple):
    """Words that are worth keeping, with the reader's label and probability."""

    label: str
    text: str
    probability: float
    accepted_by: str | None = None
    """The turn's words that accept `text`, which is then from the turn before."""

    @property
    def quote(self) -> str:
        return self.accepted_by or self.text

    @property
    def is_sure(self) -> bool:
        """Whether the reader is sure that it will last or, of a rule or a decision, its own words say so."""
        is_worded_so = self.label in _BINDING and _LASTING.search(self.text) and not _PASSING.search(self.text)
        return (self.probability >= _SURE and not self.is_asked) or bool(is_worded_so) or self.label == "task"

    @property
    def is_asked(self) -> bool:
        return not self.accepted_by and only_asks(self.text)


def notes_in(reader: LocalReader, turns: Sequence[Turn]) -> list[list[Note]]:
    """Return the notes of each turn. A note stands word for word in its turn, or in the one before."""
    parts = [(index, part) for index, turn in enumerate(turns) for part in _parts(turn)]
    found: list[list[Note]] = [[] for _ in turns]
    pasting: set[int] = set()
    for (index, part), labelled in zip(parts, reader.label([part for _, part in parts]), strict=True):
        if index not in pasting:  # a later part does not show that it is pasted
            notes = _with_announced(part, labelled, [*_stated(part, labelled), *_accepted(reader, part, labelled)])
            found[index] += [note for note in notes if _is_fit(note, turns[index])]
        if labelled.turn.probability("turn", "pasted")[-8:].mean() > 0.5:
            pasting.add(index)
    return found


def option_named(reply: str, offer: str) -> str | None:
    """Return the words of the option in `offer` that a reply such as "the second" points to, if any."""
    if not (pointer := _POINTER.search(reply)):
        return None
    marks: list[re.Match[str]] = []
    listed: list[re.Match[str]] = []
    for mark in _MARK.finditer(offer):
        place = _PLACES[(mark[1] or mark[2]).lower()]
        marks = [mark] if place == 0 else [*marks, mark] if place == len(marks) else marks
        listed = marks if len(marks) > 1 else listed
    place = _PLACES[next(filter(None, pointer.groups())).lower()]
    if place >= len(listed):
        return None
    is_last = place == len(listed) - 1
    words, line_end, _ = offer[listed[place].end() : None if is_last else listed[place + 1].start()].partition("\n")
    if is_last and not line_end:
        words = words[: next(segment_spans(words), (0, 0))[1]]
    return words.strip().rstrip(",;，；") or None


def _parts(turn: Turn) -> Iterator[Turn]:
    """Yield the parts of a turn that the reader is shown.

    Of an assistant's, only the opening, where a cause is told.
    """
    if turn.speaker == "assistant":
        text = written_text(turn.text)
        if len(text.encode()) >= _SHORTEST_EXPLANATION:
            yield from (Turn(part, "assistant") for part in islice(_cut(text, _EXPLAINING_TOKENS), 1))
    elif text := typed_text(turn.text):
        before = written_text(turn.before)[-_LONGEST_OFFER:]
        for part in _cut(text, _TYPED_TOKENS):
            yield Turn(part, "user", before)
            before = ""


def _cut(text: str, tokens: int) -> Iterator[str]:
    return (text[start:end] for start, end in split(text, 6 * tokens, lambda part: estimate_tokens(part) <= tokens))


def _stated(turn: Turn, labelled: Labelled) -> Iterator[Note]:
    is_typed = turn.speaker == "user"
    tasks = [each for each in spans.labelled_spans(turn.text, labelled.turn, ("task",)) if each.probability >= _TASK]
    for span in spans.labelled_spans(turn.text, labelled.turn, NOTE_LABELS if is_typed else ("cause",)):
        words = turn.text[span.start : span.end]
        if is_typed and span.label in _BINDING and _PUT_OFF.search(words) and not _LASTING.search(words):
            tasks = [*(each for each in tasks if not _overlap(each, span)), span]
            continue
        if any(_overlap(each, span) and each.probability > span.probability for each in tasks):
            continue
        tasks = [each for each in tasks if not _overlap(each, span) or span.probability < WORTH_A_NOTE]
        is_change = labelled.turn.probability("change", "yes")[span.tokens].mean() > 0.5
        if span.probability >= (_LOWER_BAR if is_change or span.label in ("personal", "event") else WORTH_A_NOTE):
            yield Note(span.label, words, span.probability)
    if is_typed:
        left = [turn.text[span.start : span.end] for span in tasks]
        hinted = (turn.text[start:end] for start, end in spans.likeliest_sentences(turn.text, labelled.turn, ("task",)))
        for words in left or filter(_PUT_OFF.match, hinted):
            yield from _tasks(words)


def _with_announced(turn: Turn, labelled: Labelled, notes: list[Note]) -> list[Note]:
    """Adds what a sentence announces and the reader missed. Announced work is a task, whatever its label."""
    pasted, starts = labelled.turn.probability("turn", "pasted"), labelled.turn.starts
    for label, start, end in announced(turn.text, by_user=turn.speaker == "user"):
        own = pasted[max(bisect_right(starts, start) - 1, 0) : bisect_left(starts, end)]
        if not len(own) or own.mean() >= _MAY_BE_PASTED:
            continue
        words = turn.text[start:end]
        apart = [note for note in notes if not start - len(note.quote) < turn.text.find(note.quote) < end]
        if label == "task" and not _LASTING.search(words):
            # A note that runs on into other sentences says more than the task, and stays.
            wider = [note for note in notes if note not in apart and len(sentences_of(note.text)) > 1]
            notes = [*apart, *(note for note in wider if note.label != "task"), *_tasks(words)]
        elif label != "task" and len(apart) == len(notes) and (label == "cause" or not _PASSING.search(words)):
            notes = [*notes, Note(label, words, WORTH_A_NOTE)]
    return notes


def _tasks(work: str) -> Iterator[Note]:
    return (Note("task", step, _TASK) for step in steps_of(work) if is_work(step))


def _overlap(one: spans.LabelledSpan, other: spans.LabelledSpan) -> bool:
    return one.start < other.end and other.start < one.end


def _accepted(reader: LocalReader, turn: Turn, labelled: Labelled) -> Iterator[Note]:
    """Yield the proposal that a turn accepts. One that seems to agree is read again, with more of the turn before."""
    if not (turn.before and next(spans.labelled_spans(turn.text, labelled.turn, ("accept",)), None)):
        return
    if labelled.before.starts[0]:
        (labelled,) = reader.label([turn._replace(context=LONG_CONTEXT)])
    accept = next(spans.labelled_spans(turn.text, labelled.turn, ("accept",)), None)
    if accept and accept.probability >= _ACCEPTS:
        words = turn.text[accept.start : accept.end]
        offers = spans.labelled_spans(turn.before, labelled.before, ("chosen",))
        best = max(offers, key=lambda offer: offer.probability, default=None)
        if option := option_named(words, turn.before):
            yield Note("decision", option, accept.probability, words)
        elif best:
            is_asked = "?" in turn.before[best.start :] or "？" in turn.before[best.start :]
            probability = min(accept.probability, best.probability)
            if probability >= (_ACCEPTS if is_asked else _ACCEPTS_UNASKED):
                yield Note("decision", turn.before[best.start : best.end], probability, words)


def _is_fit(note: Note, turn: Turn) -> bool:
    is_verbatim = note.quote in turn.text and (not note.accepted_by or note.text in turn.before)
    fits = len(note.text) <= spans.LONGEST and len(note.text.encode()) >= _SHORTEST_NOTE
    if not (is_verbatim and fits) or is_chatter(note.text) or MARKER.search(note.text):
        return False
    if note.is_asked and not (note.is_sure or _OF_ONESELF.search(note.text)):
        return False
    start = turn.text.find(note.quote)
    opening = next((turn.text[first:last] for first, last in sentence_spans(turn.text) if last > start), "")
    return not (_DAYDREAM.match(opening) or (note.label in _BINDING and _ONCE.search(note.text)))
