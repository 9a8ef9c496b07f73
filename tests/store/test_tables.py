"""The declarations of the tables, against the migrated schema."""

from remory.engine.features import FEATURES
from remory.store.indexes import begin_rebuilding


def test_every_table_is_declared_once(engine):
    with engine.database.write() as connection:
        begin_rebuilding(connection)
        present = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
    declared = [table.name for table in FEATURES.tables]
    assert sorted([*declared, "sqlite_sequence"]) == sorted(name for (name,) in present)
