"""The tables of `graph`."""

from remory.store.table import Lines, Table, in_exported_scope


def _memory_that_names(column: str) -> str:
    mentions = f"mention.entity = naming.{column} AND {in_exported_scope('mention.memory')}"
    return f"(SELECT min(memory) FROM mention WHERE {mentions})"


_DISMISSED_LINKS = Lines(
    "dismissed_link",
    6,
    {"one": "memory", "other": "memory"},
    f"SELECT low, high FROM dismissed_link WHERE {in_exported_scope('low')} AND {in_exported_scope('high')}",
    "INSERT OR IGNORE INTO dismissed_link VALUES (min(:one, :other), max(:one, :other))",
)
# It goes with a memory that has each name, so that a name stays out of a vault where that memory was erased.
_NAMINGS = Lines(
    "naming",
    7,
    {
        "entity": "text",
        "other": "text",
        "name": "text",
        "is_same": "number",
        "was_entity": "number",
        "entity_in": "memory?",
        "other_in": "memory?",
    },
    f"SELECT *, {_memory_that_names('entity')} AS entity_in, iif(was_entity, {_memory_that_names('other')}, NULL) "
    "AS other_in FROM naming WHERE ?1 IS NULL OR entity_in NOT NULL AND (NOT was_entity OR other_in NOT NULL)",
    "INSERT OR IGNORE INTO naming SELECT :entity, :other, :name, :is_same, :was_entity "
    "WHERE NOT EXISTS (SELECT 1 FROM naming WHERE entity = :other AND other = :entity)",
)
_DROP_UNMENTIONED_NAMINGS = (
    "DELETE FROM naming WHERE NOT EXISTS (SELECT 1 FROM mention WHERE mention.entity = naming.entity) "
    "OR was_entity AND NOT EXISTS (SELECT 1 FROM mention WHERE mention.entity = naming.other)"
)

TABLES = (
    Table("mention", "derived", memory_columns=("memory",), reports_strays=True),
    Table("claim", "derived", memory_columns=("memory",), reports_strays=True),
    Table("dismissed_link", _DISMISSED_LINKS, memory_columns=("low", "high")),
    Table("naming", _NAMINGS, after_erasing=(_DROP_UNMENTIONED_NAMINGS,)),
)
