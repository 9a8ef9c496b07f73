"""A small vault in RAM, where changes can be made and searched with the real code, and nothing real is touched."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from sqlcipher3 import dbapi2 as sqlcipher

from remory.features.dream.run import DreamRun
from remory.features.review import changes
from remory.models.base import Embedder
from remory.search.index import Index
from remory.search.searcher import Searcher, SearchModels
from remory.store import indexes, vectors
from remory.store.database import Connection, Database, column, savepoint, set_meta
from remory.store.journal import JOURNAL_KEY, Batch
from remory.store.origins import DREAM
from remory.store.records import MemoryRecord, as_json, memories_by_number, select
from remory.store.schema.migrations import migrate
from remory.text.chunks import Vector


class CachedModels:
    """Stands in for the vault's models, and embeds each query once however often it is replayed."""

    reranker = None
    error = None

    def __init__(self, embedder: Embedder | None) -> None:
        self.real = embedder
        self.embedder = self if embedder else None
        self.fingerprint = embedder.fingerprint if embedder else None
        self._vectors: dict[str, Vector] = {}

    def embed_query(self, text: str) -> Vector:
        assert self.real
        if text not in self._vectors:
            self._vectors[text] = self.real.embed_query(text)
        return self._vectors[text]

    def searcher(self, run: DreamRun, index: Index) -> Searcher:
        """Returns a searcher whose searches are not logged, and count as nobody's use."""
        return Searcher(index, cast(SearchModels, self), run.settings, run.now)


class _InMemory(Database):
    def __init__(self) -> None:
        self.connection: Connection = sqlcipher.connect(":memory:", isolation_level=None)
        self.connection.execute("PRAGMA temp_store = MEMORY")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        yield self.connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with savepoint(self.connection):
            yield self.connection

    def close(self) -> None:
        self.connection.close()


class Sandbox:
    """A copy of some memories and their vectors in an in-memory database."""

    def __init__(self, run: DreamRun, models: CachedModels, numbers: Iterable[int]) -> None:
        self._run = run
        self._models = models
        self.database = _InMemory()
        migrate(self.database)
        indexes.rebuild_if_outdated(self.database)
        with run.vault.database.read() as real:
            memories = sorted(memories_by_number(real, numbers).values())
            sql = "SELECT memory, spans, data FROM vector WHERE memory IN (SELECT value FROM json_each(?))"
            stored = real.execute(sql, (as_json(memory.n for memory in memories),)).fetchall()
            space = vectors.space(real)
        with self.database.write() as connection:
            set_meta(connection, JOURNAL_KEY, bytes(32))
            vectors.describe_space(connection, space)
            Batch(connection, DREAM, DREAM, run.now).insert_numbered(memories)
            connection.executemany("INSERT INTO vector (memory, spans, data) VALUES (?, ?, ?)", stored)
            connection.execute("DELETE FROM job")

    def apply(self, planned: Sequence[changes.Change]) -> list[MemoryRecord]:
        """Makes and embeds the changes, and returns the memories that were made."""
        connection = self.database.connection
        made = changes.apply(Batch(connection, DREAM, DREAM, self._run.now), planned)
        if embedder := self._models.real:
            for memory in select(connection, MemoryRecord, "n IN (SELECT memory FROM job)"):
                vectors.save(connection, memory.n, embedder.embed_texts(vectors.passages(memory)))
        connection.execute("DELETE FROM job")
        return made

    def searcher(self) -> Searcher:
        return self._models.searcher(self._run, Index(self.database))

    def with_successors(self, memory: int) -> set[int]:
        """Returns the memory and whatever has taken its place."""
        line = "SELECT ? UNION SELECT successor FROM memory JOIN line USING (n) WHERE successor NOT NULL"
        return set(column(self.database.connection, f"WITH RECURSIVE line (n) AS ({line}) SELECT n FROM line", memory))

    def close(self) -> None:
        self.database.close()
