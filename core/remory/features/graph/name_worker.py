"""The worker that has the reader find the names in memories, after the rules have read them."""

import time
from collections.abc import Iterable

from remory.errors import ModelError
from remory.features.graph.rows import BY_READER, BY_RULES, store
from remory.features.learning import queue
from remory.features.learning.note_worker import Learning
from remory.language.relations.findings import is_evidence
from remory.language.relations.recognition import CHARACTERS_READ, recognise
from remory.language.relations.rules import read_memory
from remory.models.base import ModelUnavailable
from remory.operations.vault import Notice
from remory.store import jobs
from remory.store.kept_secrets import keeps_secret
from remory.store.records import MemoryRecord, memories_by_number
from remory.vault.workers import Worker

_READER: queue.Reader = "names"
_JOBS_AT_ONCE = 50
_CHARACTERS_AT_ONCE = 5000
_POLL_SECONDS = 0.02


class NameReading(Worker):
    name = "names"

    def pending(self) -> int:
        if self.is_stuck or not self.vault.embedding.reader:
            return 0
        with self.vault.database.read() as connection:
            return queue.backlog(connection, _READER).waiting

    def notices(self) -> Iterable[Notice]:
        yield from super().notices()
        with self.vault.database.read() as connection:
            backlog = queue.backlog(connection, _READER)
        if backlog.failed:
            message = f"The reader failed on {backlog.failed} texts, so the graph lacks names. {backlog.last_error}"
            yield Notice(code="names_set_aside", message=message, hint="Run `remory retry-jobs`.")

    def wait(self, seconds: float, *, for_bulk: bool) -> None:
        """Until what can be read now has been. Unless `for_bulk`, a backlog of more than one step is not waited for."""
        deadline = time.monotonic() + seconds
        self.vault_changed()
        while (left := self.pending()) and time.monotonic() < deadline:
            if not self._next_jobs(for_bulk or left <= _JOBS_AT_ONCE) or self.closing.wait(_POLL_SECONDS):
                return

    def step(self) -> bool:
        if not (reader := self.vault.embedding.reader) or not (taken := self._take()):
            return False
        memories = [memory for memory in taken.values() if is_evidence(memory) and not keeps_secret(memory)]
        try:
            found = dict(zip(memories, recognise(reader, memories), strict=True))
        except ModelUnavailable:
            raise
        except ModelError as error:
            with self.vault.database.write() as connection:
                for job in taken:
                    queue.fail(connection, job, error.message)
            return True
        ruled = {memory: read_memory(memory, findings.names) for memory, findings in found.items()}
        with self.vault.database.write() as connection:
            # One that has changed meanwhile is queued again when the rules have read it.
            now = memories_by_number(connection, [memory.n for memory in found])
            for by, read in ((BY_READER, found), (BY_RULES, ruled)):
                store(connection, {each.n: read[each] for each in read if now.get(each.n) == each}, by)
            queue.finish(connection, taken)
        return True

    def _take(self) -> dict[queue.Job, MemoryRecord]:
        waiting, taken, characters = self._next_jobs(with_bulk=True), dict[queue.Job, MemoryRecord](), 0
        with self.vault.database.read() as connection:
            memories = memories_by_number(connection, [job.memory for job in waiting])
        for job in waiting:
            if characters < _CHARACTERS_AT_ONCE and (memory := memories.get(job.memory)):
                taken[job] = memory
                characters += min(len(memory.text), CHARACTERS_READ)
        return taken

    def _next_jobs(self, with_bulk: bool) -> list[queue.Job]:
        """What was remembered goes at once. The rest waits until all is embedded and the conversations are read."""
        if self.vault.is_learning_paused:
            return []
        is_learning = any(isinstance(each, Learning) and each.pending() for each in self.vault.services)
        with self.vault.database.read() as connection:
            is_embedding = self.vault.embedding.can_run and jobs.any_waiting(connection)
            last = queue.IN_BULK if with_bulk and not (is_learning or is_embedding) else queue.REMEMBERED
            return queue.next_for_names(connection, last, _JOBS_AT_ONCE)
