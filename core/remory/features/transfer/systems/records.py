"""What a reader hands over. Memories are named by id, since their numbers here are not known yet."""

from typing import Any, NamedTuple

from remory.store.records import MemoryRecord


class Change(NamedTuple):
    time: int
    actor: str
    operation: str


class Version(NamedTuple):
    memory: MemoryRecord
    change: Change
    """What led to this state."""
    successor: str | None = None


class VersionedMemory(NamedTuple):
    versions: list[Version]
    """Oldest first."""
    is_dated: bool = True
    """False if its times are only those of its file, and so say nothing of a change."""
    has_own_scope: bool = True
    """False if its scope is only a default or the import's, and so does not move a memory that is here already."""

    @property
    def latest(self) -> MemoryRecord:
        return self.versions[-1].memory


class Link(NamedTuple):
    source: str
    target: str
    relation: str
    weight: float = 0.5
    note: str | None = None


class Row(NamedTuple):
    line_type: str
    """A key of `vault.features.lines`."""
    fields: dict[str, Any]


ImportRecord = VersionedMemory | Link | Row
