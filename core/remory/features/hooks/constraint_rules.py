"""Matching tool calls against the rules of constraints."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from remory.features.capture.tool_signals import Signal
from remory.features.hooks import shell
from remory.features.hooks.tool_calls import ToolCall, WorkingDirectory, logged_call
from remory.store.constraints import Rule, StoredConstraint

# Their arguments are only text, even where that spells a command.
_TEXT_ONLY_PROGRAMS = {"echo", "printf", "grep", "rg", "man", "which", "cat", "ls"}
# Longer ones are as likely to be a word, as in find -delete.
_SHORT_OPTIONS = re.compile(r"-[A-Za-z]{1,4}")


def alternatives(pattern: str) -> list[str]:
    return [part.strip() for part in pattern.split("|") if part.strip()]


def matches_tool(pattern: str, tool: str) -> bool:
    return any(_is_like(tool.lower(), each.lower()) for each in alternatives(pattern))


def matches_file(pattern: str, file: str) -> bool:
    """Whether one pattern names the file or a folder above it. Without a leading slash it may start at any folder."""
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
    """Whether the words run the pattern's program, perhaps behind sudo, with its other words in any order."""
    starts = words[:1] if words and shell.program_name(words[0]) in _TEXT_ONLY_PROGRAMS else words
    for program, *wanted in map(str.split, alternatives(pattern)):
        named = (
            at for at, word in enumerate(starts) if _is_like(shell.program_name(word), shell.program_name(program))
        )
        if (at := next(named, None)) is not None and all(_has(words[at + 1 :], each) for each in wanted):
            return True
    return False


def _has(arguments: Sequence[str], wanted: str) -> bool:
    """Whether the arguments include `wanted`. Short options count however grouped: -rf is also -fr and -r -f."""
    letters = set("".join(filter(_SHORT_OPTIONS.fullmatch, arguments)))
    is_spelt = bool(_SHORT_OPTIONS.fullmatch(wanted)) and set(wanted) <= letters
    return is_spelt or any(_is_like(argument, wanted) for argument in arguments)


def _is_like(name: str, pattern: str) -> bool:
    """Matches a glob, with brackets taken literally, as in app/[id]/page.tsx."""
    return fnmatchcase(name, pattern.replace("[", "[[]"))


@dataclass
class RuleTracker:
    """Follows one conversation for one rule."""

    rule: Rule
    where: WorkingDirectory
    is_cleared: bool = False
    """Whether `unless_after` has run since the last edit, and not failed."""

    def is_broken_by(self, call: ToolCall) -> bool:
        """Whether the call breaks the rule. Also updates `is_cleared` for the calls after it."""
        rule, is_broken = self.rule, False
        is_the_tool = not rule.tool or matches_tool(rule.tool, call.tool)
        for command in list(shell.commands(call.command)) or [shell.Command([], [])]:
            is_broken |= (
                is_the_tool
                and not self.is_cleared
                and (not rule.command or matches_command(rule.command, command.words))
                and (not rule.files or self._touches(rule.files, call, command))
            )
            self.is_cleared |= self._clears(command)
        self.is_cleared &= not call.edits
        return is_broken

    def follow(self, events: Sequence[Signal]) -> list[int]:
        """Replays logged events, and returns the places of those that break the rule."""
        # A client whose calls are not logged still reports its edits, commits and failed commands.
        has_calls = any(event.kind == "call" for event in events)
        telling = ("call",) if has_calls else ("edit", "commit", "failure", "recovery")
        broken = []
        for place, event in enumerate(events):
            if event.kind in telling and self.is_broken_by(logged_call(event)):
                broken.append(place)
            if event.kind == "failure" and any(map(self._clears, shell.commands(event.subject))):
                self.is_cleared = False
        return broken

    def _clears(self, command: shell.Command) -> bool:
        return bool(self.rule.unless_after and matches_command(self.rule.unless_after, command.words))

    def _touches(self, pattern: str, call: ToolCall, command: shell.Command) -> bool:
        # A rule that names the tool or the command means whatever that does to the files.
        any_use = self.rule.reads or bool(self.rule.tool or self.rule.command)
        named = [*command.words[1:], *command.redirected_to] if any_use else command.changed_files()
        files = [*(call.files if any_use or call.edits else ()), *map(self.where.name_of, named)]
        return any(matches_file(each, file) for each in self._spellings(pattern) for file in files)

    def _spellings(self, pattern: str) -> Iterator[str]:
        for each in alternatives(pattern):
            yield each
            if each.startswith(("/", "~")) or each[1:2] == ":":  # a full path, which may lead into the project
                yield f"/{self.where.name_of(each)}"


def broken_by(
    call: ToolCall, constraints: Iterable[StoredConstraint], where: WorkingDirectory, before: Sequence[Signal] = ()
) -> list[StoredConstraint]:
    """Returns the constraints that the call breaks, given the events `before` it."""
    broken = []
    for constraint in constraints:
        watch = RuleTracker(constraint.rule, where)
        if constraint.rule.unless_after:
            watch.follow(before)
        if watch.is_broken_by(call):
            broken.append(constraint)
    return broken
