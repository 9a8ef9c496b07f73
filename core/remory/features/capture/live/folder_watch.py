"""Change events for one folder tree, which may not exist yet, from the system or else by polling."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events, observers
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

_POLL_SECONDS = 1
# Not the events that our own reading causes.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class FolderWatch(events.FileSystemEventHandler):
    def __init__(
        self, folder: Path, on_file: Callable[[Path], None], on_folder: Callable[[Path], None], *, is_flat: bool = False
    ) -> None:
        self._is_flat = is_flat
        self.folder = folder
        self._on_file = on_file
        self._on_folder = on_folder
        self._observer: BaseObserver | None = None
        self._node: int | None = None

    @property
    def is_active(self) -> bool:
        return self._observer is not None

    @property
    def is_polling(self) -> bool:
        return isinstance(self._observer, PollingObserver)

    def renew(self) -> bool:
        """Restarts watching if the folder was made, removed or replaced.

        Returns whether events may have been missed.
        """
        try:
            node = self.folder.stat().st_ino
        except OSError:
            node = None
        is_alive = self._observer and all(emitter.is_alive() for emitter in self._observer.emitters)
        if (node == self._node and is_alive) or (node is None and not self._observer):
            return False
        self.close()
        self._node = node
        if node is not None:
            # The system's watches can run out.
            self._observer = self._started(observers.Observer) or self._started(
                lambda: PollingObserver(timeout=_POLL_SECONDS)
            )
        return True

    def _started(self, make: Callable[[], BaseObserver]) -> BaseObserver | None:
        observer = None
        try:
            observer = make()
            observer.schedule(self, str(self.folder), recursive=not self._is_flat, event_filter=_CHANGES)
            observer.start()
        except OSError:
            if observer:
                with contextlib.suppress(OSError, RuntimeError):
                    observer.stop()
            return None
        return observer

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._on_folder(self.folder)
            return
        for name in filter(None, (event.src_path, event.dest_path)):
            path = Path(os.fsdecode(name))
            if path == self.folder:
                self._node = None
            (self._on_folder if event.is_directory else self._on_file)(path)

    def close(self) -> None:
        if observer := self._observer:
            self._observer = None
            observer.stop()
            observer.join()
