"""The events of each client that `remory hook` answers, and the step of a conversation that each stands for.

The hook process imports this, so it imports next to nothing.
"""
# ruff: noqa: PTH118, PTH123

import os

from remory.base import locations

STEPS: dict[str, dict[str, str]] = {
    "claude-code": {
        "SessionStart": "start",
        "SubagentStart": "subagent",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before",
        "PostToolUse": "tool",
        "PostToolUseFailure": "tool",
        "SessionEnd": "end",
    },
    "codex": {
        "SessionStart": "start",
        "SubagentStart": "subagent",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before",
        "PostToolUse": "tool",
        "PreCompact": "compact",
        "SessionEnd": "end",
    },
    "gemini": {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before",
        "AfterTool": "tool",
        "PreCompress": "compact",
        "SessionEnd": "end",
    },
    # Its preToolUse must answer allow or deny, and Remory does neither.
    "cursor": {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "postToolUse": "tool",
        "postToolUseFailure": "tool",
        "afterFileEdit": "tool",
        "preCompact": "compact",
        "sessionEnd": "end",
    },
    # Remory's extension for pi sends these.
    "pi": {
        "session_start": "start",
        "before_agent_start": "prompt",
        "tool_call": "before",
        "tool_result": "tool",
        "session_compact": "compact",
        "session_shutdown": "end",
    },
    # Remory's plugin for OpenCode sends these.
    "opencode": {
        "session.start": "start",
        "subagent.start": "subagent",
        "chat.message": "prompt",
        "tool.execute.before": "before",
        "tool.execute.after": "tool",
        "dispose": "end",
    },
}

# Cursor's hooks.json is {"version": 1, "hooks": {EVENT: [{"command": ...}]}}, without the others' inner "hooks".
EVENTS: dict[str, tuple[str, ...]] = {client: tuple(steps) for client, steps in STEPS.items()}

# Matchers for the events after tool use, so that reading a file starts no process. They are optional.
# The event before it has none, since a constraint may name any tool.
TOOL_MATCHERS: dict[str, str] = {
    "claude-code": "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate",
    "gemini": "run_shell_command|write_file|replace|write_todos",
}

DEFAULT_TIMEOUT_MS = 2000


def unheard_marker(folder: str, client: str) -> str:
    """Returns the path of the file that connecting leaves, and that the client's first hook deletes."""
    return os.path.join(folder, "connections", f"{client}.unheard")


def timeout_seconds(folder: str) -> float:
    """Returns how long a hook may wait. Settings live in the vault, so the engine publishes this one in a file."""
    try:
        with open(os.path.join(folder, locations.HOOK_TIMEOUT), "rb") as file:
            return int(file.read(6)) / 1000
    except (OSError, ValueError):
        return DEFAULT_TIMEOUT_MS / 1000
