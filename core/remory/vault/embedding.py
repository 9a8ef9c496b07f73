"""The models in use, and the background job that embeds memories."""

import itertools
import logging
import math
import statistics
import threading
import time
from collections.abc import Callable
from pathlib import Path

from remory.base.settings import Settings
from remory.errors import ModelError, RemoryError
from remory.models.base import Embedder, ModelUnavailable, Reranker
from remory.models.local import LocalReader, open_embedder, open_reader, open_reranker
from remory.store import descriptions, vectors
from remory.store.database import Connection, Database
from remory.store.descriptions import NO_DESCRIPTION
from remory.store.queue import EMBEDDING, Job
from remory.store.records import memories_by_number
from remory.vault.settings import EMBEDDING_FILE, EMBEDDING_KEY, EMBEDDING_MODEL, EMBEDDING_URL

_FEWEST_CHARACTERS, _MOST_CHARACTERS = 3000, 100_000
_SHORT_TEXT = 150
_LANDMARK_VALUES = 32
_RETRY_SECONDS = (0.5, 2, 5, 15, 60)
_UNRELATED_TEXTS = (
    "The compiler rejects a trailing comma.",
    "My aunt keeps bees on her roof.",
    "Interest rates rose in the spring.",
    "Simmer the lentils until soft.",
    "Who won the cup final?",
    "The night train to Vienna was cancelled.",
)

log = logging.getLogger(__name__)


def embedder_for(models: Path, settings: Settings) -> Embedder | None:
    return open_embedder(
        models,
        file=settings[EMBEDDING_FILE],
        endpoint=settings[EMBEDDING_URL],
        endpoint_model=settings[EMBEDDING_MODEL],
        api_key=settings[EMBEDDING_KEY],
    )


class Embedding:
    def __init__(self, database: Database, models: Path, on_progress: Callable[[], None]) -> None:
        self._database = database
        self._models = models
        self._on_progress = on_progress
        self.embedder: Embedder | None = None
        self.reranker: Reranker | None = None
        self.reader: LocalReader | None = None
        self.trouble: RemoryError | None = None
        self.reader_trouble: RemoryError | None = None
        self._chosen: tuple[str, str] | None = None
        self._surveyed: Embedder | None = None
        self._characters_at_once = _FEWEST_CHARACTERS
        self._failures = 0
        self._choosing = threading.Lock()
        self._work = threading.Event()
        self._retry = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="embedding", daemon=True)
        self._thread.start()

    @property
    def can_run(self) -> bool:
        """One failure may be a worker that is restarted at once."""
        return self.embedder is not None and self._failures < 2

    def is_busy(self, connection: Connection) -> bool:
        """True while vectors are still to come. Work that can wait for them does."""
        return self.can_run and bool(EMBEDDING.count_waiting(connection, at_most=1))

    def choose_models(self, settings: Settings) -> None:
        """Cheap unless the settings or the installed files name another model than the one in use."""
        with self._choosing:
            if self._closed:
                return
            self._choose_reader()
            try:
                self._choose_embedder(settings)
                self.reranker = self.reranker or open_reranker(self._models)
            except RemoryError as error:
                self.trouble = error

    def _choose_reader(self) -> None:
        try:
            candidate, self.reader_trouble = open_reader(self._models), None
        except ModelError as error:
            candidate, self.reader_trouble = None, error
        if (candidate and candidate.fingerprint) != (self.reader and self.reader.fingerprint):
            previous, self.reader = self.reader, candidate
            if previous:
                previous.close()
            self._on_progress()

    def _choose_embedder(self, settings: Settings) -> None:
        try:
            candidate = embedder_for(self._models, settings)
        except ModelError:
            self._use(None, None)
            raise
        chosen = (candidate.fingerprint, settings[EMBEDDING_KEY]) if candidate else None
        if chosen != self._chosen or candidate is None:
            self._use(candidate, chosen)
        else:
            candidate.close()

    def _use(self, embedder: Embedder | None, chosen: tuple[str, str] | None) -> None:
        if embedder:
            with self._database.write() as connection:
                if vectors.space(connection).fingerprint != embedder.fingerprint:
                    vectors.enter_space(connection, embedder.fingerprint)
            embedder.warm_up()
        previous, self.embedder, self._chosen = self.embedder, embedder, chosen
        self.trouble, self._failures, self._characters_at_once = None, 0, _FEWEST_CHARACTERS
        if previous:
            previous.close()
        if previous or embedder:
            self.retry_now()
            self._on_progress()

    def wake(self) -> None:
        self._work.set()

    def retry_now(self) -> None:
        self._failures = 0
        self._retry.set()
        self._work.set()

    def close(self) -> None:
        with self._choosing:
            self._closed = True
        self.retry_now()
        for model in (self.embedder, self.reader, self.reranker):
            if model:
                model.close()
        self._thread.join()

    def _run(self) -> None:
        while self._work.wait():
            self._work.clear()
            self._retry.clear()
            if self._closed:
                return
            if not (embedder := self.embedder):
                continue
            try:
                if not self._embed_some(embedder):
                    continue
                self.trouble, self._failures = None, 0
            except Exception as error:
                if not self._closed and embedder is self.embedder:
                    self._back_off(error)
            self._on_progress()
            self._work.set()

    def _back_off(self, error: Exception) -> None:
        if not self._failures:
            log.warning("Embedding is held up: %s", error, exc_info=not isinstance(error, RemoryError))
        self.trouble = error if isinstance(error, RemoryError) else RemoryError("Embedding failed.", "See the log.")
        delay = _RETRY_SECONDS[min(self._failures, len(_RETRY_SECONDS) - 1)]
        self._failures += 1
        self._on_progress()
        self._retry.wait(delay)

    def _embed_some(self, embedder: Embedder) -> bool:
        if self._surveyed is not embedder:
            self._survey(embedder)
            return True
        if not (taken := self._take_jobs()):
            return False
        started = time.monotonic()
        try:
            embedded = iter(embedder.embed_texts([passage for own in taken.values() for passage in own]))
        except ModelUnavailable:
            raise
        except ModelError as error:
            with self._database.write() as connection:
                EMBEDDING.fail(connection, taken, error.message)
            return True
        with self._database.write() as connection:
            if vectors.space(connection).fingerprint == embedder.fingerprint:
                for job, own in taken.items():
                    chunks = [next(embedded) for _ in own]
                    if EMBEDDING.finish(connection, [job]):
                        vectors.save(connection, job.memory, chunks)
        # About a second's work at a time: few commits, and a new memory never waits long.
        per_second = sum(len(own[0]) for own in taken.values()) / max(time.monotonic() - started, 0.1)
        self._characters_at_once = int(min(max(per_second, _FEWEST_CHARACTERS), _MOST_CHARACTERS))
        return True

    def _survey(self, embedder: Embedder) -> None:
        """An endpoint can serve another model under the same name, so each embedder is tried on fixed texts.

        Some models put any two texts at a cosine of 0.7. Knowing that, scores mean the same with every model.
        """
        probes = [chunks[0].vector for chunks in embedder.embed_texts(_UNRELATED_TEXTS)]
        typical = statistics.median(float(a @ b) for a, b in itertools.combinations(probes, 2))
        landmark = probes[0][:_LANDMARK_VALUES].tolist()
        with self._database.write() as connection:
            if (space := vectors.space(connection)).fingerprint != embedder.fingerprint:
                return
            if space.landmark and not _alike(space.landmark, landmark):
                space = vectors.enter_space(connection, embedder.fingerprint)
            if not space.landmark:
                vectors.describe_space(connection, space._replace(floor=min(max(typical, 0), 0.95), landmark=landmark))
        self._surveyed = embedder

    def _take_jobs(self) -> dict[Job, list[str]]:
        """With their passages. A job that has failed before runs alone, so that one bad text costs only itself."""
        with self._database.read() as connection:
            waiting = EMBEDDING.peek(connection, self._characters_at_once // _SHORT_TEXT)
            memories = memories_by_number(connection, [job.memory for job in waiting])
            described = descriptions.load(connection, memories)
        taken: dict[Job, list[str]] = {}
        characters = 0
        for job in waiting:
            characters += _MOST_CHARACTERS if job.attempts else len(memories[job.memory].text)
            if taken and characters > self._characters_at_once:
                break
            taken[job] = vectors.passages(memories[job.memory], described.get(job.memory, NO_DESCRIPTION))
        return taken


def _alike(first: list[float], second: list[float]) -> bool:
    return len(first) == len(second) and math.dist(first, second) <= 0.3 * math.hypot(*first)
