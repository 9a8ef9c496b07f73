"""Searching, the context block, and the log of who read what."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Access, Explained, Operation, Result
from remory.operations.fields import AgentName, Id, Kind, MemoryStatus, Offset, Query, RequiredQuery, Scope, Word
from remory.operations.memories import Filters, Peek


class Hit(Result):
    id: str
    text: str
    kind: Kind
    time: datetime
    score: float = Field(description="0 to 1: how likely it is to bear on the query")
    scope: str
    truncated: bool = False
    disputed: bool = Field(False, description="Another memory contradicts it, and `review` has the question")
    stale: Literal["outdated", "corrected", "forgotten"] | None = Field(
        None, description="What became of a note from this message: do not rely on it"
    )
    status: MemoryStatus = "active"
    title: str | None = None
    path: str | None = None
    conversation: str | None = None
    role: str | None = None
    speaker: str | None = None
    source_id: str | None = None
    explain: dict[str, float] | None = Field(None, description="Each signal's part in the rank")
    matched: list[str] = Field(default=[], description="With `explain`: its words that the query's words match")


class Recalled(Explained):
    results: list[Hit]
    notice: str | None = Field(None, description="Why this search was weaker than it could be")


class Recall(Operation[Recalled], Filters, name="recall", access=Access.READ, urgent=True):
    """Search the user's memories and past conversations by meaning and keyword, in any language. Use it before you
    answer about earlier work, preferences, people or decisions, and before you ask the user something they may have
    told an agent already. Ask in a plain sentence; names and dates in it count. Every scope is searched unless you
    filter. A `score` of 0.5 or more is probably relevant."""

    query: RequiredQuery
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    deep: bool = Field(False, description="Slower, more exact")
    as_of: Word | None = Field(None, description="Search what held at that time")
    archived: bool = Field(False, description="Include forgotten and superseded")
    max_tokens: Annotated[int, Field(ge=20, le=1_000_000)] | None = Field(None, description="For all texts together")
    explain: bool = False
    path: Word | None = Field(None, description="At or below it")
    peek: Peek = False


class ContextBlock(Result):
    text: str
    related: list[str] = Field(description="Ids included because of the query")
    tokens: int = Field(description="Estimated")
    notice: str | None = None


class Context(Operation[ContextBlock], name="context", access=Access.READ, urgent=True):
    """Get what to know before you start: who the user is, and the project's rules, decisions, facts and tasks.
    Call it once at the start of a conversation, with the user's request as `query` to add what is related to it."""

    query: Query | None = None
    max_tokens: Annotated[int, Field(ge=1, le=100_000)] | None = Field(None, description="Default 2500")
    deep: bool = Field(False, description="Add a wider search")
    scope: Scope | None = Field(None, description="Instead of the current project")
    client: AgentName | None = None


class BriefLine(Result):
    heading: str
    text: str
    id: str | None = Field(None, description="The memory that it shows")
    setting: str | None = Field(None, description="The setting that it shows")
    disputed: bool = False


class BriefText(Result):
    text: str
    lines: list[BriefLine] = Field(description="The entries of `text`, each with where it comes from")
    tokens: int = Field(description="Estimated")


class Brief(Operation[BriefText], name="brief"):
    """Show what an agent is told when a conversation starts. It is not logged as a read."""

    scope: Scope | None = Field(None, description="Instead of the current project")
    client: AgentName | None = Field(None, description="As this agent gets it, within its limits")
    max_tokens: Annotated[int, Field(ge=1, le=100_000)] | None = Field(None, description="Default: as a hook gives")


class LoggedResult(Result):
    id: str
    text: str = Field(description="The start of its present text")
    score: float | None = Field(None, description="Absent unless the query chose it")
    opened: bool


class LoggedRead(Result):
    time: datetime
    actor: str
    operation: str
    query: str | None = None
    scope: str | None = Field(None, description="The project that the reader worked in")
    results: list[LoggedResult]


class LoggedReads(Result):
    reads: list[LoggedRead]


class RecallLog(Operation[LoggedReads], name="recall_log"):
    """See who searched for what, what they were given, and which results they then opened. Newest first."""

    agent: AgentName | None = None
    only_agents: bool = Field(False, description="Leave out the owner's own reads")
    id: Id | None = Field(None, description="Only reads that returned this memory")
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    offset: Offset = 0
