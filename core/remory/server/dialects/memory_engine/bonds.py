"""link, unlink and search_graph."""

from typing import Annotated

from pydantic import Field

from remory.errors import NotFound
from remory.operations.fields import Id, Label, Share, Word
from remory.operations.links import Edge
from remory.operations.memories import Memory
from remory.server.dialects.dialect import Caller, Json, tool
from remory.server.dialects.memory_engine.atoms import body_of, find, heading, id_of

_MOST_NODES, _DEEPEST = 500, 6


@tool("adds")
def link(
    caller: Caller, from_id: Id, to_id: Id, relation: Word = "related_to", strength: Share = 0.5, evidence: Label = ""
) -> Json:
    """Bond two atoms: is_a, part_of, depends_on, contradicts, refines, derived_from, detail_of or related_to."""
    caller.link(find(caller, from_id).id, find(caller, to_id).id, relation=relation, weight=strength, note=evidence)
    return {"status": "linked", "from": from_id, "to": to_id, "relation": relation}


@tool("changes")
def unlink(caller: Caller, from_id: Id, to_id: Id, relation: Word) -> Json:
    """Remove a bond."""
    try:
        dismissed = caller.unlink(find(caller, from_id).id, find(caller, to_id).id, relation=relation).dismissed
    except NotFound:
        return {"status": "not_found"}
    return {"status": "not_found" if dismissed else "unlinked"}


@tool("reads")
def search_graph(
    caller: Caller, atom_id: Id, depth: Annotated[int, Field(ge=1)] = 2, relation: Label | None = None
) -> Json:
    """Follow an atom's bonds, both ways."""
    memories, edges = _around(caller, find(caller, atom_id), min(depth, _DEEPEST), relation or None)
    return {
        "nodes": [heading(caller, each) | {"body": body_of(each), "tags": each.tags} for each in memories.values()],
        "edges": [_bond(caller, edge, memories) for edge in edges],
    }


def bonds_of(caller: Caller, memory: Memory) -> Json:
    memories, edges = _around(caller, memory, 1, None)
    return {
        "bonds_out": [_bond(caller, edge, memories, "from_id") for edge in edges if edge.from_id == memory.id],
        "bonds_in": [_bond(caller, edge, memories, "to_id") for edge in edges if edge.to_id == memory.id],
    }


def _around(caller: Caller, start: Memory, depth: int, relation: str | None) -> tuple[dict[str, Memory], list[Edge]]:
    """Only what stored links reach: a bond is something that somebody made, and mere likeness is none."""
    found = caller.graph(start.id, depth=depth, relation=relation, limit=_MOST_NODES)
    edges = [edge for edge in found.edges if not edge.automatic]
    reached = {start.id}
    for _ in range(depth):
        reached |= {end for edge in edges if reached & (ends := {edge.from_id, edge.to_id}) for end in ends}
    whole = caller.whole(reached)
    memories = {node.id: whole[node.id] for node in found.nodes if node.id in whole}
    return memories, [edge for edge in edges if edge.from_id in memories and edge.to_id in memories]


def _bond(caller: Caller, edge: Edge, memories: dict[str, Memory], without: str = "") -> Json:
    ends = {"from_id": edge.from_id, "to_id": edge.to_id}
    named = {end: id_of(caller, memories[id]) for end, id in ends.items() if end != without}
    return {**named, "relation": edge.relation, "strength": edge.weight, "evidence": edge.note or ""}
