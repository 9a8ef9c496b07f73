"""The worker that has the reader find the names in memories, after the rules have read them."""

import time
from collections.abc import Iterable

from remory.features.graph.rows import BY_READER, BY_RULES, store
from remory.language.relations.findings import is_evidence
from remory.language.relations.recognition import CHARACTERS_READ, recognise
from remory.language.relations.rules import read_memory
from remory.store.database import Connection
from remory.store.queue import CAPTURED, LANE_BY_ORIGIN, LANES, NAMES, REMEMBERED, TURNS, Job, singly_after_failure
from remory.store.records import MemoryRecord, as_json, memories_by_number
from remory.vault.queue_worker import QueueWorker

_JOBS_AT_ONCE = 50
_CHARACTERS_AT_ONCE = 5000
_POLL_SECONDS, _LOOK_AGAIN_SECONDS = 0.02, 1


class NameWorker(QueueWorker[dict[Job, MemoryRecord]]):
    name = "names"
    queue = NAMES
    set_aside = ("names_set_aside", "The reader failed on {count} texts, so the graph lacks names.")

    @property
    def has_model(self) -> bool:
        return self.vault.models.reader is not None

    def wait(self, seconds: float, *, for_bulk: bool) -> None:
        """Blocks until what can be read now has been.

        Unless `for_bulk`, a backlog of more than one step is not waited for.
        """
        deadline = time.monotonic() + seconds
        self.vault_changed()
        while (left := self.pending()) and time.monotonic() < deadline:
            if not self._next_jobs(for_bulk or left <= _JOBS_AT_ONCE) or self.closing.wait(_POLL_SECONDS):
                return

    def work(self, taken: dict[Job, MemoryRecord]) -> None:
        if not (reader := self.vault.models.reader):
            return
        memories = [memory for memory in taken.values() if is_evidence(memory)]
        found = dict(zip(memories, recognise(reader, memories), strict=True))
        ruled = {memory: read_memory(memory, findings.names) for memory, findings in found.items()}
        with self.vault.database.write() as connection:
            # One that has changed meanwhile is queued again when the rules have read it.
            now = memories_by_number(connection, [memory.n for memory in found])
            for by, read in ((BY_READER, found), (BY_RULES, ruled)):
                store(connection, {each.n: read[each] for each in read if now.get(each.n) == each}, by)
            NAMES.finish(connection, taken)

    def take(self) -> dict[Job, MemoryRecord]:
        waiting, taken, characters = self._next_jobs(with_bulk=True), dict[Job, MemoryRecord](), 0
        with self.vault.database.read() as connection:
            memories = memories_by_number(connection, [job.memory for job in waiting])
            # What it waits for may end without a change that would wake it.
            self.longest_sleep = _LOOK_AGAIN_SECONDS if NAMES.count_waiting(connection, at_most=1) else None
        for job in waiting:
            if characters < _CHARACTERS_AT_ONCE and (memory := memories.get(job.memory)):
                taken[job] = memory
                characters += min(len(memory.text), CHARACTERS_READ)
        return taken

    def _next_jobs(self, with_bulk: bool) -> list[Job]:
        """Returns the jobs that may run now.

        What was remembered goes at once, unless much is still to be embedded. The rest waits until all is embedded and
        the conversations are read.
        """
        if self.vault.is_learning_paused:
            return []
        workers = (each for each in self.vault.services if isinstance(each, QueueWorker))
        is_learning = any(each.queue is TURNS and each.pending() for each in workers)
        with self.vault.database.read() as connection:
            if self.vault.embedding.is_busy(connection, at_least=_JOBS_AT_ONCE):
                return []
            must_wait = not with_bulk or is_learning or self.vault.embedding.is_busy(connection)
            for lane in (REMEMBERED,) if must_wait else LANES:
                if waiting := NAMES.peek(connection, _JOBS_AT_ONCE, lane):
                    return singly_after_failure(waiting)
        return []


def queue_for_names(connection: Connection, numbers: Iterable[int]) -> None:
    """Queues memories for the reader. Remory's notes go with what was captured, ahead of imports."""
    lane = f"CASE WHEN origin = 'extraction' THEN {CAPTURED} ELSE {LANE_BY_ORIGIN} END"
    source = "FROM memory WHERE n IN (SELECT value FROM json_each(?)) ORDER BY time, n"
    NAMES.add_from(connection, source, as_json(numbers), lane=lane)
