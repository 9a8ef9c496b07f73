"""Writing and reading memories."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Access, Arguments, Operation, Result, Written
from remory.operations.fields import (
    Id,
    Kind,
    Label,
    MemoryStatus,
    Moment,
    MomentOrBlank,
    Offset,
    Priority,
    Scope,
    Share,
    Text,
    Word,
    Words,
)


class Memory(Result):
    id: str
    kind: Kind
    text: str
    status: MemoryStatus
    scope: str
    time: datetime = Field(description="When it happened")
    created: datetime
    updated: datetime
    importance: float
    confidence: float
    priority: int
    occurrences: int
    origin: str = Field(description="`owner`, `agent:NAME`, or what stored it by itself, such as `capture`")
    truncated: bool = False
    disputed: bool = Field(False, description="Another memory contradicts it, and `review` has the question")
    reason: (
        Literal[
            "forgotten",
            "undone",
            "expired",
            "replaced",
            "merged",
            "pruned",
            "rolled_back",
            "deleted",
            "done",
            "dropped",
        ]
        | None
    ) = Field(None, description="Why it is not active; `rolled_back` and `deleted` are the doing of its source")
    superseded_by: str | None = None
    title: str | None = None
    topic: str | None = None
    tags: list[str] = Field(default=[])
    path: str | None = None
    keywords: list[str] = Field(default=[])
    cue: str | None = None
    anchor: str | None = None
    expires: datetime | None = None
    source: str | None = None
    conversation: str | None = None
    role: str | None = None
    speaker: str | None = None
    source_id: str | None = None


class Attributes(Arguments):
    kind: Kind | None = None
    scope: Scope | None = Field(None, description="global, project (the current one), project:NAME or agent:NAME")
    title: Label | None = None
    topic: Label | None = None
    tags: Words | None = None
    path: Label | None = Field(None, description="Stable key such as deploy/steps, unique in its scope")
    keywords: Words | None = Field(None, description="Other terms that should find it")
    cue: Label | None = Field(None, description="When to recall it")
    anchor: Label | None = Field(None, description="Id of a ticket or task")
    importance: Share | None = None
    confidence: Share | None = None
    priority: Priority | None = Field(None, description="0 and 1 pin it into every context; default 2")
    time: Moment | None = Field(None, description="When it happened, ISO 8601")
    expires: MomentOrBlank | None = Field(None, description="ISO 8601")


KeepSecrets = Annotated[
    bool,
    Field(
        description="Store it in the scope private, as any secret that Remory notices; only the owner may",
        json_schema_extra={"x-owner-only": True},
    ),
]

Peek = Annotated[
    bool,
    Field(
        description="Only look: log nothing and strengthen nothing; only the owner may",
        json_schema_extra={"x-owner-only": True},
    ),
]


class Screened(Written):
    masked: list[str] = Field(
        default=[],
        description="The kinds of secret that were replaced by a marker, and "
        "`private-span` or `unclosed-private-span` if one was left out",
    )
    made_private: bool = Field(False, description="It holds a secret of the owner's, so it went whole to `private`")


class Advised(Screened):
    warnings: list[str] = Field(default=[], description="It is stored, but could be filed better")


class Remembered(Advised):
    id: str
    status: Literal["created", "duplicate", "updated"]
    scope: str
    superseded: str | None = None
    expired: bool = Field(False, description="Its `expires` has passed already, so no recall will give it")


class Remember(Operation[Remembered], Attributes, name="remember", access=Access.WRITE, urgent=True):
    """Store something that will matter in a later conversation: a preference, a decision and its reason, a fact, a
    procedure, a fix. Write one self-contained statement, in the user's language, without secrets. When a fact has
    changed, pass the old memory's id as `replaces`. An existing `path` is updated. The scope defaults to the current
    project, and to global for a preference about the user rather than the project."""

    text: Text
    replaces: Id | None = None
    dedup: bool = Field(True, description="false stores a repeated text again")
    keep_secrets: KeepSecrets = False


class Message(Arguments):
    id: Word
    conversation: Word
    role: Word
    speaker: Label | None = None
    time: Moment | None = None
    text: Text


class MessagesAdded(Screened):
    added: int
    updated: int
    skipped: int = Field(description="Already stored, forgotten or erased")


class AddMessages(Operation[MessagesAdded], name="add_messages", access=Access.WRITE, urgent=True):
    """Store the turns of conversations word for word. A turn is identified by source, conversation and id: sent again
    it is skipped, or updated if its text has changed."""

    messages: Annotated[list[Message], Field(max_length=1000)]
    source: Word | None = Field(None, description="Where they come from; the caller by default")
    scope: Scope | None = None


class Get(Operation[Memory], name="get", access=Access.READ):
    """Read one memory whole, by its id or the first 4 or more characters of it. Use it when a recalled result is
    `truncated`."""

    id: Id
    peek: Peek = False


class Filters(Arguments):
    scope: Scope | None = None
    kind: Kind | None = None
    topic: Word | None = None
    tag: Word | None = None
    anchor: Word | None = None
    conversation: Word | None = None
    since: Word | None = Field(None, description="ISO 8601, or words such as last week, March, 上周")
    until: Word | None = None


class MemoryPage(Result):
    memories: list[Memory]
    total: int


class Listing(Filters):
    ids: Annotated[list[Id], Field(max_length=1000)] | None = Field(None, description="Only these, by whole id")
    path: Word | None = Field(None, description="This path and those below it")
    title: Label | None = Field(None, description="Only those with this whole title")
    pinned: bool = Field(False, description="Only those with priority 0 or 1")
    derived: bool = Field(False, description="`topic` may also be the one that extraction found")
    order: Literal["stored", "newest", "oldest", "importance"] = "stored"
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    offset: Offset = 0
    max_characters: Annotated[int, Field(ge=1)] | None = Field(None, description="Cut each text to this length")


class ListMemories(Operation[MemoryPage], Listing, name="list", access=Access.READ):
    """Page through memories, by default the active ones, last stored first. To search, use recall."""

    status: MemoryStatus | Literal["any"] = "active"


class Changed(Advised):
    id: str
    status: MemoryStatus
    unchanged: bool = Field(False, description="It was so already, and there is nothing to undo")


class Update(Operation[Changed], Attributes, name="update", access=Access.WRITE, urgent=True, destructive=True):
    """Correct a memory in place; the earlier version is kept. Give only what changes; an empty string clears a field.
    For a fact that was true and has since changed, use remember with `replaces`."""

    id: Id
    text: Text | None = None
    keep_secrets: KeepSecrets = False


class Forget(Operation[Changed], name="forget", access=Access.WRITE, destructive=True):
    """Take a memory out of every recall, when it is wrong or the user asks you to forget it. The owner can bring it
    back."""

    id: Id


class BringBack(Operation[Changed], name="bring_back"):
    """Make a forgotten, expired or superseded memory active again."""

    id: Id


class Glimpse(Result):
    id: str
    kind: Kind
    text: str = Field(description="The start of the text")


class Erased(Result):
    batch: str | None = Field(None, description="Absent from a preview")
    memories: list[Glimpse] = Field(description="This memory, those merged into it, and all derived from them")
    sources: list[Glimpse] = Field(description="What it was derived from, which stays unless `sources` is true")
    versions: int
    links: int


class Erase(Operation[Erased], name="erase"):
    """Destroy a memory for good, with its versions, links, index entries, log entries and all that was derived from
    it. Nothing brings it back."""

    id: Id
    preview: bool = Field(False, description="Only list what would go")
    sources: bool = Field(False, description="Also erase what it was derived from")
    whole: bool = Field(False, description="Erase all of the file or conversation that it is a part of")


class Merged(Screened):
    id: str
    merged: list[str]


class Merge(Operation[Merged], name="merge", access=Access.WRITE, destructive=True):
    """Join memories of one scope into a new one that supersedes them and takes over their tags and links. Without
    `text` it holds each distinct text, so nothing is lost."""

    ids: Annotated[list[Id], Field(min_length=2, max_length=50)]
    text: Text | None = None
    keep_secrets: KeepSecrets = False
