"""Runs slow work off the GUI thread. The app has no other way to do so."""

import logging
import threading
import traceback
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from remory.errors import RemoryError

T = TypeVar("T")
OnFailure = Callable[[RemoryError], object]


@dataclass
class _Task:
    work: Callable[[], Any]
    on_result: Callable[[Any], object]
    on_failure: OnFailure
    wanted: bool = True


class _ResultRelay(QObject):
    """Carries results to the GUI thread. It has no parent, so that it outlives the widget that asked."""

    finished = Signal(object)


class Tasks(QObject):
    """Runs work in order, one piece at a time, and answers on the GUI thread. No answer outlives `parent`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Task | None = None
        self._waiting: deque[_Task] = deque()
        self._courier = _ResultRelay()
        self._courier.finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or (self._running and self._running.wanted))

    def submit(self, work: Callable[[], T], on_result: Callable[[T], object], on_failure: OnFailure) -> None:
        self._waiting.append(_Task(work, on_result, on_failure))
        self._start_next()

    def replace(self, work: Callable[[], T], on_result: Callable[[T], object], on_failure: OnFailure) -> None:
        """Cancels earlier work and submits this. It suits reads, where only the newest answer matters."""
        self.cancel()
        self.submit(work, on_result, on_failure)

    def cancel(self) -> None:
        """Drops waiting work. Work that has begun runs to its end, but its answer is dropped."""
        self._waiting.clear()
        if self._running:
            self._running.wanted = False

    def _start_next(self) -> None:
        if not self._running and self._waiting:
            self._running = self._waiting.popleft()
            # A daemon thread, because a call that hangs must not hold up Quit.
            threading.Thread(target=_perform, args=[self._running.work, self._courier], daemon=True).start()

    def _deliver(self, outcome: object) -> None:
        task, self._running = self._running, None
        self._start_next()
        if task and task.wanted:
            if isinstance(outcome, RemoryError):
                task.on_failure(outcome)
            else:
                task.on_result(outcome)


def _perform(work: Callable[[], object], courier: _ResultRelay) -> None:
    try:
        outcome = work()
    except Exception as error:
        outcome = as_remory_error(error)
    courier.finished.emit(outcome)


def as_remory_error(error: Exception) -> RemoryError:
    if isinstance(error, RemoryError):
        return error
    # An exception's message may quote a memory, and a desktop keeps standard error on disk.
    name = type(error).__name__
    logging.getLogger(__name__).error("%s at\n%s", name, "".join(traceback.format_tb(error.__traceback__)))
    return RemoryError(
        QCoreApplication.translate("Tasks", "Something unexpected went wrong ({name}).").format(name=name),
        QCoreApplication.translate("Tasks", "Try again. If it keeps happening, restart Remory."),
    )
