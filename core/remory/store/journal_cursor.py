"""Following the journal from a stored place, so that background work costs a write nothing and survives a restart."""

from typing import NamedTuple

from remory.store.database import Connection, get_meta, scalar, set_meta


class Page(NamedTuple):
    memories: list[int]
    """Those added, changed or erased, oldest first."""
    end: int


class JournalCursor(NamedTuple):
    name: str

    def place(self, connection: Connection) -> int:
        return int(get_meta(connection, f"followed:{self.name}") or 0)

    def behind(self, connection: Connection) -> int:
        """Counts the entries after its place."""
        return max(int(scalar(connection, "SELECT max(n) FROM journal") or 0) - self.place(connection), 0)

    def next_page(self, connection: Connection, entries: int) -> Page | None:
        sql = "SELECT n, entity, subject FROM journal WHERE n > ? ORDER BY n LIMIT ?"
        if not (rows := connection.execute(sql, (self.place(connection), entries)).fetchall()):
            return None
        return Page(list(dict.fromkeys(subject for _, entity, subject in rows if entity == "memory")), rows[-1][0])

    def move(self, connection: Connection, end: int) -> None:
        """Stores its new place. Call it in the transaction that stores the work on that page."""
        set_meta(connection, f"followed:{self.name}", end)
