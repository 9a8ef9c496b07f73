"""Finds out which of one source's transcripts have changed."""

import contextlib
import functools
import os
import time
from collections.abc import Callable
from pathlib import Path

from remory.features.capture.formats.sqlite_file import write_ahead_log
from remory.features.capture.live.checkpoints import (
    delete_checkpoints,
    is_database,
    load_checkpoints,
    signature_of,
    signatures,
)
from remory.features.capture.live.folder_watch import FolderWatch
from remory.features.capture.live.sources import LAYOUTS, is_folder
from remory.operations.capture import Source
from remory.vault.vault import Vault

_RESCAN_SECONDS = 300
_RECENT_SECONDS = 6 * 3600
_MOST_RECENT_FILES = 30
_NAMED_CHARACTERS = 8  # all that Gemini CLI puts of a session's id into its file's name


class SourceWatch:
    """Detects changed transcripts by file events, by checking recent files at each tick, and by a periodic rescan.

    macOS and Windows may send no event while a client holds its file open.
    """

    def __init__(self, vault: Vault, source: Source, folder: Path, since: str, changed: Callable[[Path], None]) -> None:
        self.source = source
        self.folder = folder
        self.since = since
        self.scan_errors: list[OSError] = []
        self._vault = vault
        self._layout = LAYOUTS[source]
        self._changed = changed
        self._watches = [
            FolderWatch(
                each,
                functools.partial(self._on_file, each),
                functools.partial(self._on_folder, each),
                is_flat=self._layout.is_flat,
            )
            for each in (folder / name for name in self._layout.subfolders)
        ]
        self._recent: dict[Path, object] = {}
        self._databases: dict[Path, tuple[object, object]] = {}
        self._next_scan = 0.0

    @property
    def is_active(self) -> bool:
        return any(watch.is_active for watch in self._watches)

    @property
    def is_polling(self) -> bool:
        return any(watch.is_polling for watch in self._watches)

    def tick(self) -> list[Path]:
        """Reports the recent files that changed. If a rescan is due, returns the others that did, oldest first."""
        for path, before in list(self._recent.items()):
            if _mtime_and_size(path) != before:
                self._changed(path)
        for path, (older, old) in list(self._databases.items()):
            now = _mtime_and_size(path), _mtime_and_size(write_ahead_log(path))
            self._databases[path] = old, now
            # A commit shows in the log a moment before it can be read, so a change is followed by one more look.
            if not older == old == now:
                self._changed(path)
        renewed = [watch.renew() for watch in self._watches]
        if not any(renewed) and time.monotonic() < self._next_scan:
            return []
        self._next_scan = time.monotonic() + _RESCAN_SECONDS
        return self._scan()

    def transcripts_of(self, conversation: str) -> list[Path]:
        mark = conversation[:_NAMED_CHARACTERS]
        if self._layout.is_flat:  # its databases hold every conversation
            return list(self._databases)
        return [
            path
            for watch in self._watches
            for parent, _, names in os.walk(watch.folder)
            for name in names
            if mark in name and self._layout.is_transcript(watch.folder, path := Path(parent, name))
        ]

    def about_to_read(self, path: Path) -> None:
        """Records a file's size and time, for later ticks to compare with."""
        seen = _mtime_and_size(path)
        self._recent.pop(path, None)
        if seen is None:
            self._databases.pop(path, None)
        elif is_database(path):
            self._databases.setdefault(path, (None, None))
        elif time.time() - seen[0] / 1e9 < _RECENT_SECONDS:
            self._recent[path] = seen
            if len(self._recent) > _MOST_RECENT_FILES:
                del self._recent[next(iter(self._recent))]

    def _scan(self) -> list[Path]:
        """Returns the transcripts that differ from their checkpoints, and deletes the checkpoints of missing ones."""
        with self._vault.database.read() as connection:
            known = signatures(connection, self.source, self.since)
        errors: list[OSError] = []
        found = [path for watch in self._watches for path in self._layout.find(watch.folder, watch.folder, errors)]
        self.scan_errors = [error for error in errors if not isinstance(error, FileNotFoundError)]
        self._recent.clear()
        stale = []
        for path in sorted(found, key=lambda path: _mtime_and_size(path) or (0, 0)):
            self.about_to_read(path)
            signature = known.pop(path, None)
            with contextlib.suppress(OSError):
                if signature and signature == signature_of(path):
                    continue
            stale.append(path)
        # Those that are left are gone. Their turns stay: clients delete their own copies.
        with self._vault.database.write() if known else contextlib.nullcontext() as connection:
            for path in known:
                delete_checkpoints(connection, self.source, path, load_checkpoints(connection, self.source, path))
        return stale

    def _on_file(self, subfolder: Path, path: Path) -> None:
        path = Path(os.fspath(path).removesuffix("-wal"))
        if self._layout.is_transcript(subfolder, path):
            self._changed(path)

    def _on_folder(self, subfolder: Path, folder: Path) -> None:
        """Reports the transcripts in a folder that has appeared, or asks for a rescan."""
        if folder == subfolder or not is_folder(folder):
            self._next_scan = 0
            return
        for path in self._layout.find(subfolder, folder, []):
            self._changed(path)

    def close(self) -> None:
        for watch in self._watches:
            watch.close()


def _mtime_and_size(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size
