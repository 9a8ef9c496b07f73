"""The backups that Remory keeps itself: their names, their list, and dropping the oldest."""

import contextlib
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from datetime import UTC
from pathlib import Path

from sqlcipher3 import dbapi2 as sqlcipher

from remory.base.clock import to_datetime
from remory.base.home import REPLACED, Home, writing_to
from remory.base.settings import Settings
from remory.errors import RemoryError
from remory.features.backup import archive
from remory.features.backup.settings import FOLDER, WEBDAV
from remory.operations.backup import BackupFile, BackupList
from remory.store.database import Connection, get_meta
from remory.store.journal import JOURNAL_KEY
from remory.store.settings import stored_settings

UPLOADED = "backup_uploaded"
WAITING = "backup_to_upload"
SCHEDULE_RAN = "scheduled:backup"
_NAME = re.compile(r"(remory-[0-9a-f]{8})-\d{8}-\d{6}-\d{3}(-format-\d+)?\.backup")


def series_of(connection: Connection) -> str:
    """The start of a vault's backups' names. It outlasts rotations and restores, and keeps a new, empty vault from
    pushing out the backups of a lost one."""
    return f"remory-{hashlib.sha256(b'backup series' + get_meta(connection, JOURNAL_KEY)).hexdigest()[:8]}"


def file_name(series: str, now: int, ending: str = "") -> str:
    moment = to_datetime(now).astimezone(UTC)
    return f"{series}-{moment:%Y%m%d-%H%M%S}-{moment.microsecond // 1000:03}{ending}.backup"


def surplus(names: Iterable[str], newest: str, keep: int) -> list[str]:
    """The backups of `newest`'s series to drop. It stays itself, whatever the clock has done. Those dated after it
    were made before the clock was set back, and go first, or they would outlast every later one."""
    series = _series_in(newest)
    older = sorted({name for name in names if name != newest and _series_in(name) == series}, reverse=True)
    return sorted(older, key=lambda name: name > newest)[keep - 1 :]


def _series_in(name: str) -> str | None:
    return match[1] if (match := _NAME.fullmatch(name)) else None


def chosen_folder(home: Home, settings: Settings) -> Path:
    return expanded(settings[FOLDER]) if settings[FOLDER] else home.backups


def expanded(path: str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (`Path.expanduser` raises for an unknown user)


def ensure_folder(folder: Path) -> Path:
    """Makes the folder, but not its parents: they may be a drive that is not plugged in."""
    with writing_to(folder):
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def rotate(home: Home, newest: Path, keep: int) -> int:
    """Deletes the backups beyond `keep`, and unfinished ones. Returns how many backups went."""
    found = list(_files(home, newest.parent))
    to_drop = surplus((path.name for path in found), newest.name, keep)
    with writing_to(newest.parent):
        for path in (
            *(path for path in found if path.name in to_drop),
            *newest.parent.glob(f".{_series_in(newest.name)}-*.part"),
        ):
            path.unlink(missing_ok=True)
    return len(to_drop)


def overview(home: Home, read: Callable[[], AbstractContextManager[Connection]]) -> BackupList:
    """Lists the backups. If the vault cannot be read, it still lists those in the usual folder."""
    folder, uploaded, is_waiting = home.backups, None, False
    with contextlib.suppress(RemoryError, sqlcipher.Error, ValueError), read() as connection:
        settings = stored_settings(connection)
        folder, uploaded = chosen_folder(home, settings), get_meta(connection, UPLOADED)
        is_waiting = bool(settings[WEBDAV] and get_meta(connection, WAITING))
    return BackupList(
        folder=str(folder),
        backups=_listing(home, folder),
        uploaded=to_datetime(uploaded) if uploaded else None,
        upload_waiting=is_waiting,
        notices=[],
    )


def _listing(home: Home, folder: Path) -> list[BackupFile]:
    found = []
    for path in (*_files(home, folder), *home.folder.glob(f"{REPLACED}*")):
        with contextlib.suppress(OSError):  # it has just been dropped
            found.append(describe(path))
    return sorted(found, key=lambda backup: backup.created, reverse=True)


def describe(path: Path) -> BackupFile:
    status = path.stat()
    backup = BackupFile(path=str(path), created=to_datetime(status.st_mtime_ns // 1000), size=status.st_size)
    if path.is_dir():
        backup.reason, backup.size = "replaced", sum(file.stat().st_size for file in path.iterdir())
        return backup
    try:
        header = archive.read_header(path)
    except RemoryError as error:
        backup.problem = error.message
    else:
        backup.created, backup.reason, backup.memories = to_datetime(header.created), header.reason, header.memories
    return backup


def _files(home: Home, folder: Path) -> Iterator[Path]:
    for each in {os.path.realpath(each): each for each in (home.backups, folder)}.values():
        with contextlib.suppress(OSError):
            yield from (path for path in each.iterdir() if path.suffix == ".backup" and path.is_file())
