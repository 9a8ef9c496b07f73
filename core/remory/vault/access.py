"""Who is calling, and what they may do."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from remory.errors import Forbidden
from remory.operations.base import Access
from remory.operations.fields import PRIVATE
from remory.store.reach import Reach, Sql

OWNER = "owner"


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Credentials:
    """What a request proved. With neither an agent's name nor an agent's token, it is the owner's."""

    agent: str | None = None
    token_digest: str | None = None
    directory: Path | None = None

    @property
    def is_owner(self) -> bool:
        return self.agent is None and self.token_digest is None


@dataclass(frozen=True)
class Caller:
    """The owner or an agent, with its rights."""

    agent: str | None = None
    read_only: bool = False
    scopes: tuple[str, ...] = ()
    """Empty for every scope."""

    @property
    def is_owner(self) -> bool:
        return self.agent is None

    @property
    def actor(self) -> str:
        return OWNER if self.agent is None else f"agent:{self.agent}"

    def require(self, operation: str, access: Access) -> None:
        if access is Access.OWNER and not self.is_owner:
            raise owner_only_error(operation)
        if access is Access.WRITE and self.read_only:
            raise Forbidden(
                "The agent {agent} is read-only, so it cannot call {operation}.",
                "The owner can change that with `remory agents limit`.",
                agent=self.agent,
                operation=operation,
            )

    @property
    def reach(self) -> Reach:
        return Reach(self.scopes, is_agents=not self.is_owner)

    def may_see(self, scope: str) -> bool:
        return self.reach.has_scope(scope)

    def require_scope(self, scope: str) -> None:
        if scope == PRIVATE and not self.is_owner:
            raise private_scope_error()
        if not self.may_see(scope):
            raise Forbidden(
                "The agent {agent} has no access to {scope}.",
                "Its scopes are {scopes}.",
                agent=self.agent,
                scope=scope,
                scopes=", ".join(self.scopes),
            )

    def visible(self, table: str = "memory") -> Sql:
        """SQL for the memories that the caller may see, and its parameters."""
        return self.reach.memory_sql(table)


def private_scope_error() -> Forbidden:
    return Forbidden("No agent can have access to the scope private.", "It is the owner's alone. Choose another scope.")


def owner_only_error(operation: str) -> Forbidden:
    return Forbidden(
        "Only the owner may call {operation}.",
        "Ask them to do it in Remory's window or command line.",
        operation=operation,
    )
