"""How a table is declared: what an export, erasing and `verify` do with it.

The store's tables are in `store/tables.py`, and a feature's in its `tables.py`. `vault.features.tables` has them all.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

ERASED = "(SELECT value FROM json_each(?1))"
"""SQL for the numbers of the memories that are being erased."""

FieldType = Literal["memory", "memory?", "scope", "text", "text?", "time", "number", "number?", "id", "list?"]
"""A memory is its number in the vault, and its id in the file. A list is JSON in the vault. `?` allows null."""


class Lines(NamedTuple):
    """The lines of one type in an export, one to a row."""

    type: str
    position: int
    """Among the other types. Lines are written, and so imported, in this order."""
    fields: dict[str, FieldType]
    select: str
    """SQL for the fields. ?1 is the exported scope, or null for all."""
    insert: str | None
    """SQL that takes the fields by name, and leaves a row that is there already. None where SQL cannot."""


class Fault(NamedTuple):
    """Tampering with a table that is not journalled, as the journal and the memories give it away."""

    kind: Literal["edited", "inserted", "removed"]
    message: str
    """`{}` is the memory's id."""
    memories: str
    """SQL condition on the memories that it concerns."""


@dataclass(frozen=True)
class Table:
    name: str
    export: Lines | Literal["records", "derived", "local"]
    """`records`: in the `project`, `memory`, `version` and `link` lines. `derived`: made again from the memories.
    `local`: only a backup has it."""
    memory_columns: tuple[str, ...] = ()
    """Columns that number a memory without which the row means nothing. Erasing that memory deletes the row."""
    made_from_erased: str | None = None
    """SQL that selects the memories which were made from those in `ERASED`, and so go with them."""
    before_erasing: tuple[str, ...] = ()
    """SQL that runs while every table still has its rows about the memories in `ERASED`."""
    after_erasing: tuple[str, ...] = ()
    """SQL, without parameters, that runs once those rows are deleted."""
    quotes_memories: bool = False
    """Whether its rows may quote a memory, so that `before_erasing` also runs when part of one is made private."""
    reports_strays: bool = False
    """Whether `verify` reports a row whose memory does not exist. `reindex` drops it either way."""
    faults: tuple[Fault, ...] = ()
    """What else `verify` looks for."""


def plain_lines(table: str, position: int, where: str, **fields: FieldType) -> Lines:
    """Lines that are named after the table, with its columns as their fields."""
    names, values = ", ".join(fields), ", ".join(f":{name}" for name in fields)
    select = f"SELECT {names} FROM {table} WHERE {where}"
    return Lines(table, position, fields, select, f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({values})")


def in_exported_scope(column: str) -> str:
    """SQL for `Lines.select`: the memory that this column numbers is being exported."""
    return f"(?1 IS NULL OR (SELECT scope FROM memory WHERE memory.n = {column}) = ?1)"
