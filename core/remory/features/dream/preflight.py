"""The checks that every plan passes before it is tried out, whoever thought of it."""

from collections import Counter
from collections.abc import Sequence

from remory.features.dream import records, settings
from remory.features.dream.gather import is_evidence
from remory.features.dream.plans import (
    DISTILLATION,
    FINDINGS,
    INSIGHT,
    KEYWORDS,
    OUTDATED,
    PREFERENCE,
    PROCEDURE,
    RULE,
    SUMMARY,
    TASK,
    UNUSED,
    USEFUL,
    WRITTEN,
    Plan,
)
from remory.features.dream.run import DreamRun
from remory.features.review import items
from remory.features.review.proposals import CONFLICT, FOR_OWNER, MERGE
from remory.store.boot import is_boot
from remory.store.database import Connection, scalar
from remory.store.records import ORDINARY_PRIORITY, memories_by_number, wording_of

ORDER = (
    RULE,
    PROCEDURE,
    PREFERENCE,
    MERGE,
    CONFLICT,
    OUTDATED,
    TASK,
    USEFUL,
    KEYWORDS,
    SUMMARY,
    INSIGHT,
    DISTILLATION,
    UNUSED,
)
"""The best first. Merges come before conflicts, which may be asked of the merged memory the night after."""

_MOST_A_NIGHT = 5
_MOST_OF_A_KIND = {INSIGHT: 3, RULE: 3}  # each is in every context, and a first night may find many
_TIDYING = (TASK, USEFUL, DISTILLATION, UNUSED)
"""These leave half the room free, so that unanswered ones never keep out a rule or a procedure."""


def preflight(run: DreamRun, plans: Sequence[Plan]) -> tuple[list[Plan], list[Plan]]:
    """Returns the plans that may go ahead, and the sound ones that must wait for another night."""
    passed: list[Plan] = []
    waiting: list[Plan] = []
    most = run.settings[settings.MOST_CHANGES]
    with run.vault.database.read() as connection:
        room = most - records.open_proposals(connection, run.now)
    for plan in sorted(plans, key=_urgency):
        run.checkpoint()
        with run.vault.database.read() as connection:
            if _is_already_handled(run, connection, plan) or any(_repeats(plan, other) for other in passed):
                continue
            objection = _objection(connection, plan, run.now)
        kinds = Counter(each.kind for each in passed)
        is_over_cap = (
            len(passed) == min(most, _MOST_A_NIGHT)
            or (room <= (most // 2 if plan.kind in _TIDYING else 0) and not plan.item)
            or kinds[plan.kind] == _MOST_OF_A_KIND.get(plan.kind)
        )
        if objection:
            run.counts[objection] += 1
        elif any(_collide(plan, other) for other in passed):
            waiting.append(plan)
        elif is_over_cap:
            run.counts["over_cap"] += 1
            waiting.append(plan)
        else:
            passed.append(plan)
            room -= plan.item is None
    return passed, waiting


def _urgency(plan: Plan) -> tuple[object, ...]:
    size = len(plan.cited) if plan.kind == MERGE else 0
    return ORDER.index(plan.kind), -size, plan.item is None, bool(plan.quotes), -plan.proposal.rank


def _is_already_handled(run: DreamRun, connection: Connection, plan: Plan) -> bool:
    now = run.now
    if plan.item is None and not items.is_new(connection, plan.proposal, now):
        return True
    if plan.kind in FINDINGS:
        # A pattern that has grown is still the same pattern.
        covered = records.covered(connection, plan.kind, plan.cited | plan.family, now)
        twin = "SELECT 1 FROM memory WHERE wording = ? AND +scope = ?"
        is_stored = plan.text is not None and scalar(connection, twin, wording_of(plan.text), plan.proposal.scope)
        return bool(is_stored or (2 * len(covered) >= len(plan.cited) if plan.quotes else covered))
    outcomes = records.earlier_outcomes(connection, plan)
    # A merge that was approved and undone may be asked about again, but never made again unasked.
    may_be_asked = plan.kind in (MERGE, CONFLICT) and not run.settings[settings.AUTO_APPROVE]
    return bool(outcomes & {"withdrawn", "keep_both"} if may_be_asked else outcomes)


def _repeats(plan: Plan, other: Plan) -> bool:
    if {plan.kind, other.kind} <= {*WRITTEN, RULE}:
        return bool((plan.cited | plan.family) & (other.cited | other.family))
    return plan.kind == other.kind and plan.cited <= other.cited


def _collide(plan: Plan, other: Plan) -> bool:
    """Whether one alters a source of the other. The proposals could then not be approved in any order."""
    return bool(plan.altered & other.cited or other.altered & plan.cited)


def _objection(connection: Connection, plan: Plan, now: int) -> str | None:
    """Returns why a plan must be dropped, as the name of a count in the diary, or None."""
    sources = plan.proposal.sources
    stored = memories_by_number(connection, plan.cited)
    if any(
        each.n not in stored or not stored[each.n].is_live(now) or stored[each.n].text != each.text for each in sources
    ):
        return "changed"
    if any(stored[n].priority < ORDINARY_PRIORITY or is_boot(stored[n]) for n in plan.altered):
        return "pinned"
    # What an assistant or a tool said, and what another scope holds, count only where the owner will read them.
    if FOR_OWNER in plan.proposal.parameters and not plan.quotes:
        return None
    if any(each.scope != plan.proposal.scope for each in stored.values()):
        return "unsupported"
    if plan.text is None:
        return None
    if not all(is_evidence(each) for n, each in stored.items() if n not in plan.altered):
        return "unsupported"
    return None
