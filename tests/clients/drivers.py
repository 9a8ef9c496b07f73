"""Sets up and runs each real client, in a temporary home, against the scripted model."""

import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import psutil

from tests.clients.terminal import Terminal
from tests.support.served import REMORY, wait_for

KEY = "not-a-real-key"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


class Client:
    name: str
    """As Remory calls it."""
    package: str
    program: str
    folder: str
    hooks_file: str
    records: tuple[str, ...]
    """Patterns for the files in `folder` that capture may read."""
    ready: str
    """On the screen once it takes a prompt."""
    one_shot: tuple[str, ...]
    quit_command: str
    resume: tuple[str, ...]
    compact_command: str
    compacted: str

    def __init__(self, root, programs, model):
        self.root = root
        self.model = model
        self.home = root / "user"
        self.project = self.home / "shop"
        self.data = self.home / self.folder
        self.hook_log = root / "hooks.jsonl"
        self.terminal = None
        self.project.mkdir(parents=True, exist_ok=True)
        self.environment = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(programs), str(Path(shutil.which("node")).parent), os.defpath]),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
            "TMPDIR": str(root / "tmp"),
        }
        if "PYTHONPATH" in os.environ:  # so that hooks run the same Remory as the tests
            self.environment["PYTHONPATH"] = os.environ["PYTHONPATH"]
        (root / "tmp").mkdir(exist_ok=True)
        self.run("git", "init", "--quiet")
        self.configure()

    def configure(self):
        raise NotImplementedError

    def rewind(self):
        """Takes back the last turn, and leaves the prompt empty."""
        raise NotImplementedError

    def shell_call(self, command):
        """The `model.on` arguments that run a command."""
        raise NotImplementedError

    def remory_call(self, tool, **arguments):
        """The `model.on` arguments that call one of Remory's tools."""
        raise NotImplementedError

    def connect(self):
        """Connects Remory and turns capture on, and adds a hook beside each of Remory's that logs its input."""
        self.remory("connect", self.name, "--yes", "--allow-reading")
        self.remory("capture", "on", self.name)
        self.log_hooks(f'printf "%s\\n" "$(cat)" >> {shlex.quote(str(self.hook_log))}')

    def log_hooks(self, log):
        settings = json.loads((self.data / self.hooks_file).read_text())
        for groups in settings["hooks"].values():
            groups.append({"hooks": [{"type": "command", "command": log}]})
        write(self.data / self.hooks_file, settings)

    def remory(self, *arguments):
        done = subprocess.run([*REMORY, *arguments], input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def run(self, *command):
        done = subprocess.run(
            command, cwd=self.project, env=self.environment, input="", capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def ask(self, prompt, answer, *options):
        """Runs one turn with no terminal, and returns the request that reached the model."""
        reply = self.model.on(prompt, answer)
        assert answer in self.run(self.program, *self.one_shot, prompt, *options)
        return reply.request

    def open(self, *options, showing=None):
        self.terminal = Terminal([self.program, *options], self.project, self.environment, self.root / "tmux")
        self.terminal.expect(showing or self.ready)
        return self.terminal

    def say(self, prompt, answer):
        """Types one turn, and returns the request that reached the model."""
        reply = self.model.on(prompt, answer)
        self.terminal.enter(prompt)
        self.terminal.expect(answer.splitlines()[-1])
        return reply.request

    def quit(self):
        self.terminal.enter(self.quit_command)
        self.terminal.wait_for_exit()

    def stop(self):
        """Ends whatever was started with this test's own TMPDIR, which includes the clients' daemons."""
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TMPDIR") == self.environment["TMPDIR"]:
                    process.kill()

    def save(self, target):
        """Copies the transcripts and the hooks' input."""
        for path in (path for pattern in self.records for path in self.data.glob(pattern) if path.is_file()):
            write(target / "home" / path.relative_to(self.data), path.read_text())
        if self.hook_log.exists():
            write(target / "hooks.jsonl", self.hook_log.read_text())
        write(target / "run.json", {"version": self.run(self.program, "--version").strip(), "root": str(self.root)})


class ClaudeCode(Client):
    name = "claude-code"
    package = "@anthropic-ai/claude-code"
    program = "claude"
    folder = ".claude"
    hooks_file = "settings.json"
    records = ("projects/**/*", "plans/*", "history.jsonl")
    ready = "manual mode on"
    one_shot = ("-p",)
    quit_command = "/exit"
    resume = ("--continue",)
    compact_command = "/compact"
    compacted = "Compacted"

    def configure(self):
        self.environment |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": KEY, "DISABLE_AUTOUPDATER": "1"}
        answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY]},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        write(self.home / ".claude.json", answers)
        write(self.data / "settings.json", {"permissions": {"allow": ["mcp__remory__remember", "Bash(sh load.sh)"]}})

    def open(self, *options):
        return super().open("--permission-mode", "default", *options)

    def rewind(self):
        self.terminal.enter("/rewind")
        self.terminal.expect("(current)")
        self.terminal.press("Up", "Enter")
        self.terminal.expect("Restore conversation")
        self.terminal.press("Enter")
        self.terminal.expect(self.ready)
        self.terminal.press("C-u")

    def shell_call(self, command):
        return {"tool": "Bash", "arguments": {"command": command}}

    def remory_call(self, tool, **arguments):
        return {"tool": f"mcp__remory__{tool}", "arguments": arguments}


class Codex(Client):
    name = "codex"
    package = "@openai/codex"
    program = "codex"
    folder = ".codex"
    hooks_file = "hooks.json"
    records = ("sessions/**/*.jsonl", "archived_sessions/**/*.jsonl", "history.jsonl")
    ready = "Ask Codex"
    one_shot = ("exec",)
    quit_command = "/quit"
    resume = ("resume", "--last")
    compact_command = "/compact"
    compacted = "Context compacted"

    def configure(self):
        self.environment["SCRIPTED_KEY"] = KEY
        write(
            self.data / "config.toml",
            f"""
            model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            [model_providers.scripted]
            name = "Scripted"
            base_url = "{self.model.url}/v1"
            env_key = "SCRIPTED_KEY"
            wire_api = "responses"
            [projects."{self.project}"]
            trust_level = "trusted"
            """,
        )

    def connect(self):
        """Also trusts the hooks, as Codex asks its user to."""
        super().connect()
        self.open(showing="Trust all and continue").press("Down", "Enter")
        self.terminal.expect(self.ready)
        self.quit()

    def rewind(self):
        self.terminal.press("Escape", "Escape")
        self.terminal.expect("rewind")
        self.terminal.press("Enter")
        self.terminal.expect("Conversation reverted")
        self.terminal.press("C-u")

    def shell_call(self, command):
        return {"tool": "exec_command", "arguments": {"cmd": command}}

    def remory_call(self, tool, **arguments):
        return {"namespace": "mcp__remory", "tool": tool, "arguments": arguments}


class Gemini(Client):
    name = "gemini"
    package = "@google/gemini-cli"
    program = "gemini"
    folder = ".gemini"
    hooks_file = "settings.json"
    records = ("tmp/*/chats/**/*", "tmp/*/.project_root", "tmp/*/logs.json", "projects.json")
    ready = "Type your message"
    one_shot = ("-p",)
    quit_command = "/quit"
    resume = ("--resume", "latest")
    compact_command = "/compress"
    compacted = "compressed from"

    def configure(self):
        self.environment |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": KEY}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},  # by default another model is asked which one to use
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"allowed": ["run_shell_command(sh)", "mcp_remory_remember"]},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(self.data / "settings.json", settings)
        write(self.data / "trustedFolders.json", {str(self.project): "TRUST_FOLDER"})

    def open(self, *options):
        """Also waits for the session to start: until then the prompt is on the screen, but may lose what is typed."""
        self.hook_log.touch()
        before = self.hook_log.read_text().count('"SessionStart"')
        terminal = super().open(*options)
        wait_for(lambda: self.hook_log.read_text().count('"SessionStart"') > before, "the session to start")
        terminal.wait_until_still()
        return terminal

    def rewind(self):
        self.terminal.enter("/rewind")
        self.terminal.expect("Stay at current position")
        self.terminal.press("Up", "Enter")
        self.terminal.expect("Rewind conversation")
        self.terminal.press("Enter")
        self.terminal.expect("workspace")
        self.terminal.press("C-u")

    def shell_call(self, command):
        return {"tool": "run_shell_command", "arguments": {"command": command}}

    def remory_call(self, tool, **arguments):
        return {"tool": f"mcp_remory_{tool}", "arguments": arguments}


class OpenCode(Client):
    name = "opencode"
    package = "opencode-ai"
    program = "opencode"
    folder = ".local/share/opencode"
    records = ()
    ready = "ctrl+p"
    one_shot = ("run",)
    quit_command = "/exit"
    resume = ("--continue",)
    compact_command = "/compact"
    compacted = "The scripted summary"

    def configure(self):
        self.settings = self.home / ".config/opencode"
        self.environment |= {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1"}
        provider = {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": KEY},
            "models": {"scripted": {"limit": {"context": 200_000, "output": 8000}}},
        }
        settings = {
            "model": "scripted/scripted",
            "provider": {"scripted": provider},
            # By default it asks about nothing.
            "permission": {"*": "ask", "bash": {"sh load.sh": "allow"}, "task": "allow", "remory_remember": "allow"},
        }
        write(self.settings / "opencode.json", settings)
        # Otherwise it installs this package from npm before it loads any plugin.
        (self.settings / "node_modules").mkdir()
        write(self.settings / "package-lock.json", {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}})

    def log_hooks(self, log):
        """Its hooks' input is the plugin's own making, so there is nothing to learn from it."""

    def save(self, target):
        """Also copies the conversations' tables, as SQL."""
        super().save(target)
        if (path := self.data / "opencode.db").exists():
            with closing(sqlite3.connect(path)) as database:
                wanted = re.compile(r"(CREATE TABLE|INSERT INTO) [`\"](session|message|part)[`\"]")
                write(target / "home/opencode.sql", "\n".join(filter(wanted.match, database.iterdump())) + "\n")

    def rewind(self):
        self.terminal.enter("/undo")
        self.terminal.expect("reverted")
        self.terminal.press("C-u")

    def shell_call(self, command):
        return {"tool": "bash", "arguments": {"command": command, "description": "Run it"}}

    def remory_call(self, tool, **arguments):
        return {"tool": f"remory_{tool}", "arguments": arguments}


CLIENTS = (ClaudeCode, Codex, Gemini, OpenCode)
