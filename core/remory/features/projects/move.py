"""Moving all or part of a project into another, with everything that is keyed by its scope."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from remory.features.notes.watcher import running_watcher
from remory.features.projects import steps
from remory.features.projects.steps import Change, Step
from remory.operations.projects import MovedMemory, ProjectChanged
from remory.store import effects
from remory.store.database import Connection, column, scalar
from remory.store.editing import PIN_LIMITS, at_path, pinned
from remory.store.journal import Batch
from remory.store.projects import Alias, aliases_of
from remory.store.records import (
    AgentRecord,
    MemoryRecord,
    ReferenceRecord,
    as_json,
    memories_by_number,
    pack,
    select,
    unpack,
)
from remory.store.settings import PRIORITY_BUDGET
from remory.vault.vault import Vault

_IN_STATE = "SELECT n FROM memory WHERE status IN ('active', 'superseded', 'archived') AND scope = ?1 AND expires"
OF_SCOPE = f"{_IN_STATE} IS NULL UNION ALL {_IN_STATE} >= {-1 << 62}"
"""SQL for the numbers of the memories in the scope ?1. Asked so, `memory_by_state` is searched and not read whole."""

_EXAMPLES = 10
_TEXT_SHOWN = 120
_READ_AT_ONCE = 500
_MOVING = "(SELECT value FROM json_each(:memories))"
_ITS_CONVERSATION = "conversation IN (SELECT value FROM json_each(:conversations))"
# By table: a row's key, and when the row goes with a part of its project.
_ROWS = {
    "lifted": (
        "json_array(fact, message)",
        f"message IN {_MOVING} AND (fact IN {_MOVING} OR (SELECT scope FROM memory WHERE n = fact) != :source)",
    ),
    "review_item": (
        "n",
        f"n IN (SELECT item FROM review_source WHERE memory IN {_MOVING}) AND NOT EXISTS (SELECT 1 FROM review_source "
        f"CROSS JOIN memory ON memory.n = memory WHERE item = review_item.n AND memory.scope = :source "
        f"AND memory NOT IN {_MOVING})",
    ),
    "note_file": ("n", f"n IN (SELECT file FROM note_section WHERE memory IN {_MOVING})"),
    "note_folder": ("location", "location IN (SELECT value FROM json_each(:watched))"),
    "episode": ("n", _ITS_CONVERSATION),
    "tool_event": ("n", _ITS_CONVERSATION),
    "read": ("n", _ITS_CONVERSATION),
}


@dataclass(frozen=True)
class Part:
    """What leaves a project."""

    memories: Sequence[int]
    aliases: Sequence[Alias]
    references: Sequence[int] = ()
    conversations: Sequence[str] = ()
    watched: Sequence[str] = ()
    is_whole: bool = False


def exists(connection: Connection, scope: str) -> bool:
    others = (f"SELECT n FROM {table} WHERE scope = ?1" for table in ("project", "reference"))
    return bool(scalar(connection, " UNION ALL ".join((OF_SCOPE, *others)), scope))


def whole(connection: Connection, scope: str) -> Part:
    references = column(connection, "SELECT n FROM reference WHERE scope = ?", scope)
    return Part(column(connection, OF_SCOPE, scope), aliases_of(connection, scope), references, is_whole=True)


def move(batch: Batch, source: str, target: str, part: Part) -> ProjectChanged:
    connection = batch.connection
    steps.take(batch, Change(source, target, [*_project_steps(connection, source, target, part)]))
    steps.take(batch, Change(source, target, [*_row_steps(connection, source, target, part)]))
    adjusted = _move_memories(batch, source, target, part)
    where = "n IN (SELECT value FROM json_each(?))"
    for reference in select(connection, ReferenceRecord, where, as_json(part.references)):
        batch.update(reference, reference._replace(scope=target))
    if part.is_whole:
        # An episode stays behind if its conversation has one in the target too, which then covers its turns.
        connection.execute("UPDATE episode SET pending = 0 WHERE scope = ?", (source,))
    newest = f"{where} AND +status = 'active' ORDER BY kind = 'message', time DESC LIMIT {_EXAMPLES}"
    return ProjectChanged(
        source=source,
        target=target,
        moved=len(part.memories),
        left=scalar(connection, f"SELECT count(*) FROM ({OF_SCOPE})", source),
        examples=[_shown(each, each) for each in select(connection, MemoryRecord, newest, as_json(part.memories))],
        adjusted=adjusted,
        aliases=[alias.name for alias in part.aliases],
    )


def undo_move(batch: Batch, undone: int) -> None:
    """Reverses what the undone batch did to projects, once its journal entries have been taken back.

    If it made a project, what has been stored there since goes back too, or no folder would lead to that.
    """
    if change := steps.change_of(batch, undone):
        steps.take(batch, change.reverse())
        if Step("name", None, None, change.target) in change.steps:
            move(batch, change.target, change.source, whole(batch.connection, change.target))


def after_commit(vault: Vault, batch: Batch) -> None:
    """Has the watched folders follow a change of projects."""
    if "project" in batch.tables and (watcher := running_watcher(vault)):
        watcher.reload()


def _project_steps(connection: Connection, source: str, target: str, part: Part) -> Iterator[Step]:
    def is_stored(scope: str) -> bool:
        return bool(scalar(connection, "SELECT 1 FROM project WHERE scope = ?", scope))

    if not exists(connection, target):
        yield Step("name", None, None, target)
    if part.is_whole:
        yield Step("name", None, source, None)
    if part.aliases and not is_stored(target):
        yield Step("project", None, None, target)
    for alias in part.aliases:
        sql = "SELECT json_array(scope, remote) FROM project_alias JOIN project ON n = project WHERE alias = ?"
        yield Step("alias", alias.name, scalar(connection, sql, alias.name), as_json((target, alias.remote)))
    if part.is_whole and is_stored(source):
        yield Step("project", None, source, None)


def _row_steps(connection: Connection, source: str, target: str, part: Part) -> Iterator[Step]:
    given = {name: as_json(getattr(part, name)) for name in ("memories", "conversations", "watched")}
    for table, (key, goes_along) in _ROWS.items():
        sql = f"SELECT {key} FROM {table} WHERE scope = :source AND ({part.is_whole or goes_along})"
        for (found,) in connection.execute(sql, given | {"source": source}).fetchall():
            yield Step(table, found, source, target)
    moving, is_muted = set(part.memories), set(column(connection, "SELECT memory FROM mute WHERE scope = ?", target))
    sql = "SELECT memory, memory.scope FROM mute CROSS JOIN memory ON n = memory WHERE mute.scope = ?"
    for memory, its_scope in connection.execute(sql, (source,)).fetchall():
        leaves = part.is_whole or memory in moving
        if leaves or its_scope != source:  # after a split, a global memory stays muted in both
            yield Step("mute", memory, source if leaves else None, None if memory in is_muted else target)


def _move_memories(batch: Batch, source: str, target: str, part: Part) -> list[MovedMemory]:
    """Moves the memories, oldest first, and returns those whose path or pin had to give way."""
    connection, numbers, adjusted = batch.connection, sorted(part.memories), []
    has_budget = not scalar(connection, "SELECT value = 'false' FROM setting WHERE key = ?", PRIORITY_BUDGET.key)
    # A project with no pins takes them all, also if they were set while there was no budget.
    has_budget = has_budget and any(pinned(connection, target, priority, batch.now) for priority in PIN_LIMITS)
    for start in range(0, len(numbers), _READ_AT_ONCE):
        for before in memories_by_number(connection, numbers[start : start + _READ_AT_ONCE]).values():
            after = before._replace(scope=target)
            if before.status == "active" and before.path:
                after = after._replace(path=_free_path(batch, before.path, source, target))
            while has_budget and before.is_live(batch.now) and _has_no_place(batch, after):
                after = after._replace(priority=after.priority + 1)
            batch.update(before, after)
            if (after.path, after.priority) != (before.path, before.priority):
                adjusted.append(_shown(before, after))
    if not part.is_whole:
        cited = "n IN (SELECT source FROM provenance WHERE source IN (SELECT value FROM json_each(?)))"
        for moved in select(connection, MemoryRecord, cited, as_json(numbers)):
            effects.after_moving(batch, moved)
    return adjusted


def _free_path(batch: Batch, path: str, source: str, target: str) -> str:
    if not at_path(batch, target, path):
        return path
    named = f"{path}-{source.partition(':')[2].replace('/', '-')}"
    paths = itertools.chain([named], (f"{named}-{number}" for number in itertools.count(2)))
    return next(each for each in paths if not (at_path(batch, target, each) or at_path(batch, source, each)))


def _has_no_place(batch: Batch, memory: MemoryRecord) -> bool:
    limit = PIN_LIMITS.get(memory.priority)
    return limit is not None and len(pinned(batch.connection, memory.scope, memory.priority, batch.now)) >= limit


def move_limits(batch: Batch, source: str, target: str, part: Part) -> list[str]:
    """Has agents' limits follow a whole project, and returns the limited agents that see the target.

    What is split off is no part of the project that they were let into, so it gives them nothing.
    """
    names = []
    for agent in select(batch.connection, AgentRecord, "scopes NOT NULL ORDER BY name"):
        scopes = [target if part.is_whole and scope == source else scope for scope in unpack(agent.scopes)]
        batch.update(agent, agent._replace(scopes=pack(scopes)))
        if target in scopes and not agent.revoked:
            names.append(agent.name)
    return names


def _shown(before: MemoryRecord, after: MemoryRecord) -> MovedMemory:
    return MovedMemory(
        id=after.id,
        text=after.text[:_TEXT_SHOWN],
        path=after.path if after.path != before.path else None,
        priority=after.priority if after.priority != before.priority else None,
    )
