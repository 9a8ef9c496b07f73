"""Storing what was found in memories, as mentions and claims."""

from collections.abc import Collection, Iterable, Mapping

from remory.language.relations.findings import Findings, Names
from remory.language.relations.names import EntityKind
from remory.store.database import Connection
from remory.store.records import as_json

BY_RULES, BY_CHAT_MODEL, BY_READER = range(3)
"""The values of `by_model`."""


def store(connection: Connection, found: Mapping[int, Findings], by: int) -> None:
    """Takes the place of what the same source found in those memories before.

    An empty mention marks a text that the reader has read, even if it found no name there.
    """
    drop(connection, found.keys(), by)
    connection.executemany(
        "INSERT INTO mention VALUES (?, ?, ?, ?, ?)",
        [(key, n, by, *named) for n, each in found.items() for key, named in each.names.items()]
        + [("", n, by, "", "") for n in found if by == BY_READER],
    )
    connection.executemany(
        "INSERT INTO claim VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(n, by, *claim) for n, each in found.items() for claim in each.claims],
    )


def drop(connection: Connection, memories: Collection[int], by: int) -> None:
    for table in ("mention", "claim"):
        sql = f"DELETE FROM {table} WHERE memory IN (SELECT value FROM json_each(?)) AND by_model = ?"
        connection.execute(sql, (as_json(memories), by))


def readers_names(connection: Connection, memories: Iterable[int]) -> dict[int, Names]:
    """For those of the memories that the reader has read."""
    sql = "SELECT memory, entity, name, sort FROM mention INDEXED BY mention_by_memory"
    sql += " WHERE memory IN (SELECT value FROM json_each(?)) AND by_model = ?"
    read: dict[int, dict[str, tuple[str, EntityKind]]] = {}
    for n, key, name, kind in connection.execute(sql, (as_json(memories), BY_READER)).fetchall():
        read.setdefault(n, {}).update({key: (name, kind)} if key else {})
    return {**read}
