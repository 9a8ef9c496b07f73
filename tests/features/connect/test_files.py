"""The person's own settings survive connecting and disconnecting."""

import codecs
import errno
import json
from pathlib import Path

import pytest

from remory.features.connect import files
from remory.features.connect.clients import CLIENTS
from tests.cli.terminal import Terminal
from tests.features.connect.disk import agent, put, read, snapshot

SERVERS = """{
    // my own servers
    "mcpServers": {
        "github": {"command": "gh-mcp", "env": {"GITHUB_TOKEN": "THEIR-SECRET"}}, /* keep */
    },
}
"""
HOOKS = """{
\t"hooks": {
\t\t"SessionStart": [
\t\t\t{"hooks": [{"type": "command", "command": "echo remory hook claude-code"}]} // greeting
\t\t],
\t\t"SessionEnd": [],
\t\t"Stop": [{"hooks": [{"type": "command", "command": "remory hook claude-code | tee log"}]}]
\t}
}"""
THEIRS = {
    ".claude.json": '{"userID":"THEIR-SECRET","mcpServers":{},"café":1}',
    ".claude/settings.json": HOOKS,
    ".config/Claude/claude_desktop_config.json": SERVERS,
    ".codex/config.toml": '# mine\nmodel = "o"\n\n[mcp_servers.gh]\nenv = { KEY = "THEIR-SECRET" }  # keep\n',
    ".codex/hooks.json": HOOKS,
    ".cursor/mcp.json": SERVERS,
    ".cursor/hooks.json": '{"version": 1, "hooks": {"sessionStart": [{"command": "./mine.sh"}]}}',
    ".copilot/mcp-config.json": "",
    ".gemini/settings.json": HOOKS,
    ".cline/data/settings/cline_mcp_settings.json": "// nothing yet",
    ".openclaw/openclaw.json": "{\n  gateway: {token: 'THEIR-SECRET'}, // mine\n  mcp: {servers: {}},\n}\n",
    ".lmstudio/mcp.json": '{\n  "mcpServers": {\n  }\n}\n',
}
SAVED_AS = {
    "utf-8": str.encode,
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "cp1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_connecting_twice_then_disconnecting_leaves_every_byte(remory, user, served, saved_as):
    for name, text in THEIRS.items():
        put(user / name, SAVED_AS[saved_as](text))
    before = snapshot(user)
    for name in CLIENTS:
        assert "THEIR-SECRET" not in remory.text("connect", name)
    connected, batches = snapshot(user, backups=True), served.call("changes")
    assert all(connected[path] != content for path, content in before.items())
    assert set(before.values()) == {content for path, content in connected.items() if path.suffix == ".bak"}
    if saved_as == "windows":
        assert all(connected[path].startswith(codecs.BOM_UTF8) for path in before)
        assert b"\n" not in connected[user / ".gemini/settings.json"].replace(b"\r\n", b"")

    assert not any(remory.json("connect", name)["changed"] for name in CLIENTS)
    assert (snapshot(user, backups=True), served.call("changes")) == (connected, batches)

    for name in CLIENTS:
        assert "THEIR-SECRET" not in remory.text("disconnect", name)
    assert snapshot(user) == before
    assert [each["revoked"] for each in served.call("agents")["agents"]] == [True] * len(CLIENTS)


@pytest.mark.parametrize("name", ["codex", "cursor", "gemini", "openclaw"])
def test_files_that_connecting_made_go_again(remory, user, home, name):
    remory.json("connect", name)
    remory.json("disconnect", name)
    assert snapshot(user, backups=True) == snapshot(home.folder / "connections") == {}
    assert not (user / ".cursor/plugins/local/remory").exists()
    assert remory.json("disconnect", name)["changed"] is False


def test_what_the_person_adds_after_connecting_stays(remory, user):
    remory.json("connect", "gemini")
    path = user / ".gemini/settings.json"
    settings, mine = read(path), {"type": "command", "command": "mine"}
    settings["mcpServers"]["other"] = {"command": "other"}
    settings["hooks"]["SessionStart"][0]["hooks"].append(mine)
    path.write_text(json.dumps(settings, indent=4))
    remory.json("disconnect", "gemini")
    assert read(path) == {"mcpServers": {"other": {"command": "other"}}, "hooks": {"SessionStart": [{"hooks": [mine]}]}}


@pytest.mark.parametrize(
    ("client", "name", "content", "said"),
    [
        ("claude-code", ".claude/settings.json", '{\n  "a": 1\n  "b": 2\n}', "line 3, column 3"),
        ("claude-code", ".claude.json", '{"mcpServers": {"a": "cut', "line 1, column 22"),
        ("claude-code", ".claude.json", "[]", "Expecting an object"),
        ("claude-code", ".claude.json", "{} {}", "line 1, column 4"),
        ("claude-code", ".claude.json", "{ /* open", "line 1, column 3"),
        ("claude-code", ".claude.json", '{"a":' + "[" * 100_000, "nested too deeply"),
        ("claude-code", ".claude.json", '{"mcpServers": []}', "mcpServers should be an object"),
        ("claude-code", ".claude.json", '{"mcpServers": {},\n"mcpServers": {}}', "twice, at lines 1 and 2"),
        ("claude-code", ".claude.json", '{"mcpServers": {"remory": {"command": "npx"}}}', "does not run `remory mcp`"),
        ("cursor", ".cursor/hooks.json", '{"hooks": {"sessionEnd": "x"}}', "hooks.sessionEnd should be a list"),
        ("cursor", ".cursor/mcp.json", "{}".encode("utf-16"), "UTF-16"),
        ("codex", ".codex/config.toml", 'a = 1\nb = "x\n', "line 2"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_malformed_file_stops_everything(remory, user, home, client, name, content, said):
    path = put(user / name, content)
    before = snapshot(user)
    message = remory.error("connect", client)["message"]
    assert str(path) in message and said in message
    remory.run("disconnect", client)
    assert snapshot(user, backups=True) == before
    assert not home.vault.exists()


def test_a_link_and_a_mode_are_kept_and_the_backup_is_private(remory, user):
    target = put(user / "dotfiles/mcp.json", "{}\n")
    target.chmod(0o664)
    link = user / ".lmstudio/mcp.json"
    link.parent.mkdir()
    link.symlink_to(target)
    (backup,) = map(Path, remory.json("connect", "lm-studio")["backups"])
    assert link.is_symlink() and "remory" in read(target)["mcpServers"]
    assert (target.stat().st_mode & 0o777, backup.stat().st_mode & 0o777) == (0o664, 0o600)
    assert (backup.parent, list(target.parent.iterdir())) == (link.parent, [target])


def test_a_read_only_file_is_respected(remory, user):
    put(user / ".claude/settings.json", "{}").chmod(0o444)
    assert "read-only" in remory.error("connect", "claude-code")["message"]
    assert list(snapshot(user, backups=True)) == [user / ".claude/settings.json"]


def test_a_failure_at_the_last_file_takes_everything_back(remory, user, home, monkeypatch):
    put(user / ".claude.json", "{}").chmod(0o640)
    put(user / ".claude/settings.json", HOOKS)
    before, move = snapshot(user), files.move_durably

    def failing(source, target):
        if target.name == "settings.json":
            raise OSError(errno.ENOSPC, "No space left on device")
        move(source, target)

    monkeypatch.setattr(files, "move_durably", failing)
    assert "No space left" in remory.error("connect", "claude-code", "--stdio")["message"]
    assert snapshot(user, backups=True) == before
    assert (user / ".claude.json").stat().st_mode & 0o777 == 0o640
    assert not (agent(remory, "claude-code") or {}).get("has_token")


def test_a_terminal_asks_and_notices_a_change_made_meanwhile(user, home):
    path = put(user / ".lmstudio/mcp.json", "{}")
    with Terminal("connect", "lm-studio") as terminal:
        terminal.answer("all your projects and personal notes", "n")
        terminal.answer("Which projects", "shop, my blog")
        terminal.answer("personal notes", "n")
        terminal.answer("add and change", "n")
        terminal.expect("--agent")
        terminal.expect("be read-only and be kept to project:shop, project:my blog, agent:lm-studio")
        terminal.answer("Go ahead?", "n")
        assert terminal.finish() == 0
    with Terminal("connect", "lm-studio") as terminal:
        terminal.answer("all your projects and personal notes", "")
        terminal.expect("will get a new token.")
        path.write_text('{"theirs": 1}')
        terminal.answer("Go ahead?", "y")
        terminal.expect("changed by another program")
        assert terminal.finish() == 1
    assert snapshot(user, backups=True) == {path: b'{"theirs": 1}'}
    assert not home.folder.exists()


def test_projects_and_personal_notes_are_chosen_apart(remory):
    def scopes(*options):
        return remory.json("connect", "lm-studio", *options)["agent"]["scopes"]

    assert scopes("--no-personal") == ["project:*", "agent:lm-studio"]
    assert scopes("--project", "shop") == ["project:shop", "agent:lm-studio"]
    assert scopes("--project", "", "--personal") == []
    assert "--scope" in remory.error("connect", "lm-studio", "--personal", "--scope", "global")["message"]


def test_print_changes_nothing(remory, user, home, monkeypatch):
    monkeypatch.setenv("REMORY_PORT", "8419")
    path = put(user / ".claude.json", THEIRS[".claude.json"])
    for name in CLIENTS:
        printed = remory.text("connect", name, "--print")
        assert "--agent" in printed and "THEIR-SECRET" not in printed
    entries = remory.json("connect", "claude-code", "--http", "--print")["entries"]
    assert json.loads(entries[str(path)])["mcpServers"]["remory"]["url"] == "http://127.0.0.1:8419/mcp"
    assert list(snapshot(user, backups=True)) == [path] and not home.folder.exists()

    remory.json("connect", "claude-code")
    connected = snapshot(user, backups=True)
    assert '-    "remory": {' in remory.text("disconnect", "claude-code", "--print")
    assert snapshot(user, backups=True) == connected and not agent(remory, "claude-code")["revoked"]
