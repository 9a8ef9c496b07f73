"""Running a worker process: starting it on demand, sending it requests, and restarting it after a failure."""

import contextlib
import itertools
import pickle
import queue
import threading
import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

from remory.errors import ModelError
from remory.models.base import ModelUnavailable
from remory.models.catalogue import INSTALL_COMMANDS, Role, title
from remory.models.protocol import GREETING, LOADING, Reply, Request, Task
from remory.models.spawn import worker_process
from remory.phrase import Phrase

_IN_FLIGHT = 16  # enough to keep every thread busy, few enough that a query never queues behind them in the pipe
_RESTART_DELAYS = (0, 0, 1, 5, 15, 60)  # seconds, by how many workers in a row ended without an answer


@dataclass(frozen=True)
class Timeouts:
    """Seconds without a sign of progress, after which a worker counts as hung."""

    load: float = 120
    query: float = 15
    other: float = 120


@dataclass(frozen=True)
class PendingRequest:
    child: "WorkerProcess"
    task: Task
    future: Future[Any] = field(default_factory=Future)

    def result(self) -> Any:
        return self.child.wait_for(self)


class WorkerProcess:
    """One run of a worker, with the requests that wait for it. Once ended, it is never used again."""

    def __init__(
        self,
        role: Role,
        file: Path,
        fingerprint: str,
        timeouts: Timeouts,
        idle_seconds: float | None,
        options: tuple[int, ...] = (),
    ) -> None:
        self._role = role
        self._title = title(role)
        self._file = file
        self._timeouts = timeouts
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._numbers = itertools.count(LOADING + 1)
        self._tickets: dict[int, PendingRequest] = {}
        self._outbox: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self._settled = threading.Event()  # loaded, or ended
        self._progress_at: dict[Task, float] = {}
        self._loaded = False
        self.has_answered = False
        self.failure: ModelError | None = None  # why it ended
        self.ended_at = 0.0
        try:
            self._process = worker_process(role, str(file), fingerprint, *map(str, options))
        except OSError as error:
            raise self._cannot_load(f"its process did not start ({error.strerror})") from error
        for job, pipe in ((self._write, self._process.stdin), (self._read, self._process.stdout)):
            threading.Thread(target=job, args=(pipe,), name=f"remory-{role}", daemon=True).start()

    def submit(self, task: Task, texts: tuple[str, ...]) -> PendingRequest | None:
        """Queue a request, unless the process has ended."""
        if self._loaded and self._process.poll() is not None:
            self.end(self._crashed())
        with self._lock:
            if self.failure:
                return None
            number = next(self._numbers)
            ticket = self._tickets[number] = PendingRequest(self, task)
            self._outbox.put(Request(number, task, texts))
            return ticket

    def wait_for(self, ticket: PendingRequest) -> Any:
        """Return a request's result, ending the process if it shows no progress in time."""
        if not self._settled.wait(self._timeouts.load):
            self.end(self._cannot_load(f"it was not ready after {self._timeouts.load:g} seconds"))
        timeout = self._timeouts.query if ticket.task == "query" else self._timeouts.other
        remaining = timeout
        while wait([ticket.future], remaining).not_done:
            remaining = self._progress_at.get(ticket.task, 0) + timeout - time.monotonic()
            if remaining <= 0:
                self.end(
                    ModelError("The {title} stopped answering.", "Try again: it restarts by itself.", title=self._title)
                )
                break
        return ticket.future.result()

    def abandon(self) -> None:
        """Stop work that is no longer wanted. The process is not to blame, so the next may start at once."""
        self.has_answered = True
        self.end(ModelUnavailable("The {title} was stopped.", "Try again.", title=self._title))

    def end(self, failure: ModelError, *, only_if_idle: bool = False) -> None:
        """Kill the process, which has nothing to save, and fail whatever waits for it."""
        with self._lock:
            if only_if_idle and self._tickets:
                return
            if not self.failure:
                self.failure, self.ended_at = failure, time.monotonic()
            tickets, self._tickets = self._tickets, {}
        self._process.kill()
        self._outbox.put(None)
        for ticket in tickets.values():
            ticket.future.set_exception(type(failure)(failure.message, failure.hint))
        self._settled.set()
        self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        """Send requests, and end an idle worker. It has its own thread, because writing to a hung worker blocks."""
        with contextlib.suppress(OSError), pipe:
            while True:
                try:
                    request = self._outbox.get(timeout=self._idle_seconds)
                except queue.Empty:
                    self.end(
                        ModelUnavailable("The {title} was idle.", "Try again.", title=self._title), only_if_idle=True
                    )
                    continue
                if request is None:
                    return
                pipe.write(pickle.dumps(request))
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        try:
            with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError), pipe:
                while pipe.readline() not in (GREETING, b""):
                    pass
                while True:
                    self._receive(pickle.load(pipe))
        finally:
            self.end(self._crashed() if self._loaded else self._cannot_load("its process died"))

    def _receive(self, reply: Reply) -> None:
        if reply.number == LOADING:
            if reply.state == "failed":
                self.end(self._cannot_load(reply.value))
            else:
                self._loaded = True
                self._settled.set()
            return
        with self._lock:
            ticket = (
                self._tickets.get(reply.number) if reply.state == "working" else self._tickets.pop(reply.number, None)
            )
        if ticket is None:
            return
        self._progress_at[ticket.task] = time.monotonic()
        if reply.state == "done":
            self.has_answered = True
            ticket.future.set_result(reply.value)
        elif reply.state == "failed":
            message = Phrase("The {title} failed on a text: {value}.", title=self._title, value=reply.value)
            ticket.future.set_exception(ModelError(message, "If other texts fail too, install the model again."))

    def _crashed(self) -> ModelError:
        return ModelError("The {title}'s process died.", "Try again: it restarts by itself.", title=self._title)

    def _cannot_load(self, reason: str) -> ModelUnavailable:
        return ModelUnavailable(
            "Cannot load {file} as the {title}: {reason}.",
            "Choose another file or, if Remory installed this one, delete it and run `{install_commands}`.",
            file=self._file,
            title=self._title,
            reason=reason,
            install_commands=INSTALL_COMMANDS[self._role],
        )


class Supervisor:
    """Keeps a worker available, and waits longer before each restart while it keeps failing."""

    def __init__(
        self,
        role: Role,
        file: Path,
        fingerprint: str,
        timeouts: Timeouts,
        idle_seconds: float | None = None,
        options: tuple[int, ...] = (),
    ) -> None:
        self._role = role
        self._spawn = partial(WorkerProcess, role, file, fingerprint, timeouts, idle_seconds, options)
        self._lock = threading.Lock()
        self._child: WorkerProcess | None = None
        self._fruitless_starts = 0
        self._closed = False

    def start(self) -> WorkerProcess:
        """Return the running worker, starting one if need be."""
        with self._lock:
            if self._closed:
                raise self._closed_error()
            if (last := self._child) is None:
                self._child = self._spawn()
            elif last.failure:
                fruitless = 0 if last.has_answered else self._fruitless_starts + 1
                if time.monotonic() < last.ended_at + _RESTART_DELAYS[min(fruitless, len(_RESTART_DELAYS) - 1)]:
                    raise ModelUnavailable(last.failure.message, last.failure.hint)
                self._child, self._fruitless_starts = self._spawn(), fruitless
            else:
                return last
            return self._child

    def submit(self, task: Task, texts: tuple[str, ...]) -> PendingRequest:
        while (ticket := self.start().submit(task, texts)) is None:
            pass  # it ended just now
        return ticket

    def run(self, task: Task, inputs: Iterable[tuple[str, ...]]) -> list[Any]:
        """Return the task's result for each input, in order."""
        results = []
        tickets: deque[PendingRequest] = deque()
        for texts in inputs:
            if len(tickets) == _IN_FLIGHT:
                results.append(tickets.popleft().result())
            tickets.append(self.submit(task, texts))
        return results + [ticket.result() for ticket in tickets]

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._child:
            self._child.end(self._closed_error())

    def _closed_error(self) -> ModelUnavailable:
        return ModelUnavailable("The {role} was closed.", "Try again.", role=title(self._role))
