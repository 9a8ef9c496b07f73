"""The declarations of the tables, against the migrated schema."""

import re

from remory.engine.features import FEATURES
from remory.store.erase import erase_memories
from remory.store.indexes import begin_rebuilding
from remory.store.reads import LoggedQueries
from remory.store.records import MemoryRecord, select

MEMORY_COLUMN = re.compile(r".*memory.*|fact|message|derived|source|target|low|high|handoff|successor|cause")


def test_every_table_is_declared_once(engine):
    with engine.database.write() as connection:
        begin_rebuilding(connection)
        present = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
    declared = [table.name for table in FEATURES.tables]
    assert sorted([*declared, "sqlite_sequence"]) == sorted(name for (name,) in present)


def test_erasing_reaches_every_column_that_numbers_a_memory(engine):
    columns = engine.sql(
        "SELECT tbl_name, info.name, info.type FROM sqlite_schema, pragma_table_info(tbl_name) AS info "
        "WHERE sqlite_schema.type = 'table' AND tbl_name != 'memory'"
    )
    numbering = {(table, name) for table, name, type in columns if type == "INTEGER" and MEMORY_COLUMN.fullmatch(name)}
    assert numbering >= {(table.name, name) for table in FEATURES.tables for name in table.memory_columns}
    for table, name in sorted(numbering):
        id = engine.remember(f"About {table} and {name}")
        ((n,),) = engine.sql("SELECT n FROM memory WHERE id = ?", id)
        row = {each: 9000 if type in ("INTEGER", "REAL") else "[]" for owner, each, type in columns if owner == table}
        row[name] = n
        engine.sql(f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())
        erase(engine.engine._vault, n)
        assert engine.sql(f"SELECT * FROM {table} WHERE {name} = ?", n) == [], (table, name)


def erase(vault, n):
    with vault.change("owner", "erase") as batch:
        memories = select(batch.connection, MemoryRecord, "n = ?", n)
        erase_memories(batch, vault.features.tables, memories, LoggedQueries())
