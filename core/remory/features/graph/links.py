"""The handlers of link, unlink and graph."""

from typing import Literal

from remory.errors import InvalidInput, NotFound
from remory.features.graph import related
from remory.features.graph.aliases import ResolvedEntity
from remory.features.graph.handlers import entity_view, fact_view, open_network
from remory.features.graph.network import Network
from remory.features.graph.worker import catch_up
from remory.features.memories.views import memory_preview
from remory.language.relations.attributes import attribute_named
from remory.operations.entities import Viewpoint
from remory.operations.fields import is_id_prefix
from remory.operations.links import Edge, Graph, Link, Linked, Neighbourhood, Node, Unlink, Unlinked
from remory.store.database import Connection, column
from remory.store.editing import find_link, links_of
from remory.store.kept_secrets import masked_arguments
from remory.store.records import LIVE, LinkRecord, MemoryRecord, as_json, memories_by_number
from remory.vault.call import Call
from remory.vault.feature import handles

_MOST_SEARCHES = 12
"""How many memories of one walk get their automatic links, each of which takes a scan of the vectors."""


@handles(Link)
def link(call: Call, request: Link) -> Linked:
    request, masked = masked_arguments(request)
    with call.change() as batch:
        source, target = (call.memory(batch.connection, id).n for id in (request.from_id, request.to_id))
        if source == target:
            raise InvalidInput("A memory cannot be linked to itself.", "Give two different ids.")
        blank = LinkRecord(0, source, target, request.relation)
        before = find_link(batch.connection, blank)
        after = before or blank
        if request.weight is not None:
            after = after._replace(weight=request.weight)
        if request.note is not None:
            after = after._replace(note=request.note or None)
        status: Literal["created", "updated", "unchanged"] = "created"
        if before is None:
            batch.insert(after)
        else:
            batch.update(before, after)
            status = "unchanged" if before == after else "updated"
    return Linked(batch=batch.id, status=status, masked=masked)


@handles(Unlink)
def unlink(call: Call, request: Unlink) -> Unlinked:
    catch_up(call.vault)
    with call.read() as connection:
        one, other = (call.memory(connection, id) for id in (request.from_id, request.to_id))
    is_automatic = request.relation in (None, related.RELATION) and any(
        each.memory == end.n
        for start, end in ((one, other), (other, one))
        for each in related.related_to(call.vault.index, start, call.now)
    )
    with call.change() as batch:
        ends = tuple(call.memory(batch.connection, id).n for id in (request.from_id, request.to_id))
        links = [each for each in links_of(batch.connection, {ends[0]}, request.relation) if each[1:3] == ends]
        if not (links or is_automatic):
            raise NotFound(
                "There is no such link from {from_id} to {to_id}.",
                "Links have a direction; graph shows those of a memory.",
                from_id=request.from_id,
                to_id=request.to_id,
            )
        for each in links:
            batch.delete(each)
        # Or an automatic link would take the place of the one that was removed.
        related.dismiss(batch.connection, *ends)
    return Unlinked(batch=batch.id, removed=len(links) or 1, dismissed=not links)


@handles(Graph)
def graph(call: Call, request: Graph) -> Neighbourhood:
    catch_up(call.vault)
    with open_network(call, Viewpoint()) as network:
        try:
            start = call.memory(network.visibility.connection, request.id)
        except NotFound:
            if entity := network.resolver.find(request.id):
                return _around_entity(network, entity, request)
            if is_id_prefix(request.id.lower().removeprefix("#")):
                raise
            raise NotFound(
                "{id!r} is neither a memory's id nor a name that a memory holds.",
                "recall searches every word, and gives the ids of memories.",
                id=request.id,
            ) from None
        return _around_memory(call, network.visibility.connection, start, request)


def _around_memory(call: Call, connection: Connection, start: MemoryRecord, request: Graph) -> Neighbourhood:
    depths, frontier, truncated = {start.n: 0}, [start.n], False
    automatic: dict[frozenset[int], LinkRecord] = {}
    searches = _MOST_SEARCHES if request.relation in (None, related.RELATION) else 0
    for depth in range(1, request.depth + 1):
        searched = memories_by_number(connection, frontier[:searches])
        searches -= len(searched)
        for n, memory in searched.items():
            for other, weight, reason in related.related_to(call.vault.index, memory, call.now):
                automatic.setdefault(frozenset((n, other)), LinkRecord(0, n, other, related.RELATION, weight, reason))
        links = [*links_of(connection, set(frontier), request.relation), *automatic.values()]
        ends = (end for each in links for end in each[1:3])
        reached = _walkable(call, connection, [n for n in dict.fromkeys(ends) if n not in depths])
        frontier = reached[: request.limit - len(depths)]
        truncated |= len(frontier) < len(reached)
        depths |= dict.fromkeys(frontier, depth)
    memories = memories_by_number(connection, depths)
    links = [*links_of(connection, set(depths), request.relation), *automatic.values()]
    return Neighbourhood(
        nodes=[Node(depth=depth, **dict(memory_preview(memories[n]))) for n, depth in depths.items()],
        edges=[_edge(each, memories) for each in links if each.source in depths and each.target in depths],
        truncated=truncated,
    )


def _edge(link: LinkRecord, memories: dict[int, MemoryRecord]) -> Edge:
    return Edge(
        from_id=memories[link.source].id,
        to_id=memories[link.target].id,
        relation=link.relation,
        weight=link.weight,
        note=link.note,
        automatic=not link.n,
    )


def _around_entity(network: Network, entity: ResolvedEntity, request: Graph) -> Neighbourhood:
    attribute = attribute_named(request.relation) if request.relation else None
    own = [span for span in network.touching(entity) if attribute in (None, span.source.attribute)]
    own.sort(key=lambda span: (not network.is_current(span), span.subject != entity.key, -span.time))
    around = network.around(entity, request.depth, request.limit, attribute, past=False)
    spans = list(dict.fromkeys([*own, *around.spans]))
    numbers = network.resolver.memories(entity, request.limit + 1)
    memories = memories_by_number(network.visibility.connection, numbers[: request.limit])
    return Neighbourhood(
        entity=entity_view(entity),
        facts=[fact_view(network, span) for span in spans[: request.limit]],
        nodes=[Node(depth=1, **dict(memory_preview(memories[n]))) for n in numbers[: request.limit]],
        edges=[
            _edge(each, memories)
            for each in links_of(network.visibility.connection, set(memories), request.relation)
            if each.source in memories and each.target in memories
        ],
        truncated=max(len(spans), len(numbers)) > request.limit,
    )


def _walkable(call: Call, connection: Connection, numbers: list[int]) -> list[int]:
    """Returns the memories that a walk may show and pass through: live, and in the caller's scopes."""
    visible, scopes = call.caller.visible()
    sql = f"SELECT n FROM json_each(?) CROSS JOIN memory ON n = value WHERE {LIVE} AND {visible} ORDER BY key"
    return column(connection, sql, as_json(numbers), call.now, *scopes)
