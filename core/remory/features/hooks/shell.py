"""Reading a shell command line well enough to say what it runs and which files it changes. Nothing is run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HERE_DOCUMENT = re.compile(r"""(<<-?\s*["']?(\w+)["']?[^\n]*)\n.*?(?:^\s*\2[ \t]*$|\Z)""", re.DOTALL | re.MULTILINE)
_TOKEN = re.compile(r"""(?:\d|&)?>>?&?|[;&|()`<\n]|(?:[^\s;&|()`<>'"]|'[^']*'|"(?:[^"\\]|\\.)*")+""", re.DOTALL)
_QUOTED = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)
_REDIRECTION = re.compile(r"(?:\d|&)?>>?&?")
_SEPARATORS = frozenset(";&|()`\n")
_SHELLS = {"sh", "bash", "zsh", "dash"}
_WRAPPERS = {"sudo", "env", "time", "nohup", "command", "xargs", "then", "do", "git"}
_FILE_CHANGING_PROGRAMS = {"rm", "mv", "tee", "touch", "truncate", "chmod", "chown", "rmdir", "unlink", "restore"}
_FILE_CHANGING_PROGRAMS |= {"remove-item", "move-item", "set-content", "add-content", "out-file", "del"}
_COPYING_PROGRAMS = {"cp", "install", "ln", "copy-item"}
_DEEPEST = 3


class Command(NamedTuple):
    words: list[str]
    redirected_to: list[str]

    def changed_files(self) -> list[str]:
        words = [word for word in self.words if not word.startswith("-")]
        while words and (words[0] in _WRAPPERS or "=" in words[0]):
            words.pop(0)
        name, operands = (program_name(words[0]).lower(), words[1:]) if words else ("", [])
        if name in ("sed", "perl") and any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in self.words):
            return [*self.redirected_to, *operands[1:]]
        return [
            *self.redirected_to,
            *(operands if name in _FILE_CHANGING_PROGRAMS else operands[-1:] if name in _COPYING_PROGRAMS else ()),
        ]


def program_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def on_one_line(script: str) -> str:
    """Joins a script's commands with semicolons, dropping comments and here-documents."""
    lines = _HERE_DOCUMENT.sub(r"\1", script).replace("\\\n", " ").splitlines()
    return " ; ".join(line.strip() for line in lines if line.strip() and not line.lstrip().startswith("#"))


def commands(line: str, depth: int = 0) -> Iterator[Command]:
    """Yields each simple command of a line, including those inside `sh -c`."""
    command, is_target = Command([], []), False
    for token in (*_TOKEN.findall(line), ";"):
        if token in _SEPARATORS:
            match command.words:
                case [shell, "-c" | "-lc", script, *_] if program_name(shell) in _SHELLS and depth < _DEEPEST:
                    yield from commands(script, depth + 1)
                case words if words or command.redirected_to:
                    yield command
            command, is_target = Command([], []), False
        elif _REDIRECTION.fullmatch(token):
            is_target = True
        elif token != "<":
            word = _QUOTED.sub(lambda quoted: quoted[1] or quoted[2] or "", token)
            (command.redirected_to if is_target else command.words).append(word)
            is_target = False
