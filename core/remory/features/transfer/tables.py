"""The tables of `transfer`."""

from remory.store.table import Fault, Table

IMPORTED = "imported:"
"""Before the id of a question that was answered in another vault, so that nothing here looks it up."""

_AUTHOR_INSERTED = Fault(
    "inserted",
    "Another author or time for a change of the memory {} was inserted",
    "n IN (SELECT subject FROM imported_change CROSS JOIN journal ON journal.n = entry "
    "CROSS JOIN batch ON batch.n = journal.batch WHERE entity = 'memory' AND batch.operation != 'import')",
)

TABLES = (
    Table("import_run", "local"),
    Table("imported_change", "records", faults=(_AUTHOR_INSERTED,)),
    Table("imported_twin", "local", memory_columns=("memory",)),
    Table("erased_memory", "local"),
)
