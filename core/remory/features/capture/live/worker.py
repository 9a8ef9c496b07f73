"""The worker that keeps the vault up with the sources that are on."""

import functools
import logging
import threading
import time
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from remory.errors import RemoryError
from remory.features.capture import settings as capture_settings
from remory.features.capture.formats.lines import Unreadable
from remory.features.capture.live.sources import LAYOUTS
from remory.operations.capture import Source
from remory.operations.vault import Notice
from remory.phrase import Phrase
from remory.vault.vault import Vault
from remory.vault.workers import Worker

if TYPE_CHECKING:  # the watchers and the formats are imported when a source is first turned on
    from remory.features.capture.live.source_watch import SourceWatch

_TICK_SECONDS = 1.0
_GATHER_SECONDS = 0.05
_FIRST_RETRY_SECONDS = 2.0
_LAST_RETRY_SECONDS = 3600.0
_MOST_OPEN_FILES = 16
_POLL_SECONDS = 0.005

log = logging.getLogger(__name__)


class Transcript(NamedTuple):
    source: Source
    path: Path


class Failure(NamedTuple):
    message: str
    hint: str
    delay: float = 0
    retry_at: float = 0


class Capture(Worker):
    """Reads changed transcripts in the background.

    Files that have just changed take turns, step by step, with each other and with one file of the backlog. So neither
    a long transcript nor years of history holds up a new turn.
    """

    name = "capture"
    wakes_on_change = waits_until_idle = False
    gather_seconds = _GATHER_SECONDS

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self.watches: dict[Source, SourceWatch] = {}
        self._lock = threading.Lock()
        self._changed: dict[Transcript, bool] = {}
        """And whether that was seen during a pause."""
        self._backlog: dict[Transcript, None] = {}
        self._running: dict[Transcript, Generator[None, None, None]] = {}
        self._from_backlog: Transcript | None = None
        self._read_failures: dict[Transcript, Failure] = {}
        self._watch_failures: dict[Source, Failure] = {}
        self._settings_asked, self._settings_followed = 1, 0
        self._awaited_until = 0.0
        self._next_tick = 0.0

    def settings_changed(self) -> None:
        self._settings_asked += 1
        self.wake()

    def pending(self, source: Source | None = None) -> int:
        if self.is_stuck:
            return 0
        is_starting = self._settings_asked != self._settings_followed
        with self._lock:
            waiting = {*self._changed, *self._backlog, *self._running}
        if source:
            return sum(each.source == source for each in waiting)
        return len(waiting) + (is_starting and bool(self.vault.settings[capture_settings.SOURCES]))

    def catch_up(self, seconds: float) -> None:
        """Waits, for that long at most, until all that is known to have changed has been read."""
        self._wait_while(lambda: bool(self.pending()), seconds)

    def finish_conversation(self, client: str, conversation: str, seconds: float) -> None:
        """Waits, for that long at most, until a conversation's transcript is read, even if no change was reported
        yet."""
        watch = next((each for each in list(self.watches.values()) if each.source == client), None)
        if watch is None:
            return
        wanted = {Transcript(watch.source, path) for path in watch.transcripts_of(conversation)}
        for transcript in wanted:
            self._note_change(*transcript)

        def is_unread() -> bool:
            with self._lock:
                return any(each in self._changed or each in self._running for each in wanted)

        self._wait_while(is_unread, seconds)

    def _wait_while(self, is_busy: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while is_busy() and time.monotonic() < deadline:
            self._awaited_until = time.monotonic() + _GATHER_SECONDS
            time.sleep(_POLL_SECONDS)

    def failure(self, source: Source) -> Failure | None:
        failures = [failure for each, failure in list(self._read_failures.items()) if each.source == source]
        watch = self.watches.get(source)
        failures += [_failure_of(error, watch.folder) for error in watch.scan_errors] if watch else []
        return self._watch_failures.get(source) or next(iter(failures), None)

    def notices(self) -> Iterable[Notice]:
        yield from super().notices()
        sources = self.vault.settings[capture_settings.SOURCES]
        if self.vault.settings[capture_settings.PAUSED] and sources:
            yield Notice(code="capture_paused", message="Capture is paused.", hint="`remory capture resume` ends that.")
        if unknown := sorted(set(sources) - LAYOUTS.keys()):
            message = Phrase(
                "`{key}` names {unknown}, which Remory cannot capture.",
                key=capture_settings.SOURCES.key,
                unknown=", ".join(unknown)[:200],
            )
            yield Notice(
                code="capture_failing",
                message=message,
                hint=Phrase("The sources are {layouts}.", layouts=", ".join(LAYOUTS)),
            )
        for failure in filter(None, map(self.failure, LAYOUTS)):
            yield Notice(code="capture_failing", message=failure.message, hint=failure.hint)

    def close(self) -> None:
        super().close()
        for source in list(self.watches):
            self._stop_watching(source)

    def _note_change(self, source: Source, path: Path) -> None:
        transcript = Transcript(source, path)
        with self._lock:
            # A file that is still to be caught up with also holds what was said before the pause.
            is_behind = (
                transcript in self._backlog or transcript == self._from_backlog or transcript in self._read_failures
            )
            self._changed[transcript] = self.vault.settings[capture_settings.PAUSED] and not is_behind
        self.wake()

    def step(self) -> bool:
        asked = self._settings_asked
        if asked != self._settings_followed or time.monotonic() >= self._next_tick:
            self._tick()
            self._settings_followed, self._next_tick = asked, time.monotonic() + _TICK_SECONDS
        self._start_readings()
        running = list(self._running)
        for transcript in running:
            self._advance(transcript)
            if time.monotonic() > self._awaited_until:  # or it would yield to the call that waits for it
                self.vault.yield_to_reads()
        self.longest_sleep = self._next_tick - time.monotonic() if self.watches or self._watch_failures else None
        return bool(running)

    def between_steps(self) -> None:
        """Does nothing, because a step yields after each transcript."""

    def _tick(self) -> None:
        for source in LAYOUTS:
            try:
                self._keep_watching(source)
                self._watch_failures.pop(source, None)
            except Exception as error:
                self._watch_failures[source] = _failure_of(
                    error, capture_settings.folder_of(self.vault.settings, source)
                )
                self._stop_watching(source)
        with self._lock:
            due = [each for each, failure in self._read_failures.items() if failure.retry_at <= time.monotonic()]
            self._backlog |= dict.fromkeys(each for each in due if each not in self._running)

    def _keep_watching(self, source: Source) -> None:
        settings, watch = self.vault.settings, self.watches.get(source)
        if source not in settings[capture_settings.SOURCES]:
            self._stop_watching(source)
            return
        folder, since = capture_settings.folder_of(settings, source), settings[capture_settings.SINCE].get(source, "")
        if watch is None or (watch.folder, watch.since) != (folder, since):
            from remory.features.capture.live.source_watch import SourceWatch

            self._stop_watching(source)
            changed = functools.partial(self._note_change, source)
            watch = self.watches[source] = SourceWatch(self.vault, source, folder, since, changed)
        stale = watch.tick()
        with self._lock:
            self._backlog |= dict.fromkeys(Transcript(source, path) for path in stale)

    def _stop_watching(self, source: Source) -> None:
        if (watch := self.watches.pop(source, None)) is None:
            return
        watch.close()
        with self._lock:
            for each in [each for each in self._running if each.source == source]:
                self._running.pop(each).close()
            for queue in (self._changed, self._backlog, self._read_failures):
                for each in [each for each in queue if each.source == source]:
                    del queue[each]

    def _start_readings(self) -> None:
        with self._lock:
            ready = [each for each in self._changed if each not in self._running]
            for transcript in ready[: max(0, _MOST_OPEN_FILES - len(self._running))]:
                self._backlog.pop(transcript, None)
                self._running[transcript] = self._steps(transcript, self._changed.pop(transcript))
            if self._from_backlog not in self._running:
                # The newest first: it is the likeliest to be asked for.
                self._from_backlog = next((each for each in reversed(self._backlog) if each not in self._running), None)
                if self._from_backlog:
                    del self._backlog[self._from_backlog]
                    self._running[self._from_backlog] = self._steps(self._from_backlog, False)

    def _steps(self, transcript: Transcript, changed_while_paused: bool) -> Generator[None, None, None]:
        from remory.features.capture.live.tailer import Tailer

        self.watches[transcript.source].about_to_read(transcript.path)
        yield from Tailer(self.vault, *transcript, changed_while_paused).steps()

    def _advance(self, transcript: Transcript) -> None:
        try:
            next(self._running[transcript])
            return
        except (StopIteration, FileNotFoundError):
            self._read_failures.pop(transcript, None)
        except Exception as error:
            earlier = self._read_failures.get(transcript)
            delay = min(2 * earlier.delay, _LAST_RETRY_SECONDS) if earlier else _FIRST_RETRY_SECONDS
            failure = _failure_of(error, transcript.path)._replace(delay=delay, retry_at=time.monotonic() + delay)
            self._read_failures[transcript] = failure
            if not earlier:
                log.warning("%s", failure.message)
        with self._lock:
            del self._running[transcript]


def _failure_of(error: Exception, path: Path) -> Failure:
    """Describes an error for the owner.

    An unexpected one is named by its type alone: its message could quote a turn.
    """
    if isinstance(error, RemoryError):
        return Failure(error.message, error.hint)
    if isinstance(error, OSError):
        path, reason, hint = error.filename or path, error.strerror, "Check its permissions. Remory will try again."
    elif isinstance(error, Unreadable):
        reason, hint = str(error), "Remory will try again. If the file is damaged, move it away."
    else:
        reason, hint = type(error).__name__, "This is a bug in Remory. The other transcripts are still captured."
    return Failure(
        Phrase("Cannot capture {path}: {reason}.", path=str(path).encode(errors="replace").decode(), reason=reason),
        hint,
    )
