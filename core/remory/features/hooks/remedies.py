"""When a command fails as it did before, finds what mended it that time."""

import re
from typing import NamedTuple

from remory.features.hooks.tool_signals import Signal
from remory.store.database import Connection, column
from remory.text.words import one_line

_MOST_FAILURES, _MOST_STEPS = 500, 4
_LONGEST_STEP = 120
_MINUTES_AFTER = 10 * 60_000_000
_VARYING = re.compile(r"\b[0-9a-f]{7,}\b|\d+|/tmp/\S+")
_LOOKS_AROUND = re.compile(r"(?:cat|ls|cd|pwd|echo|grep|rg|find|head|tail|which|git (?:status|diff|log|show|add))\b")


class Remedy(NamedTuple):
    time: int
    steps: list[str]
    """What was run and edited between the failure and the success."""
    notes: list[int]
    """What was noted meanwhile, such as the cause."""


def earlier_remedy(connection: Connection, failure: Signal, scope: str, conversation: str) -> Remedy | None:
    """Returns what followed the latest such failure in this project that ended well.

    None if this conversation has had the failure already, since it was told then.
    """
    sql = (
        "SELECT n, time, conversation, subject, detail FROM tool_event WHERE kind = 'failure' AND scope = ? "
        f"ORDER BY n DESC LIMIT {_MOST_FAILURES}"
    )
    wanted = _signature(failure.subject, failure.detail)
    same = [row for row in connection.execute(sql, (scope,)).fetchall() if _signature(*row[3:]) == wanted]
    if not failure.detail or any(row[2] == conversation for row in same):
        return None
    for n, time, earlier, command, _ in same:
        sql = "SELECT time, kind, subject FROM tool_event WHERE conversation = ? AND scope = ? AND n > ? ORDER BY n"
        after = connection.execute(sql, (earlier, scope, n)).fetchall()
        end = next((place for place, row in enumerate(after) if row[1:] == ("recovery", command)), None)
        if end is None:
            continue
        steps = [_step(kind, subject) for _, kind, subject in after[:end] if subject != command]
        sql = (
            "SELECT fact FROM memory CROSS JOIN lifted ON message = n "
            "WHERE conversation = ? AND +time BETWEEN ? AND ? "
            "AND (SELECT kind FROM memory WHERE n = fact) NOT IN ('task', 'profile') ORDER BY time"
        )
        notes = column(connection, sql, earlier, time, after[end][0] + _MINUTES_AFTER)
        if (steps := list(dict.fromkeys(filter(None, steps)))) or notes:
            return Remedy(time, steps[-_MOST_STEPS:], notes)
    return None


def _signature(command: str, error: str | None) -> tuple[str, str]:
    """The program, and its error without what changes from run to run."""
    return command.partition(" ")[0], _VARYING.sub("", error or "")


def _step(kind: str, subject: str) -> str:
    if kind == "edit":
        return f"editing {one_line(subject, _LONGEST_STEP)}"
    is_command = kind == "step" and not _LOOKS_AROUND.match(subject)
    return f"running `{one_line(subject, _LONGEST_STEP)}`" if is_command else ""
