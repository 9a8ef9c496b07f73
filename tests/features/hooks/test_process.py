import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from remory.base.endpoint import Endpoint, claim_home
from remory.base.home import Home
from tests.features.hooks.clients import Conversation, context_of, run_hook
from tests.support.served import REMORY, Served

MEMORY = "Đà Nẵng 中文 🎉 kumquat harvest is in October"


@pytest.fixture
def event(orchard):
    return {"hook_event_name": "UserPromptSubmit", "cwd": str(orchard), "prompt": "Đà Nẵng kumquat harvest?"}


@pytest.fixture
def served(served):
    served.call("remember", text=MEMORY)
    served.call("change_settings", patch={"recall.safety.timeout_ms": 30_000})
    return served


def test_it_answers_as_the_agent_however_the_event_is_written(served, event, orchard):
    text = json.dumps(event, ensure_ascii=False, indent=1)
    forms = [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
    forms += [text.encode().replace(b"?", odd) for odd in (b"\xff\xfe", b"\\ud83d", b" }" * 2_000_000)]
    for form in forms:
        output = run_hook("claude-code", stdin=form, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
        assert MEMORY in context_of(output)
    assert run_hook("claude-code", "--agent=second", stdin=event)
    assert {read["actor"] for read in served.call("recall_log")["reads"]} == {"agent:claude-code", "agent:second"}

    with subprocess.Popen(
        [*REMORY, "hook", "claude-code"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as never_closed:
        never_closed.stdin.write(forms[0])
        never_closed.stdin.flush()
        assert never_closed.wait(100) == 0
        assert MEMORY in context_of(json.load(never_closed.stdout))

    cursor = Conversation(None, orchard, "cursor")
    cursor.edit("a.py")
    listed = subprocess.run([*REMORY, "events", "--kind", "edit"], capture_output=True, text=True, check=True).stdout
    assert all(word in listed for word in ("cursor", "project:orchard", "edit", "a.py"))
    cursor.end()


def test_bad_arguments_bad_input_and_the_switch_give_nothing(served, event):
    for arguments in ([], ["nobody"], ["codex", "--what"], ["codex", "--agent"], ["codex", "--agent=owner"]):
        assert run_hook(*arguments, stdin=event) == {}
    for agent in ("", "a\r\nb"):
        assert run_hook("codex", "--agent", agent, stdin=event) == {}
    huge = {**event, "prompt": "kumquat " * 3_000_000}
    for stdin in (b"", b"\xff\x00\x80", b"[]", b"{", b"[" * 100_000, {"hook_event_name": []}, huge):
        assert run_hook("claude-code", stdin=stdin) == {}
    assert run_hook("claude-code", stdin={**event, "cwd": "a\0b"}) == {}
    assert run_hook("claude-code", stdin=event, env={**os.environ, "REMORY_HOOKS": "0"}) == {}
    assert served.call("recall_log")["reads"] == []
    assert subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *REMORY, "hook", "codex"]).returncode == 0


def test_a_hung_locked_or_revoking_engine_and_silent_input_give_nothing(served, event, home):
    served.call("revoke_agent", name=served.call("issue_token", name="gone")["agent"]["name"])
    assert run_hook("claude-code", "--agent", "gone", stdin=event) == {}
    served.call("change_settings", patch={"recall.safety.timeout_ms": 500})
    assert home.hook_timeout.read_text() == "500"
    with subprocess.Popen([*REMORY, "hook", "codex"], stdin=subprocess.PIPE) as silent:
        assert silent.wait(100) == 0
    served.process.send_signal(signal.SIGSTOP)
    try:
        assert run_hook("claude-code", stdin=event) == {}
    finally:
        served.process.send_signal(signal.SIGCONT)
    served.call("lock")
    assert run_hook("claude-code", stdin=event) == {}


def test_a_busy_writer_does_not_hold_up_a_prompt_or_a_tool(engine, talk):
    engine.remember(MEMORY)
    chat = talk()
    chat.edit("first.py")
    with engine.database.write():
        assert chat.start("compact") and MEMORY in chat.recalled("kumquat harvest")
        chat.edit("second.py")
    assert len(engine.call("tool_events")["events"]) == 2


def test_it_starts_no_engine_and_sends_nothing_to_a_dead_ones_port(home, event):
    assert run_hook("claude-code", stdin=event) == {}
    assert not home.folder.exists()
    claim_home(home).release()
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        Endpoint(f"http://127.0.0.1:{stranger.getsockname()[1]}", "token", os.getpid()).publish(home)
        assert run_hook("claude-code", stdin=event) == {}
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()


def test_it_finds_the_default_folder(monkeypatch, orchard):
    monkeypatch.delenv("REMORY_HOME")
    home = Home.from_environment()
    home.create()
    with Served(home) as served:
        served.call("change_settings", patch={"recall.safety.timeout_ms": 30_000})
        assert Conversation(None, orchard).start()


def test_it_imports_next_to_nothing():
    code = "import sys, remory.__main__, remory.agents.hook; print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split())
    assert "remory.agents.hook" in loaded
    assert not loaded & {"pydantic", "typer", "filelock", "http", "ssl", "email", "dataclasses", "remory.base.home"}
