"""Backups, restoring, verifying, and changing the key."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from remory.operations.base import Explained, Operation, Result
from remory.operations.fields import Secret
from remory.operations.imports import FullPath
from remory.operations.vault import Notice

Reason = Literal["scheduled", "asked", "migration", "replaced"]


class BackupFile(Explained):
    path: str
    created: datetime
    size: int = Field(description="In bytes")
    reason: Reason | None = Field(None, description="replaced: a folder with the vault that a restore replaced")
    memories: int | None = Field(None, description="Those that were active")
    problem: str | None = Field(None, description="Why it cannot be restored, if its heading or size shows that")


class BackedUp(BackupFile):
    dropped: int = Field(0, description="How many older backups were deleted")
    uploaded: str | None = Field(None, description="Its address on the WebDAV server")
    notices: list[Notice] = Field(description="upload_failed, recovery_key")


class Backup(Operation[BackedUp], name="backup"):
    """Write the vault to one encrypted file, and check it. Works while locked, if the key is at hand."""

    path: FullPath | None = Field(
        None, description="A file or folder. Without it, the backup is kept, rotated and uploaded as a scheduled one is"
    )


class BackupList(Result):
    folder: str
    backups: list[BackupFile] = Field(description="Newest first")
    next: datetime | None = Field(None, description="When the schedule runs next, if Remory is running then")
    uploaded: datetime | None = Field(None, description="When a backup last reached the WebDAV server")
    upload_waiting: bool = False
    notices: list[Notice]


class ListBackups(Operation[BackupList], name="backups"):
    """List the backups on this computer, and the vaults that restores replaced. Works while locked or damaged."""


class Restored(Result):
    created: datetime = Field(description="When the backup was made")
    memories: int = Field(description="Active in it")
    kept: str | None = Field(None, description="The folder that keeps the vault which it replaced")
    changes_lost: int | None = Field(None, description="Absent if there is no readable vault to compare with")
    of_another_vault: bool = Field(False, description="It is no earlier state of the present vault")
    settings_changed: list[str] = Field([], description="The keys of the settings that get another value")
    stay_erased: int = Field(0, description="How many of its memories, diary entries and references are erased again")
    stay_private: int = Field(0, description="How many of its memories are made private again")
    agents_stay_limited: list[str] = Field([], description="Agents that do not get its token or wider rights back")
    notices: list[Notice] = Field(description="All that the owner should know of it, in words")


class Restore(Operation[Restored], name="restore"):
    """Check a backup, then put it in the vault's place and open it. The vault that it replaces is kept, and its
    erasures and revocations hold. Works while the vault is new, locked or damaged."""

    path: FullPath = Field(description="A backup, or a folder with a vault in it")
    secret: Secret | None = Field(None, description="The passphrase or recovery key, where the key is not at hand")
    preview: bool = Field(False, description="Check it and say what would change, but change nothing")


class Problem(Explained):
    check: Literal["pages", "journal", "records", "indexes"]
    kind: Literal["damaged", "edited", "inserted", "removed", "rolled_back", "out_of_step"]
    message: str
    memory_id: str | None = None


class Verified(Explained):
    ok: bool
    checks: list[str] = Field(description="Those that ran, of pages, journal, records and indexes")
    memories: int | None = Field(None, description="Of every status")
    journal_entries: int | None = None
    problems: list[Problem] = Field(description="The first 100")
    problem_count: int
    hint: str | None = None


class Verify(Operation[Verified], name="verify"):
    """Check the vault's pages, the journal's chain, each record against the journal, and the indexes. Works while
    locked or damaged, if the key is at hand."""


class Rotated(Result):
    recovery_key: str | None = Field(None, description="The new one, if one was asked for")


class RotateKey(Operation[Rotated], name="rotate_key"):
    """Encrypt the vault under a new key. Older backups still open."""

    passphrase: Secret | None = Field(None, description="The present one, if the vault has one")
    new_recovery_key: bool = Field(False, description="Replace the recovery key too")
