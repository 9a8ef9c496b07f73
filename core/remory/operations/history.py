"""Reading the journal, and taking changes back."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from remory.operations.base import Access, Operation, Result, Written
from remory.operations.fields import Id, Offset, Word
from remory.operations.memories import Memory


class Batch(Result):
    batch: str
    time: datetime
    actor: str
    operation: str


class Version(Batch):
    changed: list[str] = Field(description="The fields that differ from the version before")
    memory: Memory


class Versions(Result):
    versions: list[Version]
    total: int


class History(Operation[Versions], name="history", access=Access.READ):
    """List the versions of a memory, newest first, with who made each and its batch."""

    id: Id
    limit: Annotated[int, Field(ge=1, le=200)] = 20
    offset: Offset = 0


class RecentBatch(Batch):
    changes: int
    memory_ids: list[str] = Field(description="The first few memories that it changed")
    text: str | None = Field(None, description="The start of the first of those, as it is now")
    undone: bool
    parent: str | None = Field(None, description="The dream that proposed it. A dream counts its children's changes")


class RecentBatches(Result):
    batches: list[RecentBatch]


class Changes(Operation[RecentBatches], name="changes", access=Access.READ):
    """List recent batches of changes, newest first, to find one to undo. An agent sees only its own."""

    actor: Word | None = Field(None, description="Only by this one, such as agent:codex; `agent:` is every agent")
    limit: Annotated[int, Field(ge=1, le=1000)] = 20
    offset: Offset = 0


class Undone(Written):
    reverted: int
    undid: Batch = Field(description="The batch that was taken back")


class Undo(Operation[Undone], name="undo", access=Access.WRITE, destructive=True):
    """Take back your last change, or the batch that a write returned. It stops, changing nothing, if that would
    overwrite a later edit. Undoing a dream takes back all that was approved of it, and withdraws the rest. An agent
    can undo only its own batches."""

    batch: Id | None = Field(None, description="By default your own latest that still stands")
