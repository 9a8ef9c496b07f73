"""Stand-ins for the clients: they send the events that the real ones document."""

import json
import subprocess

from remory.base.clock import DAY
from remory.features.capture import ingest
from remory.features.capture.ingest import Tally, Turn
from tests.support.served import REMORY

NAMES = {
    "claude-code": ("SessionStart", "UserPromptSubmit", "PostToolUse", "SessionEnd"),
    "codex": ("SessionStart", "UserPromptSubmit", "PostToolUse", "SessionEnd"),
    "gemini": ("SessionStart", "BeforeAgent", "AfterTool", "SessionEnd"),
    "cursor": ("sessionStart", "beforeSubmitPrompt", "postToolUse", "sessionEnd"),
    "pi": ("session_start", "before_agent_start", "tool_result", "session_shutdown"),
    "opencode": ("session.start", "chat.message", "tool.execute.after", "dispose"),
}


def repository(folder):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    return folder


def context_of(output):
    return output.get("additional_context") or output.get("hookSpecificOutput", {}).get("additionalContext", "")


def run_hook(*arguments, stdin=b"", env=None):
    """Through the real process, which must always exit 0 and print JSON or nothing."""
    data = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
    done = subprocess.run([*REMORY, "hook", *arguments], input=data, env=env, capture_output=True, timeout=100)
    assert done.returncode == 0, done.stderr
    assert b"Traceback" not in done.stderr
    return json.loads(done.stdout) if done.stdout else {}


class Conversation:
    """With no engine given, each event goes through the real hook process."""

    def __init__(self, engine, directory, client="claude-code", id="c1"):
        self.engine, self.directory, self.client, self.id = engine, directory, client, id
        self._turns = 0

    def send(self, name, **fields):
        event = {"hook_event_name": name, "session_id": self.id, "cwd": str(self.directory), **fields}
        if self.client == "cursor":
            event |= {"conversation_id": self.id, "cursor_version": "3", "cwd": "", "workspace_roots": [event["cwd"]]}
        if self.engine is None:
            return run_hook(self.client, stdin=event)
        agent = self.engine.agent(self.client, self.directory)
        return agent.call("hook", client=self.client, event=event).get("output", {})

    def start(self, source="startup"):
        return context_of(self.send(NAMES[self.client][0], source=source))

    def prompt(self, text):
        return self.send(NAMES[self.client][1], prompt=text)

    def recalled(self, text):
        return context_of(self.prompt(text))

    def use(self, tool, given, response=None):
        key = "tool_output" if self.client == "cursor" else "tool_response"
        assert self.send(NAMES[self.client][2], tool_name=tool, tool_input=given, **{key: response}) == {}

    def edit(self, name):
        self.use("Edit", {"file_path": str(self.directory / name)}, {})

    def end(self):
        assert self.send(NAMES[self.client][3], reason="other") == {}

    def said(self, *texts, actor=ingest.CAPTURE, days_ago=0):
        """As live capture stores them. The person and the assistant take turns."""
        vault = self.engine.engine._vault
        with vault.change(actor, "capture") as batch:
            time, turns = batch.now - int(days_ago * DAY), []
            for role, text in zip(["user", "assistant"] * len(texts), texts, strict=False):
                self._turns += 1
                turns.append(Turn(self.id, str(self._turns), role, text, time - len(texts) + len(turns)))
            ingest.store(batch, self.client, f"project:{self.directory.name}", turns, Tally())
