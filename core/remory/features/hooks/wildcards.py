"""The patterns of constraints. They are wildcards and never regular expressions, which could stall every hook."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from remory.features.hooks import shell

# Their arguments are only text, even where that spells a command.
_QUOTERS = {"echo", "printf", "grep", "rg", "man", "which", "cat", "ls"}
# Longer ones are as likely to be a word, as in find -delete.
_SHORT_OPTIONS = re.compile(r"-[A-Za-z]{1,4}")


def alternatives(pattern: str) -> list[str]:
    return [part.strip() for part in pattern.split("|") if part.strip()]


def matches_tool(pattern: str, tool: str) -> bool:
    return any(_is_like(tool.lower(), each.lower()) for each in alternatives(pattern))


def matches_file(pattern: str, file: str) -> bool:
    """One alternative. It also covers what is below it, and may start at any folder unless it starts with a slash."""
    parts = [part for part in pattern.replace("\\", "/").split("/") if part not in ("", ".")]
    names = [name for name in file.split("/") if name]
    starts_at_root = pattern.startswith(("/", "./"))
    # The places in `names` up to which the parts so far can have matched.
    places = {0} if starts_at_root else set(range(len(names)))
    for part in parts:
        if part == "**":
            places = set(range(min(places), len(names) + 1)) if places else set()
        else:
            places = {place + 1 for place in places if place < len(names) and _is_like(names[place], part)}
    return bool(places)


def matches_command(pattern: str, words: Sequence[str]) -> bool:
    """The pattern's first word names the program, perhaps behind sudo or the like. The others follow in any order."""
    starts = words[:1] if words and shell.program_name(words[0]) in _QUOTERS else words
    for program, *wanted in map(str.split, alternatives(pattern)):
        named = (
            at for at, word in enumerate(starts) if _is_like(shell.program_name(word), shell.program_name(program))
        )
        if (at := next(named, None)) is not None and all(_has(words[at + 1 :], each) for each in wanted):
            return True
    return False


def _has(arguments: Sequence[str], wanted: str) -> bool:
    """Short options count however they are grouped: -rf is also -fr and -r -f."""
    letters = set("".join(filter(_SHORT_OPTIONS.fullmatch, arguments)))
    is_spelt = bool(_SHORT_OPTIONS.fullmatch(wanted)) and set(wanted) <= letters
    return is_spelt or any(_is_like(argument, wanted) for argument in arguments)


def _is_like(name: str, pattern: str) -> bool:
    """Brackets are taken literally, as in app/[id]/page.tsx."""
    return fnmatchcase(name, pattern.replace("[", "[[]"))
