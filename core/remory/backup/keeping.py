"""A backup that Remory keeps itself: where the settings say, in the place of the oldest, and noted for upload."""

import os
import shutil
from pathlib import Path

from remory.backup import making, shelf
from remory.backup import settings as table
from remory.home import Home
from remory.operations.backup import BackedUp, Reason
from remory.settings import Settings
from remory.store.database import Database, set_meta


def keep(source: making.Source, settings: Settings, reason: Reason) -> BackedUp:
    home, is_kept_here = source.home, settings[table.LOCAL] or not settings[table.WEBDAV]
    folder = shelf.made_ready(shelf.chosen_folder(home, settings) if is_kept_here else _outbox(home))
    made = making.back_up(source, path := folder / source.new_name(), reason)
    if is_kept_here:
        made.dropped = shelf.rotate(home, path, settings[table.RETENTION])
        empty_outbox(home)
    else:
        for unsent in set(folder.iterdir()) - {path}:
            unsent.unlink(missing_ok=True)
    return made


def await_upload(database: Database, path: str | None) -> bytes | None:
    """Gives the note as it is stored."""
    waiting = os.fsencode(path) if path else None
    with database.write() as connection:
        set_meta(connection, shelf.WAITING, waiting)
    return waiting


def empty_outbox(home: Home) -> None:
    shutil.rmtree(_outbox(home), ignore_errors=True)


def _outbox(home: Home) -> Path:
    return home.folder / "outbox"
