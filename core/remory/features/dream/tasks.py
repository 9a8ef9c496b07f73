"""Finding the open tasks that were finished in other words than theirs, and those that work has moved on from."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from remory.base.clock import DAY
from remory.features.dream import records
from remory.features.dream.plans import TASK, Plan
from remory.features.dream.senses import COMPLETION, embedded
from remory.features.dream.talk import Talk, by_scope, sentences_in
from remory.features.review.changes import Archive
from remory.features.review.proposals import approval
from remory.language.speech_acts import is_order, is_question
from remory.store.database import column
from remory.store.extracted_facts import is_assistants, last_said
from remory.store.records import MemoryRecord
from remory.text.chunks import Vector
from remory.text.words import is_negated

_MOST_TASKS, _MOST_AT_ONCE, _NEAREST = 100, 8, 3
_BEARS_ON, _SAME_WORK = 0.4, 0.6
_REPORTS, _OWNER_REPORTS = 0.25, 0.7
_STALE, _CONVERSATIONS_SINCE, _ABANDONED = 14 * DAY, 3, 45 * DAY


def closings(talk: Talk) -> Iterator[Plan]:
    """Yields a plan for each task that seems done, and one for each scope's stale tasks."""
    tasks = [each for each in talk.statements if each.kind == "task"]
    with talk.run.vault.database.read() as connection:
        asked = records.covered(connection, TASK, [each.n for each in tasks], talk.run.now)
        said = last_said(connection, tasks)
    turns = by_scope(talk.turns) if tasks else {}
    for scope, own in by_scope([each for each in tasks if each.n not in asked][-_MOST_TASKS:]).items():
        stale = []
        for task in own:
            talk.run.checkpoint()
            # What follows at once only takes note of it.
            later = [each for each in turns.get(scope, ()) if each.time > said[task.n] + DAY // 24]
            closeness = talk.similarity.table([task], later)[0]
            near = [later[place] for place in np.argsort(-closeness)[:_NEAREST] if closeness[place] >= _BEARS_ON]
            report = next((turn for turn in near if _says_done(talk, task, turn)), None)
            if report or _is_committed(talk, task, said[task.n]):
                sources = [task, report] if report else [task]
                proposal = approval(TASK, scope, sources, [Archive(task.n, reason="done")], rank=0.9, key=str(task.n))
                yield Plan(replace(proposal, template="finished" if report else "committed"))
            elif _is_stale(task, later, max([said[task.n], *_mentions(later, closeness)]), talk.run.now):
                stale.append(task)
        if stale := stale[:_MOST_AT_ONCE]:
            changes = [Archive(task.n, reason="dropped") for task in stale]
            yield Plan(replace(approval(TASK, scope, stale, changes), template="stale"))


def _mentions(turns: list[MemoryRecord], closeness: Vector) -> Iterator[int]:
    return (turn.time for turn, near in zip(turns, closeness, strict=True) if near >= _SAME_WORK)


def _is_about(talk: Talk, task: MemoryRecord, text: str) -> bool:
    """Whether the text is very close to the task, or close and with two of its words."""
    if not (talk.embedder and (shared := talk.terms(task.text) & talk.terms(text))):
        return False
    ours, theirs = embedded(talk.embedder, [task.text, text])
    return talk.run.vault.index.space.likeness(float(ours @ theirs)) >= (_BEARS_ON if len(shared) > 1 else _SAME_WORK)


def _says_done(talk: Talk, task: MemoryRecord, turn: MemoryRecord) -> bool:
    stated = (each for each in sentences_in(turn) if not (is_negated(each) or is_question(each) or is_order(each)))
    about = [sentence for sentence in stated if _is_about(talk, task, sentence)]
    bar = _REPORTS if is_assistants(turn) else _OWNER_REPORTS
    return bool(talk.embedder and COMPLETION.of(talk.embedder, *about) >= bar)


def _is_committed(talk: Talk, task: MemoryRecord, since: int) -> bool:
    sql = "SELECT subject FROM tool_event WHERE time > ? AND kind = 'commit' AND scope = ? ORDER BY n DESC LIMIT 200"
    with talk.run.vault.database.read() as connection:
        subjects = column(connection, sql, since + DAY // 24, task.scope)
    return any(_is_about(talk, task, subject) for subject in subjects)


def _is_stale(task: MemoryRecord, later: list[MemoryRecord], mentioned: int, now: int) -> bool:
    """Whether work has long gone on without it or, for one that would never expire, nothing has happened at all."""
    if task.expires is None and now - max(mentioned, task.updated) >= _ABANDONED:
        return True
    conversations = {turn.conversation for turn in later if turn.time > mentioned}
    return now - mentioned >= _STALE and len(conversations) >= _CONVERSATIONS_SINCE
