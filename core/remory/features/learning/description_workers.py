"""Describing memories in the background: one worker for the rules, and one for the chat model."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from remory.features.chat import Chat
from remory.features.graph.rows import store_model_claims
from remory.features.learning import chat_descriptions, enqueue
from remory.features.learning.settings import MODEL_BACKLOG
from remory.language.describe import describe
from remory.models.base import ModelUnavailable
from remory.operations.models import ChatTask
from remory.store import indexes, withheld
from remory.store.database import Connection
from remory.store.descriptions import Description
from remory.store.journal_cursor import JournalCursor
from remory.store.queue import EMBEDDING, LANES, MODEL_DESCRIPTIONS, REMEMBERED, RULE_DESCRIPTIONS, Job
from remory.store.records import MemoryRecord, memories_by_number
from remory.text.words import is_chatter
from remory.vault.queue_worker import QueueWorker
from remory.vault.vault import Vault

_CHARACTERS_AT_ONCE = 200_000


class _Reading(NamedTuple):
    description: Description | None = None
    is_for_model: bool = False


class _DescriptionWorker(QueueWorker[dict[Job, MemoryRecord]]):
    jobs_at_once: ClassVar[int]

    def take(self) -> dict[Job, MemoryRecord]:
        """Returns the next jobs with their memories.

        Bulk work waits until all is embedded, and a remembered text until it is itself.
        """
        if self.vault.is_learning_paused:
            return {}
        with self.vault.database.read() as connection:
            is_embedding = self.vault.embedding.is_busy(connection)
            for lane in (REMEMBERED,) if is_embedding else LANES:
                waiting = self.queue.peek(connection, self.jobs_at_once, lane)
                ready = [job for job in waiting if not (is_embedding and EMBEDDING.is_waiting(connection, job.memory))]
                if ready:
                    memories = memories_by_number(connection, [job.memory for job in ready])
                    return {job: memories[job.memory] for job in ready}
        return {}


def _unchanged(connection: Connection, taken: dict[Job, MemoryRecord]) -> dict[Job, MemoryRecord]:
    """Reloads the taken memories whose text is still what was read. The journal brings the others back."""
    current = memories_by_number(connection, [job.memory for job in taken])
    return {job: now for job, then in taken.items() if (now := current.get(job.memory)) and now.text == then.text}


class RuleDescriptionWorker(_DescriptionWorker):
    """Describes each new or changed memory by rule, and queues it for the chat model."""

    name = "extraction"
    queue = RULE_DESCRIPTIONS
    cursor = JournalCursor("extraction")
    jobs_at_once = 250

    def add_changed(self, connection: Connection, after: int, until: int) -> None:
        enqueue.add_changed(connection, after, until)

    def work(self, taken: dict[Job, MemoryRecord]) -> None:
        readings = dict(self._read(taken))
        with self.vault.database.write() as connection:
            unchanged = _unchanged(connection, {job: taken[job] for job in readings})
            for job, memory in unchanged.items():
                if description := readings[job].description:
                    indexes.describe(connection, memory, description)
            for_model = [job for job in unchanged if readings[job].is_for_model]
            for job in for_model:
                MODEL_DESCRIPTIONS.add(connection, [job.memory], job.lane)
            MODEL_DESCRIPTIONS.trim(connection, self.vault.settings[MODEL_BACKLOG])
            self.queue.finish(connection, readings)
        self.vault.embedding.wake()
        if for_model:
            self.vault.service(ModelDescriptionWorker).vault_changed()

    def _read(self, taken: dict[Job, MemoryRecord]) -> Iterator[tuple[Job, _Reading]]:
        characters = 0
        for job, memory in taken.items():
            self.vault.yield_to_reads()
            yield job, _by_rules(memory)
            if (characters := characters + len(memory.text)) > _CHARACTERS_AT_ONCE:
                return


def _by_rules(memory: MemoryRecord) -> _Reading:
    if memory.status != "active" or memory.kind == "message":
        return _Reading()
    return _Reading(describe(memory.text), is_for_model=not is_chatter(memory.text))


class ChatWorker(_DescriptionWorker):
    """Gives the chat model one memory at a time, while it is used for any of `tasks`. Never a turn, or a hidden one."""

    jobs_at_once = 1
    tasks: ClassVar[tuple[ChatTask, ...]]

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self.chat = vault.service(Chat)

    def ask(self, job: Job, memory: MemoryRecord) -> None:
        raise NotImplementedError

    @property
    def has_model(self) -> bool:
        can_check = self.vault.models.reader is not None
        return can_check and bool(self.vault.settings[MODEL_BACKLOG]) and any(map(self.chat.can, self.tasks))

    def step(self) -> bool:
        try:
            return super().step()
        except ModelUnavailable:
            if self.chat.available:  # so it is the reader that failed
                raise
            return False  # `Chat` reports that, and says when the model is back

    def work(self, taken: dict[Job, MemoryRecord]) -> None:
        ((job, memory),) = taken.items()
        with self.vault.database.read() as connection:
            is_hidden = withheld.hidden_among(connection, [memory.n])
        if memory.is_live(self.vault.clock()) and memory.kind != "message" and not is_hidden:
            self.ask(job, memory)
        with self.vault.database.write() as connection:
            self.queue.finish(connection, taken)


class ModelDescriptionWorker(ChatWorker):
    """Has the chat model describe memories, and stores what the text bears out."""

    name = "model_extraction"
    queue = MODEL_DESCRIPTIONS
    set_aside = ("extraction_set_aside", "The chat model failed on {count} texts, which rules alone have read.")
    tasks = chat_descriptions.TASKS

    def ask(self, job: Job, memory: MemoryRecord) -> None:
        description, claims = chat_descriptions.description(self.chat, memory.text, self.closing)
        with self.vault.database.write() as connection:
            for current in _unchanged(connection, {job: memory}).values():
                indexes.describe(connection, current, description)
                store_model_claims(connection, current, claims)
        self.vault.embedding.wake()
