"""The tables of `dream`."""

from remory.store.table import Table

TABLES = (
    Table("dream", "local"),
    Table("dream_proposal", "local"),  # but for its answer, which goes out with those of `review_item`
    Table("dream_source", "local", memory_columns=("memory",)),
    Table("dream_seen", "derived", memory_columns=("memory",)),
)
