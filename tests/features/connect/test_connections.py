"""What is written works, with the rights that were asked for."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from remory.base.hook_events import EVENTS
from remory.features.connect.clients import CLIENTS
from remory.features.connect.commands import Command, Shell
from tests.conftest import PASSPHRASE
from tests.features.connect.disk import agent, put, read, snapshot
from tests.support.served import Api, Served

AWKWARD = ["with space é", 'it\'s "$HOME" ${HOME} `id`; a&b|c\\ *']


def entry_in(path):
    return read(path)["mcpServers"]["remory"]


def remember_through(entry, text):
    """As a client does it: with little of the environment."""
    call = {"name": "remember", "arguments": {"text": text}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    environment = {"HOME": os.environ["HOME"], **entry.get("env", {})}
    done = subprocess.run(
        [entry["command"], *entry["args"]], input=request + "\n", env=environment, capture_output=True, text=True
    )
    return done.stdout


@pytest.mark.parametrize("folder", AWKWARD)
def test_the_commands_work_wherever_the_vault_is(remory, user, home, tmp_path, monkeypatch, folder):
    monkeypatch.setenv("REMORY_HOME", str(tmp_path / folder))
    with Served(type(home).from_environment()) as served:
        remory.json("connect", "gemini")
        path = user / ".gemini/settings.json"
        assert PASSPHRASE not in path.read_text() and "$HOME" not in path.read_text()
        assert "created" in remember_through(entry_in(path), "Deploys need the VPN")
        assert served.call("changes")["batches"][0]["actor"] == "agent:gemini"

        served.call("remember", text="Answers in Welsh", kind="preference")
        line = read(path)["hooks"]["SessionStart"][0]["hooks"][0]["command"]
        event = json.dumps({"hook_event_name": "SessionStart", "session_id": "1", "cwd": str(user)})
        done = subprocess.run(
            ["/bin/sh", "-c", line], input=event, env={"HOME": str(user)}, capture_output=True, text=True
        )
        assert "Answers in Welsh" in done.stdout

        assert remory.json("connect", "gemini")["changed"] is False
        entry = entry_in(path)
        remory.json("disconnect", "gemini")
        assert "revoked" in remember_through(entry, "Too late")


@pytest.mark.parametrize("shell", Shell)
def test_a_command_line_is_known_again(shell):
    command = Command((r"C:\Ann's $x & co\remory.exe",), ("hook", "codex"), {"REMORY_HOME": r"D:\it's; a $vault"})
    assert Command.from_line(command.line(shell), shell) == command


def test_each_client_gets_its_hooks_in_its_own_form(remory, user):
    paths = {
        "claude-code": ".claude/settings.json",
        "codex": ".codex/hooks.json",
        "gemini": ".gemini/settings.json",
        "cursor": ".cursor/hooks.json",
    }
    hooks = {}
    for name, path in paths.items():
        remory.json("connect", name)
        hooks[name] = read(user / path)["hooks"]
        assert tuple(hooks[name]) == EVENTS[name]
    assert hooks["gemini"]["SessionStart"][0]["hooks"][0]["timeout"] == 35_000
    assert hooks["codex"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    assert "Bash" in hooks["claude-code"]["PostToolUse"][0]["matcher"]
    for name, event in (("claude-code", "PreToolUse"), ("codex", "PreToolUse"), ("gemini", "BeforeTool")):
        assert hooks[name][event][0].keys() == {"hooks"}  # no matcher: a constraint may name any tool
    assert hooks["cursor"]["sessionStart"][0]["command"].endswith(" hook cursor")
    assert read(user / paths["cursor"])["version"] == 1
    assert "`context`" in (user / ".cursor/plugins/local/remory/rules/remory.mdc").read_text()
    steps = " ".join(remory.json("connect", "codex")["next"])
    assert all(words in steps for words in ("/hooks", "remory capture on codex", "remory import"))


def test_limits_stay_until_they_are_lifted(remory):
    def rights(*options):
        found = remory.json("connect", "cline", *options)["agent"]
        return found["read_only"], found["scopes"], found["revoked"], found["has_token"]

    assert rights("--read-only", "--scope", "global") == rights() == (True, ["global"], False, True)
    assert remory.json("connect", "cline", "--read-only", "--scope", "global")["changed"] is False
    remory.json("disconnect", "cline")
    assert rights() == (True, ["global"], False, True)
    assert rights("--no-read-only", "--scope", "") == (False, [], False, True)


def test_an_entry_made_by_hand_keeps_its_limits_and_additions(remory, user):
    remory.json("agents", "limit", "careful", "--read-only", "--scope", "global")
    arguments = ["mcp", "--agent", "careful", "--tools", "default"]
    mine = {"command": "remory", "args": arguments, "env": {"REMORY_PASSPHRASE": "THEIR-SECRET"}, "timeout": 9}
    path = put(user / ".claude.json", json.dumps({"mcpServers": {"remory": mine}}))
    hook = {"command": "REMORY_PASSPHRASE='THEIR-SECRET too' /moved/remory hook claude-code", "timeout": 7}
    hooks = put(user / ".claude/settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}}))
    assert "THEIR-SECRET" not in remory.text("connect", "claude-code")
    entry, own = entry_in(path), agent(remory, "claude-code")
    assert (entry["timeout"], entry["env"]["REMORY_PASSPHRASE"]) == (9, "THEIR-SECRET")
    assert entry["args"][-4:] == ["--agent", "claude-code", "--tools", "default"] and os.path.isabs(entry["command"])  # noqa: PTH117
    assert (own["read_only"], own["scopes"]) == (True, ["global"])
    (group,) = read(hooks)["hooks"]["SessionStart"]
    assert group["hooks"][0]["timeout"] == 7 and "/moved/" not in group["hooks"][0]["command"]


def test_http_tokens_work_and_stay_out_of_the_files_where_they_can(remory, user, home, served):
    put(user / ".lmstudio/mcp.json", "{}").chmod(0o644)
    for name in (name for name, client in CLIENTS.items() if client.http):
        printed = remory.text("connect", name, "--http")
        kept = home.folder / "connections" / f"{name}.token"
        token = kept.read_text()
        if name == "claude-code":
            helper = entry_in(user / ".claude.json")["headersHelper"]
            token = json.loads(subprocess.check_output(helper, shell=True))["Authorization"].removeprefix("Bearer ")
        holders = [path for path, content in snapshot(user, backups=True).items() if token.encode() in content]
        assert len(holders) == (name in ("cline", "lm-studio", "opencode")) and token not in printed
        assert {path.stat().st_mode & 0o777 for path in (kept, *holders)} == {0o600}
        assert remory.json("connect", name)["changed"] is False
        client = Api(served.url, token)
        client.call("status")
        remory.json(*(("connect", name, "--stdio") if name in ("codex", "cline") else ("disconnect", name)))
        assert client.request("POST", "/api/status", {})[0] == 401 and not kept.exists()
    codex = tomllib.loads((user / ".codex/config.toml").read_text())["mcp_servers"]["remory"]
    assert codex.keys() == {"command", "args", "env", "env_vars", "startup_timeout_sec"}


def test_a_token_that_was_replaced_is_renewed(remory, user, served):
    remory.json("connect", "lm-studio", "--http")
    served.call("issue_token", name="lm-studio")
    assert remory.json("connect", "lm-studio")["changed"]
    entry = entry_in(user / ".lmstudio/mcp.json")
    assert entry["url"] == f"{served.url}/mcp"
    Api(served.url, entry["headers"]["Authorization"].removeprefix("Bearer ")).call("status")


def test_an_http_entry_made_by_hand_is_replaced_only_on_request(remory, user):
    mine = {"url": "http://127.0.0.1:8419/mcp", "headers": {"Authorization": "Bearer THEIR-SECRET"}}
    path = put(user / ".cursor/mcp.json", json.dumps({"mcpServers": {"remory": mine}}))
    assert "--stdio" in remory.error("connect", "cursor")["hint"]
    assert "THEIR-SECRET" not in remory.text("connect", "cursor", "--stdio")
    assert entry_in(path).keys() == {"command", "args", "env"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["claud-code"], "did you mean claude-code?"),
        (["claude-desktop", "--http"], "cannot reach a local server"),
        (["codex", "--http"], "needs a fixed port"),
        (["codex", "--scope", "everything"], "must be global"),
        (["--read-only"], "No client"),
    ],
)
def test_bad_arguments_change_nothing(remory, user, home, arguments, said):
    assert said in remory.error("connect", *arguments)["message"]
    assert snapshot(user) == {} and not home.folder.exists()


def test_a_locked_vault_stops_connecting_but_not_the_removal(remory, user):
    remory.json("connect", "cline")
    remory.json("lock")
    assert remory.error("connect", "codex")["code"] == "locked"
    assert "not revoked yet" in remory.error("disconnect", "cline")["message"]
    assert snapshot(user) == {}
    remory.json("unlock")
    assert remory.json("disconnect", "cline")["revoked"]


@pytest.mark.parametrize(
    ("name", "variable", "written"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", {".claude.json", "settings.json"}),
        ("codex", "CODEX_HOME", {"config.toml", "hooks.json"}),
        ("gemini", "GEMINI_CLI_HOME", {".gemini/settings.json"}),
        ("claude-desktop", "XDG_CONFIG_HOME", {"Claude/claude_desktop_config.json"}),
    ],
)
def test_moved_folders_are_followed(remory, user, monkeypatch, name, variable, written):
    monkeypatch.setenv(variable, str(user / "moved"))
    remory.json("connect", name)
    assert set(snapshot(user)) == {user / "moved" / path for path in written}


@pytest.mark.parametrize(
    ("system", "name", "folders"),
    [
        ("darwin", "claude-desktop", ["Library/Application Support/Claude"]),
        ("win32", "claude-desktop", ["Local/Packages/Claude_abc/LocalCache/Roaming/Claude"]),
        ("linux", "lm-studio", [".cache/lm-studio"]),
        ("linux", "cline", [".cline/data/settings", ".config/Code/User/globalStorage/saoudrizwan.claude-dev/settings"]),
    ],
)
def test_each_install_is_found(remory, user, monkeypatch, system, name, folders):
    monkeypatch.setattr("remory.features.connect.places.sys", type(sys)("sys"))
    monkeypatch.setattr("remory.features.connect.places.sys.platform", system, raising=False)
    monkeypatch.setenv("LOCALAPPDATA", str(user / "Local"))
    for folder in folders:
        (user / folder).mkdir(parents=True)
    entries = remory.json("connect", name, "--print")["entries"]
    assert [os.path.dirname(path) for path in entries] == [str(user / folder) for folder in folders]  # noqa: PTH120


def test_an_entry_in_the_older_vscode_file_is_used_there(remory, user):
    path = put(user / ".config/Code/User/mcp.json", '{"servers": {"remory": {"command": "remory", "args": ["mcp"]}}}')
    remory.json("connect", "VS Code")
    assert list(snapshot(user)) == [path] and read(path)["servers"]["remory"]["args"][-1] == "vscode"
    remory.json("disconnect", "vscode")
    assert read(path) == {"servers": {}}


def test_the_list_tells_found_from_connected(remory, user, home):
    (user / ".codex").mkdir()
    put(user / ".cursor/mcp.json", "{broken")
    assert "not found" in remory.text("connect") and not home.folder.exists()
    remory.json("connect", "gemini")
    listed = {each["client"]: each for each in remory.json("connect")["clients"]}
    assert {name: each["connected"] for name, each in listed.items() if each["found"]} == {
        "codex": False,
        "cursor": False,
        "gemini": True,
    }
    assert "line 1" in listed["cursor"]["problems"][0]["message"] and listed["gemini"]["problems"] == []
