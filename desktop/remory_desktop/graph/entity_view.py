"""All that the page shows of one entity, fetched off the GUI thread."""

from dataclasses import dataclass

from remory.errors import NotFound
from remory.operations.entities import Chronicle, Entities, Neighbouring, Neighbours, Portrait, Profile, Timeline
from remory.operations.memories import Glimpse
from remory_desktop.concealing import conceal, conceal_title
from remory_desktop.engine.session import Session
from remory_desktop.memories.sources import conceal_private

_MOST_NEIGHBOURS = 60
_LATEST_MEMORIES = 5


@dataclass(frozen=True)
class EntityQuery:
    name: str
    """Empty for the entity that is named most."""
    as_of: str | None
    with_ended: bool
    facts: int


@dataclass(frozen=True)
class EntityView:
    portrait: Portrait
    chronicle: Chronicle
    neighbourhood: Neighbouring


def fetch_entity(session: Session, entity_query: EntityQuery) -> EntityView | None:
    """Fetches the entity, and blocks. Returns None if no memory names it, or none did by then."""
    name, as_of = entity_query.name, entity_query.as_of
    if not name:
        if not (first := session.run(Entities(limit=1, as_of=as_of)).entities):
            return None
        name = first[0].name
    try:
        found = EntityView(
            session.run(Profile(name=name, as_of=as_of, limit=_LATEST_MEMORIES)),
            session.run(Timeline(name=name, as_of=as_of, limit=entity_query.facts)),
            session.run(
                Neighbours(name=name, as_of=as_of, depth=2, past=entity_query.with_ended, limit=_MOST_NEIGHBOURS)
            ),
        )
    except NotFound:
        return None
    quoted = [Glimpse(id=fact.memory_id, kind="fact", text="") for fact in found.chronicle.facts]
    private = conceal_private(session, [*found.portrait.memories, *quoted])
    for fact in found.chronicle.facts:
        if fact.memory_id in private:
            fact.quote, fact.value = conceal(fact.quote), fact.value if fact.value_kind else conceal_title(fact.value)
    return found if found.chronicle.facts or found.portrait.memories else None
