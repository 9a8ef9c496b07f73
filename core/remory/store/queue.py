"""The queues of derived work. They live in the vault, so they survive a restart."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from remory.store.database import Connection, scalar
from remory.store.records import as_json

MAX_ATTEMPTS = 3

REMEMBERED, CAPTURED, IN_BULK = LANES = range(3)
"""The lanes of the names and descriptions, in the order in which they are served."""
LANE_BY_ORIGIN = (
    f"CASE WHEN origin = 'capture' THEN {CAPTURED} "
    f"WHEN conversation IS NULL AND origin NOT IN ('import', 'extraction') THEN {REMEMBERED} ELSE {IN_BULK} END"
)

_AMONG = "n IN (SELECT value FROM json_each(?))"


class Job(NamedTuple):
    n: int
    memory: int
    lane: int
    attempts: int


class Backlog(NamedTuple):
    waiting: int
    failed: int
    last_error: str | None


@dataclass(frozen=True)
class Queue:
    """Memories that wait for one kind of work. A job that has failed `MAX_ATTEMPTS` times is set aside.

    A `+` before a column keeps SQLite from that column's index, where another one is far better.
    """

    table: str
    order: str
    label: tuple[str, str] | None = None
    """The column that names the kind of work, and its value."""
    shares_table: bool = False
    lane_column: str | None = None
    counts_attempts: bool = True

    def add(self, connection: Connection, memories: Iterable[int], lane: int = 0) -> None:
        """Queues the memories. A waiting job is replaced, so that work begun on an older text is not accepted."""
        connection.executemany(self._insert("?", lane), [(n,) for n in memories])

    def add_from(self, connection: Connection, source: str, *parameters: object, lane: int | str = 0) -> int:
        """Adds the memories of `source`, a FROM clause with `memory`, and counts them. `lane` may be SQL."""
        return int(connection.execute(f"{self._insert('memory.n', lane)} {source}", parameters).rowcount)

    def peek(self, connection: Connection, limit: int, lane: int | None = None, up_to: int | None = None) -> list[Job]:
        """The next jobs: of one lane, of the lanes `up_to` one, or of all. They stay until they are finished."""
        lanes = {f"{self.lane_column} {sign} ?": n for sign, n in (("=", lane), ("<=", up_to)) if n is not None}
        columns = f"n, memory, {self.lane_column or 0}, {'attempts' if self.counts_attempts else 0}"
        sql = f"SELECT {columns} {self._waiting(*lanes)} ORDER BY {self.order} LIMIT ?"
        return [Job(*row) for row in connection.execute(sql, (*lanes.values(), limit)).fetchall()]

    def finish(self, connection: Connection, jobs: Iterable[Job]) -> int:
        """Removes the jobs, and counts those that were not replaced or erased meanwhile."""
        sql = f"DELETE FROM {self.table} WHERE {_AMONG}"
        return int(connection.execute(sql, (as_json(job.n for job in jobs),)).rowcount)

    def fail(self, connection: Connection, jobs: Iterable[Job], error: str) -> None:
        sql = f"UPDATE {self.table} SET attempts = attempts + 1, error = ? WHERE {_AMONG}"
        connection.execute(sql, (error, as_json(job.n for job in jobs)))

    def trim(self, connection: Connection, most: int) -> None:
        """Drops the jobs beyond `most`, starting with the oldest of the last lane."""
        excess = self.size(connection) - most
        oldest = f"SELECT n {self._rows(f'{self.lane_column} = ?')} ORDER BY n LIMIT max(?, 0)"
        for lane in reversed(LANES):
            excess -= connection.execute(f"DELETE FROM {self.table} WHERE n IN ({oldest})", (lane, excess)).rowcount

    def size(self, connection: Connection) -> int:
        """Counts all jobs, with those set aside."""
        return int(scalar(connection, f"SELECT count(*) {self._rows()}"))

    def backlog(self, connection: Connection) -> Backlog:
        set_aside = self._rows("attempts > 0", f"attempts >= {MAX_ATTEMPTS}", hint="+")
        failed, error = connection.execute(f"SELECT count(*), max(error) {set_aside}").fetchone()
        return Backlog(self.size(connection) - failed, failed, error)

    def count_waiting(self, connection: Connection, at_most: int) -> int:
        return int(scalar(connection, f"SELECT count(*) FROM (SELECT 1 {self._waiting()} LIMIT ?)", at_most))

    def is_waiting(self, connection: Connection, memory: int) -> bool:
        return bool(scalar(connection, f"SELECT {self.is_waiting_sql('?')}", memory))

    def is_waiting_sql(self, memory: str) -> str:
        return f"EXISTS (SELECT 1 {self._waiting(f'memory = {memory}')})"

    def _insert(self, memory: str, lane: int | str) -> str:
        values = {"memory": memory}
        if self.label:
            values[self.label[0]] = f"'{self.label[1]}'"
        if self.lane_column:
            values[self.lane_column] = str(lane)
        return f"INSERT OR REPLACE INTO {self.table} ({', '.join(values)}) SELECT {', '.join(values.values())}"

    def _waiting(self, *conditions: str) -> str:
        return (
            self._rows(*conditions, f"+attempts < {MAX_ATTEMPTS}") if self.counts_attempts else self._rows(*conditions)
        )

    def _rows(self, *conditions: str, hint: str = "") -> str:
        if self.label and self.shares_table:
            conditions = (f"{hint}{self.label[0]} = '{self.label[1]}'", *conditions)
        return f"FROM {self.table} WHERE {' AND '.join(conditions)}" if conditions else f"FROM {self.table}"


def _extraction(reader: str, order: str) -> Queue:
    return Queue("extraction_job", order, ("reader", reader), shares_table=True, lane_column="lane")


EMBEDDING = Queue("job", "n DESC", ("kind", "embed"))
"""Newest first: what was just remembered does not wait behind an import."""
EMBEDDING_FIRST = Queue("job", "n DESC", ("kind", "embed"), shares_table=True)
EMBEDDING_LAST = Queue("job", "n DESC", ("kind", "reply"), shares_table=True)
"""The two parts of `EMBEDDING`. Assistants' replies wait for everything else."""
TURNS = _extraction("reader", "lane")
"""For the reader's notes. A turn's lane is its time, negated: the newest go first. Imported replies go last."""
NAMES = _extraction("names", "n DESC")
RULE_DESCRIPTIONS = _extraction("rules", "n")
MODEL_DESCRIPTIONS = _extraction("model", "n DESC")
REWRITES = _extraction("rewrite", "n DESC")
REVIEW = Queue("review_queue", "waits, n DESC", lane_column="waits", counts_attempts=False)
"""Lane 0 is ready, and lane 1 waits for its vector."""


def retry_failed(connection: Connection) -> int:
    """Has the jobs that were set aside wait again, in every queue, and counts them."""
    retries = (f"UPDATE {queue.table} SET attempts = 0 WHERE attempts >= ?" for queue in (EMBEDDING, TURNS))
    return sum(connection.execute(sql, (MAX_ATTEMPTS,)).rowcount for sql in retries)


def singly_after_failure(jobs: list[Job]) -> list[Job]:
    """The jobs, or only the first if any has failed before, so that a bad text costs only itself."""
    return jobs[:1] if any(job.attempts for job in jobs) else jobs
