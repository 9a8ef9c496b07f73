"""The person's own agent dreams: it reads the material, and its proposals go to Review."""

from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Access, Arguments, Operation, Result
from remory.operations.fields import Id, Scope, Text

ProposedKind = Literal[
    "rule", "decision", "fact", "profile", "task", "procedure", "insight", "summary", "rewrite", "merge", "close"
]


class Proposed(Arguments):
    kind: ProposedKind
    text: Text
    sources: list[Id] = Field(default=[], max_length=100)
    replaces: list[Id] = Field(default=[], max_length=100)
    everywhere: bool = False


class Refused(Result):
    proposal: int = Field(description="Its place in the list, from 1")
    reason: str


class Filed(Result):
    proposal: int
    question: str = Field(description="The id of its question in Review")


class ProposalsTaken(Result):
    text: str = Field(description="The instructions and the material, or what to do next")
    filed: list[Filed] = Field(default=[])
    refused: list[Refused] = Field(default=[])


class Propose(Operation[ProposalsTaken], name="propose", access=Access.WRITE):
    """When the user asks you to dream, or to tidy their memory: call with no `proposals` for the material and
    instructions, then with them. The user approves each."""

    proposals: Annotated[list[Proposed], Field(max_length=50)] | None = None
    scope: Scope | None = Field(None, description="Another project")
