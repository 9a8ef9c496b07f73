"""A backup that Remory keeps itself: where the settings say, in the place of the oldest, and noted for upload."""

import os
import shutil
from pathlib import Path

from remory.base.home import Home
from remory.base.settings import Settings
from remory.features.backup import catalogue, create
from remory.features.backup import settings as table
from remory.operations.backup import BackedUp, Reason
from remory.store.database import Database, set_meta


def keep(source: create.Source, settings: Settings, reason: Reason) -> BackedUp:
    home, is_kept_here = source.home, settings[table.LOCAL] or not settings[table.WEBDAV]
    folder = catalogue.made_ready(catalogue.chosen_folder(home, settings) if is_kept_here else _outbox(home))
    made = create.back_up(source, path := folder / source.new_name(), reason)
    if is_kept_here:
        made.dropped = catalogue.rotate(home, path, settings[table.RETENTION])
        empty_outbox(home)
    else:
        for unsent in set(folder.iterdir()) - {path}:
            unsent.unlink(missing_ok=True)
    return made


def await_upload(database: Database, path: str | None) -> bytes | None:
    """Gives the note as it is stored."""
    waiting = os.fsencode(path) if path else None
    with database.write() as connection:
        set_meta(connection, catalogue.WAITING, waiting)
    return waiting


def empty_outbox(home: Home) -> None:
    shutil.rmtree(_outbox(home), ignore_errors=True)


def _outbox(home: Home) -> Path:
    return home.folder / "outbox"
