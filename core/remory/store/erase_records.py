"""Erasing diary entries and references, also those that an undo has left only in the journal."""

from remory.errors import InvalidInput
from remory.store.database import column
from remory.store.journal import Batch
from remory.store.records import TABLES, DiaryRecord, ReferenceRecord, select

Erasable = type[DiaryRecord] | type[ReferenceRecord]


def stored_or_undone(record_type: Erasable, field: str) -> str:
    """SQL for a table of `n` and this field."""
    table = TABLES[record_type]
    return (
        f"(SELECT n, {field} FROM {table} UNION ALL "
        f"SELECT subject, before ->> '{field}' FROM journal WHERE entity = '{table}' AND before NOT NULL)"
    )


def erase(batch: Batch, record_type: Erasable, field: str, where: str, *parameters: object) -> int:
    sql = f"SELECT DISTINCT n FROM {stored_or_undone(record_type, field)} WHERE {where}"
    numbers = column(batch.connection, sql, *parameters)
    for n in numbers:  # one at a time, as each may hold a megabyte
        for record in select(batch.connection, record_type, "n = ?", n):
            batch.delete(record)
        batch.destroy_history(record_type, [n])
    return len(numbers)


def erase_by_id(batch: Batch, record_type: Erasable, prefix: str) -> int:
    if (erased := erase(batch, record_type, "id", "id >= ? AND id < ?", prefix, prefix + "g")) > 1:
        raise InvalidInput(
            "Several ids start with {prefix}. Nothing was erased.", "Give more of the id.", prefix=prefix
        )
    return erased
