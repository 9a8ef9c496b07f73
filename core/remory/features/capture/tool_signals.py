"""What one use of a tool says about the work: a commit, an edited file, a failure, a task."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from remory.features.capture.cleaning import cleaned
from remory.operations.hooks import EventKind
from remory.text.words import one_line

_LONGEST_FIELD = 200
_READ_CHARACTERS = 8000
_MOST_SIGNALS = 100

COMMAND = "command"
"""The detail of a success that was a shell's."""

SHELLS = {"bash", "powershell", "shell", "run_shell_command", "exec_command"}
EDITORS = {"edit", "multiedit", "write", "notebookedit", "write_file", "replace", "delete"}
_PLANNERS = {"todowrite", "write_todos", "update_plan"}

PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)
_EXIT_LINE = re.compile(r"^(?:Process exited with code|Exit code:?) (-?\d{1,9})\s*$", re.MULTILINE | re.IGNORECASE)
_GEMINI_FRAME = re.compile(
    r"^(?:</?untrusted_context>|(?:Process Group PGID|Background PIDs): .*|\w+: \((?:none|empty)\))$", re.MULTILINE
)
_GIT_COMMIT = re.compile(r"\bgit(?: +-[cC] +\S+| +--\S+)* +commit(?![\w-])(?!.*--dry-run)")
_COMMITTED = re.compile(r"^(?:Output: )?\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)", re.MULTILINE)
_COMMIT_MESSAGE = re.compile(r"""\s(?:-[a-z]*m|--message)[ =]*(["'])(?:\$\(cat <<\S+\s+)?(.+?)(?:\1|$)""", re.MULTILINE)
# These look things up: their exit status is an answer, and their output is somebody else's text.
_LOOKS_UP = re.compile(
    r"(?:cd \S+ && )?(?:grep|rg|find|ls|cat|head|tail|sed|nl|test|\[|diff|which|git (?:diff|grep|log|show))\s"
)
RUNS_REMORY = re.compile(r"(?:^|[;&|(]\s*|/bin/|-m )remory\s")
_SURE_FAILURE = re.compile(
    r"^(?:Traceback \(most recent|FAILED |--- FAIL|error(?:\[\w+\])?: |fatal: |npm (?:ERR!|error) |make: \*\*\*)"
    r"|: command not found$",
    re.MULTILINE,
)
_ERROR_LINES = [
    re.compile(r"\w(?:Error|Exception)\b|^(?:Output: )?(?:error|fatal)\b"),
    re.compile(r"^\s*\S+\.\w+:\d+:(?:\d+:)? (?!warning|note|in )\S"),  # says more than the tally that follows it
    re.compile(r"(?i)\berror\b|\bfail|denied|not found|timed out|错误|失败"),
    re.compile(r"\w"),
]


class Signal(NamedTuple):
    kind: EventKind | Literal["success", "new_plan"]
    """The last two are not stored: one may end a failure, and the other replaces the open tasks."""
    subject: str = ""
    detail: str | None = None


def signals_of(event: Mapping[str, Any], directory: Path | None, is_excluded: Callable[[Path], bool]) -> list[Signal]:
    """Returns the signals in a hook event, masked and short. Any field of the event may hold anything."""
    signals = []
    for signal in _read(event):
        if signal.kind == "edit":
            path = (directory or Path()) / signal.subject
            if not signal.subject or "\0" in signal.subject or is_excluded(path):
                continue
            shown = path.relative_to(directory) if directory and path.is_relative_to(directory) else path
            signal = Signal("edit", shown.as_posix())
        signals.append(Signal(signal.kind, _short(signal.subject), _short(signal.detail or "") or None))
        if len(signals) == _MOST_SIGNALS:
            break
    return signals


def _read(event: Mapping[str, Any]) -> Iterator[Signal]:
    name = text_in(event, "tool_name")
    tool, given = name.lower(), fields_of(event.get("tool_input"))
    response = event.get("tool_response", event.get("tool_output"))
    error = text_in(event, "error", "error_message") or text_in(fields_of(fields_of(response).get("error")), "message")
    has_failed = bool(error) or text_in(event, "hook_event_name").endswith("Failure")
    if "remory" in tool or event.get("is_interrupt") is True or event.get("failure_type") == "permission_denied":
        return
    if tool in SHELLS:
        yield from _shell(command_in(given), response, error, has_failed)
    elif has_failed:
        yield Signal("failure", name or "a tool", _error_line(cleaned(error, _READ_CHARACTERS)))
    elif tool == "apply_patch":
        patch = text_in(given, "command", "input", "patch")
        yield from (Signal("edit", match[1].strip()) for match in PATCHED_FILE.finditer(patch))
    elif tool in EDITORS or event.get("hook_event_name") == "afterFileEdit":
        yield Signal("success", name)
        yield Signal("edit", text_in(given or event, "file_path", "notebook_path", "path"))
    elif tool in _PLANNERS:
        yield from _plan(given.get("todos", given.get("plan")))
    elif tool == "taskcreate":
        yield Signal("todo", text_in(given, "subject"), text_in(fields_of(fields_of(response).get("task")), "id"))
    elif tool == "taskupdate" and given.get("status") == "completed":
        yield Signal("task", text_in(given, "subject"), text_in(given, "taskId"))


def _shell(command: str, response: object, error: str, has_failed: bool) -> Iterator[Signal]:
    command, fields = cleaned(command, _READ_CHARACTERS), fields_of(response)
    commits = _GIT_COMMIT.search(command)
    if not command or RUNS_REMORY.search(command) or (_LOOKS_UP.match(f"{command} ") and not commits):
        return
    parts = [text_in(fields, name) for name in ("stdout", "output", "llmContent", "stderr")]
    is_bare_text = isinstance(response, str) and not fields
    output = cleaned("\n".join([*([str(response)] if is_bare_text else parts), error]), _READ_CHARACTERS)
    status = fields.get("exit_code", fields.get("exitCode"))
    if status is None and "stdout" not in fields and (stated := _EXIT_LINE.search(output)):
        status = int(stated[1])
    # Codex may send the output alone, with no word on how the command ended.
    has_failed |= bool(status) or (status is None and is_bare_text and bool(_SURE_FAILURE.search(output)))
    if commits and (made := _COMMITTED.findall(output)):
        yield from (Signal("commit", subject, digest[:12]) for digest, subject in made)
    elif commits and not has_failed and "nothing to commit" not in output:
        message = _COMMIT_MESSAGE.search(command, commits.start())
        yield Signal("commit", message[2] if message else "(no subject seen)")
    yield Signal("failure", command, _error_line(output)) if has_failed else Signal("success", command, COMMAND)


def _plan(steps: object) -> Iterator[Signal]:
    if isinstance(steps, list):
        yield Signal("new_plan")
        for step in map(fields_of, steps):
            if (subject := text_in(step, "content", "description", "step")) and step.get("status") != "cancelled":
                yield Signal("task" if step.get("status") == "completed" else "todo", subject)


def _error_line(output: str) -> str:
    output = _GEMINI_FRAME.sub("", output)
    lines = _EXIT_LINE.sub("", output).splitlines()[::-1]
    telling = (line for pattern in _ERROR_LINES for line in lines if pattern.search(line))
    return next(telling, output).removeprefix("Output: ").removeprefix("E   ")  # Codex's and pytest's marks


def command_in(given: Mapping[str, Any]) -> str:
    match given.get("command"):
        case [_, "-c" | "-lc", str(script)]:
            return script
        case [*words]:
            return " ".join(map(str, words))
    return text_in(given, "command", "cmd")


def fields_of(value: object) -> Mapping[str, Any]:
    """Returns the value as a mapping, empty if it is none. Cursor sends objects as JSON text."""
    if isinstance(value, str) and value.startswith("{"):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}


def text_in(fields: Mapping[str, Any], *names: str) -> str:
    """Returns the first of these fields that holds text, or ""."""
    return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")


def _short(text: str) -> str:
    # JSON text inside a field can still hold half of a surrogate pair.
    return one_line(cleaned(text.encode(errors="replace").decode(), _READ_CHARACTERS), _LONGEST_FIELD)
