"""Moving the rows that have a scope and are not journalled, in steps that are stored so that undo can reverse them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from remory.store.journal import Batch
from remory.store.records import as_json


def _rescope(table: str, row: str) -> tuple[str]:
    return (f"UPDATE OR IGNORE {table} SET scope = :new WHERE {row} AND scope = :old",)


_STATEMENTS: dict[str, tuple[str, ...]] = {
    "name": (),  # only records that a name came into use, or went out of it
    "project": (
        "DELETE FROM project WHERE scope = :old AND n NOT IN (SELECT project FROM project_alias)",
        "INSERT OR IGNORE INTO project (scope) SELECT :new WHERE :new NOT NULL",
    ),
    # `old` and `new` are each a scope and a remote.
    "alias": (
        "DELETE FROM project_alias WHERE alias = :key",
        "INSERT INTO project_alias (alias, project, remote) "
        "SELECT :key, n, :new ->> 1 FROM project WHERE scope = :new ->> 0",
    ),
    "mute": (
        "DELETE FROM mute WHERE memory = :key AND scope = :old",
        "INSERT OR IGNORE INTO mute (scope, memory) SELECT :new, n FROM memory WHERE n = :key AND :new NOT NULL",
    ),
    "review_item": (
        "UPDATE review_item SET scope = :new, options = replace(options, "
        """'"scope":' || json_quote(:old), '"scope":' || json_quote(:new)) WHERE n = :key AND scope = :old""",
        "UPDATE review_source SET state = :new || substr(state, length(:old) + 1) "
        "WHERE item = :key AND substr(state, 1, length(:old) + 1) = :old || ' '",
        # Changes nothing, but has `review_follows_edits` work out again whether the question still holds.
        "UPDATE memory SET scope = scope WHERE n IN (SELECT memory FROM review_source WHERE item = :key)",
    ),
    "lifted": _rescope("lifted", "fact = :key ->> 0 AND message = :key ->> 1"),
    "note_folder": _rescope("note_folder", "location = :key"),
    **{table: _rescope(table, "n = :key") for table in ("note_file", "episode", "tool_event", "read")},
}


class Step(NamedTuple):
    """One row's move. Where a kind of row is added or removed, `old` or `new` is None."""

    kind: str
    key: int | str | None
    old: str | None
    new: str | None


class Change(NamedTuple):
    source: str
    target: str
    steps: Sequence[Step]

    def reverse(self) -> "Change":
        steps = [step._replace(old=step.new, new=step.old) for step in reversed(self.steps)]
        return Change(self.target, self.source, steps)


def take(batch: Batch, change: Change) -> None:
    """Takes the steps, and adds them to those that are stored for the batch."""
    for step in change.steps:
        for sql in _STATEMENTS[step.kind]:
            batch.connection.execute(sql, step._asdict())
    earlier = change_of(batch, batch.n)
    steps = as_json((*(earlier.steps if earlier else ()), *change.steps))
    batch.connection.execute("INSERT OR REPLACE INTO project_change VALUES (?, ?, ?, ?)", (batch.n, *change[:2], steps))
    batch.tables.add("project")


def change_of(batch: Batch, n: int) -> Change | None:
    """Returns what the batch with that number did to projects."""
    sql = "SELECT source, target, steps FROM project_change WHERE batch = ?"
    row = batch.connection.execute(sql, (n,)).fetchone()
    return Change(row[0], row[1], [Step(*step) for step in json.loads(row[2])]) if row else None
