"""Replaying the recent recalls with the planned changes made, to see that no memory in use is lost."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from remory.errors import Conflict, InvalidInput, TooLarge
from remory.features.dream.gather import Recall
from remory.features.dream.plans import Plan
from remory.features.dream.run import DreamRun
from remory.features.dream.sandbox import CachedModels, Sandbox
from remory.features.recall.settings import MAX_DISPLAY_ITEMS, MIN_DISPLAY_SCORE
from remory.search.searcher import Searcher
from remory.search.selection import Filter
from remory.store.database import savepoint
from remory.store.origins import is_own_output
from remory.store.records import memories_by_number

_MOST_REPLAYS = 40
_PAGE = 10


class _Replay(NamedTuple):
    query: str
    wanted: Filter
    used: set[int]


class _Loses(Exception):
    """A memory in use would no longer be given."""


class _Useless(Exception):
    """The search that a plan is meant to fix would miss as before."""


def audit(run: DreamRun, plans: Sequence[Plan], recalls: Sequence[Recall]) -> tuple[list[Plan], list[Plan]]:
    """Returns the plans that pass, each tried on top of those before it, and the plans that would lose a memory."""
    replays = _replays(run, plans, recalls) if plans else []
    if not replays:
        return list(plans), []
    run.counts["replayed"] = len(replays)
    models = CachedModels(run.vault.models.embedder)
    # Whatever could keep a memory from its place is among what the real vault gives for those queries.
    today = _search(run, models.searcher(run, run.vault.index), replays)
    involved = {n for found in today for n in found}.union(*(plan.cited for plan in plans))
    passed: list[Plan] = []
    withdrawn: list[Plan] = []
    with closing(Sandbox(run, models, involved)) as sandbox:
        trial = _Trial(run, sandbox, replays)
        for plan in plans:
            try:
                with savepoint(sandbox.database.connection):
                    trial.make(plan)
                passed.append(plan)
            except _Loses:
                withdrawn.append(plan)
            except _Useless:
                continue
            except (Conflict, InvalidInput, TooLarge):
                run.counts["changed"] += 1
    return passed, withdrawn


def _replays(run: DreamRun, plans: Sequence[Plan], recalls: Sequence[Recall]) -> list[_Replay]:
    """Returns the searches to replay: those that a plan is to fix, then those that used a plan's source, then the
    latest.
    """
    bar, cited = run.settings[MIN_DISPLAY_SCORE], set[int]().union(*(plan.cited for plan in plans))
    with run.vault.database.read() as connection:
        memories = memories_by_number(connection, {n for recall in recalls for n in recall.used(bar)})
    replays = {plan.query: _Replay(plan.query, Filter(), set()) for plan in plans if plan.query}
    for recall in sorted(recalls, key=lambda recall: (cited.isdisjoint(recall.used(bar)), -recall.n)):
        given = (memories[n] for n in recall.used(bar) if n in memories)
        # A task is given to the very prompt that gets it done.
        used = [memory for memory in given if not is_own_output(memory) and memory.kind != "task"]
        if recall.query and used and (recall.query in replays or len(replays) < _MOST_REPLAYS):
            # A context keeps to its project and `global`.
            scopes = None if recall.operation == "recall" else ("global", *{memory.scope for memory in used})
            replay = replays.setdefault(recall.query, _Replay(recall.query, Filter(scopes=scopes), set()))
            replay.used.update(memory.n for memory in used)
    return list(replays.values())


def _search(run: DreamRun, searcher: Searcher, replays: Sequence[_Replay]) -> list[dict[int, float]]:
    """Runs each replay, and returns its memories in order with their scores."""
    results = []
    for replay in replays:
        run.checkpoint()
        found = searcher.search(replay.query, replay.wanted, _PAGE).found
        results.append({each.memory.n: each.score for each in found})
    return results


class _Trial:
    def __init__(self, run: DreamRun, sandbox: Sandbox, replays: Sequence[_Replay]) -> None:
        self._run = run
        self._sandbox = sandbox
        self._replays = replays
        self._shown = max(run.settings[MAX_DISPLAY_ITEMS], 1)
        self._before = _search(run, sandbox.searcher(), replays)
        self._stands_for: dict[int, set[int]] = {}

    def make(self, plan: Plan) -> None:
        """Applies a plan in the sandbox and replays the searches. Raises `_Loses` or `_Useless` if it fails."""
        made = {memory.n for memory in self._sandbox.apply(plan.changes)}
        stands_for = self._stands_for | dict.fromkeys(made, plan.cited | plan.family)
        after = _search(self._run, self._sandbox.searcher(), self._replays)
        for replay, old, new in zip(self._replays, self._before, after, strict=True):
            if replay.query == plan.query and not self._fixes_search(plan, old, new):
                raise _Useless
            for n in replay.used & old.keys():
                # What was good enough for a context must stay so; what was further down must stay on the page.
                window = self._shown if n in list(old)[: self._shown] else _PAGE
                was, given = list(old)[:window], set(list(new)[:window])
                if self._sandbox.with_successors(n) & given or any(n in stands_for.get(each, ()) for each in given):
                    continue
                # Any change shifts every score a little, and near-ties that swap places are not its doing.
                newcomers = given.difference(*map(self._sandbox.with_successors, was))
                if n in plan.altered or newcomers & (made | plan.altered):
                    raise _Loses
        self._stands_for = stands_for

    def _fixes_search(self, plan: Plan, old: dict[int, float], new: dict[int, float]) -> bool:
        (n,) = plan.cited
        return n in list(new)[: self._shown] and new[n] > old.get(n, 0)
