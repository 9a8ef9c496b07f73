"""An agent's working memory: references, constraints, evidence and a diary."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from remory.operations.base import Access, Operation, Result, Written
from remory.operations.fields import AgentName, Id, Kind, Label, Moment, Offset, RequiredQuery, Scope, Text, Word
from remory.operations.hooks import ToolEvent
from remory.operations.memories import Filters, MemoryPage, Screened

Limit = Annotated[int, Field(ge=1, le=1000)]
LineNumber = Annotated[int, Field(ge=1, le=1_000_000_000)]


class Reference(Result):
    id: str
    ref: str = Field(description="[REF:id], to keep in place of the text")
    title: str
    scope: str
    origin: str
    time: datetime
    expires: datetime
    characters: int
    lines: int
    task: str | None = None


class Offloaded(Reference, Screened):
    pass


class Offload(Operation[Offloaded], name="offload", access=Access.WRITE):
    """Put a large text that you may need again, such as a log, out of your context. Keep the [REF:id] that you get,
    and read parts of it with fetch. It is no memory: no search finds it, and it expires."""

    text: Text
    title: Word | None = Field(None, description="What it is; its first line by default")
    task: Word | None = Field(None, description="Any name that groups the references of one piece of work")
    follows: Annotated[list[Id], Field(max_length=20)] | None = Field(
        None, description="The references that it builds on; by default the task's last"
    )
    scope: Scope | None = None
    expires: Moment | None = Field(None, description="ISO 8601; in 7 days by default")


class Fetched(Reference):
    text: str
    first_line: int
    last_line: int
    next_offset: int | None = Field(None, description="The `offset` to go on from, if the range has more")


class Fetch(Operation[Fetched], name="fetch", access=Access.READ):
    """Read an offloaded text, or a range of its lines or characters."""

    id: Id = Field(description="The id, or the whole [REF:id]")
    first_line: LineNumber = Field(1, description="The line to start at")
    last_line: LineNumber | None = Field(None, description="The line to end with")
    offset: Offset = Field(0, description="The character to start at, counted from 0 in the whole text")
    max_characters: Annotated[int, Field(ge=1, le=2_000_000)] = Field(8000, description="The most text to return")


class ReferencePage(Result):
    references: list[Reference]
    total: int


class References(Operation[ReferencePage], name="references", access=Access.READ):
    """List the offloaded texts, newest first."""

    task: Word | None = Field(None, description="Only this task's")
    scope: Scope | None = None
    limit: Limit = 50
    offset: Offset = 0


class Diagram(Result):
    mermaid: str
    references: int
    truncated: bool = Field(False, description="Only the latest are drawn")


class TaskDiagram(Operation[Diagram], name="task_diagram", access=Access.READ):
    """Draw a task's references, and what builds on what, as a Mermaid flowchart."""

    task: Word
    scope: Scope | None = None


class Destroyed(Written):
    erased: int


class EraseReferences(Operation[Destroyed], name="erase_references"):
    """Destroy an offloaded text, or all of a task's, for good."""

    id: Id | None = Field(None, description="The id, or the whole [REF:id]")
    task: Word | None = Field(None, description="All of this task's")


class DiaryEntry(Result):
    id: str
    agent: str
    origin: str = Field(description="Who wrote it: that agent, or the owner")
    time: datetime
    text: str
    topic: str | None = None


class DiaryWritten(Screened):
    id: str
    agent: str


class WriteDiary(Operation[DiaryWritten], name="write_diary", access=Access.WRITE):
    """Write in your own diary: what you tried, learnt or mean to do next. Only you and the user can read it, and no
    recall or context holds it. Use remember for what other agents should know."""

    text: Text
    topic: Word | None = None
    agent: AgentName | None = Field(None, description="Whose diary; an agent has only its own")


class DiaryPage(Result):
    entries: list[DiaryEntry]
    total: int
    notice: str | None = None


class ReadDiary(Operation[DiaryPage], name="read_diary", access=Access.READ):
    """Read your own diary, newest first, or search it by meaning and keyword."""

    query: RequiredQuery | None = Field(None, description="Only the entries that match, best first")
    topic: Word | None = None
    agent: AgentName | None = Field(None, description="Whose diary; an agent has only its own")
    limit: Limit = 20
    offset: Offset = 0


class EraseDiary(Operation[Destroyed], name="erase_diary"):
    """Destroy an entry of an agent's diary, or its whole diary, for good."""

    id: Id | None = Field(None, description="This entry")
    agent: AgentName | None = Field(None, description="This agent's whole diary")


def _pattern(pattern: str) -> str:
    if not pattern.strip("| \t\r\n"):
        raise ValueError("it is empty")
    return pattern


Pattern = Annotated[Label, AfterValidator(_pattern)]


class Constraint(Result):
    id: str = Field(description="Of the memory that holds it; forget lifts the constraint")
    text: str
    scope: str
    origin: str
    files: str | None = None
    tool: str | None = None
    command: str | None = None
    unless_after: str | None = None
    reads: bool = False


class Constrained(Screened):
    id: str
    scope: str
    status: Literal["created", "duplicate"]


class Constrain(Operation[Constrained], name="constrain", access=Access.WRITE):
    """Store a rule about files or tool calls, so that any agent is warned when it is about to break it. Nothing is
    ever blocked. A call must meet each of `files`, `tool` and `command` that you give. Patterns take * and ?, and |
    between alternatives. forget lifts the rule."""

    text: Text = Field(description="The rule and its reason, as the warning should put it")
    files: Pattern | None = Field(None, description="Files not to change, such as migrations/** or *.lock")
    tool: Pattern | None = Field(None, description="A tool not to use, such as WebFetch")
    command: Pattern | None = Field(None, description="Words of a command not to run, such as git push --force")
    unless_after: Pattern | None = Field(None, description="It is fine once this command has run since the last edit")
    reads: bool = Field(False, description="Reading `files` counts too")
    scope: Scope | None = None
    expires: Moment | None = None


class ConstraintList(Result):
    constraints: list[Constraint]


class Constraints(Operation[ConstraintList], name="constraints", access=Access.READ):
    """List the constraints on files and tool calls."""

    scope: Scope | None = None


class Violation(Result):
    constraint: Constraint
    event: ToolEvent | None = Field(None, description="Absent for a call that was only asked about")


class Checked(Result):
    violations: list[Violation] = Field(description="Newest first")
    total: int
    events: int = Field(description="How many logged events were looked at")


class CheckConstraints(Operation[Checked], name="check_constraints", access=Access.READ):
    """Find the logged tool calls that broke a constraint. With `file`, `command` or `tool`, ask instead whether that
    call would break one."""

    file: Annotated[str, Field(min_length=1, max_length=4096)] | None = Field(
        None, description="The name of a file that you mean to change; it is not opened"
    )
    command: Annotated[str, Field(min_length=1, max_length=50_000)] | None = Field(
        None, description="A command that you mean to run"
    )
    tool: Word | None = Field(None, description="A tool that you mean to use")
    conversation: Word | None = Field(None, description="Only this conversation's events")
    scope: Scope | None = Field(None, description="Instead of the current project")
    limit: Limit = 50


class Testimony(Result):
    text: str = Field(description="Word for word")
    id: str = Field(description="Of the memory that it is from")
    start: int = Field(description="Its first character's place in that memory's text")
    kind: Kind
    time: datetime
    score: float = Field(description="Of its memory, as recall gives it")
    scope: str
    truncated: bool = False
    disputed: bool = False
    title: str | None = None
    path: str | None = None
    conversation: str | None = None
    speaker: str | None = None
    source_id: str | None = None


class Gathered(Result):
    evidence: list[Testimony]
    tokens: int = Field(description="Estimated, with 12 for each sentence's source")
    truncated: bool = Field(False, description="The budget left something out")
    notice: str | None = None


class Evidence(Operation[Gathered], Filters, name="evidence", access=Access.READ):
    """Get just the sentences that bear on a question, word for word and with their sources, to cite or to check a
    claim. What assistants said and what Remory concluded are no evidence."""

    query: RequiredQuery
    max_tokens: Annotated[int, Field(ge=30, le=100_000)] = 500
    deep: bool = Field(False, description="Slower, more exact")


class AnchorTimeline(Operation[MemoryPage], name="anchor_timeline", access=Access.READ):
    """Read the history of something outside Remory, such as a ticket: the memories anchored to its id, oldest first,
    with those that have since been replaced or have expired."""

    anchor: Word
    scope: Scope | None = None
    limit: Limit = 100
    offset: Offset = 0
