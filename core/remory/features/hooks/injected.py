"""What each conversation has been given since it was last compacted."""

import threading
from typing import NamedTuple

from remory.base.clock import DAY
from remory.store.ageing import trusted_time
from remory.store.database import Connection, Database, column, scalar
from remory.store.records import as_json

_KEPT_IN_RAM = 500
_KEPT_DAYS = 60

Key = tuple[str, str]
"""The actor and the conversation."""


class Injected(NamedTuple):
    memories: frozenset[int] = frozenset()
    prompts: int = 0
    compacted: bool = False
    """The opening is gone from the conversation, and comes again with the next prompt."""
    holds_since: int = 0
    """When it was last compacted. It has lost its own earlier turns."""


class InjectionLog:
    """Keeps what each conversation was given. Writes wait for `flush`, so a prompt never waits for the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._recent: dict[Key, Injected] = {}
        self._unsaved: dict[Key, Injected] = {}
        self._lock = threading.Lock()

    def get(self, key: Key) -> Injected:
        if (injected := self._recent.get(key)) is not None:
            return injected
        with self._database.read() as connection:
            sql = (
                "SELECT n, prompts, compacted, holds_since FROM hook_conversation WHERE actor = ? AND conversation = ?"
            )
            n, prompts, compacted, holds_since = connection.execute(sql, key).fetchone() or (0, 0, False, 0)
            memories = column(connection, "SELECT memory FROM hook_given WHERE conversation = ?", n)
        return Injected(frozenset(memories), prompts, bool(compacted), holds_since)

    def set(self, key: Key, injected: Injected, *, durably: bool) -> None:
        with self._lock:
            self._recent.pop(key, None)
            self._recent[key] = injected
            if len(self._recent) > _KEPT_IN_RAM:
                del self._recent[next(iter(self._recent))]
            if durably:
                self._unsaved[key] = injected

    def flush(self, connection: Connection, now: int) -> None:
        with self._lock:
            unsaved, self._unsaved = self._unsaved, {}
        for key, injected in unsaved.items():
            connection.execute(
                "INSERT INTO hook_conversation (actor, conversation, seen, prompts, compacted, holds_since) "
                "VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
                "ON CONFLICT DO UPDATE SET seen = ?3, prompts = ?4, compacted = ?5, holds_since = ?6",
                (*key, now, injected.prompts, injected.compacted, injected.holds_since),
            )
            n = scalar(connection, "SELECT n FROM hook_conversation WHERE actor = ? AND conversation = ?", *key)
            connection.execute("DELETE FROM hook_given WHERE conversation = ?", (n,))
            connection.execute(
                "INSERT INTO hook_given SELECT ?, n FROM memory WHERE n IN (SELECT value FROM json_each(?))",
                (n, as_json(injected.memories)),
            )
        if unsaved:
            outdated, limit = (
                "FROM hook_conversation WHERE seen < ?",
                (trusted_time(connection, now) - _KEPT_DAYS * DAY,),
            )
            connection.execute(f"DELETE FROM hook_given WHERE conversation IN (SELECT n {outdated})", limit)
            connection.execute(f"DELETE {outdated}", limit)
