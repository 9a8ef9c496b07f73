"""Making a plan's changes, to the files and to the agent."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from remory.base.home import Home
from remory.errors import RemoryError
from remory.features.connect import first_hook, places
from remory.features.connect.commands import Shell, on_windows, quoted
from remory.features.connect.files import FileChange, replace_files, require_replaceable
from remory.features.connect.plan import NEW_TOKEN, Plan
from remory.features.connect.server_entry import token_file, token_variable
from remory.operations.agents import Agents, IssuedToken
from remory.operations.base import Operation
from remory.operations.history import Undo

Run = Callable[[Operation[Any]], Any]
"""Runs an operation as the owner."""


def connect(plan: Plan, home: Home, run: Run) -> list[Path]:
    """Applies the plan and returns the backups. The agent comes first, so no entry works without its limits."""
    changes = plan.own_changes + plan.changes
    require_replaceable(changes)
    changed = run(plan.request) if plan.request else None
    if isinstance(changed, IssuedToken):
        changes = [_with_token(change, changed.token) for change in changes]
    try:
        backups = replace_files(changes)
    except BaseException:
        if changed:
            with contextlib.suppress(RemoryError):  # the first failure is the one to report
                run(Undo(batch=changed.batch))
        raise
    if plan.changes_hooks:
        first_hook.await_hook(plan.client, home)
    return backups


def disconnect(plan: Plan, home: Home, run: Run) -> tuple[list[Path], bool]:
    """Applies the plan; returns the backups and whether it revoked the agent. Files go first: they need no vault."""
    backups = replace_files(plan.changes + plan.own_changes)
    first_hook.marker_of(plan.client, home).unlink(missing_ok=True)
    if plugin := plan.client.plugin:
        for folder in places.resolve(plugin.folder):
            for emptied in (*((folder / name).parent for name in plugin.files), folder):
                with contextlib.suppress(OSError):
                    emptied.rmdir()
    if plan.request is None:
        return backups, False
    try:
        if is_live := any(agent.name == plan.client.name and not agent.revoked for agent in run(Agents()).agents):
            run(plan.request)
    except RemoryError as error:
        raise type(error)(
            "Remory is out of {title}'s settings, but the agent is not revoked yet. {cause}",
            "{remedy} Then run `remory disconnect {name}` again.",
            title=plan.client.title,
            cause=error.message,
            remedy=error.hint,
            name=plan.client.name,
        ) from error
    return backups, is_live


def needed_steps(plan: Plan, home: Home) -> list[str]:
    """Returns what the person must still do for the connection to work."""
    client = plan.client
    steps = []
    if plan.transport == "http" and client.http:
        if client.http.token in ("variable", "variable-name"):
            name, path = token_variable(client), str(token_file(client, home))
            line = f'export {name}="$(cat {quoted(path, Shell.POSIX)})"'
            if on_windows():
                line = f"setx {name} (Get-Content {quoted(path, Shell.POWERSHELL)})"
            steps.append(f"Put the token in {client.title}'s environment: {line}")
        steps.append("Keep Remory running: over HTTP, the client cannot start it.")
    return [*steps, client.next_step]


def next_steps(plan: Plan, home: Home) -> list[str]:
    """Returns the needed steps, and the commands that most people want next."""
    client, steps = plan.client, needed_steps(plan, home)
    if client.capture_source:
        steps.append(f"To have its conversations remembered as they happen: remory capture on {client.capture_source}")
    steps.append("To bring in earlier conversations, notes and instruction files: remory import PATH")
    return steps


def _with_token(change: FileChange, token: str) -> FileChange:
    if change.after is None or not change.holds_token:
        return change
    return replace(change, after=change.after.replace(NEW_TOKEN.encode(), token.encode()))
