"""What recurs among the memories that were stored on purpose: steps, a fix, a problem or a habit.

Each quotes one of its sources and adds only counts and dates, so it can say nothing that they do not.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from remory.base.clock import DAY, to_datetime
from remory.features.dream.gather import is_evidence
from remory.features.dream.phrasing import numbered, steps_of
from remory.features.dream.plans import INSIGHT, PROCEDURE, Plan, propose_memory
from remory.features.dream.senses import FAILURE, FIX
from remory.features.dream.talk import Talk
from remory.features.review.changes import Edit
from remory.features.review.proposals import approval
from remory.store.database import scalar
from remory.store.origins import EXTRACTION
from remory.store.records import MemoryRecord
from remory.text.words import language_of, one_line

LONGEST_OCCASION = 600
_RECURS = 3
_HABIT, _REGULAR_SHARE = 4, 0.8
_MOST_CITED = 12
_QUOTED = 240
_HAPPENINGS = ("event", "log")
_TELLS_OF_FAILURE, _TELLS_A_FIX = 0.55, 0.6

_TEXTS = {
    "again": (
        "Keeps happening, {times} times from {first} to {last}: “{text}”",
        "反复发生，{first} 至 {last} 共 {times} 次：“{text}”",
    ),
    "weekly": (
        "Usually on {day}s ({times} times from {first} to {last}): “{text}”",
        "通常在{day}（{first} 至 {last} 共 {times} 次）：“{text}”",
    ),
    "monthly": (
        "Usually on day {day} of the month ({times} times from {first} to {last}): “{text}”",
        "通常在每月 {day} 日（{first} 至 {last} 共 {times} 次）：“{text}”",
    ),
    "steps": (
        "Done this way {times} times, last on {last}:\n{text}",
        "这样做过 {times} 次，最近一次是 {last}：\n{text}",
    ),
    "fix": (
        "The fix for a failure that came {times} times, last on {last}: {text}",
        "这个故障出现过 {times} 次，最近一次是 {last}。解决办法：{text}",
    ),
}
_WEEKDAYS = {
    "en": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "zh": ("周一", "周二", "周三", "周四", "周五", "周六", "周日"),
}


def _day(memory: MemoryRecord) -> date:
    return to_datetime(memory.time).date()


def _days(memories: Sequence[MemoryRecord]) -> set[date]:
    return set(map(_day, memories))


def _times(memories: Sequence[MemoryRecord]) -> int:
    """Counts the occasions, at most one a day for different memories.

    Text that was stored again word for word, on a later day, is one memory with several occurrences.
    """
    repeats = (each.occurrences - 1 for each in memories if each.updated - each.created > DAY // 2)
    return len(_days(memories)) + sum(repeats) if len(memories) > 1 else 1


def _is_occasion(memory: MemoryRecord) -> bool:
    """Whether it counts as one occasion of a pattern. Conversations and their notes have findings of their own."""
    is_said = memory.kind == "message" or memory.origin == EXTRACTION
    return is_evidence(memory) and not is_said and len(memory.text) <= LONGEST_OCCASION


def _may_recur(memory: MemoryRecord) -> bool:
    """Whether it could be part of a pattern. This spares most memories the search for similar ones."""
    if not _is_occasion(memory) or memory.kind == "procedure" or memory.conversation:
        return False
    return memory.kind in _HAPPENINGS or bool(steps_of(memory.text))


class Patterns:
    """Plans a procedure or an insight for each family of similar memories that recurs."""

    def __init__(self, talk: Talk) -> None:
        self._talk = talk
        self._run = talk.run
        self._similarity = talk.similarity

    def plans(self, memories: Sequence[MemoryRecord]) -> Iterator[Plan]:
        placed: set[int] = set()
        for memory in filter(_may_recur, memories):
            if memory.n in placed:
                continue
            self._run.checkpoint()
            # A procedure in `global` may already say what a project's memories repeat. It is never cited.
            near = self._similarity.similar_to(memory, (memory.scope, "global"))
            alike = [each for each in near if each is memory or self._similarity.are_alike(memory, each)]
            family = [each for each in alike if each.scope == memory.scope and _is_occasion(each)]
            is_known = any(each.kind == "procedure" for each in alike)
            if plan := _habit(family) if is_known else _steps(family) or _habit(family) or self._trouble(family):
                placed.update(each.n for each in family)
                # The same pattern, told in other words, must not come back as another.
                others = (each for each in near if each.scope == memory.scope and each.kind == memory.kind)
                yield replace(plan, family=frozenset(each.n for each in (*family, *others)))
            elif promotion := self._promotion(memory):
                yield promotion

    def _trouble(self, family: list[MemoryRecord]) -> Plan | None:
        """Plans a procedure from a failure's fix or, if none was told, an insight that it recurs.

        Without an embedder, any event that recurs is taken for one.
        """
        if _times(family) < _RECURS:
            return None
        troubles = [each for each in family if each.kind in _HAPPENINGS]
        if self._talk.embedder:
            failing = self._talk.sensed(FAILURE, family)
            troubles = [each for each, score in zip(family, failing, strict=True) if score >= _TELLS_OF_FAILURE]
        if (times := _times(troubles)) < _RECURS:
            return None
        fixes = [
            each
            for each, score in zip(troubles, self._talk.sensed(FIX, troubles), strict=True)
            if score >= _TELLS_A_FIX
        ]
        if len(fixes) > 1:
            return _plan(PROCEDURE, "fix", troubles, times, one_line(fixes[-1].text, LONGEST_OCCASION))
        return _plan(INSIGHT, "again", troubles, times, one_line(troubles[-1].text, _QUOTED))

    def _promotion(self, memory: MemoryRecord) -> Plan | None:
        """Plans to make a procedure of steps that were stored word for word again and again.

        A merge adds up occurrences too, and does not count.
        """
        if memory.occurrences < _RECURS or memory.kind not in ("fact", "note", "log") or not steps_of(memory.text):
            return None
        with self._run.vault.database.read() as connection:
            if scalar(connection, "SELECT 1 FROM memory WHERE successor = ? AND reason = 'merged'", memory.n):
                return None
        edit = Edit(memory.n, {"kind": "procedure"})
        return Plan(approval(PROCEDURE, memory.scope, [memory], [edit], text=memory.text))


def _plan(kind: str, name: str, members: Sequence[MemoryRecord], times: int, text: str, **more: object) -> Plan:
    template = _TEXTS[name][language_of(members[-1].text) == "zh"]
    last = max(each.updated if each.occurrences > 1 else each.time for each in members)
    written = template.format(times=times, text=text, first=_day(members[0]), last=to_datetime(last).date(), **more)
    topic = next((member.topic for member in reversed(members) if member.topic), None)
    return Plan(propose_memory(kind, written, members[-_MOST_CITED:], topic=topic))


def _steps(family: Sequence[MemoryRecord]) -> Plan | None:
    """Plans a procedure from steps that recur, as they were last told."""
    stepwise = [each for each in family if steps_of(each.text)]
    if (times := _times(stepwise)) < _RECURS:
        return None
    return _plan(PROCEDURE, "steps", stepwise, times, numbered(stepwise[-1].text))


def _habit(family: Sequence[MemoryRecord]) -> Plan | None:
    events = [each for each in family if each.kind in _HAPPENINGS]
    if len(days := _days(events)) < _RECURS:
        return None
    for name, fewest, part in (("weekly", _HABIT, date.weekday), ("monthly", _RECURS, lambda day: day.day)):
        ((usual, times),) = Counter(map(part, days)).most_common(1)
        if times >= max(fewest, _REGULAR_SHARE * len(days)):
            regular = [each for each in events if part(_day(each)) == usual]
            day = _WEEKDAYS[language_of(regular[-1].text)][usual] if name == "weekly" else usual
            return _plan(INSIGHT, name, regular, times, one_line(regular[-1].text, _QUOTED), day=day)
    return None
