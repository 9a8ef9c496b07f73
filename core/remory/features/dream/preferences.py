"""Finding the preferences that were stated in several projects, to make each hold in all."""

from collections.abc import Iterator

import numpy as np

from remory.features.dream.plans import PREFERENCE, Plan, as_preference, for_owner
from remory.features.dream.talk import Talk
from remory.features.review.proposals import approval
from remory.language.preferences import is_about_one_project
from remory.store.records import MemoryRecord
from remory.vault.call import GLOBAL

_MOST_TURNS, _MOST_READ, _MOST_TWINS = 1000, 150, 6
_CLOSE, _SAME_WORDS = 0.55, 0.75
_STATES_ONE, _MAY_STATE_ONE, _SAME, _OPPOSED = 0.2, 0.02, 0.3, 0.5  # the reader's probabilities


def global_preferences(talk: Talk) -> Iterator[Plan]:
    """Yields plans to make one wording `global`. The other projects' notes stay, and a brief shows only one of them."""
    if not talk.reader:
        return
    stated = [each for each in talk.statements if each.kind == "preference"]
    unnoted = [each.turn for each in talk.exchanges if each.turn.n not in talk.noted][-_MOST_TURNS:]
    # The latest notes come first, and a turn speaks for its group only where no note does.
    said = [each for each in reversed([*unnoted, *stated]) if _may_hold_everywhere(each)]
    scopes = np.array([each.scope for each in said])
    closeness = talk.similarity.table(said, said) * (scopes[:, None] != scopes)
    is_known = (talk.similarity.table(said, [each for each in stated if each.scope == GLOBAL]) >= _SAME_WORDS).any(1)
    placed: set[MemoryRecord] = set()
    for place in np.flatnonzero((closeness >= _CLOSE).any(1) & ~is_known)[:_MOST_READ]:
        one, row = said[place], closeness[place]
        if one in placed or not _states_one(talk, one, _STATES_ONE):
            continue
        near = {said[at]: row[at] for at in np.argsort(-row)[:_MOST_TWINS] if row[at] >= _CLOSE}
        relations = {each: talk.relation(each.text, one.text) for each in near}
        same = [each for each, relation in relations.items() if relation.same >= _SAME or near[each] >= _SAME_WORDS]
        same = [each for each in same if near[each] >= _SAME_WORDS or _states_one(talk, each, _MAY_STATE_ONE)]
        if same and all(relation.outdates < _OPPOSED for relation in relations.values()):
            placed.update(group := [one, *same])
            projects = sorted({each.scope.partition(":")[2] for each in group})
            change, rank = as_preference(one, group, scope=GLOBAL), 1 - 1 / len(projects)
            yield Plan(for_owner(approval(PREFERENCE, GLOBAL, group, [change], rank=rank, projects=projects)))


def _states_one(talk: Talk, said: MemoryRecord, bar: float) -> bool:
    return said.kind != "message" or talk.reads_as(said, "rule", "preference") >= bar


def _may_hold_everywhere(said: MemoryRecord) -> bool:
    """Whether it is a project's, and does not say that it is about that one. No other kind of scope ever widens."""
    kind, _, name = said.scope.partition(":")
    return kind == "project" and not is_about_one_project(said.text, name)
