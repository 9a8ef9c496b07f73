"""Describing memories in the background: one worker for the rules, and one for the chat model."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from remory.errors import ModelError
from remory.features.chat import Chat
from remory.features.graph.rows import store_model_claims
from remory.features.learning import chat_descriptions, queue
from remory.features.learning import settings as table
from remory.features.learning.queue import Job
from remory.language.describe import describe
from remory.models.base import ModelUnavailable
from remory.operations.vault import Notice
from remory.store import indexes, jobs
from remory.store.database import Connection
from remory.store.descriptions import Description, Reader
from remory.store.journal_cursor import Bookmark
from remory.store.kept_secrets import keeps_secret
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.words import is_chatter
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_BOOKMARK = Bookmark("extraction")
_JOBS_AT_ONCE = 250
_CHARACTERS_AT_ONCE = 200_000


class _Reading(NamedTuple):
    description: Description | None = None
    is_for_model: bool = False


class _Extractor(Worker):
    reader: ClassVar[Reader]

    def _take(self, limit: int) -> dict[Job, MemoryRecord]:
        """Bulk work waits until all is embedded, and a remembered text until it is itself."""
        if self.vault.is_learning_paused:
            return {}
        with self.vault.database.read() as connection:
            is_embedding = self.vault.embedding.can_run and jobs.any_waiting(connection)
            for lane in (queue.REMEMBERED,) if is_embedding else (queue.REMEMBERED, queue.CAPTURED, queue.IN_BULK):
                waiting = queue.next_in_lane(connection, self.reader, lane, limit)
                if ready := [job for job in waiting if not (is_embedding and jobs.is_waiting(connection, job.memory))]:
                    memories = memories_by_number(connection, [job.memory for job in ready])
                    return {job: memories[job.memory] for job in ready}
        return {}


def _unchanged(connection: Connection, taken: dict[Job, MemoryRecord]) -> dict[Job, MemoryRecord]:
    """As they are now, those whose text still is what was read. The journal brings the others back."""
    current = memories_by_number(connection, [job.memory for job in taken])
    return {job: now for job, then in taken.items() if (now := current.get(job.memory)) and now.text == then.text}


class RuleExtraction(_Extractor):
    name = "extraction"
    reader = "rules"

    def pending(self) -> int:
        if self.is_stuck:
            return 0
        with self.vault.database.read() as connection:
            return _BOOKMARK.behind(connection) + queue.backlog(connection, self.reader).waiting

    def step(self) -> bool:
        if queue.follow_journal(self.vault.database, _BOOKMARK, queue.add_changed):
            return True
        if not (taken := self._take(_JOBS_AT_ONCE)):
            return False
        readings = dict(self._read(taken))
        with self.vault.database.write() as connection:
            unchanged = _unchanged(connection, {job: taken[job] for job in readings})
            for job, memory in unchanged.items():
                if description := readings[job].description:
                    indexes.describe(connection, memory, description)
            for_model = [job for job in unchanged if readings[job].is_for_model]
            queue.add_for_model(connection, for_model, self.vault.settings[table.MODEL_BACKLOG])
            queue.finish(connection, readings)
        self.vault.embedding.wake()
        if for_model:
            self.vault.service(ModelExtraction).vault_changed()
        return True

    def _read(self, taken: dict[Job, MemoryRecord]) -> Iterator[tuple[Job, _Reading]]:
        characters = 0
        for job, memory in taken.items():
            self.vault.give_way()
            yield job, _by_rules(memory)
            if (characters := characters + len(memory.text)) > _CHARACTERS_AT_ONCE:
                return


def _by_rules(memory: MemoryRecord) -> _Reading:
    if memory.status != "active" or memory.kind == "message" or keeps_secret(memory):
        return _Reading()
    return _Reading(describe(memory.text), is_for_model=not is_chatter(memory.text))


class ModelExtraction(_Extractor):
    name = "model_extraction"
    reader = "model"

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._chat = vault.service(Chat)

    @property
    def can_run(self) -> bool:
        return bool(self.vault.settings[table.MODEL_BACKLOG]) and self._chat.available

    def pending(self) -> int:
        if self.is_stuck or not self.can_run:
            return 0
        with self.vault.database.read() as connection:
            return queue.backlog(connection, self.reader).waiting

    def notices(self) -> Iterable[Notice]:
        yield from super().notices()
        with self.vault.database.read() as connection:
            backlog = queue.backlog(connection, self.reader)
        if backlog.failed:
            message = (
                f"The chat model failed on {backlog.failed} texts, which rules alone have read. {backlog.last_error}"
            )
            yield Notice(code="extraction_set_aside", message=message, hint="Run `remory retry-jobs`.")

    def step(self) -> bool:
        if not self.can_run or not (taken := self._take(1)):
            return False
        ((job, memory),) = taken.items()
        try:
            self._ask(job, memory)
        except ModelUnavailable:
            return False
        except ModelError as error:
            if not self.closing.is_set():
                with self.vault.database.write() as connection:
                    queue.fail(connection, job, error.message)
            return True
        with self.vault.database.write() as connection:
            queue.finish(connection, [job])
        return True

    def _ask(self, job: Job, memory: MemoryRecord) -> None:
        if not memory.is_live(self.vault.clock()) or memory.kind == "message" or keeps_secret(memory):
            return
        description, claims = chat_descriptions.description(self._chat, memory.text, self.closing)
        with self.vault.database.write() as connection:
            for current in _unchanged(connection, {job: memory}).values():
                indexes.describe(connection, current, description)
                store_model_claims(connection, current, claims)
        self.vault.embedding.wake()
