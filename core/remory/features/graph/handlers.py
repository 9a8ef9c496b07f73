"""The handlers that list entities, show their profiles, timelines and neighbours, search the graph and edit aliases."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from remory.base.clock import to_datetime
from remory.errors import InvalidInput, NotFound
from remory.features.graph.aliases import EntityResolver, ResolvedEntity, entity_keys, join_names, separate_names
from remory.features.graph.network import Companion, Network
from remory.features.graph.path_search import PathSearch, named_entities
from remory.features.graph.timeline import Span
from remory.features.graph.visibility import Visibility
from remory.features.graph.worker import catch_up
from remory.features.memories.views import memory_preview
from remory.features.recall.searching import searcher
from remory.language.relations.attributes import MENTIONED_WITH, attribute_named
from remory.language.relations.names import key_of
from remory.masking import screened
from remory.operations.entities import (
    AddAlias,
    Chronicle,
    CountedEntity,
    Entities,
    Entity,
    EntityList,
    Evidence,
    Fact,
    GraphSearch,
    Neighbour,
    Neighbouring,
    Neighbours,
    Portrait,
    Profile,
    RemoveAlias,
    Timeline,
    Traced,
    Viewpoint,
)
from remory.phrase import Phrase
from remory.search.selection import Filter
from remory.store.records import memories_by_number
from remory.text.periods import parse_bounds
from remory.vault.call import Call
from remory.vault.feature import handles

_SEED_MEMORIES = 3
_MOST_STARTS = 8


@contextmanager
def open_network(call: Call, viewpoint: Viewpoint) -> Iterator[Network]:
    """Opens the graph as the caller sees it, in the request's scope and at its `as_of`."""
    as_of = parse_bounds("as_of", viewpoint.as_of, call.now)[1] - 1 if viewpoint.as_of else None
    with call.read() as connection:
        scopes = (call.named_scope(connection, viewpoint.scope),) if viewpoint.scope else call.caller.scopes
        yield Network(Visibility(connection, replace(call.caller.reach, scopes=scopes), call.now, as_of))


def _unread(call: Call) -> int:
    """Catches up, and returns how much is still unread.

    The count covers every scope, so an agent that is limited to some gets 0.
    """
    unread = catch_up(call.vault)
    return 0 if call.caller.scopes else unread


def _named(resolver: EntityResolver, name: str) -> ResolvedEntity:
    if entity := resolver.find(name):
        return entity
    close = [each.name for each in map(resolver.entity, entity_keys(resolver, name, None)[:5]) if each]
    hint = f"Did you mean {' or '.join(close)}?" if close else "entities lists the names; recall searches every word."
    raise NotFound(Phrase("No memory names an entity called {name!r}.", name=name), hint)


def entity_view(entity: ResolvedEntity) -> Entity:
    return Entity(name=entity.name, kind=entity.kind, aliases=list(entity.aliases))


def _counted(resolver: EntityResolver, entity: ResolvedEntity) -> CountedEntity:
    return CountedEntity(memories=resolver.count(entity), **dict(entity_view(entity)))


def fact_view(network: Network, span: Span) -> Fact:
    source = span.source
    subject = network.resolver.entity(span.subject)
    target = network.resolver.entity(source.key) if source.is_entity else None
    return Fact(
        subject=subject.name if subject else span.subject,
        attribute=source.attribute,
        value=target.name if target else source.value,
        value_kind=target.kind if target else None,
        current=network.is_current(span),
        since=None if span.since is None else to_datetime(span.since),
        until=None if span.until is None else to_datetime(span.until),
        memory_id=source.memory_id,
        quote=source.quote,
        ended_by=span.ending.memory_id if span.ending else None,
    )


@handles(Entities)
def entities(call: Call, request: Entities) -> EntityList:
    unread = _unread(call)
    with open_network(call, request) as network:
        keys = entity_keys(network.resolver, request.query, request.kind)
        page = filter(None, map(network.resolver.entity, keys[request.offset : request.offset + request.limit]))
        return EntityList(entities=[_counted(network.resolver, each) for each in page], total=len(keys), unread=unread)


@handles(Profile)
def profile(call: Call, request: Profile) -> Portrait:
    unread = _unread(call)
    with open_network(call, request) as network:
        entity = _named(network.resolver, request.name)
        spans = list(filter(network.is_current, network.touching(entity)))
        # A single team or home matters more than the twentieth tool.
        spans.sort(key=lambda span: (span.subject != entity.key, span.source.change == "adds", -span.time))
        numbers = network.resolver.memories(entity, request.limit + 1)
        memories = memories_by_number(network.visibility.connection, numbers)
        return Portrait(
            entity=_counted(network.resolver, entity),
            facts=[fact_view(network, span) for span in spans[: request.limit]],
            memories=[memory_preview(memories[n]) for n in numbers[: request.limit]],
            truncated=max(len(spans), len(numbers)) > request.limit,
            unread=unread,
        )


@handles(Timeline)
def timeline(call: Call, request: Timeline) -> Chronicle:
    unread, attribute = _unread(call), attribute_named(request.attribute) if request.attribute else None
    with open_network(call, request) as network:
        entity = _named(network.resolver, request.name)
        spans = [span for span in network.touching(entity) if attribute in (None, span.source.attribute)]
        spans.sort(key=lambda span: (span.time, span.since is not None))
        facts = [fact_view(network, span) for span in spans[-request.limit :]]
    return Chronicle(entity=entity_view(entity), facts=facts, total=len(spans), unread=unread)


@handles(Neighbours)
def neighbours(call: Call, request: Neighbours) -> Neighbouring:
    unread, attribute = _unread(call), attribute_named(request.attribute) if request.attribute else None
    with open_network(call, request) as network:
        start = _named(network.resolver, request.name)
        found = network.around(start, request.depth, request.limit, attribute, past=request.past)
        return Neighbouring(
            entities=[Neighbour(depth=depth, **dict(entity_view(each))) for each, depth in found.depths.items()],
            facts=[fact_view(network, span) for span in found.spans]
            + [_named_together(network, start, companion) for companion in found.companions],
            truncated=found.truncated,
            unread=unread,
        )


def _named_together(network: Network, entity: ResolvedEntity, companion: Companion) -> Fact:
    memory = memories_by_number(network.visibility.connection, [companion.memory])[companion.memory]
    return Fact(
        subject=entity.name,
        attribute=MENTIONED_WITH,
        value=companion.entity.name,
        value_kind=companion.entity.kind,
        current=True,
        since=to_datetime(memory.time),
        memory_id=memory.id,
        quote=memory_preview(memory).text,
    )


@handles(GraphSearch)
def graph_search(call: Call, request: GraphSearch) -> Traced:
    unread = _unread(call)
    with open_network(call, request) as network:
        starts, rest = named_entities(network, request.query)
        starts = (starts or _seeds(call, network, request.query))[:_MOST_STARTS]
        paths = PathSearch(network, starts, rest).paths(request.hops)[: request.limit]
        memories = memories_by_number(network.visibility.connection, [path.memory for path in paths])
        results = [
            Evidence(
                memory=memory_preview(memories[path.memory]),
                score=round(path.score, 3),
                start=path.start.name,
                path=[fact_view(network, span) for span in path.spans],
            )
            for path in paths
        ]
    return Traced(entities=list(map(entity_view, starts)), results=results, unread=unread)


def _seeds(call: Call, network: Network, query: str) -> list[ResolvedEntity]:
    """Returns the entities in the query's best hits, for a query that names none."""
    wanted = Filter(network.visibility.reach.scopes, for_owner=call.caller.is_owner, as_of=network.visibility.as_of)
    numbers = [found.memory.n for found in searcher(call, False).search(query, wanted, _SEED_MEMORIES).found]
    named = network.resolver.named_in(numbers)
    return list(dict.fromkeys(entity for n in numbers for entity in named[n]))


@contextmanager
def _renaming(call: Call) -> Iterator[EntityResolver]:
    catch_up(call.vault)
    with call.vault.database.write() as connection:
        yield EntityResolver(Visibility(connection, call.caller.reach, call.now))
    call.vault.announce()


@handles(AddAlias)
def add_alias(call: Call, request: AddAlias) -> Entity:
    if screened(request.alias) != request.alias:
        raise InvalidInput("That alias looks like a key or password.", "Give a name instead.")
    with _renaming(call) as resolver:
        entity = _named(resolver, request.name)
        join_names(resolver, entity, request.alias)
        return entity_view(_named(EntityResolver(resolver.visibility), entity.name))


@handles(RemoveAlias)
def remove_alias(call: Call, request: RemoveAlias) -> Entity:
    with _renaming(call) as resolver:
        entity, key = _named(resolver, request.name), key_of(request.alias)
        if key == entity.key:  # the two were given the other way round
            key = key_of(request.name)
        if key == entity.key or key not in entity.keys:
            aliases = f"Its aliases are {', '.join(entity.aliases)}." if entity.aliases else "It has no aliases."
            raise NotFound(
                Phrase("{alias!r} is not an alias of {name}.", alias=request.alias, name=entity.name), aliases
            )
        separate_names(resolver, entity, key)
        return entity_view(_named(EntityResolver(resolver.visibility), entity.name))
