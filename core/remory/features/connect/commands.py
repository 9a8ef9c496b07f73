"""The `remory` commands that go into a client's settings: writing them, and knowing them again."""

import os
import re
import shlex
import sys
import sysconfig
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path, PureWindowsPath

from remory.base.home import Home
from remory.errors import InvalidInput

_AS_MODULE = ("-P", "-m", "remory")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL | re.ASCII)
# Several clients put variables' values into their settings, inside quotes too, and have no way to escape one.
_EXPANDABLE = re.compile(r"\$(?=[\w{])")
_SHELL = "/bin/sh"
_SET_VARIABLE = "--env"


class Shell(Enum):
    POSIX = "posix"
    POWERSHELL = "powershell"
    CMD = "cmd"


_WINDOWS_ASSIGNMENT = {
    Shell.POWERSHELL: re.compile(r"\$env:(\w+)='((?:[^']|'')*)'; "),
    Shell.CMD: re.compile(r'set "(\w+)=([^"]*)"&& '),
}
_WINDOWS_WORD = {Shell.POWERSHELL: re.compile(r"'((?:[^']|'')*)'|(\S+)"), Shell.CMD: re.compile(r'"([^"]*)"|(\S+)')}


@dataclass(frozen=True)
class Command:
    launcher: tuple[str, ...]
    """The words that run Remory."""
    arguments: tuple[str, ...]
    environment: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_this_install(cls, home: Home, *arguments: str) -> "Command":
        script = Path(sysconfig.get_path("scripts")) / ("remory.exe" if on_windows() else "remory")
        launcher = (str(script),) if script.is_file() else (sys.executable, *_AS_MODULE)
        if getattr(sys, "frozen", False):  # a bundle, whose twin for the Start menu has no standard streams
            launcher = (str(Path(sys.executable).with_stem("remory")),)
        command = cls(launcher, arguments, _environment(home))
        for word in (*launcher, *command.environment.values()):
            if re.search(r"[\ud800-\udfff]", word):
                raise InvalidInput(
                    "The path {word!a} is not UTF-8, so no settings file can hold it.", "Rename it.", word=word
                )
        return command

    @classmethod
    def from_words(cls, words: list[str], environment: dict[str, str]) -> "Command | None":
        """Parses words as a Remory command, or returns None if they run something else."""
        if len(words) == 3 and words[:2] == [_SHELL, "-c"]:
            inner = cls.from_line(words[2], Shell.POSIX)
            return inner and cls(inner.launcher, inner.arguments, environment | inner.environment)
        if words and PureWindowsPath(words[0]).name.lower() in ("remory", "remory.exe"):
            return cls((words[0],), tuple(words[1:]), environment)
        for end in (3, 4):
            if words[end - 2 : end] == ["-m", "remory"]:
                return cls(tuple(words[:end]), tuple(words[end:]), environment)
        return None

    @classmethod
    def from_line(cls, line: str, shell: Shell) -> "Command | None":
        environment: dict[str, str] = {}
        if shell is Shell.POSIX:
            try:
                words = shlex.split(line)
            except ValueError:
                return None
            while words and (assignment := _ASSIGNMENT.fullmatch(words[0])):
                environment[assignment[1]] = assignment[2]
                del words[0]
            return cls.from_words(words, environment)
        while assignment := _WINDOWS_ASSIGNMENT[shell].match(line):
            environment[assignment[1]] = _unquoted(assignment[2], shell)
            line = line[assignment.end() :]
        found = _WINDOWS_WORD[shell].findall(line.removeprefix("& "))
        words = [bare or _unquoted(quoted, shell) for quoted, bare in found]
        while words[-2:-1] == [_SET_VARIABLE] and (assignment := _ASSIGNMENT.fullmatch(words[-1])):
            environment = {assignment[1]: assignment[2]} | environment
            del words[-2:]
        return cls.from_words(words, environment)

    def line(self, shell: Shell) -> str:
        words = " ".join(quoted(word, shell) for word in (*self.launcher, *self.arguments))
        variables = self.environment.items()
        if shell is Shell.POWERSHELL:
            # One bare call, because Cursor puts `$input |` before it. Only hooks run in PowerShell.
            return f"& {words}" + "".join(f" {_SET_VARIABLE} {quoted('='.join(each), shell)}" for each in variables)
        if shell is Shell.CMD:
            return "".join(f'set "{name}={value}"&& ' for name, value in variables) + words
        return "".join(f"{name}={quoted(value, shell)} " for name, value in variables) + words

    def without_shell(self) -> tuple[list[str], dict[str, str]]:
        """The words and variables, for a client that starts the program itself."""
        paths = {name: value for name, value in self.environment.items() if name in REMORY_VARIABLES}
        if on_windows() or not any(map(_EXPANDABLE.search, (*self.launcher, *paths.values()))):
            return [*self.launcher, *self.arguments], self.environment
        others = {name: value for name, value in self.environment.items() if name not in paths}
        return [_SHELL, "-c", Command(self.launcher, self.arguments, paths).line(Shell.POSIX)], others

    def option(self, flag: str) -> str | None:
        for word, following in zip(self.arguments, (*self.arguments[1:], None), strict=False):
            if word == flag:
                return following
            if word.startswith(f"{flag}="):
                return word.partition("=")[2]
        return None


REMORY_VARIABLES = ("REMORY_HOME", "REMORY_MODELS", "REMORY_PORT")


def _environment(home: Home) -> dict[str, str]:
    values = dict(
        zip(REMORY_VARIABLES, (str(home.folder), str(home.models), os.environ.get("REMORY_PORT", "")), strict=True)
    )
    # XDG_DATA_HOME moves the default folder, and a client may not pass it on.
    names = [
        name
        for name in REMORY_VARIABLES
        if os.environ.get(name) or (name == "REMORY_HOME" and os.getenv("XDG_DATA_HOME"))
    ]
    return {name: values[name] for name in names}


def on_windows() -> bool:
    system: str = sys.platform
    return system == "win32"


def quoted(word: str, shell: Shell) -> str:
    if shell is Shell.POSIX:
        return _EXPANDABLE.sub("$''", shlex.quote(word))
    if re.fullmatch(r"[\w-]+", word, re.ASCII):
        return word
    return _in_apostrophes(word) if shell is Shell.POWERSHELL else f'"{word}"'


def _in_apostrophes(word: str) -> str:
    return "'" + word.replace("'", "''") + "'"


def _unquoted(inside: str, shell: Shell) -> str:
    return inside.replace("''", "'") if shell is Shell.POWERSHELL else inside
