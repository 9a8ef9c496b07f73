"""The agents' programs on this machine, and Remory's entries in their settings."""

from typing import Annotated

from pydantic import Field

from remory.operations.agents import Scopes
from remory.operations.base import Explained, Operation, Result

ClientName = Annotated[str, Field(min_length=1, max_length=100, description="As `clients` names it")]


class ClientProblem(Explained):
    message: str
    hint: str
    is_fault: bool = Field(description="false for what may well be meant")
    is_mended_in_client: bool = Field(default=False, description="Connecting again does not mend it")


class Connection(Result):
    client: str = Field(description="Also the name of the agent that it acts as")
    title: str
    found: bool
    connected: bool
    transport: str | None = None
    allows_reading: bool | None = Field(
        default=None,
        description="Whether it may use the reading tools without asking; absent if `connect` cannot set that",
    )
    awaits_first_hook: bool = Field(default=False, description="None of its hooks has run since it was connected")
    files: list[str]
    problems: list[ClientProblem]


class Connections(Result):
    clients: list[Connection]


class Clients(Operation[Connections], name="clients"):
    """List the clients that Remory can connect: which are on this machine, and whether their connections are sound."""


class FileDiff(Result):
    path: str
    diff: str = Field(description="Of Remory's own entries, without secrets")


class ClientChanged(Result):
    client: str
    changed: bool = Field(description="In a preview, whether anything would")
    files: list[FileDiff]
    backups: list[str] = Field(default=[])
    next: list[str] = Field(default=[], description="What the owner must still do")


class Connect(Operation[ClientChanged], name="connect"):
    """Add Remory to a client's settings, or mend it there: the MCP server, and hooks where it has them. Each file is
    backed up. What is not given stays as it is."""

    client: ClientName
    http: bool | None = Field(None, description="Instead of stdio")
    read_only: bool | None = None
    scopes: Scopes | None = Field(None, description="Empty for every scope")
    allow_reading: bool | None = Field(
        None, description="Let the client use the reading tools without asking each time"
    )
    preview: bool = Field(False, description="Only show the change")


class Disconnect(Operation[ClientChanged], name="disconnect"):
    """Take Remory out of a client's settings, and revoke its agent. Its memories stay."""

    client: ClientName
    preview: bool = Field(False, description="Only show the change")
