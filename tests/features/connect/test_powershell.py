"""Cursor on Windows runs a hook as `Get-Content FILE -Raw | & { $input | COMMAND }`."""

import json
import subprocess
from pathlib import Path

from remory.features.connect.commands import Command, Shell
from tests.support.served import REMORY


def test_the_line_is_one_call_that_can_be_piped_into():
    command = Command(("C:/Ann's/remory.exe",), ("hook", "cursor"), {"REMORY_HOME": "D:/a=b 记忆", "REMORY_PORT": "1"})
    line = command.line(Shell.POWERSHELL)
    assert line == "& 'C:/Ann''s/remory.exe' hook cursor --env 'REMORY_HOME=D:/a=b 记忆' --env 'REMORY_PORT=1'"
    assert Command.from_line(line, Shell.POWERSHELL) == command


def test_connecting_again_mends_a_line_that_sets_variables_first(engine, home, monkeypatch):
    monkeypatch.setattr("remory.features.connect.hook_entries.on_windows", lambda: True)
    command, file = Command.of_this_install(home, "hook", "cursor"), Path.home() / ".cursor/hooks.json"
    earlier = "".join(f"$env:{name}='{value}'; " for name, value in command.environment.items())
    earlier += Command(command.launcher, command.arguments).line(Shell.POWERSHELL)
    file.parent.mkdir()
    file.write_text(json.dumps({"version": 1, "hooks": {"sessionStart": [{"command": earlier}]}}))
    engine.call("connect", client="cursor")
    assert json.loads(file.read_text())["hooks"]["sessionStart"] == [{"command": command.line(Shell.POWERSHELL)}]


def test_the_hook_finds_the_vault_that_its_arguments_name(served, home, monkeypatch):
    served.call("remember", text="The heron nests in May", path="boot/user")
    monkeypatch.delenv("REMORY_HOME")
    event = json.dumps({"hook_event_name": "sessionStart", "conversation_id": "c"})
    words = [*REMORY, "hook", "cursor", "--env", f"REMORY_HOME={home.folder}"]
    assert "heron" in subprocess.run(words, input=event, capture_output=True, text=True).stdout
