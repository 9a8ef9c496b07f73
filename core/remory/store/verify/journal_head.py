"""The journal's last seal, noted outside the vault: a chain cannot show by itself that its end was cut off."""

import logging

from remory.base.home import Home, write_private
from remory.errors import RemoryError
from remory.store.database import Connection, Database, scalar

log = logging.getLogger(__name__)


def saved_head(home: Home) -> tuple[int, bytes] | None:
    try:
        number, seal = home.journal_head.read_text(encoding="ascii").split()
        return int(number[:18]), bytes.fromhex(seal)
    except (OSError, ValueError):
        return None


def holds(connection: Connection, head: tuple[int, bytes]) -> bool:
    return bool(scalar(connection, "SELECT 1 FROM journal WHERE n = ? AND seal = ?", *head))


def save_head(home: Home, database: Database) -> None:
    """Saves the last seal, unless the saved one is no longer in the journal: that is evidence, and stays."""
    noted = saved_head(home)
    try:
        with database.read() as connection:
            head = connection.execute("SELECT n, CAST(seal AS BLOB) FROM journal ORDER BY n DESC LIMIT 1").fetchone()
            if head and head != noted and (noted is None or holds(connection, noted)):
                write_private(home.journal_head, f"{head[0]} {head[1].hex()}\n".encode())
    except RemoryError as error:
        log.warning("The journal's end could not be noted: %s", error)
