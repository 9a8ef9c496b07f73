"""From what was claimed of one entity, to what held from when until when."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from remory.base.clock import DAY
from remory.language.relations.attributes import BELONGING, IN_CHARGE, MEMBER_OF, OWNS, WITH_THE_JOB
from remory.language.relations.findings import ANY_VALUE

PASSES = "passes"
"""The change by which someone else took a thing over. It says nothing unless the subject had it."""

_LATE_NEWS = 62 * DAY
_ENDED_WITH = {MEMBER_OF: BELONGING, OWNS: IN_CHARGE}


class Event(NamedTuple):
    """One claim about an attribute: `time` is when it happened, and `said` when it was told."""

    time: int
    said: int
    memory: int
    order: int
    attribute: str
    value: str
    key: str
    """Equal for equal values."""
    is_entity: bool
    change: str
    quote: str
    memory_id: str
    retired: int | None
    successor: int | None


@dataclass(eq=False)
class Span:
    """A period in which an attribute of the subject had one value, with the events that tell of it."""

    subject: str
    since: int | None
    """None where only its end was told."""
    until: int | None = None
    evidence: list[Event] = field(default_factory=list)
    ending: Event | None = None

    @property
    def source(self) -> Event:
        return next((event for event in self.evidence if event.retired is None), self.evidence[0])

    @property
    def time(self) -> int:
        return self.evidence[0].time

    def holds_at(self, moment: int) -> bool:
        return self.since is not None and self.since <= moment and (self.until is None or moment < self.until)


def spans_of(subject: str, events: Iterable[Event]) -> list[Span]:
    """Replays a subject's events into spans, in the order in which they began."""
    spans: list[Span] = []
    running: dict[str, dict[str, Span]] = defaultdict(dict)
    ended: set[str] = set()

    def close(span: Span, event: Event) -> None:
        # What has been superseded cannot end the very memory that was kept in its place.
        if all(each.memory != event.successor for each in span.evidence):
            span.until, span.ending = event.time, event
            del running[span.source.attribute][span.source.key]
            ended.add(span.source.key)
            if span.source.attribute == "employer":
                for part in [each for name in WITH_THE_JOB for each in running[name].values()]:
                    if part.evidence[-1].time < event.time and part.evidence[-1].memory != event.memory:
                        close(part, event)

    for event in sorted(_with_late_news(list(events))):
        values = running[event.attribute]
        if event.change == PASSES:
            if event.key in values:
                close(values[event.key], event)
            continue
        if event.change == "ends":
            names = _ENDED_WITH.get(event.attribute, (event.attribute, MEMBER_OF))
            over = [span for name in names for key, span in running[name].items() if event.key in (key, ANY_VALUE)]
            for span in over:
                if span.until is None:
                    close(span, event)
            if not over and event.key not in ended and event.key != ANY_VALUE:
                spans.append(Span(subject, None, event.time, [event]))
                ended.add(event.key)
            continue
        if event.change == "begins" or (event.change == "holds" and event.key not in values):
            for span in [span for key, span in values.items() if key != event.key]:
                last = span.evidence[-1]
                if event.change == "begins" or (last.memory, last.time) != (event.memory, event.time):
                    close(span, event)
        if event.key not in values:
            values[event.key] = Span(subject, event.time)
            spans.append(values[event.key])
        values[event.key].evidence.append(event)
    for span in spans:
        retirements = [event.retired for event in span.evidence if event.retired is not None]
        if span.since is not None and len(retirements) == len(span.evidence):
            retired = max(span.since, *retirements)
            if span.until is None or retired < span.until:
                span.until, span.ending = retired, None
    return spans


def _with_late_news(events: list[Event]) -> list[Event]:
    """Backdates what was out of date when it was stored: "I live in Paris", and then "I moved to Berlin last month"."""
    news: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        if event.change != "holds" and 0 < event.said - event.time <= _LATE_NEWS:
            news[event.attribute].append(event)

    def placed(event: Event) -> Event:
        if event.change in ("holds", "adds", PASSES) and event.time == event.said:
            for later in (*news[event.attribute], *news[MEMBER_OF]):
                is_stored_later = (later.said, later.memory) > (event.said, event.memory)
                if is_stored_later and later.time <= event.time and _contradicts(later, event):
                    return event._replace(time=later.time - 1)
        return event

    return [placed(event) for event in events]


def _contradicts(later: Event, event: Event) -> bool:
    is_same_value = later.key in (event.key, ANY_VALUE)
    if event.change == PASSES:
        return is_same_value and later.change == "adds"
    return later.change in (("ends", PASSES) if is_same_value else ("begins",))
