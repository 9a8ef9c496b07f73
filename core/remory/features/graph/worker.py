"""Keeping the graph up to date, by following the journal."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from remory.features.graph.name_worker import NameWorker, queue_for_names
from remory.features.graph.rows import BY_READER, BY_RULES, drop, readers_names, store
from remory.language.relations.findings import Findings, Names, is_evidence
from remory.language.relations.recognition import may_state_ownership
from remory.language.relations.rules import read_memory
from remory.store.database import Connection, column, scalar
from remory.store.journal_cursor import JournalCursor, Page
from remory.store.origins import OWNERS_WORDS
from remory.store.records import MemoryRecord, as_json, select
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_CURSOR = JournalCursor("graph-4")  # a new number, for new rules, has every vault read again
_ENTRIES_A_STEP = 250
_FEWER_ENTRIES = (25, 3)
_CHARACTERS_A_STEP = 200_000
_STEPS_BEFORE_AN_ANSWER = 2
_BATCHES_LOOKED_BACK = 200
_SINGLE_WRITES = as_json(("remember", "update", "merge", "answer", "undo"))
_WORTH_READING = f"n IN (SELECT value FROM json_each(?)) AND {OWNERS_WORDS}"
# Writes that come in a run are then read together, and wait for one commit of ours and not for one each.
_GATHER_SECONDS = 0.05
_SECONDS_FOR_NAMES = 3


class _Reading(NamedTuple):
    memory: MemoryRecord
    names: Names | None
    """The reader's, by which the rules went."""
    findings: Findings


class GraphWorker(Worker):
    """Reads changed memories by rule, and stores their names and claims."""

    name = "graph"

    def __init__(self, vault: Vault) -> None:
        super().__init__(vault)
        self._served_up_to = 0

    def pending(self) -> int:
        with self.vault.database.read() as connection:
            return 0 if self.is_stuck else _CURSOR.behind(connection)

    def step(self) -> bool:
        if not (behind := _behind(self.vault)):
            return False
        if behind < _ENTRIES_A_STEP and self.closing.wait(_GATHER_SECONDS):
            return False
        if _read_page(self.vault, self.vault.yield_to_reads):
            self.read_single_writes(self.vault.yield_to_reads)
        return True

    def read_single_writes(self, pause: Callable[[], None]) -> None:
        """Reads what was remembered just now, ahead of an import's backlog."""
        with self.vault.database.read() as connection:
            latest, last_batch = _latest(connection), scalar(connection, "SELECT max(n) FROM batch") or 0
            numbers = column(
                connection,
                "SELECT subject FROM batch CROSS JOIN journal INDEXED BY journal_by_batch ON journal.batch = batch.n "
                "WHERE batch.n > ? AND operation IN (SELECT value FROM json_each(?)) AND journal.n > ? "
                "AND entity = 'memory' ORDER BY batch.n DESC LIMIT ?",
                max(self._served_up_to, last_batch - _BATCHES_LOOKED_BACK),
                _SINGLE_WRITES,
                _CURSOR.place(connection),
                _ENTRIES_A_STEP,
            )
            memories = select(connection, MemoryRecord, _WORTH_READING, as_json(numbers))
        if memories:
            found = _read(self.vault, memories, pause)
            with self.vault.database.write() as connection:
                _store_unless_changed(connection, found, latest)
        self._served_up_to = last_batch


def catch_up(vault: Vault) -> int:
    """Reads what it can before an answer. Returns the number of changes and memories that are left for later."""
    reader = next((service for service in vault.services if isinstance(service, GraphWorker)), None)
    behind = _follow(vault, reader)
    if not vault.models.reader:
        return behind
    # In an engine that lives for one command, this is the only time that the reader gets.
    names = vault.service(NameWorker)
    names.wait(_SECONDS_FOR_NAMES, for_bulk=reader is None)
    return behind + names.pending()


def _follow(vault: Vault, reader: GraphWorker | None) -> int:
    if reader is None:
        while _read_page(vault, _never_pause):
            pass
        return 0
    for _ in range(_STEPS_BEFORE_AN_ANSWER if _behind(vault) <= _ENTRIES_A_STEP else 0):
        if not _read_page(vault, _never_pause):
            return 0
    reader.read_single_writes(_never_pause)
    return _behind(vault)


def rebuild(vault: Vault) -> None:
    """Reads every memory again. The graph stays usable meanwhile, and keeps what the owner or a chat model added."""
    with vault.database.write() as connection:
        _CURSOR.move(connection, 0)
        queue_for_names(connection, column(connection, "SELECT memory FROM mention WHERE entity = ''"))
    vault.announce()
    catch_up(vault)


def read_up_to(connection: Connection) -> int:
    """The last journal entry that the graph reflects."""
    return _CURSOR.place(connection)


def _never_pause() -> None:
    """Does nothing, as a caller that is waiting has nobody to give way to."""


def _behind(vault: Vault) -> int:
    with vault.database.read() as connection:
        return _CURSOR.behind(connection)


def _latest(connection: Connection) -> int:
    return int(scalar(connection, "SELECT max(n) FROM journal") or 0)


def _read_page(vault: Vault, pause: Callable[[], None]) -> bool:
    """Reads one page of the journal. Returns whether more was waiting."""
    with vault.database.read() as connection:
        place, latest = _CURSOR.place(connection), _latest(connection)
        if (page := _next_page(connection)) is None:
            return False
        memories = select(connection, MemoryRecord, _WORTH_READING, as_json(page.memories))
    found = _read(vault, memories, pause)
    with vault.database.write() as connection:
        _store_unless_changed(connection, found, latest)
        if place <= _CURSOR.place(connection) < page.end:  # another thread may have moved it, either way
            _CURSOR.move(connection, page.end)
    return page.end < latest


def _next_page(connection: Connection) -> Page | None:
    """Returns the journal's next page, which is shorter where the texts are long."""
    sql = f"SELECT total(length(text)) FROM memory WHERE {_WORTH_READING}"
    for entries in (_ENTRIES_A_STEP, *_FEWER_ENTRIES):
        page = _CURSOR.next_page(connection, entries)
        if page is None or scalar(connection, sql, as_json(page.memories)) <= _CHARACTERS_A_STEP:
            break
    return page


def _read(vault: Vault, memories: Sequence[MemoryRecord], pause: Callable[[], None]) -> dict[int, _Reading]:
    with vault.database.read() as connection:
        names = readers_names(connection, [memory.n for memory in memories])
    found = {}
    for memory in memories:
        pause()
        found[memory.n] = _Reading(memory, names.get(memory.n), read_memory(memory, names.get(memory.n)))
    return found


def _store_unless_changed(connection: Connection, found: dict[int, _Reading], read_at: int) -> None:
    """Stores the findings of the memories that are still as they were read.

    One that was edited or erased comes up again in the journal, and one that the reader has read meanwhile got its
    findings then.
    """
    sql = (
        "SELECT subject FROM journal WHERE entity = 'memory' AND subject IN (SELECT value FROM json_each(?)) AND n > ?"
    )
    changed, names = set(column(connection, sql, as_json(found), read_at)), readers_names(connection, found)
    kept = {n: each for n, each in found.items() if n not in changed and each.names == names.get(n)}
    store(connection, {n: each.findings for n, each in kept.items()}, BY_RULES)
    drop(connection, [n for n in kept.keys() & names.keys() if not is_evidence(kept[n].memory)], BY_READER)
    queue_for_names(connection, [n for n, each in kept.items() if each.names is None and _is_for_the_reader(each)])


def _is_for_the_reader(reading: _Reading) -> bool:
    """Whether the reader should look for names in it.

    A message is read only to check the rules, or for a handover. Its notes speak for the rest of it.
    """
    memory = reading.memory
    is_shown = memory.status != "archived" and is_evidence(memory)
    return is_shown and (memory.kind != "message" or bool(reading.findings.claims) or may_state_ownership(memory.text))
