"""Keeping a memory out of the context of one project."""

from pydantic import Field

from remory.operations.base import Operation, Result
from remory.operations.fields import Id, Scope
from remory.operations.memories import Glimpse


class Muted(Glimpse):
    scope: str = Field(description="The project in which it is not injected")


class MutedMemories(Result):
    mutes: list[Muted]


class Mute(Operation[MutedMemories], name="mute"):
    """Stop a memory being injected into the context of agents that work in one project. Recall still finds it."""

    id: Id
    scope: Scope = Field("project", description="The project; `global` stands for work outside any project")
    muted: bool = Field(True, description="false lets it in again")


class Mutes(Operation[MutedMemories], name="mutes"):
    """List the memories that are kept out of a project's context."""
