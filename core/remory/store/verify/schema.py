"""The vault's tables, indexes and triggers, against those that the migrations make."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from sqlcipher3 import dbapi2 as sqlcipher

from remory.operations.backup import Problem
from remory.phrase import Phrase
from remory.store import indexes
from remory.store.database import Connection
from remory.store.schema import migrations

_LISTING = "SELECT type || ' ' || name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'"
_REBUILT = {f"table {name}" for name in ("keyword", "keyword_instance", "trait", "vocabulary")}


def schema_problems(connection: Connection) -> Iterator[Problem]:
    """A trigger is code that runs with each write, so one that was added or changed counts as much as a row."""
    with closing(sqlcipher.connect(":memory:", isolation_level=None)) as model:
        for migration in migrations.MIGRATIONS:
            migration(model)
        expected = _definitions(model)
    found = _definitions(connection)
    for name in sorted(expected.keys() | found.keys()):
        if name not in found:
            yield _problem("removed", name, "removed")
        elif name in expected and expected[name] != found[name]:
            yield _problem("edited", name, "changed")
        elif name not in expected and not name.startswith("table "):  # nothing reads a stranger's table
            yield _problem("inserted", name, "added")
    for name in sorted(_REBUILT - found.keys()) if indexes.is_current(connection) else ():
        yield _problem("out_of_step", name, "removed")


def _definitions(connection: Connection) -> dict[str, list[str]]:
    return {name: str(sql).split() for name, sql in connection.execute(_LISTING).fetchall()}


def _problem(kind: Any, name: str, fate: str) -> Problem:
    return Problem(
        check="pages",
        kind=kind,
        message=Phrase("The {name} was {fate} behind Remory's back.", name=name[:100], fate=fate),
    )
