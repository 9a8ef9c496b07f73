"""The graph as one caller sees it at one moment."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from remory.features.graph.aliases import AMONG_KEYS, EntityResolver, ResolvedEntity
from remory.features.graph.timeline import PASSES, Event, Span, spans_of
from remory.features.graph.visibility import Visibility
from remory.language.relations.attributes import IN_CHARGE, OWNS
from remory.language.relations.names import key_of
from remory.store.records import as_json
from remory.text.patterns import regex

_CLAIMS = "claim CROSS JOIN memory ON memory.n = claim.memory"
_CLAIMS_AN_ATTRIBUTE = 500
_MOST_SUBJECTS = 200
_MEMORIES_FOR_COMPANIONS = 100
_SHARED = regex(r"\b(?:also|too|as well)\b|\bco-|也|共同")
# The message stays when the owner rejects the fact that was lifted from it, but no longer speaks for that fact.
_REJECTED = (
    "EXISTS (SELECT 1 FROM lifted CROSS JOIN memory AS fact ON fact.n = lifted.fact WHERE message = claim.memory "
    "AND fact.reason = 'forgotten' AND (instr(lifted.quote, claim.quote) OR instr(claim.quote, lifted.quote)))"
)
# Where the rules and a model have read the same thing, the rules know better whether it began or ended.
_OWN_CLAIMS = f"""
SELECT * FROM (
    SELECT coalesce(dated, time), time, memory.n, claim.n, attribute, value, object, change, quote, id, retired,
        successor, row_number() OVER (PARTITION BY attribute ORDER BY coalesce(dated, time) DESC) AS lateness
    FROM {_CLAIMS} WHERE subject {AMONG_KEYS} AND attribute != 'alias' AND SEEN AND coalesce(dated, time) <= :latest
    AND NOT {_REJECTED} AND NOT (by_model AND EXISTS (
        SELECT 1 FROM claim AS ruled INDEXED BY claim_by_memory WHERE ruled.memory = claim.memory AND NOT ruled.by_model
        AND ruled.subject {AMONG_KEYS} AND (ruled.object = claim.object OR lower(ruled.value) = lower(claim.value)
            OR ruled.attribute = claim.attribute AND claim.change != 'adds')
    ))
) WHERE lateness <= {_CLAIMS_AN_ATTRIBUTE}
"""
# Word that someone has the thing, in a memory that does not name the holder as having it too.
# Where the rules have read the same words, they know better whether it is past, and whether it is to lead or maintain.
# Each project may have its own "frontend", so it must be of the same scope, or one of the two global.
_TAKEOVERS = f"""
SELECT coalesce(dated, time), time, memory.n, claim.n, value, quote, id FROM {_CLAIMS}
WHERE object IN (SELECT value FROM json_each(:things)) AND attribute IN {IN_CHARGE} AND change != 'ends'
AND SEEN AND coalesce(dated, time) <= :latest AND NOT {_REJECTED}
AND EXISTS (
    SELECT 1 FROM memory AS held WHERE held.n IN (SELECT value FROM json_each(:held))
    AND (held.scope = memory.scope OR 'global' IN (held.scope, memory.scope))
) AND NOT EXISTS (
    SELECT 1 FROM claim AS beside INDEXED BY claim_by_memory WHERE beside.memory = claim.memory
    AND beside.object = claim.object AND beside.attribute IN {IN_CHARGE} AND CASE
        WHEN beside.change = 'ends' THEN beside.subject = claim.subject AND NOT beside.by_model
        ELSE beside.subject {AMONG_KEYS}
            OR beside.attribute != :attribute AND '{OWNS}' NOT IN (beside.attribute, :attribute)
    END
) ORDER BY 1 DESC LIMIT {_CLAIMS_AN_ATTRIBUTE}
"""


class Companion(NamedTuple):
    """An entity that memories name together with another."""

    entity: ResolvedEntity
    memory: int
    """The latest that names both."""


class Subgraph(NamedTuple):
    depths: dict[ResolvedEntity, int]
    spans: list[Span]
    companions: list[Companion]
    truncated: bool


class Network:
    """The entities and their facts, read from the stored claims as they are needed."""

    def __init__(self, visibility: Visibility) -> None:
        self.visibility = visibility
        self.resolver = EntityResolver(visibility)
        self._spans: dict[str, list[Span]] = {}
        self._latest = 1 << 62 if visibility.as_of is None else visibility.as_of

    def outgoing(self, entity: ResolvedEntity) -> list[Span]:
        """Returns the facts, past and present, whose subject is the entity."""
        if entity.key not in self._spans:
            as_of = self.visibility.as_of
            rows = self.visibility.rows(_OWN_CLAIMS, keys=as_json(entity.keys), latest=self._latest)
            events = []
            for *start, value, target, change, quote, memory_id, retired, successor, _ in rows:
                if retired is not None and as_of is not None and retired > as_of:
                    retired = successor = None
                key = self.resolver.key(target) if target else key_of(value)
                if key != entity.key:
                    rest = (value, key, target is not None, change, quote, memory_id, retired, successor)
                    events.append(Event._make((*start, *rest)))
            self._spans[entity.key] = spans_of(entity.key, [*events, *self._takeovers(entity, events)])
        return self._spans[entity.key]

    def _takeovers(self, holder: ResolvedEntity, events: list[Event]) -> Iterator[Event]:
        """Yields an event wherever someone else took over what the holder had.

        A thing has one owner at a time, unless it is shared, or is one of many, as in "a Kindle".
        """
        charges: dict[tuple[str, str], list[Event]] = defaultdict(list)
        for event in events:
            if event.attribute in IN_CHARGE and event.is_entity and event.change != "ends":
                charges[event.attribute, event.key].append(event)
        for (attribute, key), held in charges.items():
            thing = self.resolver.entity(key)
            for time, said, memory, order, value, quote, memory_id in self.visibility.rows(
                _TAKEOVERS,
                keys=as_json(holder.keys),
                things=as_json(thing.keys if thing else [key]),
                held=as_json(event.memory for event in held),
                attribute=attribute,
                latest=self._latest,
            ):
                if _SHARED.search(quote) or f" a {value}" in quote or f" an {value}" in quote:
                    continue
                yield Event(time, said, memory, order, attribute, key, key, True, PASSES, quote, memory_id, None, None)

    def incoming(self, entity: ResolvedEntity) -> list[Span]:
        """Returns the facts whose value is the entity. Of very many subjects, the latest are taken."""
        sql = f"SELECT subject FROM {_CLAIMS} WHERE object {AMONG_KEYS} AND SEEN GROUP BY subject"
        rows = self.visibility.rows(f"{sql} ORDER BY max(time) DESC LIMIT {_MOST_SUBJECTS}", keys=as_json(entity.keys))
        subjects = dict.fromkeys(filter(None, (self.resolver.entity(key) for (key,) in rows)))
        spans = (span for subject in subjects for span in self.outgoing(subject))
        return [span for span in spans if span.source.is_entity and span.source.key == entity.key]

    def touching(self, entity: ResolvedEntity) -> list[Span]:
        return [*self.outgoing(entity), *self.incoming(entity)]

    def is_current(self, span: Span) -> bool:
        return span.holds_at(self.visibility.moment)

    def across(self, span: Span, entity: ResolvedEntity) -> ResolvedEntity | None:
        """The entity at the other end, unless that is a plain value."""
        if span.subject != entity.key:
            return self.resolver.entity(span.subject)
        return self.resolver.entity(span.source.key) if span.source.is_entity else None

    def companions(self, entity: ResolvedEntity) -> list[Companion]:
        """The entities that are named together with it, the most often first."""
        named = self.resolver.named_in(self.resolver.memories(entity, _MEMORIES_FOR_COMPANIONS))
        latest = {other: n for n in sorted(named) for other in named[n] if other != entity}
        counts = Counter(other for others in named.values() for other in others if other != entity)
        return [Companion(other, latest[other]) for other, _ in counts.most_common()]

    def around(self, start: ResolvedEntity, depth: int, limit: int, relation: str | None, *, past: bool) -> Subgraph:
        """Walks outwards from an entity, to `depth` steps and `limit` entities.

        Entities that a relation joins come before those that are only named together.
        """
        depths, frontier, truncated = {start: 0}, [start], False
        spans: dict[Span, None] = {}
        companions = []
        for step in range(1, depth + 1):
            reached: dict[ResolvedEntity, None] = {}
            for entity in frontier:
                for span in self.touching(entity):
                    wanted = relation in (None, span.source.attribute) and (past or self.is_current(span))
                    if wanted and (other := self.across(span, entity)):
                        spans[span] = reached[other] = None
            if step == 1 and relation is None:
                related = {self.across(span, start) for span in self.touching(start)}
                companions = [each for each in self.companions(start) if each.entity not in related]
                reached |= dict.fromkeys(each.entity for each in companions)
            new = [entity for entity in reached if entity not in depths]
            frontier = new[: limit - len(depths)]
            truncated |= len(frontier) < len(new)
            depths |= dict.fromkeys(frontier, step)
        keys = {entity.key for entity in depths}
        kept = [span for span in spans if span.subject in keys and span.source.key in keys]
        return Subgraph(depths, kept, [each for each in companions if each.entity in depths], truncated)
