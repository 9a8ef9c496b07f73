"""The tables of `recall`."""

from remory.store.table import Table, in_exported_scope, plain_lines

TABLES = (
    Table(
        "mute",
        plain_lines(
            "mute", 5, f"({in_exported_scope('mute.memory')} OR mute.scope = ?1)", scope="scope", memory="memory"
        ),
        memory_columns=("memory",),
        reports_strays=True,
    ),
)
