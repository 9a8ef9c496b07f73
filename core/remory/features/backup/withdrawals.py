"""What the owner has withdrawn from the present vault, and a restore must not give back.

That is what was erased, what was made private, and the tokens and rights that agents lost.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from remory.features.backup.restore_diff import is_same_vault, shared_entries
from remory.operations.backup import Restored
from remory.operations.fields import PRIVATE
from remory.store import effects, erase, made_private, withheld
from remory.store.database import Connection, column, get_meta, scalar, set_meta
from remory.store.journal import JOURNAL_KEY, Batch
from remory.store.reach import common_scopes
from remory.store.reads import LoggedQueries
from remory.store.records import (
    AgentRecord,
    DiaryRecord,
    MemoryRecord,
    ReferenceRecord,
    as_json,
    pack,
    select,
    select_one,
    unpack,
)
from remory.store.table import Table

_ACTOR = "restore"
_AMONG = "IN (SELECT value FROM json_each(?))"
_PRIVATE_ELSEWHERE = "private_elsewhere"
"""The key in `meta` of the private memories that a restore left out, since another may bring them in again."""
_CHANGED_SINCE = (
    "SELECT DISTINCT subject FROM journal AS later WHERE n > ?1 AND +entity = ?2 "
    "AND EXISTS (SELECT 1 FROM journal WHERE entity = ?2 AND subject = later.subject AND n <= ?1)"
)

_NOTES_OF_MESSAGE = (
    "SELECT note.id, note.wording FROM memory AS said CROSS JOIN lifted ON message = said.n CROSS JOIN memory AS note "
    "ON note.n = fact WHERE said.source = ? AND said.conversation = ? AND said.source_id = ? AND note.text = quote"
)


@dataclass
class Withdrawals:
    """Each `read_` method takes one kind from the present vault, so that damage in one table costs only that kind."""

    erased_ids: set[str] = field(default_factory=set)
    erased_messages: set[bytes] = field(default_factory=set)
    private_ids: set[str] = field(default_factory=set)
    rewritten: dict[str, list[MemoryRecord]] = field(default_factory=dict)
    """The versions of the memories in which words were made private, by id."""
    agents: list[AgentRecord] | None = None
    """As the restored vault must have them. None until they have been read."""

    def read_erased_ids(self, present: Connection, backup: Connection) -> None:
        self.erased_ids.update(column(present, "SELECT id FROM erased_memory"))
        # Format 1 kept no ids of diary entries and references. One that only expired is not erased.
        shared, latest = shared_entries(present, backup), scalar(present, "SELECT max(time) FROM batch") or 0
        for table, where in (("diary_entry", "1"), ("reference", f"expires > {latest}")):
            numbers = as_json(column(present, f"{_CHANGED_SINCE} AND salt IS NULL", shared, table))
            self.erased_ids.update(column(backup, f"SELECT id FROM {table} WHERE n {_AMONG} AND {where}", numbers))

    def read_erased_messages(self, present: Connection, backup: Connection) -> None:
        """Also finds the erased messages that the backup has under other ids, from another reading of their source."""
        digests, key = set(column(present, "SELECT digest FROM erased_message")), get_meta(present, JOURNAL_KEY)
        if is_same_vault(present, backup):
            self.erased_messages |= digests
        messages = "SELECT id, source, conversation, source_id FROM memory WHERE conversation IS NOT NULL"
        for id, *origin in backup.execute(messages) if digests else ():
            is_marked = not digests.isdisjoint(erase.erasure_digests(key, *origin))
            if is_marked and not scalar(present, "SELECT 1 FROM memory WHERE id = ?", id):
                self.erased_ids.add(id)

    def read_spent_messages(self, present: Connection, backup: Connection) -> None:
        """Finds the messages that would give an erased or private note again, whether or not the backup has them."""
        sql = "SELECT id FROM memory WHERE scope = ? AND n IN (SELECT fact FROM lifted)"
        left_out = as_json(_absent(backup, set(column(present, sql, PRIVATE))))
        where = (
            "conversation NOT NULL AND n IN (SELECT message FROM spent_message UNION SELECT message FROM lifted "
            f"WHERE fact IN (SELECT n FROM memory WHERE id {_AMONG}))"
        )
        key = get_meta(backup, JOURNAL_KEY)
        for message in select(present, MemoryRecord, where, left_out):
            origin = (message.source, str(message.conversation), message.source_id)
            self.erased_messages.update(erase.spent_digests(key, *origin))
            # The backup may have the same note under another id, from another reading of the message.
            for id, wording in backup.execute(_NOTES_OF_MESSAGE, origin).fetchall():
                if not scalar(present, "SELECT 1 FROM memory WHERE id = ? OR wording = ?", id, wording):
                    self.erased_ids.add(id)

    def read_private(self, present: Connection, backup: Connection) -> None:
        left_out = unpack(get_meta(present, _PRIVATE_ELSEWHERE))
        self.private_ids = _absent(present, set(left_out))
        self.private_ids.update(column(present, "SELECT id FROM memory WHERE scope = ?", PRIVATE))
        self.rewritten = made_private.rewritten_histories(present)

    def read_agents(self, present: Connection, backup: Connection) -> None:
        shared, is_same = shared_entries(present, backup), is_same_vault(present, backup)
        changed = "n IN (SELECT subject FROM journal WHERE n > ? AND entity = 'agent')"
        numbers = as_json(column(present, _CHANGED_SINCE, shared, "agent"))
        # One whose setting up was undone has no row here.
        latest = {
            each.name: each._replace(token_digest=None) for each in select(backup, AgentRecord, f"n {_AMONG}", numbers)
        }
        latest |= {each.name: each for each in select(present, AgentRecord, changed, shared)}
        self.agents = [
            _stricter(now, select_one(backup, AgentRecord, "name = ?", name), is_same) for name, now in latest.items()
        ]

    def keep_only_tokens(self, backup: Connection, digests: frozenset[str]) -> None:
        """Ends every other token. For when the agents cannot be read, but the file of their tokens' digests can."""
        with_tokens = select(backup, AgentRecord, "token_digest IS NOT NULL")
        self.agents = [each._replace(token_digest=None) for each in with_tokens if each.token_digest not in digests]

    def apply(self, backup: Connection, tables: Sequence[Table], now: int, result: Restored) -> None:
        """Withdraws the same from the backup's copy, and adds what that took to `result`."""
        with _change(backup, "erase", now) as batch:
            result.stay_erased += self._erase(batch, tables)
        with _change(backup, "restore", now) as batch:
            result.stay_private += self._make_private(batch)
            result.agents_stay_limited = sorted({*result.agents_stay_limited, *self._limit_agents(batch)})
        with _change(backup, "restore", now) as batch:
            with_spans = select(backup, MemoryRecord, f"id {_AMONG}", as_json(self.rewritten))
            result.stay_private += sum(
                made_private.hide_again(batch, each, self.rewritten[each.id]) for each in with_spans
            )
        made_private.follow(batch, tables)
        withheld.rebuild(backup)

    def _erase(self, batch: Batch, tables: Sequence[Table]) -> int:
        connection, ids = batch.connection, as_json(self.erased_ids)
        numbers = column(connection, f"SELECT n FROM memory WHERE id {_AMONG}", ids)
        memories = select(
            connection, MemoryRecord, f"n {_AMONG}", as_json(erase.with_derived(connection, tables, numbers))
        )
        if memories:
            erase.erase_memories(batch, tables, memories, LoggedQueries())
        others = sum(
            erase.erase_records(batch, each, "id", f"id {_AMONG}", ids) for each in (DiaryRecord, ReferenceRecord)
        )
        # The marks go along, so that no later restore, import or capture brings them back either.
        connection.execute("INSERT OR IGNORE INTO erased_memory SELECT value FROM json_each(?)", (ids,))
        connection.executemany("INSERT OR IGNORE INTO erased_message VALUES (?)", zip(self.erased_messages))
        if self.erased_messages:
            erase.mark_spent(batch, _messages(connection))
        return len(memories) + others

    def _make_private(self, batch: Batch) -> int:
        connection = batch.connection
        exposed = select(connection, MemoryRecord, f"id {_AMONG} AND +scope != ?", as_json(self.private_ids), PRIVATE)
        moved = []
        for memory in exposed:
            sql = "SELECT 1 FROM memory WHERE scope = ? AND path = ? AND status = 'active'"
            path = None if scalar(connection, sql, PRIVATE, memory.path) else memory.path
            moved.append(batch.edit(memory, memory._replace(scope=PRIVATE, path=path)))
        for memory in moved:
            effects.after_moving(batch, memory)
        left_out = {*unpack(get_meta(connection, _PRIVATE_ELSEWHERE)), *self.private_ids}
        set_meta(connection, _PRIVATE_ELSEWHERE, pack(sorted(_absent(connection, left_out))))
        return len(moved)

    def _limit_agents(self, batch: Batch) -> list[str]:
        """Returns the names of those who would have had more from the backup."""
        limited = []
        for agent in self.agents or ():
            then = select_one(batch.connection, AgentRecord, "name = ?", agent.name)
            if then:
                batch.update(then, agent._replace(n=then.n, created=then.created))
            else:
                batch.insert(agent._replace(n=0))
            then = then or AgentRecord(0, agent.name, 0)
            if _limits(agent) != _limits(then) or then.token_digest not in (None, agent.token_digest):
                limited.append(agent.name)
        return limited


@contextmanager
def _change(connection: Connection, operation: str, now: int) -> Iterator[Batch]:
    """Yields a batch that leaves no row if it changes nothing."""
    yield (batch := Batch(connection, _ACTOR, operation, now))
    effects.at_end_of_batch(batch)
    if not batch.tables:
        connection.execute("DELETE FROM batch WHERE n = ?", (batch.n,))


def _messages(connection: Connection) -> Iterator[MemoryRecord]:
    """Yields them a few at a time, as together they may not fit in memory."""
    last = 0
    while some := select(connection, MemoryRecord, "n > ? AND +kind = 'message' ORDER BY n LIMIT 200", last):
        yield from some
        last = some[-1].n


def _absent(connection: Connection, ids: set[str]) -> set[str]:
    return ids - set(column(connection, f"SELECT id FROM memory WHERE id {_AMONG}", as_json(ids)))


def _limits(agent: AgentRecord) -> tuple[int, int, set[str]]:
    return agent.revoked, agent.read_only, set(unpack(agent.scopes))


def _stricter(now: AgentRecord, then: AgentRecord | None, is_same_vault: bool) -> AgentRecord:
    """Returns the agent with its present token, and with no right that either vault denies it."""
    if then is None:
        return now
    revoked = max(now.revoked, then.revoked)
    token = now.token_digest if now.token_digest or is_same_vault else then.token_digest
    in_both = pack(common_scopes(unpack(now.scopes), unpack(then.scopes)))
    return now._replace(
        token_digest=None if revoked else token,
        revoked=revoked,
        read_only=max(now.read_only, then.read_only),
        scopes=in_both or now.scopes,  # none would mean all
    )
