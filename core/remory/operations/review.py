"""Questions for the owner, and their answers."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Access, Operation, Result
from remory.operations.fields import Id, Scope, Text, Word
from remory.operations.memories import KeepSecrets, Memory, Screened

QuestionKind = Literal[
    "conflict",
    "merge",
    "weak",
    "fading",
    "gap",
    "insight",
    "distillation",
    "summary",
    "procedure",
    "keywords",
    "outdated",
    "rule",
    "preference",
    "task",
    "useful",
    "unused",
    "approval",
    "proposal",
]


class Wording(Result):
    id: str | None = Field(None, description="Absent for a memory that does not exist yet")
    text: str
    keywords: list[str] = Field(default=[])


class Consequence(Result):
    action: str = Field(description="create, edit, reaffirm, supersede, archive, merge, link or configure")
    before: list[Wording]
    after: list[Wording] = Field(description="What is active afterwards")


class Choice(Result):
    id: str
    label: str
    needs_text: bool = False
    effects: list[Consequence] = Field(default=[], description="With `detail`")


class Question(Result):
    id: str
    kind: QuestionKind
    question: str = Field(description="In the owner's language")
    memory_ids: list[str] = Field(description="Of a conflict or a merge, oldest first")
    options: list[Choice]
    scope: str
    created: datetime
    status: Literal["pending", "answered", "withdrawn"] = "pending"
    reason: str | None = Field(None, description="What raised it")
    tool_calls: list[str] = Field([], description="The logged commands that a proposal rests on, a line to a day")
    agent: str | None = Field(None, description="Who asks for an approval, or makes a proposal")
    proposes: str | None = Field(None, description="A proposal's kind, as in propose")
    dream: str | None = Field(None, description="The batch of the dream that proposed it")
    snoozed_until: datetime | None = None
    answer: str | None = Field(None, description="The option chosen, or `corrected`")
    batch: str | None = Field(None, description="Undoing it takes the answer back")
    memories: list[Memory] = Field(default=[], description="With `detail`")


class Questions(Result):
    items: list[Question]
    total: int
    held: int = Field(0, description="Snoozed or over the cap, and so not in `total`")


class Review(Operation[Questions], name="review", access=Access.READ):
    """List Remory's open questions for the user, most urgent first, such as which of two `disputed` memories is true.
    Put one to the user when it bears on your task."""

    limit: Annotated[int, Field(ge=1, le=1000)] = 20
    kind: QuestionKind | None = None
    scope: Scope | None = None
    id: Id | None = Field(None, description="Only this question")
    held: bool = Field(False, description="Include snoozed and overflow")
    detail: bool = Field(False, description="Add the memories, and each option's effects")


class Answered(Screened):
    option: str = Field(description="As it was understood: an option's id, or `corrected`")
    created: list[str] = Field(default=[], description="The ids of the memories that it made")


class Answer(Operation[Answered], name="answer", access=Access.WRITE, destructive=True):
    """Pass on the user's answer to a question from review; never guess it. Give an `option` id, or `text` if none is
    right."""

    id: Id
    option: Word | None = None
    text: Text | None = Field(
        None, description="The right statement, in full: it is stored in place of those in question"
    )
    keep_secrets: KeepSecrets = False


class PutOff(Result):
    id: str
    snoozed_until: datetime | None = None


class Skip(Operation[PutOff], name="skip"):
    """Move a question to the end of the list."""

    id: Id


class Snooze(Operation[PutOff], name="snooze"):
    """Hide a question for a while. The two sides of a conflict stay marked as disputed."""

    id: Id
    days: Annotated[float, Field(ge=0, le=3650)] = Field(7, description="0 shows it again")
