"""Every operation through REST, MCP and the command line, on a small and a large vault. See docs/benchmarks.md.

python -m tests.bench.operations [OPERATION ...] [--keep FOLDER] [--size 100000] [--through rest mcp cli] [--cpu]
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import time
from contextlib import AsyncExitStack
from itertools import count
from urllib.parse import quote

import typer
from mcp import Client, StdioServerParameters, stdio_client

from remory.cli.app import COMMAND_OF, app
from remory.operations import OPERATIONS
from remory.operations.table import TOOL_SETS
from tests.bench.harness import DATA, environment, home_in, scratch_folder
from tests.bench.learning import load
from tests.bench.lived_in import PROJECT, SMALL, lived_in, project_folder
from tests.support.reference import leaves
from tests.support.served import REMORY, Served

SCOPE = f"project:{PROJECT}"
PROMPTS = [each["text"] for each in load(DATA / "developer_vault.json")["prompts"]]
COMMANDS = dict(leaves(typer.main.get_command(app)))
RUNS = {"rest": 3, "mcp": 3, "cli": 1}

LEFT_OUT = {
    "They read or write the whole vault, and tests.bench.moving times the main ones": "backup verify restore "
    "rotate_key export export_markdown export_views reindex extract_again",
    "They open or close the vault, whatever it holds": "create_vault unlock lock set_passphrase shutdown",
    "They need a download or chat model": "install_model cancel_install choose_chat_model check_chat_model draft_boot",
    "They need an import that is still running": "cancel_import",
    "They need a dream with proposals, and then do what `answer` does": "answer_dream",
}
WITHOUT_ARGUMENTS = (
    "agents projects imports importable state recovery_key status stats retry_jobs backups capture_status clients list "
    "list_conversations review dreams insights entities topics learned changes tool_events models prompts mutes tree "
    "boot priorities propose browse brief recall_log settings dialect_settings fading distil references "
    "read_diary constraints"
)
# Each makes an operation's arguments from a `Subject`. What it does to prepare is not timed.
CASES = dict.fromkeys(WITHOUT_ARGUMENTS.split(), lambda s: {}) | {
    "recall": lambda s: {"query": s.prompt()},
    "context": lambda s: {"query": s.prompt()},
    "evidence": lambda s: {"query": s.prompt()},
    "ask": lambda s: {"question": s.prompt()},
    "hook": lambda s: {"client": "claude-code", "event": s.event("UserPromptSubmit", prompt=s.prompt())},
    "get": lambda s: {"id": s.note},
    "history": lambda s: {"id": s.note},
    "extracted": lambda s: {"id": s.note},
    "export_memory": lambda s: {"id": s.note},
    "strength": lambda s: {"id": s.note},
    "graph": lambda s: {"id": s.note},
    "read_whole": lambda s: {"id": s.turn["id"]},
    "follow_wikilink": lambda s: {"id": s.note, "target": "page 1"},
    "read_conversation": lambda s: {"conversation": s.turn["conversation"]},
    "summarise_conversation": lambda s: {"conversation": s.turn["conversation"]},
    "purge_conversations": lambda s: {"preview": True},
    "entity": lambda s: {"name": s.entity},
    "timeline": lambda s: {"name": s.entity},
    "neighbours": lambda s: {"name": s.entity},
    "graph_search": lambda s: {"query": f"Who works with {s.entity}?"},
    "prune": lambda s: {"below_strength": 0.1},
    "anchor_timeline": lambda s: {"anchor": "release"},
    "connect": lambda s: {"client": "claude-code", "preview": True},
    "disconnect": lambda s: {"client": "claude-code", "preview": True},
    "rename_project": lambda s: {"project": "vibro", "name": "vibration", "preview": True},
    "merge_projects": lambda s: {"project": "vibro", "into": "boards", "preview": True},
    "split_project": lambda s: {"project": PROJECT, "into": "other", "ids": [s.note], "preview": True},
    "remember": lambda s: {"text": s.text()},
    "add_messages": lambda s: {"messages": s.messages()},
    "update": lambda s: {"id": s.new(), "text": s.text()},
    "forget": lambda s: {"id": s.new()},
    "bring_back": lambda s: {"id": s.after("forget", id=s.new())["id"]},
    "erase": lambda s: {"id": s.new()},
    "merge": lambda s: {"ids": [s.new(), s.new()]},
    "undo": lambda s: {"batch": s.as_agent("remember", text=s.text())["batch"]},
    "change_whole": lambda s: {"id": s.new_turn(), "action": "forget"},
    "link": lambda s: {"from_id": s.new(), "to_id": s.note},
    "unlink": lambda s: s.after("link", from_id=s.new(), to_id=s.note),
    "alias": lambda s: {"name": s.entity, "alias": s.name()},
    "unalias": lambda s: s.after("alias", name=s.entity, alias=s.name()),
    "mute": lambda s: {"id": s.new(), "scope": SCOPE},
    "rehearse": lambda s: {"id": s.note},
    "move_path": lambda s: {"path": s.new_path(), "to": s.name()},
    "forget_path": lambda s: {"path": s.new_path()},
    "skip": lambda s: {"id": s.question()},
    "snooze": lambda s: {"id": s.question()},
    "answer": lambda s: {"id": s.question(), "option": "keep_new"},
    "import": lambda s: {"path": s.new_folder(), "wait": True},
    "undo_import": lambda s: {"id": s.call("import", path=s.new_folder(), wait=True)["id"]},
    "unwatch": lambda s: {"path": s.after("import", path=s.new_folder(), watch=True, wait=True)["path"]},
    "offload": lambda s: {"text": s.text(), "task": "build"},
    "fetch": lambda s: {"id": s.as_agent("offload", text=s.text())["id"]},
    "task_diagram": lambda s: {"task": s.after("offload", text=s.text(), task="build", scope=SCOPE)["task"]},
    "erase_references": lambda s: {"id": s.as_agent("offload", text=s.text())["id"]},
    "write_diary": lambda s: {"text": s.text(), "agent": "bench"},
    "erase_diary": lambda s: {"id": s.as_agent("write_diary", text=s.text())["id"]},
    "constrain": lambda s: {"text": s.text(), "files": f"{s.name()}/**"},
    "check_constraints": lambda s: {"command": "git push --force"},
    "issue_token": lambda s: {"name": s.name()},
    "limit_agent": lambda s: {"name": s.name(), "read_only": True},
    "revoke_agent": lambda s: s.after("issue_token", name=s.name()),
    "change_settings": lambda s: {"patch": {"context.identity": s.text()}},
    "change_dialect_settings": lambda s: {"min_score": 0.5},
    "change_capture": lambda s: {"paused": True},
    "dream": lambda s: {"wait": True},
    "diary": lambda s: {},
}
# Where a command's words are not its operation's arguments: the words after `remory`, and its input.
COMMAND_LINES = {
    "hook": lambda given: (["hook", given["client"]], json.dumps(given["event"])),
    "add_messages": lambda given: (["add-messages", "-"], json.dumps(given["messages"])),
    "import": lambda given: (["import", given["path"]], ""),
    "change_settings": lambda given: (["settings", "set", *next(iter(given["patch"].items()))], ""),
    "change_capture": lambda given: (["capture", "pause"], ""),
}


class Subject:
    """One served vault: the three ways to call it, and the things in it that operations take."""

    def __init__(self, stack, home, folder, by_cpu):
        self._home, self._folder, self._numbers = home, folder, count()
        self._environment = environment(home) | {"HOME": str(home.folder.parent)}
        self._api = stack.enter_context(Served(home, self._environment))
        self._clock = ~self._api.process.pid << 3 | 2 if by_cpu else time.CLOCK_MONOTONIC  # as clock_getcpuclockid
        self._headers = {"X-Remory-Directory": quote(str(folder))}
        self.note = self.call("list", scope=SCOPE, kind="preference", derived=True)["memories"][0]["id"]
        self.turn = self.call("list", scope=SCOPE, kind="message")["memories"][0]
        self.entity = self.call("entities", limit=1)["entities"][0]["name"]

    def call(self, operation, agent=None, /, **arguments):
        headers = self._headers | {"X-Remory-Agent": agent}
        status, result = self._api.request("POST", f"/api/{operation}", arguments, headers)
        assert status == 200, (operation, result)
        return result

    def as_agent(self, operation, /, **arguments):
        return self.call(operation, "bench", **arguments)

    def after(self, operation, /, **arguments):
        self.call(operation, **arguments)
        return arguments

    def name(self):
        return f"name{next(self._numbers)}"

    def prompt(self):
        return PROMPTS[next(self._numbers) % len(PROMPTS)]

    def text(self):
        return f"Ticket {next(self._numbers)} was closed."

    def event(self, name, **fields):
        return {"hook_event_name": name, "session_id": "bench", "cwd": str(self._folder), **fields}

    def messages(self):
        conversation = self.name()
        return [{"id": str(n), "conversation": conversation, "role": "tool", "text": self.text()} for n in range(10)]

    def new(self, **fields):
        return self.as_agent("remember", text=self.text(), kind="log", **fields)["id"]

    def new_path(self):
        self.new(path=(path := self.name()))
        return path

    def new_turn(self):
        said = self.after("add_messages", messages=self.messages())["messages"]
        return self.call("list", conversation=said[0]["conversation"])["memories"][0]["id"]

    def new_folder(self):
        (folder := self._home.folder.with_name(self.name())).mkdir()
        (folder / "note.md").write_text(self.text())
        return str(folder)

    def question(self):
        name = self.name()
        for port in (8001, 8002):
            self.call("remember", text=f"The {name} service listens on port {port}.", scope=f"project:{name}")
        self._api.settle()
        return self.call("review", scope=f"project:{name}", kind="conflict")["items"][0]["id"]

    async def connect(self, stack):
        program, *words = [*REMORY, "mcp", "--tools", "all", "--agent", "bench"]
        bridge = StdioServerParameters(command=program, args=words, env=self._environment, cwd=self._folder)
        self._client = await stack.enter_async_context(Client(stdio_client(bridge)))

    async def rest(self, name, arguments):
        self.call(name, "claude-code" if name == "hook" else None, **arguments)

    async def mcp(self, name, arguments):
        result = await self._client.call_tool(name, arguments)
        assert not result.is_error, (name, result.content)

    async def cli(self, name, arguments):
        words, given = COMMAND_LINES[name](arguments) if name in COMMAND_LINES else (_words(name, arguments), "")
        where = {"env": self._environment, "cwd": self._folder}
        done = subprocess.run([*REMORY, *words], input=given, capture_output=True, text=True, **where)
        assert not done.returncode, (words, done.stderr)

    async def seconds(self, way, name):
        arguments, started = CASES[name](self), time.clock_gettime(self._clock)
        await getattr(self, way)(name, arguments)
        return time.clock_gettime(self._clock) - started


def _words(name, arguments):
    words, arguments = COMMAND_OF[name].split(), arguments | {"yes": True}
    for parameter in (each for each in COMMANDS[COMMAND_OF[name]].params if each.name in arguments):
        given, flag = arguments[parameter.name], parameter.opts[:1] * (parameter.param_type_name == "option")
        for value in given if isinstance(given, list) else [given]:
            words += flag if value is True else [*flag, str(value)]
    return words


async def measure(subjects, names, ways):
    """Prints each operation's fastest time on each vault. The vaults take turns, so that the load hits both."""
    print(f"{'':24}" + "".join(f"{way + ' ms: small':>18}{'large':>8}{'ratio':>7}" for way in ways))
    for name in names:
        cells = []
        for way in ways:
            if way == "mcp" and name not in TOOL_SETS["all"]:
                cells.append(" " * 33)
                continue
            runs = [
                [await each.seconds(way, name) for each in subjects] for _ in range(1 if name == "dream" else RUNS[way])
            ]
            small, large = (1000 * min(times) for times in zip(*runs, strict=True))
            cells.append(f"{small:18.1f}{large:8.1f}{large / small:7.1f}")
        print(f"{name:24}{''.join(cells)}", flush=True)


async def run(options, kept, scratch):
    async with AsyncExitStack() as stack:
        subjects = []
        for name, size in (("small", SMALL), ("large", options.size)):
            home = home_in(scratch / name)
            shutil.copytree(lived_in(kept, size).folder, home.folder)
            subjects.append(Subject(stack, home, project_folder(kept), options.cpu))
            if "mcp" in options.through:
                await subjects[-1].connect(stack)
        await measure(subjects, options.operations or CASES, options.through)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("operations", nargs="*", help="only these")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--through", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--cpu", action="store_true", help="count the engine's processor time instead, on Linux")
    parser.add_argument("--keep", help="build the vaults in this folder, or use those that it has")
    options = parser.parse_args()
    if unknown := OPERATIONS.keys() ^ {*CASES, *" ".join(LEFT_OUT.values()).split()}:
        raise SystemExit(f"Each operation needs a case or a reason to be left out. Look at: {', '.join(unknown)}")
    with scratch_folder(options.keep) as kept, scratch_folder() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        asyncio.run(run(options, kept.absolute(), scratch))
    for reason, names in LEFT_OUT.items():
        print(f"Left out: {', '.join(names.split())}. {reason}.")


if __name__ == "__main__":
    main()
