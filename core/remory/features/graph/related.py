"""Automatic links between memories. They are found when asked for, so they cost a write nothing and are never stale."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from remory.features.graph.aliases import EntityResolver
from remory.features.graph.visibility import Visibility
from remory.language.relations.names import OWNER
from remory.search.index import Index
from remory.store.database import Connection, column
from remory.store.origins import is_own_output
from remory.store.reach import Reach
from remory.store.records import MemoryRecord, memories_by_number
from remory.store.vectors import first_vector

RELATION = "related_to"

_LINKS_EACH = 5
_HUB = 25
"""An entity that more memories name says little about any two of them."""
_CANDIDATES = 20
_LEAST_LIKENESS = 0.55


class Related(NamedTuple):
    memory: int
    weight: float
    reason: str


def related_to(index: Index, memory: MemoryRecord, now: int) -> list[Related]:
    """Returns a memory's automatic links, strongest first.

    All are in its own scope, so whoever may see it may see them.
    """
    if not _takes_links(memory, now):
        return []
    with index.current() as connection:
        alike = _alike(index, connection, memory, now)
        shared = _sharing_entities(EntityResolver(Visibility(connection, Reach((memory.scope,)), now)), memory)
        sql = "SELECT high FROM dismissed_link WHERE low = ?1 UNION SELECT low FROM dismissed_link WHERE high = ?1"
        sql += " UNION SELECT target FROM link WHERE source = ?1 UNION SELECT source FROM link WHERE target = ?1"
        candidates = {*alike, *shared} - {memory.n, *column(connection, sql, memory.n)}
        others = [n for n, other in memories_by_number(connection, candidates).items() if _takes_links(other, now)]
    found = []
    for n in others:
        names = shared.get(n, {})
        unrelated = np.prod([1 - weight for weight in (alike.get(n, 0), *names.values())])
        reason = f"Both name {', '.join(sorted(names)[:3])}" if names else "Similar in meaning"
        found.append(Related(n, round(1 - float(unrelated), 2), reason))
    return sorted(found, key=lambda each: (-each.weight, -each.memory))[:_LINKS_EACH]


def dismiss(connection: Connection, one: int, other: int) -> None:
    """Stores that two memories are never to be linked automatically."""
    connection.execute("INSERT OR IGNORE INTO dismissed_link VALUES (?, ?)", sorted((one, other)))


def _takes_links(memory: MemoryRecord, now: int) -> bool:
    return memory.is_live(now) and memory.kind != "message" and not is_own_output(memory)


def _sharing_entities(resolver: EntityResolver, memory: MemoryRecord) -> dict[int, dict[str, float]]:
    shared: dict[int, dict[str, float]] = defaultdict(dict)
    for entity in resolver.named_in([memory.n])[memory.n]:
        if entity.key != OWNER and len(others := resolver.memories(entity, _HUB + 1)) <= _HUB:
            for n in others:
                shared[n][entity.name] = 0.2 + 0.8 / len(others)
    return shared


def _alike(index: Index, connection: Connection, memory: MemoryRecord, now: int) -> dict[int, float]:
    """Returns the memories nearest in meaning, with their similarity."""
    vector = first_vector(connection, memory.n)
    if vector is None or not index.vectors.fits(vector):
        return {}
    eligible = index.live(now) & index.among("scope", [memory.scope]) & ~index.among("kind", ["message"])
    if len(slots := np.flatnonzero(eligible)) > _CANDIDATES:
        scores = index.vectors.centred_similarities(vector, eligible)[slots]
        slots = slots[np.argpartition(-scores, _CANDIDATES)[:_CANDIDATES]]
    pairs = zip(slots.tolist(), map(index.space.likeness, index.vectors.cosines(vector, slots).tolist()), strict=True)
    return {n: min(alike, 1.0) for n, alike in pairs if alike >= _LEAST_LIKENESS}
