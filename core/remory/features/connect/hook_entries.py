"""Remory's entries among a client's hooks. They are known by their command, so nothing marks them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from remory.base.home import Home
from remory.base.hook_events import STEPS, TOOL_MATCHERS
from remory.features.connect import files
from remory.features.connect.clients import Client, Hooks
from remory.features.connect.commands import Command, Shell, on_windows
from remory.features.connect.document import Document, Keys, dotted, origin_key
from remory.features.connect.server_entry import with_earlier_environment

# Beyond the longest `recall.safety.timeout_ms`, so that the hook is the one to give up.
_TIMEOUT_SECONDS = 35
# The most that Codex allows at the end of a session.
_END_TIMEOUT_SECONDS = 3
_SWITCHES: dict[Keys, bool] = {("disableAllHooks",): True, ("hooksConfig", "enabled"): False}


@dataclass(frozen=True)
class Installed:
    event: str
    keys: Keys
    command: Command


class HookEntries:
    def __init__(self, client: Client, hooks: Hooks, document: Document) -> None:
        self._client = client
        self._hooks = hooks
        self._document = document
        self._shell = hooks.windows_shell if on_windows() else Shell.POSIX

    def installed(self) -> list[Installed]:
        found = []
        for event, listed in (self._document.get(("hooks",), dict) or {}).items():
            for keys, hook in self._hooks_in(("hooks", event), listed):
                if command := self._command_of(hook):
                    found.append(Installed(event, keys, command))
        return found

    def missing_events(self) -> list[str]:
        present = {each.event for each in self.installed()}
        return [event for event in STEPS[self._client.name] if event not in present]

    def switched_off_by(self) -> str | None:
        for keys, off in _SWITCHES.items():
            if self._document.get(keys) is off:
                return f"{dotted(keys)} in {self._document.path}"
        return None

    def untrusted_events(self, config: Document) -> list[str]:
        """Returns the events whose hooks Codex's `config` has no record of trusting, or has switched off."""
        trusted = set()
        for key, state in (config.get(("hooks", "state"), dict) or {}).items():
            if isinstance(state, dict) and state.get("trusted_hash") and state.get("enabled") is not False:
                path, *place = key.rsplit(":", 3)  # PATH:session_start:GROUP:HOOK
                if files.real(Path(path)) == files.real(self._document.path):
                    trusted.add(":".join(place).replace("_", ""))
        return [
            each.event
            for each in self.installed()
            if f"{each.event.lower()}:{each.keys[2]}:{each.keys[-1]}" not in trusted
        ]

    def install(self, home: Home) -> bool:
        """Adds or updates Remory's hooks, and returns whether any changed.

        Each keeps its place, since Codex remembers by position which hooks are trusted.
        """
        document, before = self._document, self._document.text
        for name, value in self._hooks.preamble.items():
            if document.get((name,)) is None:
                document.set((name,), value)
                document.origins[origin_key((name,))] = None
        steps = STEPS[self._client.name]
        fresh = Command.of_this_install(home, "hook", self._client.name)
        for each in reversed(self.installed()):
            if each.event not in steps:
                self._remove(each)
                continue
            command = with_earlier_environment(
                Command(fresh.launcher, each.command.arguments, fresh.environment), each.command
            )
            breaks_pipe = str(document.get(each.keys).get("command")).startswith("$env:")
            if command != each.command or breaks_pipe:
                kept = {name: value for name, value in document.get(each.keys).items() if name != "args"}
                document.merge(each.keys, kept | {"command": command.line(self._shell)})
        for event in self.missing_events():
            count = len(document.get(("hooks", event), list) or [])
            document.set(("hooks", event, count), self._new_entry(fresh, steps[event]))
        return document.text != before

    def uninstall(self) -> None:
        for each in reversed(self.installed()):
            self._remove(each)
        if self._document.data.keys() <= self._hooks.preamble.keys():
            for name in list(self._document.data):
                if self._document.was_added((name,)):
                    self._document.remove((name,))

    def excerpt(self) -> dict[str, Any]:
        events: dict[str, list[Any]] = {}
        for each in self.installed():
            entry = self._document.get(each.keys)
            if self._hooks.grouped:
                matcher = self._document.get((*each.keys[:3], "matcher"))
                entry = ({} if matcher is None else {"matcher": matcher}) | {"hooks": [entry]}
            events.setdefault(each.event, []).append(entry)
        return self._hooks.preamble | {"hooks": events} if events else {}

    def _hooks_in(self, keys: Keys, listed: object) -> list[tuple[Keys, dict[str, Any]]]:
        entries = _objects_in(keys, listed)
        if not self._hooks.grouped:
            return entries
        return [hook for place, group in entries for hook in _objects_in((*place, "hooks"), group.get("hooks"))]

    def _command_of(self, hook: dict[str, Any]) -> Command | None:
        """Returns the hook's command if it is Remory's. A line that does more, such as piping, is the person's."""
        line, arguments = str(hook.get("command", "")), hook.get("args")
        if isinstance(arguments, list):
            command = Command.from_words([line, *map(str, arguments)], {})
        else:
            command = Command.from_line(line, self._shell)
        if command is None or command.arguments[:2] != ("hook", self._client.name):
            return None
        agent = command.option("--agent")
        return command if command.arguments[2:] in ((), ("--agent", agent), (f"--agent={agent}",)) else None

    def _new_entry(self, command: Command, step: str) -> dict[str, Any]:
        seconds = _END_TIMEOUT_SECONDS if step == "end" else _TIMEOUT_SECONDS
        hook = {"command": command.line(self._shell), "timeout": seconds * self._hooks.timeout_units_per_second}
        matcher = TOOL_MATCHERS.get(self._client.name) if step == "tool" else None
        entry = {"hooks": [{"type": "command"} | hook]} if self._hooks.grouped else hook
        return {"matcher": matcher, **entry} if matcher else {**entry}

    def _remove(self, hook: Installed) -> None:
        is_alone_in_group = self._hooks.grouped and len(self._document.get(hook.keys[:-1])) == 1
        self._document.remove(hook.keys[:3] if is_alone_in_group else hook.keys)


def _objects_in(keys: Keys, listed: object) -> list[tuple[Keys, dict[str, Any]]]:
    if not isinstance(listed, list):
        return []
    return [((*keys, index), entry) for index, entry in enumerate(listed) if isinstance(entry, dict)]
