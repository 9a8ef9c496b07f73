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
    """Empty where one goes, or its words stay as they are."""
    new_keywords: list[str]


def changes_of(proposal: DreamProposal) -> list[Change]:
    """Returns a change for each row of the card. Memories that only go share one."""
    if len(proposal.changes) > 1 and all(each.action == "archive" and not each.after for each in proposal.changes):
        return [Change([[(each.before[0].text, False)] for each in proposal.changes], [], [])]
    return [_change(each) for each in proposal.changes if each.action != "link"]


def _change(consequence: Consequence) -> Change:
    before, after = [each.text for each in consequence.before], [each.text for each in consequence.after]
    if before == after:
        added = [word for word in consequence.after[0].keywords if word not in consequence.before[0].keywords]
        return Change([[(before[0], False)]], [], added)
    return Change([marked(text, after) for text in before], [marked(text, before) for text in after], [])
