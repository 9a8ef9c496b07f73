"""Following the journal and the stored vectors into the queue of memories to examine.

A memory waits there for its vector, and comes back if it gets one later.
"""

import contextlib

from remory.errors import RemoryError
from remory.store.database import Connection, scalar
from remory.store.journal_cursor import JournalCursor
from remory.store.queue import EMBEDDING, REVIEW
from remory.vault.vault import Vault

_JOURNAL, _VECTORS = JournalCursor("review"), JournalCursor("review_vectors")
_PAGE = 2000

_EXAMINED = "kind != 'message' AND status = 'active'"
_COMPARED_COLUMNS = ("wording", "status", "scope", "time", "kind", "priority", "expires", "anchor")
_DIFFERS = " OR ".join(f"before ->> '{name}' IS NOT {name}" for name in _COMPARED_COLUMNS)


def queue_page(vault: Vault) -> bool:
    """Queues the next page of each. False if there was none."""
    with vault.database.read() as connection:
        was_behind = _is_behind(connection)
    if was_behind:
        with vault.database.write() as connection:
            _follow(connection)
    return was_behind


def queue_all(vault: Vault) -> int:
    """Returns how many memories then wait. A full disk is not raised, so that a search can still go on."""
    with contextlib.suppress(RemoryError):
        while queue_page(vault):
            pass
    with vault.database.read() as connection:
        return REVIEW.size(connection)


def _ends(connection: Connection) -> list[tuple[int, int]]:
    """How far the journal and the vectors have been followed, and where they end."""
    return [
        (cursor.place(connection), scalar(connection, f"SELECT max(n) FROM {table}") or 0)
        for cursor, table in ((_JOURNAL, "journal"), (_VECTORS, "vector"))
    ]


def _is_behind(connection: Connection) -> bool:
    return any(place < end for place, end in _ends(connection))


def has_little_to_do(connection: Connection) -> bool:
    """Whether nothing is ready to examine, and less than a page is left to follow."""
    is_near = all(end - place < _PAGE for place, end in _ends(connection))
    return is_near and not REVIEW.peek(connection, 1, lane=0)


def backlog(connection: Connection) -> int:
    return REVIEW.size(connection) or int(_is_behind(connection))


def _follow(connection: Connection) -> None:
    """Queues the memories of the next page of the journal, and of the vectors."""
    (entry, last_entry), (vector, last_vector) = _ends(connection)
    last_entry, last_vector = min(last_entry, entry + _PAGE), min(last_vector, vector + _PAGE)
    changed = (
        "FROM journal CROSS JOIN memory ON memory.n = subject WHERE journal.n > ? AND journal.n <= ? "
        f"AND +entity = 'memory' AND {_EXAMINED} AND ({_DIFFERS}) ORDER BY journal.n"
    )
    REVIEW.add_from(connection, changed, entry, last_entry, lane=EMBEDDING.is_waiting_sql("subject"))
    embedded = (
        f"FROM vector CROSS JOIN memory ON memory.n = memory WHERE vector.n > ? AND vector.n <= ? AND {_EXAMINED}"
    )
    REVIEW.add_from(connection, embedded, vector, last_vector)
    _JOURNAL.move(connection, max(entry, last_entry))
    _VECTORS.move(connection, max(vector, last_vector))
