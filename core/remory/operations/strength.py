"""What is fading, and tidying it."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from remory.operations.base import Access, Operation, Result
from remory.operations.fields import Id, Kind, Offset, Scope, Share, Word
from remory.operations.memories import Filters, Glimpse


class Strength(Result):
    id: str
    strength: float = Field(description="1 when fresh or pinned, and exp(-days since `since` / `stability_days`) after")
    since: datetime = Field(description="When it was last stored, changed, recalled or rehearsed")
    stability_days: float
    uses: int = Field(description="The days on which it was recalled or rehearsed")
    fades: datetime | None = Field(None, description="When it falls under 0.2; absent if it is pinned")


class GetStrength(Operation[Strength], name="strength", access=Access.READ):
    """See where a memory stands on the forgetting curve. Looking does not strengthen it."""

    id: Id


class Rehearse(Operation[Strength], name="rehearse", access=Access.WRITE):
    """Strengthen a memory as a recall would: it is fresh again, and fades more slowly."""

    id: Id


class Weak(Glimpse):
    scope: str
    strength: float
    importance: float
    time: datetime


class WeakMemories(Result):
    memories: list[Weak]
    total: int


Derived = Annotated[bool, Field(description="`topic` may also be the one that extraction found")]


class Fading(Operation[WeakMemories], Filters, name="fading", access=Access.READ):
    """List the memories that have faded from want of use, weakest first. They are still recalled. Messages are listed
    only if `kind` or `conversation` asks for them."""

    derived: Derived = False
    below_strength: Share = Field(0.2, description="What counts as faded")
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    offset: Offset = 0


class Pruned(WeakMemories):
    batch: str | None = Field(None, description="Absent from a preview")


class Prune(Operation[Pruned], Filters, name="prune", access=Access.WRITE, destructive=True):
    """Archive the memories that meet every criterion given, weakest first, in one batch. Pinned memories are never
    pruned, nor messages unless `kind` or `conversation` asks for them. Without `apply` it only lists them."""

    derived: Derived = False
    below_strength: Share | None = Field(None, description="Only those that are weaker than this")
    below_importance: Share | None = Field(None, description="Only those that are less important than this")
    older_than_days: Annotated[float, Field(ge=0, le=100_000)] | None = Field(
        None, description="Only those whose `time` is longer ago"
    )
    limit: Annotated[int, Field(ge=1, le=10_000)] = Field(1000, description="The most to archive at once")
    apply: bool = Field(False, description="Archive them")


class Distillation(Result):
    id: str | None = Field(None, description="Absent from a preview")
    kind: Kind
    scope: str
    topic: str
    text: str
    sources: list[str]


class Distilled(Result):
    distillations: list[Distillation]
    batch: str | None = Field(None, description="Absent from a preview")


class Distil(Operation[Distilled], name="distil", access=Access.WRITE):
    """Condense a topic's short, ordinary memories into one note that cites them. They stay as they are, and are not
    distilled twice. Without `apply` it only shows the note."""

    topic: Word | None = Field(None, description="By default every topic, ten at most")
    derived: Derived = False
    scope: Scope | None = None
    apply: bool = Field(False, description="Store the notes")
