"""Finding an exported project's scope in this vault."""

import itertools
from collections.abc import Sequence

from remory.store.database import Connection, column, scalar
from remory.store.records import as_json

_ALIASES = "project_alias JOIN project ON project.n = project"
_REMOTE = "remote:"


def adopt_project(connection: Connection, scope: str, aliases: Sequence[str], given_out: set[str]) -> str:
    """A shared alias makes two projects one, and so does a shared name, unless their git remotes differ.

    `given_out` has the scopes of the same export's other projects, which must stay apart.
    """
    sql = (
        f"SELECT scope FROM {_ALIASES} WHERE alias IN (SELECT value FROM json_each(?)) ORDER BY scope != ?, alias DESC"
    )
    if not (here := scalar(connection, sql, as_json(aliases), scope)):
        names = itertools.chain([scope], (f"{scope}-{number}" for number in itertools.count(2)))
        here = next(name for name in names if name not in given_out and not _is_another(connection, name, aliases))
    connection.execute("INSERT OR IGNORE INTO project (scope) VALUES (?)", (here,))
    sql = "INSERT OR IGNORE INTO project_alias SELECT ?, n FROM project WHERE scope = ?"
    connection.executemany(sql, [(alias, here) for alias in aliases])
    return str(here)


def _is_another(connection: Connection, scope: str, aliases: Sequence[str]) -> bool:
    ours = column(connection, f"SELECT alias FROM {_ALIASES} WHERE scope = ?", scope)
    return all(any(alias.startswith(_REMOTE) for alias in side) for side in (ours, aliases))
