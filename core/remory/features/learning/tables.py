"""The tables of `learning`."""

from remory.store.table import ERASED, Fault, Table, in_exported_scope, plain_lines

_QUOTE_EDITED = Fault(
    "edited",
    "A quote of the memory {} was edited",
    "n IN (SELECT fact FROM lifted WHERE NOT EXISTS ("
    "SELECT 1 FROM memory AS said WHERE said.n IN (fact, message) AND instr(said.text, quote) UNION ALL "
    "SELECT 1 FROM journal WHERE entity = 'memory' AND subject IN (fact, message) AND json_valid(before) "
    "AND instr(before ->> 'text', quote)))",
)

TABLES = (
    Table(
        "lifted",
        plain_lines(
            "lifted",
            2,
            in_exported_scope("lifted.fact"),
            fact="memory",
            message="memory",
            scope="scope",
            day="number?",
            quote="text",
        ),
        memory_columns=("fact", "message"),
        reports_strays=True,
        faults=(_QUOTE_EDITED,),
    ),
    Table(
        "spent_message",
        plain_lines("spent_message", 3, in_exported_scope("spent_message.message"), message="memory"),
        memory_columns=("message",),
        # So that an erased note is not taken from its messages again.
        before_erasing=(f"INSERT OR IGNORE INTO spent_message SELECT message FROM lifted WHERE fact IN {ERASED}",),
    ),
    Table("extraction_job", "derived", memory_columns=("memory",), reports_strays=True),
)
