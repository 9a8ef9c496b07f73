"""Watched folders of notes: their list, and the worker that syncs them. A file event only schedules a sync."""

import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from remory.errors import NotFound, RemoryError
from remory.operations.imports import Skip, WatchedFolder
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.vault.vault import Vault
from remory.vault.workers import Worker

if TYPE_CHECKING:
    from remory.features.capture.live.folder_watch import FolderWatch
    from remory.features.notes.folder_sync import FolderSync

# An editor's save is several steps, and so is removing a folder. Both are over by the time that it falls quiet.
_QUIET_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 5
_WITHOUT_EVENTS_SECONDS = 15
_RESCAN_SECONDS = 600  # network drives send no events
_BUSY_FOLDERS = {".git", ".obsidian", "node_modules"}

log = logging.getLogger(__name__)


class _Stopped(BaseException):
    pass


@dataclass
class _Folder:
    location: str
    scope: str | None
    inode: str
    due: float = 0
    changed_since: float | None = 0
    problem: str | None = None
    is_dropped: bool = False
    sync: "FolderSync | None" = None
    events: "FolderWatch | None" = None


class WatchedNotes(Worker):
    name = "notes"
    wakes_on_change = waits_until_idle = False

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._state = threading.Condition()
        self._folders: dict[str, _Folder] = {}
        self._syncing: _Folder | None = None
        self.reload()

    def reload(self) -> None:
        """Reads the list of watched folders again. Returns once no dropped folder is being synced."""
        with self._state:
            with self.vault.database.read() as connection:
                rows = connection.execute("SELECT location, scope, inode FROM note_folder").fetchall()
            before, self._folders = self._folders, {}
            for location, scope, inode in rows:
                is_same = location in before and before[location].scope == scope
                self._folders[location] = before.pop(location) if is_same else _Folder(location, scope, inode)
            for folder in before.values():
                folder.is_dropped = True
            self.wake()
            self._state.wait_for(lambda: not (self._syncing and self._syncing.is_dropped))
        for folder in before.values():
            _stop_events(folder)

    def problems(self) -> dict[str, str | None]:
        return {location: folder.problem for location, folder in self._folders.items()}

    def skipped(self, location: str) -> list[Skip]:
        files: dict[str, list[str]] = {}
        if (folder := self._folders.get(location)) and folder.sync:
            for file, reasons in folder.sync.left_out.items():
                for reason in reasons:
                    files.setdefault(reason, []).append(file)
        return [Skip(reason=reason, count=len(found), examples=found[:1000]) for reason, found in files.items()]

    def pending(self) -> int:
        with self._state:
            return sum(each.changed_since is not None or each is self._syncing for each in self._folders.values())

    def notices(self) -> Iterator[Notice]:
        yield from super().notices()
        for location, problem in self.problems().items():
            if problem:
                message = Phrase(
                    "The watched folder {location} is not in step. {problem}", location=location, problem=problem
                )
                yield Notice(code="notes_folder", message=message, hint="Mend that, or `remory imports unwatch` it.")

    def close(self) -> None:
        super().close()
        for folder in self._folders.values():
            _stop_events(folder)

    def _changed(self, folder: _Folder) -> None:
        with self._state:
            now = time.monotonic()
            if folder.changed_since is None:
                folder.changed_since = now
            folder.due = min(now + _QUIET_SECONDS, folder.changed_since + _LONGEST_WAIT_SECONDS)
        self.wake()

    def step(self) -> bool:
        if not (folder := self._take_due()):
            return False
        try:
            folder.problem = self._sync(folder)
        except _Stopped:
            pass
        except RemoryError as error:
            folder.problem = error.message
        except Exception as error:
            log.error("Following a folder of notes failed with %s", type(error).__name__)
            folder.problem = Phrase("There was a fault in Remory ({kind}).", kind=type(error).__name__)
        with self._state:
            if folder.changed_since is None:
                gets_events = folder.events is not None and folder.events.is_active and not folder.problem
                folder.due = time.monotonic() + (_RESCAN_SECONDS if gets_events else _WITHOUT_EVENTS_SECONDS)
            self._syncing = None
            self._state.notify_all()
        self.vault.announce()
        return True

    def _take_due(self) -> _Folder | None:
        """Returns a folder that is due now. With none, sets the worker to sleep until the next is."""
        with self._state:
            folder = min(self._folders.values(), key=lambda each: each.due, default=None)
            if folder and folder.due <= time.monotonic():
                self._syncing, folder.changed_since = folder, None
                return folder
            self.longest_sleep = folder.due - time.monotonic() if folder else None
            return None

    def _sync(self, folder: _Folder) -> str | None:
        # Slow to import, and unused until a folder is watched.
        from remory.features.capture.live.folder_watch import FolderWatch
        from remory.features.notes.folder_sync import FolderSync

        def pause() -> None:
            if self.closing.is_set() or folder.is_dropped:
                raise _Stopped
            self.vault.yield_to_reads()

        root, data_folder = Path(folder.location), self.vault.home.folder.resolve()

        def on_event(path: Path) -> None:
            # If the data folder is inside, each look would cause the next.
            if _BUSY_FOLDERS.isdisjoint(path.parts[len(root.parts) :]) and not path.is_relative_to(data_folder):
                self._changed(folder)

        folder.events = folder.events or FolderWatch(root, on_event, on_event)
        folder.events.renew()
        folder.sync = folder.sync or FolderSync(self.vault, folder.location, folder.scope, folder.inode, pause)
        return folder.sync.run()


def _stop_events(folder: _Folder) -> None:
    if folder.events:
        folder.events.close()


def running_watcher(vault: Vault) -> WatchedNotes | None:
    """Returns the worker, or None in an engine that lives for one command."""
    return next((service for service in vault.services if isinstance(service, WatchedNotes)), None)


def watched_folders(vault: Vault) -> list[WatchedFolder]:
    problems = watcher.problems() if (watcher := running_watcher(vault)) else {}
    with vault.database.read() as connection:
        rows = connection.execute("SELECT location, scope FROM note_folder ORDER BY location").fetchall()
    return [
        WatchedFolder(
            path=path, scope=scope, problem=problems.get(path), skipped=watcher.skipped(path) if watcher else []
        )
        for path, scope in rows
    ]


def watch(vault: Vault, folder: Path, scope: str | None, import_id: str) -> None:
    row = (str(folder), scope, str(folder.stat().st_ino), import_id)
    _change(vault, "INSERT INTO note_folder VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET scope = ?2", row)


def unwatch(vault: Vault, spellings: list[str]) -> WatchedFolder:
    for folder in watched_folders(vault):
        if folder.path in spellings:
            _change(vault, "DELETE FROM note_folder WHERE location = ?", (folder.path,))
            return WatchedFolder(path=folder.path, scope=folder.scope)
    raise NotFound(
        "{spellings} is not watched.", "`remory imports list` shows the folders that are.", spellings=spellings[0]
    )


def unwatch_import(vault: Vault, import_id: str) -> None:
    _change(vault, "DELETE FROM note_folder WHERE import = ?", (import_id,))


def _change(vault: Vault, statement: str, parameters: tuple[object, ...]) -> None:
    with vault.database.write() as connection:
        connection.execute(statement, parameters)
    if watcher := running_watcher(vault):
        watcher.reload()
    vault.announce()
