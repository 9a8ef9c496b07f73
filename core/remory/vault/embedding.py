"""The worker that embeds memories."""

import itertools
import math
import statistics
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from remory.errors import RemoryError
from remory.models.base import Embedder
from remory.models.worker.system import core_count
from remory.operations.vault import Notice
from remory.search import particular
from remory.store import descriptions, vectors, withheld
from remory.store.database import Connection
from remory.store.descriptions import NO_DESCRIPTION
from remory.store.queue import EMBEDDING, EMBEDDING_FIRST, EMBEDDING_LAST, Job, Queue
from remory.store.records import memories_by_number
from remory.text.chunks import Chunk
from remory.vault.queue_worker import QueueWorker

if TYPE_CHECKING:
    from remory.vault.vault import Vault

_FEWEST_CHARACTERS, _MOST_CHARACTERS = 3000, 100_000
_SHORT_TEXT = 150
_LANDMARK_VALUES = 32
_SMALL_MACHINE = 2  # cores
_UNRELATED_TEXTS = (
    "The compiler rejects a trailing comma.",
    "My aunt keeps bees on her roof.",
    "Interest rates rose in the spring.",
    "Simmer the lentils until soft.",
    "Who won the cup final?",
    "The night train to Vienna was cancelled.",
)


class Embedding(QueueWorker[dict[Job, list[str]]]):
    name = "embedding"
    queue = EMBEDDING
    waits_until_idle = False
    retry_seconds = (0.5, 2, 5, 15, 60)

    def __init__(self, vault: "Vault") -> None:
        super().__init__(vault)
        self._embedder: Embedder | None = None
        """The last one that was surveyed."""
        self._characters_at_once = _FEWEST_CHARACTERS

    @property
    def has_model(self) -> bool:
        return self.vault.models.embedder is not None

    @property
    def embedder_error(self) -> RemoryError | None:
        """Why the embedder could not be opened, or failed at its last call."""
        return self.vault.models.error or self.error

    def is_busy(self, connection: Connection, at_least: int = 1, among: Queue = EMBEDDING) -> bool:
        """True while so many vectors are still to come. Work that can wait for them does."""
        return self.can_run and among.count_waiting(connection, at_most=at_least) == at_least

    def start_over(self) -> None:
        """Forgets the failures of the embedder before this one."""
        self.error = None
        self.retry_now()

    def notices(self) -> Iterable[Notice]:
        """Returns none: `status` makes them, since agents are told too."""
        return ()

    def between_steps(self) -> None:
        self.vault.announce()

    def step(self) -> bool:
        if not (embedder := self.vault.models.embedder):
            return False
        try:
            if self._embedder is embedder:
                return super().step()
            self._calibrate(embedder)
        except Exception:
            if embedder is self.vault.models.embedder:  # one that was replaced meanwhile is expected to fail
                raise
        return True

    def take(self) -> dict[Job, list[str]]:
        """Returns jobs with their passages. One that has failed before runs alone, so a bad text costs only itself."""
        with self.vault.database.read() as connection:
            most = self._characters_at_once // _SHORT_TEXT
            waiting = EMBEDDING_FIRST.peek(connection, most) or EMBEDDING_LAST.peek(connection, most)
            memories = memories_by_number(connection, [job.memory for job in waiting])
            described = descriptions.load(connection, memories)
        taken: dict[Job, list[str]] = {}
        characters = 0
        for job in waiting:
            passages = vectors.passages(memories[job.memory], described.get(job.memory, NO_DESCRIPTION))
            characters += _MOST_CHARACTERS if job.attempts else len(passages[0])
            if taken and characters > self._characters_at_once:
                break
            taken[job] = passages
        return taken

    def work(self, taken: dict[Job, list[str]]) -> None:
        if not (embedder := self._embedder):
            return
        if embedder.remote_host:
            with self.vault.database.write() as connection:
                hidden = withheld.hidden_among(connection, (job.memory for job in taken))
                EMBEDDING.finish(connection, [job for job in taken if job.memory in hidden])
            taken = {job: own for job, own in taken.items() if job.memory not in hidden}
        started = time.monotonic()
        embedded = iter(self._embed(embedder, [passage for own in taken.values() for passage in own]))
        with self.vault.database.write() as connection:
            if vectors.space(connection).fingerprint == embedder.fingerprint:
                for job, own in taken.items():
                    chunks = [next(embedded) for _ in own]
                    if EMBEDDING.finish(connection, [job]):
                        vectors.save(connection, job.memory, chunks)
        # About a second's work at a time: few commits, and a new memory never waits long.
        per_second = sum(len(own[0]) for own in taken.values()) / max(time.monotonic() - started, 0.1)
        self._characters_at_once = int(min(max(per_second, _FEWEST_CHARACTERS), _MOST_CHARACTERS))

    def _embed(self, embedder: Embedder, passages: list[str]) -> list[list[Chunk]]:
        """Embeds them side by side, but one at a time while calls keep coming that would be left without a core."""
        done: list[list[Chunk]] = []
        takes_all_cores = not embedder.remote_host and core_count() <= _SMALL_MACHINE
        while takes_all_cores and self.vault.foreground.is_busy and len(done) < len(passages) - 1:
            done += embedder.embed_texts([passages[len(done)]])
        return done + embedder.embed_texts(passages[len(done) :])

    def _calibrate(self, embedder: Embedder) -> None:
        """Embeds fixed texts, to measure the cosine of unrelated texts and to notice a changed model.

        An endpoint can serve another model under the same name. Some models put any two texts at a cosine of 0.7;
        knowing that, scores mean the same with every model.
        """
        probes = [chunks[0].vector for chunks in embedder.embed_texts(_UNRELATED_TEXTS)]
        typical = statistics.median(float(a @ b) for a, b in itertools.combinations(probes, 2))
        landmark = probes[0][:_LANDMARK_VALUES].tolist()
        with self.vault.database.write() as connection:
            if (space := vectors.space(connection)).fingerprint != embedder.fingerprint:
                return
            if space.landmark and not _alike(space.landmark, landmark):
                space = vectors.enter_space(connection, embedder.fingerprint)
            if not space.landmark:
                space = space._replace(floor=min(max(typical, 0), 0.95), landmark=landmark)
                vectors.describe_space(connection, space)
        if not space.particular:
            axis = particular.measure_axis(embedder)
            with self.vault.database.write() as connection:
                if vectors.space(connection).number == space.number:
                    vectors.describe_space(connection, space._replace(particular=axis))
        self._embedder, self._characters_at_once = embedder, _FEWEST_CHARACTERS


def _alike(first: list[float], second: list[float]) -> bool:
    return len(first) == len(second) and math.dist(first, second) <= 0.3 * math.hypot(*first)
