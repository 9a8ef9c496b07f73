"""The store's own tables."""

from remory.store import conversation_titles
from remory.store.table import ERASED, Fault, Table, in_exported_scope, plain_lines

# An import stores a memory's sources after the memory, and leaves out those in another scope.
_MADE_HERE = (
    "EXISTS (SELECT 1 FROM journal CROSS JOIN batch ON batch.n = journal.batch WHERE entity = 'memory' "
    "AND subject = memory.n AND before_digest IS NULL AND operation != 'import')"
)
_CITES = "EXISTS (SELECT 1 FROM provenance WHERE derived = {} AND provenance.source = {})"
_SOURCE_REMOVED = Fault(
    "removed",
    "A source of the memory {} was removed",
    "n IN (SELECT n FROM memory WHERE origin IN ('extraction', 'dream', 'distillation') "
    "AND n NOT IN (SELECT derived FROM provenance) "
    f"UNION SELECT successor FROM memory WHERE reason = 'merged' AND NOT {_CITES.format('successor', 'n')} "
    "AND n NOT IN (SELECT fact FROM lifted) "  # a note that was folded is no source
    f"UNION SELECT fact FROM lifted WHERE NOT {_CITES.format('fact', 'message')}) AND {_MADE_HERE}",
)
_KEYWORD_INDEX = ("keyword", "keyword_config", "keyword_data", "keyword_idx", "vocabulary", "trait")

TABLES = (
    # Journalled, so only a `Batch` changes them, and `verify` compares each row with the journal.
    Table("memory", "records"),
    Table("link", "records"),
    Table("setting", "local"),
    Table("agent", "local"),
    Table("journal", "records"),
    Table("batch", "records"),
    Table("project", "records"),
    Table("project_alias", "records"),
    Table("project_change", "local"),
    Table(
        "conversation_folder",
        "local",
        before_erasing=(
            "DELETE FROM conversation_folder AS own "
            f"WHERE conversation IN (SELECT conversation FROM memory WHERE n IN {ERASED}) "
            f"AND NOT EXISTS (SELECT 1 FROM memory WHERE conversation = own.conversation AND n NOT IN {ERASED})",
        ),
    ),
    Table("meta", "local", before_erasing=(conversation_titles.ERASE,)),
    Table("erased_message", "local"),
    Table(
        "provenance",
        plain_lines("provenance", 1, in_exported_scope("provenance.derived"), derived="memory", source="memory"),
        memory_columns=("derived", "source"),
        made_from_erased=f"SELECT derived FROM provenance WHERE source IN {ERASED}",
        reports_strays=True,
        faults=(_SOURCE_REMOVED,),
    ),
    Table(
        "use",
        plain_lines("use", 4, in_exported_scope("use.memory"), memory="memory", count="number", last="time"),
        memory_columns=("memory",),
    ),
    Table("withheld", "derived", memory_columns=("memory", "cause")),
    Table("read", "local"),
    Table("read_result", "local", memory_columns=("memory",)),
    Table("vector", "derived", memory_columns=("memory",), reports_strays=True),
    Table("job", "derived", memory_columns=("memory",), reports_strays=True),
    Table("description", "derived", memory_columns=("memory",), reports_strays=True),
    # `store/indexes.py` makes these and keeps them in step. Those named `next_` exist during a rebuild.
    *(Table(prefix + name, "derived") for name in _KEYWORD_INDEX for prefix in ("", "next_")),
    Table("keyword_instance", "derived"),
)
