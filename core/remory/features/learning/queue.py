"""What waits to be read by the reader, the rules and the chat model.

It is in the vault, so it outlasts a restart.
"""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from remory.base.settings import Settings
from remory.features.learning.store_facts import yields_notes
from remory.store.database import Connection, Database, column, scalar
from remory.store.jobs import MAX_ATTEMPTS, Backlog
from remory.store.journal_cursor import Bookmark
from remory.store.origins import OWN_OUTPUT
from remory.store.records import as_json

Reader = Literal["reader", "names", "rules", "model"]

REMEMBERED, CAPTURED, IN_BULK = range(3)
"""The lanes, in the order in which they are served. A turn's lane is its time, negated: the newest go first."""

_ENTRIES_AT_ONCE = 5000
_LANE = (
    f"CASE WHEN origin = 'capture' THEN {CAPTURED} "
    f"WHEN conversation IS NULL AND origin NOT IN ('import', 'extraction') THEN {REMEMBERED} ELSE {IN_BULK} END"
)
_DESCRIBED = "EXISTS (SELECT 1 FROM description WHERE description.memory = memory.n)"
_TO_DESCRIBE = f"(status = 'active' AND kind != 'message' AND NOT {OWN_OUTPUT})"
_ADD = "INSERT OR REPLACE INTO extraction_job (reader, memory, lane)"
_CHANGED = (
    "FROM journal CROSS JOIN memory ON memory.n = subject WHERE journal.n > ? AND journal.n <= ? AND +entity = 'memory'"
)


class Job(NamedTuple):
    n: int
    memory: int
    lane: int


def follow_journal(database: Database, bookmark: Bookmark, add: Callable[[Connection, int, int], None]) -> bool:
    """Has `add` queue the journal's next stretch. True if that was a full one, so that more may wait."""
    with database.read() as connection:
        start, entries = bookmark.place(connection), min(bookmark.behind(connection), _ENTRIES_AT_ONCE)
    if entries:
        with database.write() as connection:
            add(connection, start, start + entries)
            bookmark.move(connection, start + entries)
    return entries == _ENTRIES_AT_ONCE


def add_changed(connection: Connection, after: int, until: int) -> None:
    """For a stretch of the journal. A memory loses its description when its text changes, and only then needs one."""
    wanted = f"{_TO_DESCRIBE} AND NOT {_DESCRIBED}"
    connection.execute(
        f"{_ADD} SELECT 'rules', memory.n, {_LANE} {_CHANGED} AND {wanted} ORDER BY journal.n", (after, until)
    )


def add_changed_turns(connection: Connection, after: int, until: int, settings: Settings) -> None:
    add_turns(connection, column(connection, f"SELECT subject {_CHANGED}", after, until), settings)


def add_turns(connection: Connection, numbers: Iterable[int], settings: Settings) -> int:
    sql = (
        f"{_ADD} SELECT 'reader', n, -time FROM memory WHERE n IN (SELECT value FROM json_each(?)) "
        f"AND +status = 'active' AND {yields_notes(settings)} IS TRUE"
    )
    return int(connection.execute(sql, (as_json(numbers),)).rowcount)


def add_again(connection: Connection, first: int, last: int, lane: int, settings: Settings) -> int:
    sql = f"{_ADD} SELECT 'rules', n, ? FROM memory WHERE n BETWEEN ? AND ? AND {_TO_DESCRIBE} IS TRUE ORDER BY n"
    described = int(connection.execute(sql, (lane, first, last)).rowcount)
    return described + add_turns(connection, range(first, last + 1), settings)


def newest_turns(connection: Connection, since: int | None, limit: int) -> list[Job]:
    sql = (
        "SELECT n, memory, lane, attempts FROM extraction_job WHERE reader = 'reader' AND +attempts < ? "
        "AND lane <= coalesce(-?, 1 << 62) ORDER BY lane LIMIT ?"
    )
    return _to_take(connection.execute(sql, (MAX_ATTEMPTS, since, limit)).fetchall())


def _to_take(rows: list[tuple[int, int, int, int]]) -> list[Job]:
    """Each row ends in its attempts. After a failure they go one at a time, so that a bad text costs only itself."""
    return [Job(*row[:-1]) for row in (rows[:1] if any(row[-1] for row in rows) else rows)]


def add_for_names(connection: Connection, numbers: Iterable[int]) -> None:
    """Remory's notes go with what was captured, ahead of imports."""
    lane = f"CASE WHEN origin = 'extraction' THEN {CAPTURED} ELSE {_LANE} END"
    sql = f"{_ADD} SELECT 'names', n, {lane} FROM memory WHERE n IN (SELECT value FROM json_each(?)) ORDER BY time, n"
    connection.execute(sql, (as_json(numbers),))


def next_for_names(connection: Connection, last_lane: int, limit: int) -> list[Job]:
    """The newest of the first lane that has any."""
    sql = (
        "SELECT n, memory, lane, attempts FROM extraction_job WHERE reader = 'names' AND lane = ? AND +attempts < ? "
        "ORDER BY n DESC LIMIT ?"
    )
    for lane in range(last_lane + 1):
        if rows := connection.execute(sql, (lane, MAX_ATTEMPTS, limit)).fetchall():
            return _to_take(rows)
    return []


def add_for_model(connection: Connection, jobs: Iterable[Job], most: int) -> None:
    """Beyond `most`, the oldest of the last lane go."""
    connection.executemany(
        "INSERT OR REPLACE INTO extraction_job (reader, memory, lane) VALUES ('model', ?, ?)",
        [(job.memory, job.lane) for job in jobs],
    )
    excess = scalar(connection, "SELECT count(*) FROM extraction_job WHERE reader = 'model'") - most
    for lane in (IN_BULK, CAPTURED, REMEMBERED):
        oldest = "SELECT n FROM extraction_job WHERE reader = 'model' AND lane = ? ORDER BY n LIMIT max(?, 0)"
        excess -= connection.execute(f"DELETE FROM extraction_job WHERE n IN ({oldest})", (lane, excess)).rowcount


def next_in_lane(connection: Connection, reader: Reader, lane: int, limit: int) -> list[Job]:
    """Rules go in the order of writing. The model takes the newest."""
    sql = (
        "SELECT n, memory, lane FROM extraction_job WHERE reader = ? AND lane = ? AND +attempts < ? "
        f"ORDER BY n {'DESC' if reader == 'model' else ''} LIMIT ?"
    )
    return [Job(*row) for row in connection.execute(sql, (reader, lane, MAX_ATTEMPTS, limit)).fetchall()]


def finish(connection: Connection, jobs: Iterable[Job]) -> None:
    sql = "DELETE FROM extraction_job WHERE n IN (SELECT value FROM json_each(?))"
    connection.execute(sql, (as_json(job.n for job in jobs),))


def fail(connection: Connection, job: Job, error: str) -> None:
    connection.execute("UPDATE extraction_job SET attempts = attempts + 1, error = ? WHERE n = ?", (error, job.n))


def backlog(connection: Connection, reader: Reader) -> Backlog:
    failed, error = connection.execute(
        "SELECT count(*), max(error) FROM extraction_job WHERE attempts > 0 AND attempts >= ? AND +reader = ?",
        (MAX_ATTEMPTS, reader),
    ).fetchone()
    waiting = scalar(connection, "SELECT count(*) FROM extraction_job WHERE reader = ?", reader)
    return Backlog(waiting - failed, failed, error)


def is_waiting(connection: Connection, reader: Reader, memory: int) -> bool:
    sql = "SELECT 1 FROM extraction_job WHERE memory = ? AND reader = ? AND attempts < ?"
    return bool(scalar(connection, sql, memory, reader, MAX_ATTEMPTS))
