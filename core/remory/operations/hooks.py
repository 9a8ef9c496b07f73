"""Answering a client's hooks, and the log of what they report."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from remory.operations.base import Access, Operation, Result
from remory.operations.fields import Offset, Scope, Word

EventKind = Literal["call", "commit", "edit", "failure", "recovery", "step", "task", "todo"]


class HookAnswer(Result):
    output: dict[str, Any] | None = Field(None, description="What the hook prints; absent when there is nothing to add")


class Hook(Operation[HookAnswer], name="hook", access=Access.READ, urgent=True):
    """Answer one hook event of a client. `remory hook` calls this; an agent calls context instead."""

    client: Literal["claude-code", "codex", "gemini", "cursor", "pi", "opencode"]
    event: dict[str, Any] = Field(description="As the client sent it")


class ToolEvent(Result):
    time: datetime
    kind: EventKind
    subject: str = Field(description="The commit's subject, the file, the command or the task")
    detail: str | None = Field(None, description="The call's tool, the commit's hash, the error, or the task's number")
    client: str
    conversation: str
    scope: str


class ToolEvents(Result):
    events: list[ToolEvent]


class ListToolEvents(Operation[ToolEvents], name="tool_events", access=Access.READ):
    """Audit the tool calls, commits, edited files, failures and tasks that hooks reported lately. Newest first."""

    kind: EventKind | None = Field(None, description="Only this kind")
    scope: Scope | None = Field(None, description="Only this scope")
    conversation: Word | None = Field(None, description="Only this conversation")
    limit: Annotated[int, Field(ge=1, le=1000)] = 50
    offset: Offset = 0
