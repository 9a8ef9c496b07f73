"""The thread that starts or joins an engine, follows it, and replaces it if it dies."""

import contextlib
import threading
import time
from collections.abc import Callable

from remory.base.endpoint import find_engine
from remory.base.home import Home
from remory.client.http import EventStream, HttpClient
from remory.client.launch import Launched, ensure_engine
from remory.errors import RemoryError
from remory.operations.settings import GetSettings
from remory_desktop.engine.lifetime import ProcessState, process_state, shut_down
from remory_desktop.engine.snapshot import Phase, Snapshot
from remory_desktop.engine.tasks import as_remory_error

_BACK_OFF_SECONDS = (1, 2, 4, 8, 16)
_STEADY_SECONDS = 60
_LOOK_SECONDS = 1
_START_GRACE_SECONDS = 15


class Supervisor:
    def __init__(self, home: Home, report: Callable[[Snapshot], None]) -> None:
        self._home, self._report = home, report
        self._launched: Launched | None = None
        self._stream: EventStream | None = None
        self._quitting = threading.Event()
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="supervisor", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def retry(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """Stop the engine too, and return once it has gone."""
        self._quitting.set()
        self._woken.set()
        if stream := self._stream:
            stream.close()
        if self._thread.is_alive():
            # An engine that is still starting after this long is tied to this process, and ends with it.
            self._thread.join(_START_GRACE_SECONDS)
        if launched := self._launched:
            shut_down(self._home, launched)

    def _supervise(self) -> None:
        delays = iter(_BACK_OFF_SECONDS)
        may_start = True
        while not self._quitting.is_set():
            began = time.monotonic()
            outcome = self._run_one_engine(may_start)
            if self._quitting.is_set():
                return
            if outcome.phase is not Phase.FAILED and time.monotonic() - began > _STEADY_SECONDS:
                delays = iter(_BACK_OFF_SECONDS)
            delay = None if outcome.phase is Phase.STOPPED else next(delays, None)
            self._woken.clear()
            self._report(Snapshot(Phase.FAILED) if outcome.phase is Phase.CRASHED and not delay else outcome)
            self._pause(delay)
            if self._woken.is_set():
                delays = iter(_BACK_OFF_SECONDS)
                self._report(Snapshot(Phase.STARTING))
            may_start = self._woken.is_set() or delay is not None

    def _run_one_engine(self, may_start: bool) -> Snapshot:
        """Starts or joins an engine, follows it, and returns how it ended."""
        try:
            if may_start:
                self._launched = ensure_engine(self._home, tied=True)
            elif endpoint := find_engine(self._home):
                self._launched = Launched(endpoint, None)
            else:
                return Snapshot(Phase.STOPPED)
            engine_state = self._follow(self._launched)
        except Exception as error:
            return Snapshot(Phase.FAILED, problem=as_remory_error(error))
        if engine_state is not ProcessState.RUNNING:
            shut_down(self._home, self._launched)
            self._launched = None
        return Snapshot(Phase.CRASHED if engine_state is ProcessState.CRASHED else Phase.STOPPED)

    def _follow(self, launched: Launched) -> ProcessState:
        """Relays the engine's events until it has gone or the app is quitting."""
        client = HttpClient(launched.endpoint)
        while True:
            with contextlib.suppress(RemoryError):
                self._stream = client.events()
                if self._quitting.is_set():
                    self._stream.close()
                self._relay(self._stream, client)
            # The stream ends a moment before the engine does, and can also break while it lives.
            if self._quitting.wait(0.2):
                return ProcessState.RUNNING
            if (engine_state := process_state(self._home, launched)) is not ProcessState.RUNNING:
                return engine_state

    def _relay(self, stream: EventStream, client: HttpClient) -> None:
        revision, settings = None, None
        for event in stream:
            if not event.status:
                revision, settings = None, None
            elif event.revision != revision:
                try:
                    revision, settings = event.revision, client.run(GetSettings())
                except RemoryError:  # locked or gone since, which the stream is about to say
                    continue
            self._report(Snapshot.from_event(event, client, settings))

    def _pause(self, seconds: float | None) -> None:
        """Waits before the next try: with no time given, until the owner asks or someone else starts an engine."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while not self._quitting.is_set() and not self._woken.wait(_LOOK_SECONDS):
            if deadline is not None and time.monotonic() >= deadline:
                return
            with contextlib.suppress(RemoryError):
                if find_engine(self._home):
                    return
