"""The vault as a whole: its keys, its lock and its figures."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from remory.operations.base import Access, Explained, Operation, Result
from remory.operations.fields import Scope, Secret

NewPassphrase = Annotated[str, Field(min_length=8, max_length=1000)]


class EngineState(Explained):
    state: Literal["new", "locked", "open"]
    version: str
    locked_by_owner: bool
    has_passphrase: bool
    code: str | None = Field(None, description="The error code of `problem`")
    problem: str | None = Field(None, description="Why the vault is not open")
    hint: str | None = None


class State(Operation[EngineState], name="state"):
    """Say whether the vault is new, locked or open, and why. Works while locked."""


class CreateVault(Operation[EngineState], name="create_vault"):
    """Create the vault, with its key in the OS keyring or, given a passphrase, under that instead."""

    passphrase: NewPassphrase | None = None


class Unlock(Operation[EngineState], name="unlock"):
    """Open the vault with the keyring, or with `secret`: the passphrase or the recovery key. The recovery key also
    puts the key back into the keyring of a vault that uses one."""

    secret: Secret | None = None


class Lock(Operation[EngineState], name="lock"):
    """Close the vault until the owner unlocks it, across restarts too."""


class SetPassphrase(Operation[EngineState], name="set_passphrase"):
    """Set or change the passphrase that opens the vault."""

    passphrase: NewPassphrase


class RecoveryKey(Result):
    recovery_key: str
    saved: bool


class ShowRecoveryKey(Operation[RecoveryKey], name="recovery_key"):
    """Show the recovery key, which opens the vault when the keyring and passphrase are lost."""

    saved: bool = Field(False, description="true records that it has been saved, which ends the reminders")


class Stopping(Result):
    pid: int


class Shutdown(Operation[Stopping], name="shutdown"):
    """Stop the engine."""


class Notice(Explained):
    code: str = Field(description="Such as recovery_key, no_embedder, embedder_failing, failed_jobs, port")
    message: str
    hint: str


class VaultStatus(Result):
    memories: int = Field(description="Active, of every kind")
    pending_jobs: int = Field(description="Running, or able to run now")
    failed_jobs: int
    questions: int = Field(description="Waiting in `review`")
    embedder: str | None
    reranker: str | None
    chat_model: str | None = Field(None, description="For the owner: the one that is chosen")
    chat_host: str | None = Field(None, description="For the owner: where it is, if not on this machine")
    project: str | None = Field(None, description="The caller's project")
    notices: list[Notice]


class Status(Operation[VaultStatus], name="status", access=Access.READ):
    """Count the memories and the background work that remains, and say what needs attention."""


class Statistics(Result):
    by_status: dict[str, int]
    by_kind: dict[str, int]
    by_scope: dict[str, int]
    top_topics: dict[str, int]
    top_tags: dict[str, int]
    conversations: int
    links: int
    embedded: int
    mean_importance: float
    uncertain: int = Field(description="With a confidence under 0.4")
    oldest: datetime | None = None
    newest: datetime | None = None
    vault_bytes: int | None = Field(None, description="For the owner")


class Stats(Operation[Statistics], name="stats", access=Access.READ):
    """Count memories by status, and the active ones by kind, scope, topic and tag."""

    scope: Scope | None = None
    top: Annotated[int, Field(ge=1, le=100_000)] = Field(30, description="How many topics and tags to list")


class Retried(Result):
    retried: int


class RetryJobs(Operation[Retried], name="retry_jobs"):
    """Look for newly installed models, and run again the background jobs that were set aside after failing."""


class Event(Result):
    """One item of the stream at `/api/events`, sent on connecting and after each change."""

    engine: EngineState
    status: VaultStatus | None = Field(None, description="Absent unless the vault is open")
    revision: int = Field(description="Differs after memories, links, answers, agents or settings have changed")
