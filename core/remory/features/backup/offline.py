"""Backing up, listing and verifying a vault that is locked, or too damaged to open. It stays closed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from remory.base.home import Home
from remory.errors import Damaged
from remory.features.backup import catalogue, create
from remory.features.backup.settings import WEBDAV
from remory.features.graph.verify import finding_problems
from remory.operations.backup import BackedUp, Backup, BackupList, ListBackups, Verified, Verify
from remory.operations.vault import Notice
from remory.store.database import Connection, Database
from remory.store.schema.migrations import migrate
from remory.store.settings import stored_settings
from remory.store.table import Table
from remory.store.verify import vault

_NOT_UPLOADED = Notice(
    code="upload_failed",
    message="The newest backup has not been uploaded. The vault is locked.",
    hint="A running Remory uploads it once the vault is unlocked.",
)


def run(
    request: object, home: Home, tables: Sequence[Table], find_key: Callable[[], bytes], now: int
) -> BackedUp | BackupList | Verified:
    if isinstance(request, ListBackups):
        return catalogue.overview(home, lambda: _reading(home, find_key))
    try:
        key = find_key()
        with closing(Database(home.vault, key)) as database:
            source = create.Source(home, database, key, now)
            if isinstance(request, Backup):
                return create.back_up_to(source, request.path) if request.path else _back_up_to_folder(source)
            migrate(database, lambda: create.back_up_before_migration(source))
            return vault.verify(home, database, tables, finding_problems)
    except Damaged as error:
        if isinstance(request, Verify):
            return vault.unreadable(error)
        raise


def _back_up_to_folder(source: create.Source) -> BackedUp:
    with source.database.read() as connection:
        settings = stored_settings(connection)
    made = create.back_up_to_folder(source, settings, "asked")
    if settings[WEBDAV]:  # not uploaded here: a slow server would hold up the unlocking
        create.set_pending_upload(source.database, made.path)
        made.notices.append(_NOT_UPLOADED)
    return made


@contextmanager
def _reading(home: Home, find_key: Callable[[], bytes]) -> Iterator[Connection]:
    with closing(Database(home.vault, find_key())) as database, database.read() as connection:
        yield connection
