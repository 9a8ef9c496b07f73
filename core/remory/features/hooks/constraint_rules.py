"""Constraints: memories with a rule that says which tool calls they speak against."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from remory.features.hooks import shell, wildcards
from remory.features.hooks.tool_calls import ToolCall, Whereabouts, logged_call
from remory.features.hooks.tool_signals import Signal
from remory.store.constraints import Rule, StoredConstraint


@dataclass
class Watch:
    """Follows one conversation for one rule."""

    rule: Rule
    where: Whereabouts
    is_cleared: bool = False
    """Whether `unless_after` has run since the last edit, and not failed."""

    def is_broken_by(self, call: ToolCall) -> bool:
        """Also takes the call into account for those after it."""
        rule, is_broken = self.rule, False
        is_the_tool = not rule.tool or wildcards.matches_tool(rule.tool, call.tool)
        for command in list(shell.commands(call.command)) or [shell.Command([], [])]:
            is_broken |= (
                is_the_tool
                and not self.is_cleared
                and (not rule.command or wildcards.matches_command(rule.command, command.words))
                and (not rule.files or self._touches(rule.files, call, command))
            )
            self.is_cleared |= self._clears(command)
        self.is_cleared &= not call.edits
        return is_broken

    def follow(self, events: Sequence[Signal]) -> list[int]:
        """The places of the events that break the rule."""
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
        return bool(self.rule.unless_after and wildcards.matches_command(self.rule.unless_after, command.words))

    def _touches(self, pattern: str, call: ToolCall, command: shell.Command) -> bool:
        # A rule that names the tool or the command means whatever that does to the files.
        any_use = self.rule.reads or bool(self.rule.tool or self.rule.command)
        named = [*command.words[1:], *command.redirected_to] if any_use else command.changed_files()
        files = [*(call.files if any_use or call.edits else ()), *map(self.where.name_of, named)]
        return any(wildcards.matches_file(each, file) for each in self._spellings(pattern) for file in files)

    def _spellings(self, pattern: str) -> Iterator[str]:
        for each in wildcards.alternatives(pattern):
            yield each
            if each.startswith(("/", "~")) or each[1:2] == ":":  # a full path, which may lead into the project
                yield f"/{self.where.name_of(each)}"


def broken_by(
    call: ToolCall, constraints: Iterable[StoredConstraint], where: Whereabouts, before: Sequence[Signal] = ()
) -> list[StoredConstraint]:
    broken = []
    for constraint in constraints:
        watch = Watch(constraint.rule, where)
        if constraint.rule.unless_after:
            watch.follow(before)
        if watch.is_broken_by(call):
            broken.append(constraint)
    return broken
