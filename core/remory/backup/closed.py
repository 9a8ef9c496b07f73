"""Backing up, listing and verifying a vault that is locked, or too damaged to open. It stays closed."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from remory.backup import keeping, making, shelf
from remory.backup.settings import WEBDAV
from remory.errors import Damaged
from remory.home import Home
from remory.mind.verifying import finding_problems
from remory.operations.backup import BackedUp, Backup, BackupList, ListBackups, Verified, Verify
from remory.operations.vault import Notice
from remory.store import verifying
from remory.store.database import Connection, Database
from remory.store.migrations import migrate
from remory.store.stored_settings import stored_settings

OPERATIONS = (Backup, ListBackups, Verify)
_NOT_UPLOADED = Notice(
    code="upload_failed",
    message="The newest backup has not been uploaded. The vault is locked.",
    hint="A running Remory uploads it once the vault is unlocked.",
)


def run(request: object, home: Home, find_key: Callable[[], bytes], now: int) -> BackedUp | BackupList | Verified:
    if isinstance(request, ListBackups):
        return shelf.overview(home, lambda: _reading(home, find_key))
    try:
        key = find_key()
        with closing(Database(home.vault, key)) as database:
            source = making.Source(home, database, key, now)
            if isinstance(request, Backup):
                return making.back_up_to(source, request.path) if request.path else _keep_one(source)
            migrate(database, lambda: making.back_up_before_migration(source))
            return verifying.verify(home, database, finding_problems)
    except Damaged as error:
        if isinstance(request, Verify):
            return verifying.unreadable(error)
        raise


def _keep_one(source: making.Source) -> BackedUp:
    with source.database.read() as connection:
        settings = stored_settings(connection)
    made = keeping.keep(source, settings, "asked")
    if settings[WEBDAV]:  # not uploaded here: a slow server would hold up the unlocking
        keeping.await_upload(source.database, made.path)
        made.notices.append(_NOT_UPLOADED)
    return made


@contextmanager
def _reading(home: Home, find_key: Callable[[], bytes]) -> Iterator[Connection]:
    with closing(Database(home.vault, find_key())) as database, database.read() as connection:
        yield connection
