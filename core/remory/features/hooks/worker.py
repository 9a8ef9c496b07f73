"""The worker that writes what hooks report, and makes handoffs as conversations end or fall silent."""

import logging
import threading
import time

from remory.base.home import write_private
from remory.base.hook_events import DEFAULT_TIMEOUT_MS, timeout_seconds
from remory.errors import RemoryError
from remory.features.capture import event_log
from remory.features.capture.event_log import Activity
from remory.features.capture.live.worker import Capture
from remory.features.capture.settings import EVENT_DAYS
from remory.features.hooks import handoffs
from remory.features.hooks.handoffs import Episode
from remory.features.hooks.injected import InjectionLog
from remory.features.hooks.settings import IDLE_MINUTES, TIMEOUT_MS
from remory.store.ageing import note_time
from remory.store.database import scalar
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_SECOND = 1_000_000
_MOST_WAITING = 10_000
# Capture may store a conversation's last turns after its end, and does not say when it has.
_AFTER_AN_END_SECONDS, _SHORT_SLEEP_SECONDS = 10, 2
_LONGEST_SLEEP_SECONDS = 60
_LAST_TURNS_SECONDS = 1.0

log = logging.getLogger(__name__)


class EpisodeWorker(Worker):
    name = "episodes"
    wakes_on_change = waits_until_idle = False
    gather_seconds = 0.05  # the hook that woke it gets its answer first
    retry_seconds = (2, _LONGEST_SLEEP_SECONDS)

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self.injected = InjectionLog(vault.database)
        self._waiting: list[Activity] = []
        self._waiting_lock = threading.Lock()
        self._summarising = threading.Lock()
        self._last_end = time.monotonic()
        self._publish_timeout()

    def note(self, activity: Activity) -> None:
        """Queues the activity and returns at once, so that a tool call never waits for the writer."""
        with self._waiting_lock:
            if len(self._waiting) < _MOST_WAITING:
                self._waiting.append(activity)
        self.retry_now()

    def end(self, activity: Activity) -> None:
        """Ends a conversation and stores its handoff before returning, as the next may start straight away."""
        self._last_end = time.monotonic()
        with self._summarising:
            if capture := self._capture():
                capture.finish_conversation(activity.client, activity.conversation, _LAST_TURNS_SECONDS)
            self.note(activity)
            self.flush()
            for episode in self._due(activity.conversation):
                self._write_handoff(episode)

    def wait_for_handoff(self, seconds: float) -> None:
        """Waits for a handoff in progress: a client may start anew before the last hook has returned."""
        if self._summarising.acquire(timeout=seconds):
            self._summarising.release()

    def bring_up_to_date(self, scope: str, starting: str, seconds: float) -> None:
        """Writes a scope's missing handoffs. An end goes unreported if the vault was locked or the client killed."""
        if capture := self._capture():
            capture.catch_up(seconds)
        if not self._summarising.acquire(timeout=seconds):
            return
        try:
            with self.vault.database.read() as connection:
                episodes = handoffs.latest_pending(connection, scope, starting)
            for episode in episodes:
                self._write_handoff(episode)
        except RemoryError as error:  # the start still gets its context
            log.warning("A handoff could not be written: %s", error)
        finally:
            self._summarising.release()

    def _capture(self) -> Capture | None:
        return next((each for each in self.vault.services if isinstance(each, Capture)), None)

    def flush(self) -> None:
        with self.vault.database.write() as connection:
            with self._waiting_lock:
                waiting, self._waiting = self._waiting, []
            for activity in waiting:
                event_log.record(connection, activity)
            event_log.prune(connection, note_time(connection, self.vault.clock()), self.vault.settings[EVENT_DAYS])
            self.injected.flush(connection, self.vault.clock())

    def settings_changed(self) -> None:
        self._publish_timeout()
        self.retry_now()

    def pending(self) -> int:
        if self.is_stuck:
            return 0
        if due := len(self._due()):
            self.wake()
        return due

    def close(self) -> None:
        super().close()
        try:
            self.flush()
        except Exception as error:  # the vault must still close
            cause = error if isinstance(error, RemoryError) else type(error).__name__
            log.warning("Tool events could not be written: %s", cause)

    def _publish_timeout(self) -> None:
        """Writes the timeout to a file, where a hook can read it without the vault."""
        home, milliseconds = self.vault.home, self.vault.settings[TIMEOUT_MS]
        try:
            if milliseconds == DEFAULT_TIMEOUT_MS:
                home.hook_timeout.unlink(missing_ok=True)
            elif milliseconds / 1000 != timeout_seconds(str(home.folder)):
                write_private(home.hook_timeout, b"%d" % milliseconds)
        except (RemoryError, OSError) as error:
            log.warning("%s", error)

    def step(self) -> bool:
        self.vault.yield_to_reads()
        self.flush()
        self._write_due_handoffs()
        self.longest_sleep = self._seconds_to_sleep()
        return False

    def _write_due_handoffs(self) -> None:
        for episode in self._due():
            if self.closing.is_set():
                return
            self.vault.yield_to_reads()
            with self._summarising:
                self._write_handoff(episode)

    def _write_handoff(self, episode: Episode) -> None:
        try:
            handoffs.write_handoff(self.vault, episode)
        except RemoryError:
            raise
        except Exception as error:
            # Its text could quote the conversation.
            log.error("A handoff failed with %s.", type(error).__name__)
            with self.vault.database.write() as connection:
                handoffs.mark_done(connection, episode)

    def _idle_since(self) -> int:
        return self.vault.clock() - self.vault.settings[IDLE_MINUTES] * 60 * _SECOND

    def _due(self, conversation: str | None = None) -> list[Episode]:
        with self.vault.database.read() as connection:
            return handoffs.due_episodes(connection, self._idle_since(), conversation)

    def _seconds_to_sleep(self) -> float:
        with self.vault.database.read() as connection:
            oldest: int | None = scalar(connection, "SELECT min(active) FROM episode WHERE pending > 0")
        is_after_an_end = time.monotonic() < self._last_end + _AFTER_AN_END_SECONDS
        longest = _SHORT_SLEEP_SECONDS if is_after_an_end else _LONGEST_SLEEP_SECONDS
        return longest if oldest is None else min(longest, max((oldest - self._idle_since()) / _SECOND, 1))
