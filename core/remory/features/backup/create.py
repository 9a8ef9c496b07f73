"""Making one backup: a snapshot of the vault, checked page by page, then packed with its wrapped key."""

import os
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from remory.base.home import Home, writing_to
from remory.base.settings import Settings
from remory.errors import Conflict, Damaged, InvalidInput, NewerVault, NotFound, RemoryError
from remory.features.backup import archive, catalogue
from remory.features.backup.settings import LOCAL, RECALL_EVENTS, RETENTION, WEBDAV
from remory.features.backup.swap import staging_folder
from remory.operations.backup import BackedUp, Reason
from remory.operations.vault import Notice
from remory.store import keys
from remory.store.database import (
    Checkpoint,
    Connection,
    Database,
    connect,
    copy_pages,
    get_meta,
    id_of,
    no_checkpoint,
    scalar,
    set_meta,
    translated_errors,
)
from remory.store.records import LIVE
from remory.store.settings import stored_settings
from remory.store.verify.journal_head import save_head
from remory.store.verify.vault import damage_in

_KEY_NOT_SAVED = Notice(
    code="recovery_key",
    message="On another computer only the recovery key opens this backup, and that has not been saved.",
    hint="Run `remory recovery-key`.",
)


@dataclass(frozen=True)
class Source:
    """A vault to back up. It need not be open, nor of today's format."""

    home: Home
    database: Database
    key: bytes
    now: int
    checkpoint: Checkpoint = no_checkpoint

    def new_name(self, ending: str = "") -> str:
        with self.database.read() as connection:
            return catalogue.file_name(catalogue.series_of(connection), self.now, ending)


def back_up(source: Source, path: Path, reason: Reason) -> BackedUp:
    with staging_folder(source.home) as copy:
        with source.database.long_snapshot() as connection:
            key_file = keys.verified_key_file(source.home, connection, source.key)
            can_be_opened = key_file.passphrase or get_meta(connection, keys.RECOVERY_KEY_SAVED)
            memories, settings = active_memories(connection, source.now), stored_settings(connection)
            copy_pages(connection, copy.vault, source.key, key_file.vault_id, source.checkpoint)
        if not settings[RECALL_EVENTS]:
            with translated_errors(source.home.vault), closing(connect(copy.vault, source.key)) as connection:
                connection.executescript("DELETE FROM read_result; DELETE FROM read")
        if damage := damage_in(copy.vault, source.key, source.checkpoint):
            raise Damaged(
                "No backup was made, and the older ones stay. {damage}", "Run `remory verify`.", damage=damage
            )
        header = archive.Header(
            created=source.now,
            reason=reason,
            memories=memories,
            vault_bytes=copy.vault.stat().st_size,
            key_file=key_file,
        )
        archive.write(path, header, copy.vault, source.key, source.checkpoint)
    save_head(source.home, source.database)
    return BackedUp(**dict(catalogue.describe(path)), notices=[] if can_be_opened else [_KEY_NOT_SAVED])


def back_up_to(source: Source, given: str) -> BackedUp:
    """Backs up to a file or folder that the person names, overwriting nothing but this vault's own backup."""
    path = catalogue.expanded(given)
    with writing_to(path):
        names_folder = path.is_dir() or given.endswith(("/", os.sep))
        path = Path(os.path.realpath(path / source.new_name() if names_folder else path))
        refuse_own_file(source.home, path)
        if not path.parent.is_dir():
            raise NotFound("There is no folder {parent}.", "Make it, or name another.", parent=path.parent)
        if path.exists() and not (path.is_file() and (not path.stat().st_size or archive.looks_like_backup(path))):
            raise Conflict("{path} exists, and is not a backup.", "It was left alone. Choose another name.", path=path)
    _refuse_other_vaults_backup(source, path)
    return back_up(source, path, "asked")


def _refuse_other_vaults_backup(source: Source, path: Path) -> None:
    """Raises if the path holds another vault's backup: `backup` typed for `restore` could destroy the only copy."""
    try:
        theirs = archive.read_header(path).key_file.vault_id
    except NewerVault:
        theirs = None
    except RemoryError:  # there is none, or none that could be restored
        return
    with source.database.read() as connection:
        if theirs not in (id_of(connection), *keys.former_keys(connection)):
            raise Conflict(
                "{path} is a backup of another vault.",
                "It was left alone. Choose another name. To get its memories back, restore it.",
                path=path,
            )


def back_up_before_migration(source: Source) -> None:
    with source.database.read() as connection:
        ending = f"-format-{scalar(connection, 'PRAGMA user_version')}"
        series = catalogue.series_of(connection)
    try:
        path = catalogue.ensure_folder(source.home.backups) / source.new_name(ending)
        back_up(source, path, "migration")
    except RemoryError as error:
        raise type(error)(
            "The vault was not upgraded, as it could not be backed up first. {cause}", error.hint, cause=error.message
        ) from error
    # An upgrade that keeps failing must not fill the disk.
    for earlier in set(path.parent.glob(f"{series}-*{ending}.backup")) - {path}:
        earlier.unlink()


def refuse_own_file(home: Home, path: Path) -> None:
    """Raises for a file that Remory is using. Even reading the open vault would release this process's locks."""
    own = (home.vault, home.key_file, home.journal_head, home.locked_marker, home.token_digests, home.incoming)
    names = tuple(file.name for file in (*own, home.endpoint, home.engine_lock, home.starting_lock, home.log))
    real, folder = Path(os.path.realpath(path)), home.folder.resolve()
    is_log = real.name.startswith(f"{home.vault.name}-")
    if real == folder or (real.parent == folder and (real.name in names or is_log)):
        raise InvalidInput(
            "{path} is in use by Remory itself.", "Name a backup. `remory backups` lists them.", path=path
        )


def active_memories(connection: Connection, now: int) -> int:
    return int(scalar(connection, f"SELECT count(*) FROM memory WHERE {LIVE}", now))


def back_up_to_folder(source: Source, settings: Settings, reason: Reason) -> BackedUp:
    """Backs up to the configured folder and drops the oldest, or to the outbox if backups are only uploaded."""
    home, is_kept_here = source.home, settings[LOCAL] or not settings[WEBDAV]
    folder = catalogue.ensure_folder(catalogue.chosen_folder(home, settings) if is_kept_here else _outbox(home))
    made = back_up(source, path := folder / source.new_name(), reason)
    if is_kept_here:
        made.dropped = catalogue.rotate(home, path, settings[RETENTION])
        empty_outbox(home)
    else:
        for unsent in set(folder.iterdir()) - {path}:
            unsent.unlink(missing_ok=True)
    return made


def set_pending_upload(database: Database, path: str | None) -> bytes | None:
    """Records which backup waits to be uploaded, if any, and returns the stored value."""
    waiting = os.fsencode(path) if path else None
    with database.write() as connection:
        set_meta(connection, catalogue.WAITING, waiting)
    return waiting


def empty_outbox(home: Home) -> None:
    shutil.rmtree(_outbox(home), ignore_errors=True)


def _outbox(home: Home) -> Path:
    return home.folder / "outbox"
