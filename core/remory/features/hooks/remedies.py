"""When a command fails as it did before, finds what mended it that time. Also which failures recur, for Dream."""

import re
from collections.abc import Callable
from typing import NamedTuple

from remory.features.capture.tool_signals import Signal
from remory.store.database import Connection, column
from remory.text.words import one_line

_MOST_FAILURES, _MOST_STEPS = 500, 4
_LONGEST_STEP = 120
_MINUTES_AFTER = 10 * 60_000_000
_VARYING = re.compile(r"\b[0-9a-f]{7,}\b|\d+|/tmp/\S+")
_LOOKS_AROUND = re.compile(
    r"(?:sudo )?(?:cat|ls(?:of|usb|blk|pci)?|cd|pwd|echo|grep|rg|find|head|tail|which|ping|dig|nslookup|ps|pgrep|df|du"
    r"|dmesg|journalctl|printenv|whoami|git (?:diff|log|show|add)"
    r"|(?:\S+ ){1,2}(?:status|ps|ls|list|logs|--version|--help))(?!\S)"
)
_FRAME = re.compile(r"^cd \S+ && |(?: 2>&1)?(?: \| (?:tail|head)\b[^|;&]*)?$")
_TASK = re.compile(r"(?:\S+=\S* )*((?:\S+ (?:run|exec|-m|compose|manage\.py) )?\S+(?: [a-z][\w:.-]*(?!\S))?)")


class Failure(NamedTuple):
    """A command that failed, as the log has it."""

    time: int
    n: int
    conversation: str
    scope: str
    command: str
    error: str
    steps: list[str] | None = None
    """The commands that were run until it worked. None if it never did, or if a file was edited meanwhile."""
    mended: int = 0
    """When it worked, if it has steps."""

    @property
    def key(self) -> str:
        """What it shares with the same failure on other days."""
        return " ".join((self.scope, *_signature(self.command, self.error)))

    @property
    def task(self) -> str:
        """Its command without options and files, such as `make deploy`."""
        return found[1] if (found := _TASK.match(self.command)) else self.command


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
    wanted = _signature(failure.subject, failure.detail)
    same = [each for each in _failures(connection, scope) if _signature(each.command, each.error) == wanted]
    if any(each.conversation == conversation for each in same):
        return None
    for earlier in same:
        if not (recovery := _recovery(connection, earlier)):
            continue
        mended, between = recovery
        steps = [_step(kind, subject) for kind, subject in between]
        sql = (
            "SELECT fact FROM memory CROSS JOIN lifted ON message = n "
            "WHERE conversation = ? AND +time BETWEEN ? AND ? "
            "AND (SELECT kind FROM memory WHERE n = fact) NOT IN ('task', 'profile') ORDER BY time"
        )
        notes = column(connection, sql, earlier.conversation, earlier.time, mended + _MINUTES_AFTER)
        if (steps := list(dict.fromkeys(steps))) or notes:
            return Remedy(earlier.time, steps[-_MOST_STEPS:], notes)
    return None


def recurring_failures(connection: Connection, alike: Callable[[Failure], object]) -> list[list[Failure]]:
    """Returns each failure that came in several conversations: its last time in each, with its steps, oldest first.

    `alike` gives what a family has in common.
    """
    families: dict[object, dict[str, Failure]] = {}
    for failure in _failures(connection, None):
        families.setdefault((failure.scope, alike(failure)), {}).setdefault(failure.conversation, failure)

    def with_steps(failure: Failure) -> Failure:
        if not (recovery := _recovery(connection, failure)) or any(kind == "edit" for kind, _ in recovery[1]):
            return failure
        steps = [command for _, command in recovery[1] if not command.endswith("…")]
        return failure._replace(steps=steps, mended=recovery[0])

    return [sorted(map(with_steps, family.values())) for family in families.values() if len(family) > 1]


def _failures(connection: Connection, scope: str | None) -> list[Failure]:
    """Returns the latest that gave an error, newest first."""
    sql = (
        "SELECT time, n, conversation, scope, subject, detail FROM tool_event WHERE kind = 'failure' "
        f"AND scope = coalesce(?, scope) AND detail NOT NULL ORDER BY time DESC, n DESC LIMIT {_MOST_FAILURES}"
    )
    found = (Failure(*row) for row in connection.execute(sql, (scope,)).fetchall())
    return [each._replace(command=_bare(each.command)) for each in found]


def _recovery(connection: Connection, failure: Failure) -> tuple[int, list[tuple[str, str]]] | None:
    """Returns when the command next worked, and the edits and steps before that, by kind and subject."""
    sql = "SELECT time, kind, subject FROM tool_event WHERE conversation = ? AND scope = ? AND n > ? ORDER BY n"
    between = []
    for time, kind, logged in connection.execute(sql, (failure.conversation, failure.scope, failure.n)).fetchall():
        subject = _bare(logged)
        step = subject.removesuffix(f" && {failure.command}")
        if kind == "edit" or (kind == "step" and step != failure.command and not _LOOKS_AROUND.match(step)):
            between.append((kind, step))
        if kind in ("recovery", "step") and (subject == failure.command or step != subject):
            return time, between
    return None


def _bare(command: str) -> str:
    """Returns it without the change of folder and the trimming of output that an agent puts around it."""
    return _FRAME.sub("", command)


def _signature(command: str, error: str | None) -> tuple[str, str]:
    """The program, and its error without what changes from run to run."""
    return _bare(command).partition(" ")[0], _VARYING.sub("", error or "")


def _step(kind: str, subject: str) -> str:
    line = one_line(subject, _LONGEST_STEP)
    return f"editing {line}" if kind == "edit" else f"running `{line}`"
