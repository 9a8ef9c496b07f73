"""The short-lived log of tool events. It is apart from memories, so no search sees it."""

from collections.abc import Sequence
from typing import NamedTuple

from remory.base.clock import DAY
from remory.features.capture.tool_signals import COMMAND, Signal
from remory.store.database import Connection, scalar
from remory.store.withheld import HIDDEN_EVENT

_MOST_EVENTS = 20_000
_OF_EPISODE = "conversation = ? AND scope = ?"


class Activity(NamedTuple):
    """Something that a hook saw happen in a conversation."""

    time: int
    client: str
    conversation: str
    scope: str
    signals: Sequence[Signal] = ()
    ends: bool = False


def record(connection: Connection, activity: Activity) -> None:
    """Stores an activity's signals, and marks its episode as pending, active or ended."""
    # A call is only an attempt, and so no news for a handoff.
    stored = sum(store_signal(connection, activity, signal) and signal.kind != "call" for signal in activity.signals)
    episode = (activity.conversation, activity.scope)
    if stored or activity.ends:
        connection.execute(
            "INSERT INTO episode (conversation, scope, client, active) VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET pending = pending + 1",
            (*episode, activity.client, activity.time),
        )
    connection.execute(
        f"UPDATE episode SET active = max(active, ?), ended = ? WHERE {_OF_EPISODE}",
        (activity.time, activity.time if activity.ends else 0, *episode),
    )
    if activity.ends:  # also in the other projects that it has been in
        sql = "UPDATE episode SET ended = ? WHERE conversation = ? AND client = ?"
        connection.execute(sql, (activity.time, activity.conversation, activity.client))


def store_signal(connection: Connection, activity: Activity, signal: Signal) -> bool:
    """Applies one signal to the log, and returns whether that changed anything."""
    episode = (activity.conversation, activity.scope)

    def remove(kind: str, subject: str | None) -> bool:
        sql = f"DELETE FROM tool_event WHERE {_OF_EPISODE} AND kind = ? AND subject = coalesce(?, subject)"
        return bool(connection.execute(sql, (*episode, kind, subject)).rowcount)

    def latest(wanted: str, condition: str, value: str | None) -> str:
        sql = f"SELECT {wanted} FROM tool_event WHERE {_OF_EPISODE} AND {condition} ORDER BY n DESC"
        return scalar(connection, sql, *episode, value) or ""

    kind, subject, detail = signal
    if kind == "new_plan":
        return remove("todo", None)
    if kind == "success":
        if latest("kind", "kind IN ('failure', 'recovery') AND subject = ?", subject) != "failure":
            # Any other command that works while one is failing may be what mends it.
            is_failing = latest("kind", "kind IN ('failure', 'recovery') AND subject != ?", subject) == "failure"
            if not (is_failing and detail == COMMAND):
                return False
            kind, detail = "step", None
        else:
            kind, detail = "recovery", None
    if kind == "task":
        subject = subject or latest("subject", "kind = 'todo' AND detail = ?", detail)
        remove("todo", subject)
    if not subject:
        return False
    if kind not in ("commit", "call"):
        remove(kind, subject)  # the tenth edit of a file is no news
    connection.execute(
        "INSERT INTO tool_event (time, client, conversation, scope, kind, subject, detail) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        (activity.time, activity.client, *episode, kind, subject, detail),
    )
    return True


def prune(connection: Connection, now: int, keep_days: int) -> None:
    connection.execute("DELETE FROM tool_event WHERE time <= ?", (now - keep_days * DAY,))
    connection.execute("DELETE FROM tool_event WHERE n <= (SELECT max(n) FROM tool_event) - ?", (_MOST_EVENTS,))


def events_since(connection: Connection, conversation: str, scope: str, since: int) -> list[tuple[int, Signal]]:
    where = f"{_OF_EPISODE} AND time > ? AND kind NOT IN ('call', 'step') AND NOT {HIDDEN_EVENT}"
    sql = f"SELECT time, kind, subject, detail FROM tool_event WHERE {where} ORDER BY n"
    return [(time, Signal(*rest)) for time, *rest in connection.execute(sql, (conversation, scope, since)).fetchall()]


def signals_in(connection: Connection, conversation: str, scope: str) -> list[Signal]:
    sql = f"SELECT kind, subject, detail FROM tool_event WHERE {_OF_EPISODE} ORDER BY n"
    return [Signal(*row) for row in connection.execute(sql, (conversation, scope)).fetchall()]
