"""Agents, their tokens, and the projects that they work in."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, NamedTuple

from pydantic import Field

from remory.operations.base import Access, Operation, Result, Written
from remory.operations.fields import EVERY_PROJECT, AgentName, Scope

Scopes = Annotated[list[Scope], Field(max_length=100)]


class Sight(NamedTuple):
    """What an agent may see, in the terms in which the owner is asked."""

    projects: tuple[str, ...] | None = None
    """Their scopes, or None for all."""
    personal: bool = True
    """What is about the owner, and all else that belongs to no project."""

    @classmethod
    def of(cls, scopes: Sequence[str]) -> "Sight":
        projects = tuple(scope for scope in scopes if scope.startswith("project:"))
        return cls(None if not scopes or EVERY_PROJECT in scopes else projects, not scopes or "global" in scopes)

    def scopes_for(self, agent: str) -> list[str]:
        """Returns the scopes that give this sight. They include the agent's own, which holds its diary."""
        if self == Sight():
            return []
        projects = (EVERY_PROJECT,) if self.projects is None else self.projects
        return [*(["global"] if self.personal else []), *projects, f"agent:{agent}"]


class Agent(Result):
    name: str
    read_only: bool
    scopes: list[str] = Field(description="Empty for every scope")
    revoked: bool
    has_token: bool
    created: datetime


class AgentList(Result):
    agents: list[Agent]


class Agents(Operation[AgentList], name="agents"):
    """List the agents and what each may do."""


class AgentChanged(Written):
    agent: Agent


class IssuedToken(AgentChanged):
    token: str = Field(description="Shown only now")


class IssueToken(Operation[IssuedToken], name="issue_token"):
    """Give an agent a new token, which replaces its old one and lifts a revocation. Its limits stay unless given."""

    name: AgentName
    read_only: bool | None = None
    scopes: Scopes | None = Field(None, description="Empty for every scope; project:* is every project")


class LimitAgent(Operation[AgentChanged], name="limit_agent"):
    """Change what an agent may do, from its next call on."""

    name: AgentName
    read_only: bool | None = None
    scopes: Scopes | None = Field(None, description="Empty for every scope; project:* is every project")


class RevokeAgent(Operation[AgentChanged], name="revoke_agent"):
    """Shut an agent out: its token and the bridges that act as it stop working."""

    name: AgentName


class Project(Result):
    scope: str
    memories: int
    aliases: list[str] = Field(default=[], description="Git remotes and folders; for the owner")


class ProjectList(Result):
    projects: list[Project]


class Projects(Operation[ProjectList], name="projects", access=Access.READ):
    """List the projects and their scopes."""
