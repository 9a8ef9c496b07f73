"""The tables of `notes`."""

from remory.store.table import Lines, Table, in_exported_scope

_SECTIONS = Lines(
    "note_section",
    11,
    {"memory": "memory", "position": "number", "location": "text?"},
    "SELECT memory, position, location FROM note_section CROSS JOIN note_file ON note_file.n = file "
    f"WHERE {in_exported_scope('note_section.memory')} ORDER BY memory",
    insert=None,
)

TABLES = (
    Table("note_section", _SECTIONS, memory_columns=("memory",)),
    Table("note_reference", "local", memory_columns=("memory",)),
    Table("note_tag", "local", memory_columns=("memory",)),
    Table("note_folder", "local"),
    Table("note_file", "local"),
    Table("note_name", "local"),
)
