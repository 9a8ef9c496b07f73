"""A proposal's before and after with their differences marked, worked out off the GUI thread."""

from dataclasses import dataclass

from remory.operations.dream import DreamProposal
from remory.operations.review import Consequence
from remory_desktop.review.diff import DiffSpan, marked


@dataclass(frozen=True)
class Change:
    before: list[list[DiffSpan]]
    """Empty where a memory is added."""
    after: list[list[DiffSpan]]
    """Empty where one is forgotten."""
    new_keywords: list[str]
    new_kind: bool
    """The words stay as they are."""


def changes_of(proposal: DreamProposal) -> list[Change]:
    return [_change(each) for each in proposal.changes if each.action not in ("link", "reaffirm")]


def _change(consequence: Consequence) -> Change:
    before, after = [each.text for each in consequence.before], [each.text for each in consequence.after]
    if consequence.action == "edit" and before == after:
        added = [word for word in consequence.after[0].keywords if word not in consequence.before[0].keywords]
        return Change([[(before[0], False)]], [], added, new_kind=not added)
    return Change([marked(text, after) for text in before], [marked(text, before) for text in after], [], False)
