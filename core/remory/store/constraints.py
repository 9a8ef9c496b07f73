"""Stored constraints: a memory, and the rule that says which tool calls it speaks against."""

from typing import NamedTuple

from remory.store.database import Connection
from remory.store.records import MemoryRecord, select_one


class Rule(NamedTuple):
    """The tool calls that a constraint applies to: those that meet each condition that is set."""

    files: str | None
    tool: str | None
    command: str | None
    unless_after: str | None
    reads: bool


class StoredConstraint(NamedTuple):
    memory: MemoryRecord
    rule: Rule


def attach(connection: Connection, memory: MemoryRecord, rule: Rule) -> None:
    sql = f"INSERT INTO constraint_rule (memory, {', '.join(Rule._fields)}) VALUES (?, ?, ?, ?, ?, ?)"
    connection.execute(sql, (memory.n, *rule))


def in_force(connection: Connection, now: int) -> list[StoredConstraint]:
    """Returns the live constraints, oldest first. A rule outlives a merge of its memory, but not a replacement."""
    found = []
    sql = f"SELECT memory, {', '.join(Rule._fields)} FROM constraint_rule ORDER BY memory"
    for n, *rule in connection.execute(sql).fetchall():
        memory = select_one(connection, MemoryRecord, "n = ?", n)
        passed = set()  # an import can bring merges that lead in a circle
        while memory and memory.reason == "merged" and memory.n not in passed:
            passed.add(memory.n)
            memory = select_one(connection, MemoryRecord, "n = ?", memory.successor)
        if memory and memory.is_live(now):
            found.append(StoredConstraint(memory, Rule(*rule)))
    return found
