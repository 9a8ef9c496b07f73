"""What the app knows about the engine at one moment."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal

from remory.client.http import Client
from remory.errors import Damaged, NewerVault, RemoryError, StorageError
from remory.operations.settings import SettingValues
from remory.operations.vault import EngineState, Event, Notice, VaultStatus


class Phase(Enum):
    STARTING = "starting"
    NEW = "new"
    LOCKED = "locked"
    OPEN = "open"
    STOPPED = "stopped on purpose"
    CRASHED = "died, and will be restarted"
    FAILED = "cannot start, or keeps dying"


@dataclass(frozen=True)
class Snapshot:
    phase: Phase
    client: Client | None = None
    engine: EngineState | None = None
    status: VaultStatus | None = None
    revision: int | None = None
    problem: RemoryError | None = None
    settings: SettingValues | None = None

    @classmethod
    def from_event(cls, event: Event, client: Client, settings: SettingValues | None) -> "Snapshot":
        return cls(Phase(event.engine.state), client, event.engine, event.status, event.revision, settings=settings)

    @property
    def notices(self) -> list[Notice]:
        return self.status.notices if self.status else []

    @property
    def activity(self) -> Literal["starting", "idle", "working", "locked", "trouble"]:
        """The state in one word, which also names its icon."""
        failing = any(notice.code in ("embedder_failing", "failed_jobs") for notice in self.notices)
        unreadable = self.engine is not None and self.engine.code in (NewerVault.code, Damaged.code, StorageError.code)
        if failing or unreadable or self.phase in (Phase.CRASHED, Phase.FAILED):
            return "trouble"
        if self.phase in (Phase.NEW, Phase.LOCKED):
            return "locked"
        if not self.status:
            return "starting"
        return "working" if self.status.pending_jobs else "idle"
