"""`Service`, a part that lives as long as the open vault; `Worker`, one with a thread; and `Scheduled`, a cron job."""

import logging
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, TypeVar

from remory.base.cron import next_after
from remory.base.settings import Setting
from remory.errors import RemoryError
from remory.operations.vault import Notice
from remory.store.database import get_meta, set_meta

if TYPE_CHECKING:
    from remory.vault.vault import Vault

_LOOK_AT_CLOCK_SECONDS = 30

log = logging.getLogger(__name__)


class Service:
    """A part that lives as long as the open vault.

    Get one with `vault.service(Type)`. Each open vault has at most one of a type, and closes it.
    """

    def __init__(self, vault: "Vault") -> None:
        self.vault = vault

    def start_thread(self) -> None:
        """Starts its thread, if it has one. Called once it has been built."""

    def vault_changed(self) -> None:
        """Called after any change, and any progress of background work. Must return at once."""

    def settings_changed(self) -> None:
        """Called after a setting has changed. Must return at once, and not change the vault itself."""

    def pending(self) -> int:
        """Counts the work that is running or able to run now."""
        return 0

    @property
    def pauses_learning(self) -> bool:
        """True while it stores turns whose notes are still to follow, so that none is learned twice."""
        return False

    def notices(self) -> Iterable[Notice]:
        """Returns what the owner's status should report."""
        return ()

    def close(self) -> None:
        """Stop soon, and return when no thread of this service uses the vault any more."""


ServiceT = TypeVar("ServiceT", bound=Service)


class Worker(Service):
    """Calls `step` until it has nothing to do, then sleeps until it is woken. A step that fails is tried again."""

    name: ClassVar[str]
    wakes_on_change: ClassVar[bool] = True
    waits_until_idle: ClassVar[bool] = True
    """False for work that must be prompt even while agents are calling."""
    gather_seconds: ClassVar[float] = 0
    """The pause after being woken, so that a burst is taken in one step."""
    retry_seconds: ClassVar[tuple[float, ...]] = (0.5, 2, 10, 60, 300)
    longest_sleep: float | None = None
    """A step may set it, to run again at a certain time."""

    def __init__(self, vault: "Vault") -> None:
        super().__init__(vault)
        self.closing = threading.Event()
        self.error: RemoryError | None = None
        self._failures = 0
        self._wake = threading.Event()
        self._retry = threading.Event()
        self._thread = threading.Thread(target=self._run, name=self.name, daemon=True)

    def step(self) -> bool:
        """Do a little work. True to be called again at once."""
        raise NotImplementedError

    def between_steps(self) -> None:
        self.vault.yield_to_reads()

    @property
    def is_stuck(self) -> bool:
        """Whether it has failed more than once in a row. Its work then does not count as pending."""
        return self._failures > 1

    def start_thread(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def retry_now(self) -> None:
        """Wakes it even from the wait after a failure."""
        self._failures = 0
        self._retry.set()
        self.wake()

    def vault_changed(self) -> None:
        if self.wakes_on_change:
            self.wake()

    def notices(self) -> Iterable[Notice]:
        if (error := self.error) and self.is_stuck:
            yield Notice(code=f"{self.name}_failing", message=error.message, hint=error.hint)

    def stop(self) -> None:
        """Tells the thread to end, without waiting for it."""
        self.closing.set()
        self._retry.set()
        self.wake()

    def close(self) -> None:
        self.stop()
        self._thread.join()

    def _run(self) -> None:
        has_worked = False
        while not self.closing.is_set():
            if self.waits_until_idle:
                self.vault.foreground.wait_until_idle(self.closing)
            self._wake.clear()
            self._retry.clear()
            if self.closing.is_set():
                return
            try:
                found_work = self.step()
            except Exception as error:
                self._back_off(error)
                continue
            self.error, self._failures = None, 0
            if found_work:
                has_worked = True
                self.between_steps()
                continue
            if has_worked:
                has_worked = False
                self.vault.announce()
            if not self.closing.is_set() and self._wake.wait(self.longest_sleep):
                self.closing.wait(self.gather_seconds)

    def _back_off(self, error: Exception) -> None:
        if self.closing.is_set():
            return
        is_known = isinstance(error, RemoryError)
        if not self._failures:
            log.warning("%s is held up: %s", self.name, error if is_known else type(error), exc_info=not is_known)
        unknown = RemoryError("The background work `{name}` failed.", "See the log.", name=self.name)
        self.error = error if isinstance(error, RemoryError) else unknown
        delay = self.retry_seconds[min(self._failures, len(self.retry_seconds) - 1)]
        self._failures += 1
        self.vault.announce()
        self._retry.wait(delay)


class Scheduled(Worker):
    """Runs when its cron setting says, and once after any number of missed times. A run that fails is tried again."""

    cron: ClassVar[Setting[str]]
    # Timers stand still while the machine sleeps, so the clock is looked at instead.
    longest_sleep = _LOOK_AT_CLOCK_SECONDS

    def __init__(self, vault: "Vault") -> None:
        super().__init__(vault)
        with vault.database.read() as connection:
            self._last: int | None = get_meta(connection, f"scheduled:{self.name}")
        self._opened = vault.clock()

    def run_as_scheduled(self) -> None:
        raise NotImplementedError

    def next_time(self) -> int | None:
        return next_after(self.vault.settings[self.cron], self._last or self._opened)

    def is_due(self) -> bool:
        due = self.next_time()
        return due is not None and due <= self.vault.clock()

    def pending(self) -> int:
        if self.is_stuck or not self.is_due():
            return 0
        self.wake()
        return 1

    def step(self) -> bool:
        now = self.vault.clock()
        if self._last is None or self._last > now:  # a clock that was set back must not stop the schedule
            self._mark(min(self._opened, now) if self._last is None else now)
        if not self.is_due():
            return False
        self.run_as_scheduled()
        if not self.closing.is_set():
            self._mark(self.vault.clock())
        return True

    def _mark(self, time: int) -> None:
        with self.vault.database.write() as connection:
            set_meta(connection, f"scheduled:{self.name}", time)
        self._last = time
