"""The tables of `capture`."""

from remory.store.table import Table

TABLES = (
    Table("capture_trail", "local"),
    Table("capture_pause", "local"),
    Table("excluded_visit", "local"),
    Table("withheld_message", "local"),
    Table("turn_ordinal", "local"),
    Table("rewind", "local"),
)
