"""Typed, weighted links between memories."""

from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Access, Operation, Result, Written
from remory.operations.entities import Entity, Fact
from remory.operations.fields import Id, Label, Share, Word
from remory.operations.memories import Glimpse, Screened


class Linked(Screened):
    status: Literal["created", "updated", "unchanged"]


class Link(Operation[Linked], name="link", access=Access.WRITE):
    """Record how two memories relate, so that graph finds one from the other."""

    from_id: Id
    to_id: Id
    relation: Word = Field("related_to", description="Such as depends_on, part_of, refines, contradicts")
    weight: Share | None = None
    note: Label | None = None


class Unlinked(Written):
    removed: int
    dismissed: bool = Field(False, description="It was an automatic link, which undo does not bring back")


class Unlink(Operation[Unlinked], name="unlink", access=Access.WRITE, destructive=True):
    """Remove the links from one memory to another: all of them, or those of one relation. An automatic link is
    dismissed for good."""

    from_id: Id
    to_id: Id
    relation: Word | None = None


class Node(Glimpse):
    depth: int


class Edge(Result):
    from_id: str
    to_id: str
    relation: str
    weight: float
    note: str | None = None
    automatic: bool = False


class Neighbourhood(Result):
    nodes: list[Node]
    edges: list[Edge]
    truncated: bool = False
    entity: Entity | None = Field(None, description="If a name was given; `nodes` are then the memories that name it")
    facts: list[Fact] = Field(default=[], description="That entity's, past and current, and those of its neighbours")


class Graph(Operation[Neighbourhood], name="graph", access=Access.READ):
    """Follow links from a memory, both ways, to see what it depends on or belongs with. Given a name, show that
    entity's current and past facts."""

    id: Id = Field(description="A memory's id, or the name of a person, team, project, place or tool")
    depth: Annotated[int, Field(ge=1, le=6)] = 1
    relation: Word | None = None
    limit: Annotated[int, Field(ge=1, le=500)] = 50
