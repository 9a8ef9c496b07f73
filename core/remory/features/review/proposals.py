"""Questions before they are stored, and the ones that the review worker and Dream both ask."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from remory.features.review.changes import Archive, Change, Merge, Supersede
from remory.language.statements.clauses import ParsedText
from remory.language.statements.verdict import Verdict, compare_parsed
from remory.store.kept_secrets import keeps_secret
from remory.store.records import MemoryRecord
from remory.text.patterns import regex
from remory.text.sentences import Span, sentence_spans
from remory.text.terms import phrase_of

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


def parted(older: str, newer: str, disputed: tuple[Span, Span] | None = None) -> tuple[Side, Side]:
    """`disputed` is where the reader found the conflict. Without it the rules look, sentence by sentence."""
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
            was_cut = _leans_on(text[slice(*cuts[-1])], own.text, is_alone=len(cuts) == place)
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


def _leans_on(gone: str, sentence: str, *, is_alone: bool) -> bool:
    """Whether a sentence means nothing once the one before it has gone, as "It is red" after "I own a Civic".

    After a sentence about oneself, "she" is likelier someone from further back, unless nothing is left there.
    """
    return bool(_GOES_ON.match(sentence) or (_OF_SOMEONE.match(sentence) and (is_alone or not _OF_ONESELF.match(gone))))


CONFLICT, MERGE = "conflict", "merge"
DREAM_KINDS = ("insight", "distillation", "procedure", "keywords", "outdated")

_FILLER = frozenset(phrase_of("a an the is are am to of that also just really very 的 了"))


class Option(NamedTuple):
    id: str
    changes: Sequence[Change] = ()


@dataclass(frozen=True)
class Proposal:
    kind: str
    scope: str
    sources: Sequence[MemoryRecord]
    """As they were read. Must include every memory that an option's changes name."""
    options: Sequence[Option]
    rank: float = 0.5
    """0 to 1, among those of its kind."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """For the template, as JSON values. `reason` is shown beside the question."""
    template: str | None = None
    """A name in `wording.QUESTIONS`; the kind by default."""
    key: str | None = None
    """What makes it the same question as another of its kind; by default, the same sources with the same words."""
    dream: int | None = None
    """The number of the dream's batch."""
    read: int | None = None


def oldest_first(memories: Iterable[MemoryRecord]) -> list[MemoryRecord]:
    return sorted(memories, key=lambda memory: (memory.time, memory.n))


def conflict(one: MemoryRecord, other: MemoryRecord, verdict: Verdict) -> Proposal:
    old, new = oldest_first((one, other))
    first, last = parted(old.text, new.text, verdict.disputed)
    options = (
        Option("keep_new", [Supersede(old.n, new.n, first.rest)]),
        Option("keep_old", [Archive(new.n, last.rest)]),
        Option("keep_both"),
    )
    rank = (verdict.confidence + max(old.importance, new.importance)) / 2
    parameters = {"reason": verdict.reason, "starts": [first.start, last.start]}
    return Proposal(CONFLICT, new.scope, (old, new), options, rank, parameters)


def merge(
    parts: Iterable[MemoryRecord], confidence: float, text: str | None = None, dream: int | None = None
) -> Proposal:
    parts = oldest_first(parts)
    options = (Option("merge", [Merge([part.n for part in parts], text or merged_text(parts))]), Option("keep_both"))
    return Proposal(MERGE, parts[0].scope, parts, options, confidence, dream=dream)


def approval(
    kind: str,
    scope: str,
    sources: Sequence[MemoryRecord],
    changes: Sequence[Change],
    *,
    dream: int | None,
    rank: float = 0.5,
    key: str | None = None,
    **parameters: Any,
) -> Proposal:
    """One of `DREAM_KINDS`. The question quotes the text that `changes` create, or the parameter `keywords`."""
    options = (Option("approve", changes), Option("reject"))
    return Proposal(kind, scope, sources, options, rank, parameters, key=key, dream=dream)


def merged_text(parts: Sequence[MemoryRecord]) -> str | None:
    """Every text that has a word of its own; of equals, the newest. None, where a secret's case may matter."""
    if any(map(keeps_secret, parts)):
        return None
    kept: list[MemoryRecord] = []
    covered: set[str] = set()
    terms = {part.n: set(phrase_of(part.text)) - _FILLER for part in parts}
    for part in sorted(parts, key=lambda part: (len(terms[part.n]), part.time, part.n), reverse=True):
        if not kept or not terms[part.n] <= covered:
            kept.append(part)
            covered |= terms[part.n]
    return "\n\n".join(part.text for part in oldest_first(kept))
