"""SQLCipher connections (one writer with short transactions, and a pool of readers), and small SQL helpers."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

from sqlcipher3 import dbapi2 as sqlcipher

from remory.base.home import write_private
from remory.errors import Damaged, RemoryError, StorageError

Connection: TypeAlias = Any  # sqlcipher3 ships no type information
Checkpoint: TypeAlias = Callable[[], None]
"""Long work calls this often. It may pause, or raise to end the work."""

_IDLE_READERS = 3
_WRITER_CACHE_KB = 20_000
_READER_CACHE_KB = 8_000
_BUSY_SECONDS = 30
_PAGES_AT_ONCE = 256
_ROWS_AT_ONCE = 100
_INSTRUCTIONS_AT_ONCE = 200_000
_STORAGE_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")


def connect(path: Path, key: bytes, salt: bytes = b"") -> Connection:
    """Opens a connection. A salt is given only to create a vault; it becomes the file's first 16 bytes."""
    if len(key) != 32:
        raise ValueError("a vault key has 32 bytes")  # SQLCipher would take anything else for a passphrase
    require_file(path)  # SQLite would make an empty one, and drop the write-ahead log
    connection = sqlcipher.connect(str(path), timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        connection.execute("PRAGMA cipher_log_level = NONE")
        connection.execute(f"PRAGMA key = \"x'{key.hex()}{salt.hex()}'\"")
        # A wrong key is only noticed by the first read.
        connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        # On macOS, only `fullfsync` gets a commit past the drive's own cache.
        for pragma in ("temp_store = MEMORY", "secure_delete = ON", "synchronous = FULL", "fullfsync = ON"):
            connection.execute(f"PRAGMA {pragma}")
    except BaseException:
        connection.close()
        raise
    return connection


def require_file(path: Path) -> None:
    if not os.path.exists(path):  # noqa: PTH110 (it raises nothing)
        raise Damaged(
            "The vault's file {path} is missing.",
            "Put it back, or run `remory backups` and `remory restore FILE`. To start afresh, move {folder} away.",
            path=path,
            folder=path.parent,
        )


@contextmanager
def translated_errors(path: Path) -> Iterator[None]:
    """Raises SQLite's errors for a full disk, a busy vault or a damaged one as RemoryErrors."""
    try:
        yield
    except sqlcipher.Error as error:
        if translated := _translate(error, path):
            raise translated from error
        raise


def _translate(error: Exception, path: Path) -> RemoryError | None:
    name: str = getattr(error, "sqlite_errorname", "")
    if name.startswith(_STORAGE_FAULTS):
        return StorageError(
            "The vault could not be written or read: {error}. Nothing was changed.",
            "Check that the disk holding {parent} is not full or read-only, then try again.",
            error=error,
            parent=path.parent,
        )
    if name.startswith("SQLITE_BUSY"):
        return StorageError("Another program is holding the vault.", "Close whatever has {path} open.", path=path)
    if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return Damaged(
            "{path} cannot be decrypted: it is damaged, or the key is not its own.",
            "`remory backups` lists your backups, and `remory restore FILE` puts one back.",
            path=path,
        )
    return None


def no_checkpoint() -> None:
    """The `Checkpoint` of work that nothing interrupts."""


@contextmanager
def interruptible(connection: Connection, checkpoint: Checkpoint) -> Iterator[None]:
    """Calls `checkpoint` during long statements, and raises whatever it raises."""
    raised: list[BaseException] = []

    def ends_here() -> bool:
        try:
            checkpoint()
        except BaseException as reason:  # the driver would swallow it
            raised.append(reason)
        return bool(raised)

    connection.set_progress_handler(ends_here, _INSTRUCTIONS_AT_ONCE)
    try:
        yield
    except sqlcipher.OperationalError:
        if raised:
            raise raised[0] from None
        raise
    finally:
        connection.set_progress_handler(None, 0)


def id_of(connection: Connection) -> str:
    """The vault's id. Opening the file to read it would release this process's locks."""
    return str(scalar(connection, "PRAGMA cipher_salt")).lower()


def copy_pages(
    source: Connection, path: Path, key: bytes, vault_id: str, checkpoint: Checkpoint = no_checkpoint
) -> None:
    """Write what the source's transaction sees to a new file, under any key."""
    write_private(path, b"")
    with closing(connect(path, key, bytes.fromhex(vault_id))) as copy:
        try:
            source.backup(copy, pages=_PAGES_AT_ONCE, progress=lambda *_: checkpoint())
        except sqlcipher.OperationalError as error:  # here the driver gives no error code to translate
            raise StorageError(
                "The vault could not be copied: {error}. Nothing was changed.",
                "Check that the disk holding {parent} has room for a second copy of it.",
                error=error,
                parent=path.parent.parent,
            ) from error


class Database:
    def __init__(self, path: Path, key: bytes) -> None:
        self.path = path
        self._key = key
        with translated_errors(path):
            self._writer = connect(path, key)
            self._writer.execute(f"PRAGMA cache_size = -{_WRITER_CACHE_KB}")
            # An import writes the same index pages again and again; a longer log copies each of them once.
            self._writer.execute("PRAGMA wal_autocheckpoint = 10000")
            self._writer.execute("PRAGMA journal_size_limit = 50000000")
        self._write_lock = threading.Lock()
        self._long_read = threading.Lock()
        self._idle_readers: list[Connection] = []

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yields the writer in a transaction, which is on disk before the block is left."""
        with self._write_lock, translated_errors(self.path):
            require_file(self.path)  # what is written to a deleted file is lost when it closes
            self._writer.execute("BEGIN IMMEDIATE")
            try:
                yield self._writer
                self._writer.execute("COMMIT")
            finally:
                if self._writer.in_transaction:
                    self._writer.execute("ROLLBACK")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot, which never waits for the writer."""
        with translated_errors(self.path):
            reader = self._take_reader()
            try:
                reader.execute("BEGIN")
                yield reader
            finally:
                reader.rollback()
                if len(self._idle_readers) < _IDLE_READERS:
                    self._idle_readers.append(reader)
                else:
                    reader.close()

    @contextmanager
    def long_snapshot(self) -> Iterator[Connection]:
        """Yields a snapshot for reading everything. Its connection is new, so each page comes from the disk."""
        with self._long_read, translated_errors(self.path), closing(connect(self.path, self._key)) as reader:
            reader.execute("PRAGMA query_only = ON")
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM sqlite_schema").fetchone()
            yield reader

    @contextmanager
    def writes_paused(self) -> Iterator[None]:
        """Keeps all writers out for the length of the block."""
        with self._write_lock:
            yield

    def _take_reader(self) -> Connection:
        try:
            return self._idle_readers.pop()
        except IndexError:
            reader = connect(self.path, self._key)
            reader.execute(f"PRAGMA cache_size = -{_READER_CACHE_KB}")
            reader.execute("PRAGMA query_only = ON")
            return reader

    def empty_write_ahead_log(self) -> bool:
        """Drop the old page images that the log still holds. False if a reader kept it from finishing."""
        # A backup is waited for here, where that holds up no writer.
        with self._long_read, self._write_lock, translated_errors(self.path):
            busy, *_ = self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not busy

    def shrink(self) -> None:
        """Free the caches. Only bulk writes need the writer's, and any write has made the readers' useless."""
        with self._write_lock:
            self._writer.execute("PRAGMA shrink_memory")
        with ExitStack() as held:
            for _ in range(len(self._idle_readers)):
                held.enter_context(self.read()).execute("PRAGMA shrink_memory")

    def close(self) -> None:
        with self._write_lock:
            while self._idle_readers:
                self._idle_readers.pop().close()
            self._writer.close()


def insert_rows(connection: Connection, table: str, names: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Inserts rows, many to a statement: each statement on a table with triggers first saves its pages.

    The driver takes ten times as long to bind None or bytes as other values, so those are spared it.
    """
    filled = {
        name: tuple(map(bytearray, values)) if set(map(type, values)) == {bytes} else values
        for name, values in zip(names, zip(*rows, strict=True), strict=True)
        if values.count(None) < len(values)
    }
    start, row = f"INSERT INTO {table} ({', '.join(filled)}) VALUES ", f"({', '.join('?' * len(filled))})"
    values = zip(*filled.values(), strict=True)
    # Two shapes of statement at most, so that the driver's cache keeps them compiled.
    for _ in range(len(rows) // _ROWS_AT_ONCE):
        connection.execute(start + ", ".join([row] * _ROWS_AT_ONCE), [*chain(*islice(values, _ROWS_AT_ONCE))])
    connection.executemany(start + row, values)


def scalar(connection: Connection, sql: str, *parameters: object) -> Any:
    row = connection.execute(sql, parameters).fetchone()
    return None if row is None else row[0]


def column(connection: Connection, sql: str, *parameters: object) -> list[Any]:
    return [row[0] for row in connection.execute(sql, parameters).fetchall()]


def get_meta(connection: Connection, key: str) -> Any:
    return scalar(connection, "SELECT value FROM meta WHERE key = ?", key)


def set_meta(connection: Connection, key: str, value: object) -> None:
    connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


@contextmanager
def savepoint(connection: Connection) -> Iterator[None]:
    connection.execute("SAVEPOINT part")
    try:
        yield
    except BaseException:
        if connection.in_transaction:  # a full disk ends the whole transaction
            connection.execute("ROLLBACK TO part")
        raise
    finally:
        if connection.in_transaction:
            connection.execute("RELEASE part")
