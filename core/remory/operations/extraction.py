"""What has been drawn from a memory."""

from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Access, Operation, Result
from remory.operations.fields import Id, MemoryStatus, Offset, Scope, Word
from remory.operations.memories import Glimpse, Memory


class Derived(Result):
    value: str | float
    quote: str = Field(description="The words of the memory that support it")
    by: Literal["rules", "model"]


class DerivedEntity(Result):
    name: str
    kind: str


class DerivedClaim(Result):
    subject: str
    name: str = Field(description="The relation or attribute")
    value: str
    quote: str


class Cited(Glimpse):
    status: MemoryStatus
    quote: str


class Extraction(Result):
    id: str
    title: Derived | None = None
    topic: Derived | None = None
    importance: Derived | None = None
    gist: Derived | None = None
    keywords: list[Derived] = Field(default=[])
    questions: list[Derived] = Field(default=[])
    entities: list[DerivedEntity] = Field(default=[])
    relations: list[DerivedClaim] = Field(default=[])
    states: list[DerivedClaim] = Field(default=[])
    facts: list[Cited] = Field(default=[], description="The memories lifted from this message")
    sources: list[Cited] = Field(default=[], description="The latest messages that state this fact")
    awaits_model: bool = Field(False, description="A chat model is in use, and has yet to read it")


class Extracted(Operation[Extraction], name="extracted", access=Access.READ):
    """See what was drawn from a memory, each with its quote: title, topic, keywords, entities, and the facts lifted
    from a message or the messages behind a fact."""

    id: Id


class Topic(Result):
    name: str
    memories: int
    derived: int = Field(description="How many of them extraction filed there")


class Filed(Glimpse):
    title: str | None = None
    derived: bool = False


class TopicList(Result):
    topics: list[Topic]
    memories: list[Filed] = Field(default=[], description="Of the topic asked for, last stored first")


class Topics(Operation[TopicList], name="topics", access=Access.READ):
    """Browse by topic: the topics, largest first, or one topic's memories. A memory that was given no topic counts
    under the one that extraction found."""

    topic: Word | None = None
    scope: Scope | None = None
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    offset: Offset = 0


class Lesson(Result):
    memory: Memory
    unsure: bool = Field(description="It stays out of briefs until it is said again, or its `confidence` is raised")
    heard_in: str | None = Field(None, description="The source of the conversation that it was taken from")


class Lessons(Result):
    lessons: list[Lesson]


class Learned(Operation[Lessons], name="learned"):
    """List what Remory took from conversations and what agents chose to remember, latest first."""

    limit: Annotated[int, Field(ge=1, le=1000)] = 20


class Requeued(Result):
    queued: int


class ExtractAgain(Operation[Requeued], name="extract_again"):
    """Read memories again, as after choosing a chat model or changing a prompt. No fact is made twice, and none
    that was forgotten or erased comes back."""

    id: Id | None = Field(None, description="Only this memory")
    wait: bool = Field(False, description="Return when the work is done")
