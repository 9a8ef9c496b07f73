"""Questions before they are stored, and the ones that the review worker and Dream both ask."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from remory.features.review.changes import Archive, Change, Merge, Supersede
from remory.features.review.sides import split_sides
from remory.language.statements.verdict import Verdict
from remory.store.records import MemoryRecord
from remory.text.terms import phrase_of

CONFLICT, MERGE, APPROVAL, PROPOSAL = "conflict", "merge", "approval", "proposal"
FROM_AN_AGENT = (APPROVAL, PROPOSAL)
"""The kinds that only the owner answers, and that no other agent sees."""
FOR_OWNER = "for_owner"
"""The parameter of a dream's question that only the owner answers, having read its whole text."""
COMMANDS = "commands"
"""The parameter with the logged tool calls that a proposal rests on: the time, outcome and text of each."""

_FILLER = frozenset(phrase_of("a an the is are am to of that also just really very 的 了"))


class Option(NamedTuple):
    """A possible answer, and the changes that it makes."""

    id: str
    changes: Sequence[Change] = ()


@dataclass(frozen=True)
class Proposal:
    """A question that is not stored yet."""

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
    """Returns the question of which of two memories is true.

    `verdict.disputed` must be in the order of `oldest_first`.
    """
    old, new = oldest_first((one, other))
    first, last = split_sides(old.text, new.text, verdict.disputed)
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
    """Returns the question of whether the parts should become one memory."""
    parts = oldest_first(parts)
    options = (Option("merge", [Merge([part.n for part in parts], text or merged_text(parts))]), Option("keep_both"))
    return Proposal(MERGE, parts[0].scope, parts, options, confidence, dream=dream)


def approval(
    kind: str,
    scope: str,
    sources: Sequence[MemoryRecord],
    changes: Sequence[Change],
    *,
    dream: int | None = None,
    rank: float = 0.5,
    key: str | None = None,
    **parameters: Any,
) -> Proposal:
    """Returns a dream's question to approve or reject.

    It quotes the text that `changes` create, or the parameter `keywords`.
    """
    options = (Option("approve", changes), Option("reject"))
    return Proposal(kind, scope, sources, options, rank, parameters, key=key, dream=dream)


def merged_text(parts: Sequence[MemoryRecord]) -> str:
    """Joins every text that has a word of its own; of equals, the newest."""
    kept: list[MemoryRecord] = []
    covered: set[str] = set()
    terms = {part.n: set(phrase_of(part.text)) - _FILLER for part in parts}
    for part in sorted(parts, key=lambda part: (len(terms[part.n]), part.time, part.n), reverse=True):
        if not kept or not terms[part.n] <= covered:
            kept.append(part)
            covered |= terms[part.n]
    return "\n\n".join(part.text for part in oldest_first(kept))
