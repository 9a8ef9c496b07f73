"""Plans: the changes that a dream considers, until they are proposed or dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from remory.features.review.changes import NEW, Archive, Change, Create, Edit, Merge, Supersede
from remory.features.review.items import Item
from remory.features.review.proposals import FOR_OWNER, Proposal, approval
from remory.features.review.replies import CONFIRMED
from remory.language.prose import strip_lead_in
from remory.store.origins import DREAM
from remory.store.records import MemoryRecord

INSIGHT, PROCEDURE, DISTILLATION, KEYWORDS, OUTDATED = "insight", "procedure", "distillation", "keywords", "outdated"
RULE, PREFERENCE, TASK, USEFUL, UNUSED = "rule", "preference", "task", "useful", "unused"
SUMMARY = "summary"
WRITTEN = {INSIGHT: "insight", PROCEDURE: "procedure", DISTILLATION: "note"}
"""The kinds of proposal that write a memory, and its kind."""
FINDINGS = (*WRITTEN, RULE, PREFERENCE, TASK, USEFUL, UNUSED)
"""The kinds of proposal that are made once for the memories behind them, however those grow."""

CONFIDENCE = {False: 0.8, True: 0.6}  # by whether a model wrote it


@dataclass(frozen=True)
class Plan:
    proposal: Proposal
    family: frozenset[int] = frozenset()
    """Every memory of the pattern behind it, cited or not."""
    quotes: dict[int, str] = field(default_factory=dict)
    """What the chat model quoted from each source. Rules give none."""
    query: str | None = None
    """The search that it is meant to mend."""
    item: Item | None = None
    """The question that the owner has been asked about it already."""

    @property
    def kind(self) -> str:
        return self.proposal.kind

    @property
    def changes(self) -> Sequence[Change]:
        """What approving it does."""
        return self.proposal.options[0].changes

    @property
    def cited(self) -> set[int]:
        return {source.n for source in self.proposal.sources}

    @property
    def altered(self) -> set[int]:
        numbers: set[int] = set()
        for change in self.changes:
            match change:
                case Merge():
                    numbers.update(change.parts)
                case Supersede():
                    numbers.update((change.memory, change.heir))
                case Edit() | Archive():
                    numbers.add(change.memory)
        return numbers - {NEW}

    @property
    def text(self) -> str | None:
        """The text of the memory that it writes."""
        return next((change.text for change in self.changes if isinstance(change, Create)), None)


def propose_memory(
    kind: str, text: str, sources: Sequence[MemoryRecord], *, by_model: bool = False, **fields: Any
) -> Proposal:
    """Returns the proposal to write a memory.

    The new memory goes in its sources' scope, and lasts no longer than the first of them to expire. A handoff only
    stands for its conversation's tool events, and does not count.
    """
    scope = sources[0].scope
    fields["confidence"] = CONFIDENCE[by_model]
    fields["expires"] = min((each.expires for each in sources if each.expires and each.kind != "handoff"), default=None)
    create = Create(text, DREAM, WRITTEN[kind], scope, [source.n for source in sources], fields)
    return approval(kind, scope, sources, [create], rank=len(sources) / (len(sources) + 3))


def as_preference(said: MemoryRecord, sources: Sequence[MemoryRecord], **fields: Any) -> Change:
    """Returns the change that makes a confirmed preference of a note, or of a turn that gave none.

    The new memory is the owner's, as its words are, so a later change of mind is held against it.
    """
    fields["confidence"] = CONFIRMED
    if said.kind != "message":
        return Edit(said.n, fields | {"kind": "preference"})
    scope, text = fields.pop("scope", said.scope), strip_lead_in(said.text) or said.text
    return Create(text, None, "preference", scope, [each.n for each in sources], fields)


def for_owner(proposal: Proposal) -> Proposal:
    """Returns the proposal as one that neither an agent nor `dream.auto_approve_changes` may answer."""
    return replace(proposal, parameters=proposal.parameters | {FOR_OWNER: True})


def plan_for_item(item: Item, sources: Sequence[MemoryRecord]) -> Plan:
    """Returns the plan that takes up an open question."""
    return Plan(Proposal(item.kind, item.scope, sources, item.options, item.rank), item=item)
