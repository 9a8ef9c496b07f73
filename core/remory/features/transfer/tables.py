"""The tables of `transfer`."""

from remory.store.table import ERASED, Fault, Table

IMPORTED = "imported:"
"""Before the id of a question that was answered in another vault, so that nothing here looks it up."""

_AUTHOR_INSERTED = Fault(
    "inserted",
    "Another author or time for a change of the memory {} was inserted",
    "n IN (SELECT subject FROM imported_change CROSS JOIN journal ON journal.n = entry "
    "CROSS JOIN batch ON batch.n = journal.batch WHERE entity = 'memory' "
    "AND batch.operation NOT IN ('import', 'erase'))",
)
_DROP_AUTHORS = (
    "DELETE FROM imported_change WHERE entry IN "
    f"(SELECT n FROM journal WHERE entity = 'memory' AND subject IN {ERASED})"
)
# So that importing an earlier export does not bring them back.
_NOTE_ERASED_IDS = (
    f"INSERT OR IGNORE INTO erased_memory SELECT id FROM memory WHERE n IN {ERASED} "
    f"UNION SELECT id FROM imported_twin WHERE memory IN {ERASED}"
)

TABLES = (
    Table("import_run", "local"),
    Table("imported_change", "records", before_erasing=(_DROP_AUTHORS,), faults=(_AUTHOR_INSERTED,)),
    Table("imported_twin", "local", memory_columns=("memory",)),
    Table("erased_memory", "local", before_erasing=(_NOTE_ERASED_IDS,)),
)
