"""The tables of `working`."""

from remory.store.table import FieldType, Table, plain_lines


def _journalled(table: str, position: int, where: str, **fields: FieldType) -> Table:
    """Declares a table whose exported lines are imported by a `Batch`, and not by SQL."""
    lines = plain_lines(table, position, f"coalesce({where}, TRUE) ORDER BY n", **fields)
    return Table(table, lines._replace(insert=None))


TABLES = (
    _journalled(
        "diary_entry",
        9,
        "'agent:' || agent = ?1",
        id="id",
        agent="text",
        origin="text",
        time="time",
        topic="text?",
        text="text",
    ),
    _journalled(
        "reference",
        10,
        "scope = ?1",
        id="id",
        scope="scope",
        origin="text",
        time="time",
        expires="time",
        title="text",
        characters="number",
        lines="number",
        task="text?",
        follows="list?",
        text="text",
    ),
)
