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

# Reports name files. That of a file which is erased whole is taken out of them.
_DROP_FILE_NAMES = f"""
WITH RECURSIVE gone (step, quoted) AS (
    SELECT row_number() OVER (), json_quote(location) FROM note_file
    WHERE n IN (SELECT file FROM note_section WHERE memory IN {ERASED}) AND location NOT NULL
    AND NOT EXISTS (SELECT 1 FROM note_section WHERE file = n AND memory NOT IN {ERASED})
), cleaned (n, step, report) AS (
    SELECT DISTINCT n, 0, report FROM gone CROSS JOIN import_run WHERE instr(report, quoted)
    UNION ALL SELECT n, gone.step, replace(report, substr(quoted, 2, length(quoted) - 2), '(erased)')
    FROM cleaned JOIN gone ON gone.step = cleaned.step + 1
)
UPDATE import_run SET report = cleaned.report FROM cleaned
WHERE cleaned.n = import_run.n AND step = (SELECT count(*) FROM gone)"""

TABLES = (
    Table("import_run", "local", before_erasing=(_DROP_FILE_NAMES,)),
    Table("imported_change", "records", before_erasing=(_DROP_AUTHORS,), faults=(_AUTHOR_INSERTED,)),
    Table("imported_twin", "local", memory_columns=("memory",)),
    Table("erased_memory", "local", before_erasing=(_NOTE_ERASED_IDS,)),
)
