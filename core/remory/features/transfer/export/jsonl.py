"""One snapshot of the vault as the lines of an export."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from remory import __version__
from remory.features.transfer.export.lines import MARK, TIMES, VERSION, encoded, in_utc
from remory.operations.fields import PRIVATE
from remory.store.database import Checkpoint, Connection, column, scalar
from remory.store.editing import as_private
from remory.store.journal import MAKER, WITH_MAKERS
from remory.store.records import MemoryRecord, from_state, select, unpack
from remory.store.table import FieldType, Lines

OWN_START = f'{{"{MARK}":'.encode()

_Fields = dict[str, Any]
_ENTRIES = f"FROM {WITH_MAKERS} WHERE entity = 'memory' AND subject = ?"
_IN_SCOPE = "coalesce(scope = ?, TRUE)"


class Snapshot:
    def __init__(
        self, connection: Connection, table_lines: Iterable[Lines], scope: str | None, checkpoint: Checkpoint
    ) -> None:
        self._table_lines = table_lines
        self._connection, self._scope, self._checkpoint = connection, scope, checkpoint
        self.counts: Counter[str] = Counter()
        """Of the lines so far, by type."""
        self.with_secrets: set[int] = set()
        # What hides these from agents stays behind, so they travel as private memories.
        sql = "SELECT withheld.memory FROM withheld CROSS JOIN memory ON n = cause WHERE scope != ?"
        self._hidden_from_outside = set(column(connection, sql, scope))

    def lines(self, now: int) -> Iterator[bytes]:
        yield encoded({MARK: VERSION, "remory": __version__, "exported": in_utc(now), "scope": self._scope})
        for part in (self._projects(), self._memories(), self._links(), self._rows()):
            for fields in part:
                self._checkpoint()
                self.counts[fields["type"]] += 1
                yield encoded(fields)
        yield encoded({"type": "end", "lines": self.counts.total()})

    def _projects(self) -> Iterator[_Fields]:
        sql = f"SELECT n, scope FROM project WHERE {_IN_SCOPE} ORDER BY n"
        for n, scope in self._connection.execute(sql, (self._scope,)).fetchall():
            aliases = column(self._connection, "SELECT alias FROM project_alias WHERE project = ? ORDER BY alias", n)
            yield {"type": "project", "scope": scope, "aliases": aliases}

    def _memories(self) -> Iterator[_Fields]:
        """Yields memories in the order of storing, but each after its successor, so that a reader can store it at
        once."""
        awaited: dict[int, set[int]] = {}
        waiting_for: dict[int, list[int]] = defaultdict(list)
        sql = f"SELECT {', '.join(MemoryRecord._fields)} FROM memory WHERE {_IN_SCOPE} ORDER BY n"
        for memory in map(MemoryRecord._make, self._connection.execute(sql, (self._scope,))):
            if later := {n for n in self._successors(memory) if n > memory.n or n in awaited}:
                awaited[memory.n] = later
                for n in later:
                    waiting_for[n].append(memory.n)
                continue
            ready = [memory]
            while ready:
                yield from self._versions(written := ready.pop())
                for n in reversed(waiting_for.pop(written.n, [])):
                    awaited[n].remove(written.n)
                    if not awaited[n]:
                        del awaited[n]
                        ready.append(self._memory(n))
        # What is left superseded each other in turn.
        for n in sorted(awaited, key=lambda n: (self._memory(n).successor is not None, -n)):
            yield from self._versions(self._memory(n))

    def _memory(self, n: int) -> MemoryRecord:
        return select(self._connection, MemoryRecord, "n = ?", n)[0]

    def _successors(self, memory: MemoryRecord) -> list[int]:
        sql = (
            "SELECT n FROM memory WHERE coalesce(scope = ?1, TRUE) AND n != ?2 AND n IN "
            "(SELECT ?3 UNION SELECT before ->> 'successor' FROM journal WHERE entity = 'memory' AND subject = ?2)"
        )
        return column(self._connection, sql, self._scope, memory.n, memory.successor or 0)

    def _versions(self, memory: MemoryRecord) -> Iterator[_Fields]:
        change = memory.created, memory.origin, "remember"
        for before, *made in self._connection.execute(
            f"SELECT before, {MAKER} {_ENTRIES} ORDER BY journal.n", (memory.n,)
        ):
            # What it said while it was in another scope is no part of this one.
            if before and self._scope in (None, (earlier := from_state(MemoryRecord, before)).scope):
                yield self._state("version", earlier, *change)
            change = made[0], made[1], made[2]
        yield self._state("memory", memory, *change)

    def _state(self, line_type: str, memory: MemoryRecord, time: int, actor: str, operation: str) -> _Fields:
        if memory.n in self._hidden_from_outside:
            memory = as_private(memory)
        if memory.scope == PRIVATE:
            self.with_secrets.add(memory.n)
        fields: _Fields = {"type": line_type, **memory._asdict(), "n": None, "wording": None, "successor": None}
        fields |= {name: in_utc(fields[name]) for name in TIMES if fields[name] is not None}
        fields |= {name: unpack(fields[name]) or None for name in ("tags", "keywords")}
        change = {"time": in_utc(time), "actor": actor, "operation": operation}
        return fields | {"superseded_by": self._id(memory.successor), "change": change}

    def _id(self, n: int | None) -> str | None:
        return None if n is None else scalar(self._connection, "SELECT id FROM memory WHERE n = ?", n)

    def _links(self) -> Iterator[_Fields]:
        for row in self._connection.execute(
            "SELECT one.id, other.id, relation, weight, note FROM link CROSS JOIN memory AS one ON one.n = link.source "
            "CROSS JOIN memory AS other ON other.n = target WHERE ?1 IS NULL OR ?1 IN (one.scope, other.scope) "
            "ORDER BY link.n",
            (self._scope,),
        ):
            yield {"type": "link", **dict(zip(("from_id", "to_id", "relation", "weight", "note"), row, strict=True))}

    def _rows(self) -> Iterator[_Fields]:
        for lines in self._table_lines:
            for row in self._connection.execute(lines.select, (self._scope,)):
                values = zip(lines.fields.items(), row, strict=True)
                yield {"type": lines.type, **{name: self._written(sort, value) for (name, sort), value in values}}

    def _written(self, sort: FieldType, value: Any) -> Any:
        if value is not None and sort.startswith("time"):
            return in_utc(value)
        if value is not None and sort.startswith("list"):
            return unpack(value)
        return self._id(value) if sort.startswith("memory") else value
