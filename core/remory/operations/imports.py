"""Importing history and notes, and the folders of notes that are kept in step."""

from datetime import datetime
from pathlib import PurePath
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from remory.operations.base import Explained, Operation, Result
from remory.operations.fields import Id, Scope


def _full_path(path: str) -> str:
    if "\0" in path or not (PurePath(path).is_absolute() or path.startswith("~")):
        raise ValueError("it must be a full path")
    return path


FullPath = Annotated[str, Field(max_length=4096), AfterValidator(_full_path)]


class Skip(Explained):
    reason: str
    count: int
    examples: list[str] = Field(default=[], description="Its files: 1,000 at most, and 3 in a list of imports")


class ImportReport(Explained):
    id: str
    name: str = Field("", description="Of its first few files or folders")
    paths: list[str] = Field(default=[])
    watch: bool = False
    state: Literal["waiting", "running", "done", "cancelled", "interrupted", "failed", "undone"]
    started: datetime
    files: dict[str, int] = Field(description="How many of each format were read")
    added: int
    updated: int
    archived: int = Field(description="Taken back or deleted in their source since the last import")
    known: int = Field(description="Already stored, forgotten or erased")
    links: int
    skipped: list[Skip]
    bytes_read: int
    bytes_total: int
    problem: str | None = Field(None, description="Why it failed")
    hint: str | None = None

    @property
    def is_over(self) -> bool:
        return self.state not in ("waiting", "running")


class Import(Operation[ImportReport], name="import"):
    """Import files, folders or ZIPs of PDF, Word, HTML or EPUB documents, notes, instruction files, agents'
    transcripts, or ChatGPT or Claude.ai exports; an export of Remory; or the data of Memory Engine, VecRecall, Lore,
    pi-loom or the MCP memory server. Importing the same again adds nothing twice. It is an error if nothing
    could be read."""

    path: FullPath | Annotated[list[FullPath], Field(min_length=1, max_length=10_000)]
    scope: Scope | None = Field(None, description="By default a transcript's or instruction file's project, or global")
    watch: bool = Field(False, description="Take only the folder's notes and documents, and keep following them")
    wait: bool = Field(True, description="false returns at once; follow it with imports")


class WatchedFolder(Explained):
    path: str
    scope: str | None = None
    problem: str | None = None
    skipped: list[Skip] = Field(default=[], description="Documents that could not be read, wholly or in part")


class ImportList(Result):
    imports: list[ImportReport]
    total: int
    watched: list[WatchedFolder]


class Imports(Operation[ImportList], name="imports"):
    """List the imports, newest first, and the watched folders of notes."""

    id: Id | None = Field(None, description="Only this import, with all the files that it skipped")
    limit: Annotated[int, Field(ge=1, le=10_000)] = 50


class CancelImport(Operation[ImportReport], name="cancel_import"):
    """Stop an import. What it has stored stays, and running it again adds the rest."""

    id: Id


class ImportUndone(Result):
    id: str
    reverted: int
    kept: int = Field(description="Left as they are, since they were changed after the import")


class UndoImport(Operation[ImportUndone], name="undo_import"):
    """Take back all that an import stored and all that was learned from it, and stop watching its folders."""

    id: Id


class Unwatch(Operation[WatchedFolder], name="unwatch"):
    """Stop following a folder of notes. Its memories stay."""

    path: FullPath


class Offer(Result):
    what: str
    path: str
    files: int
    bytes: int


class Offers(Result):
    offers: list[Offer]


class Importable(Operation[Offers], name="importable"):
    """List what can be imported on this machine: agents' histories, Claude Code's memory files, and the global and
    current project's instruction files."""
