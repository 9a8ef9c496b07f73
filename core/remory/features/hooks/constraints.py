"""The handlers of constrain, constraints and check_constraints, and the check that hooks make."""

from collections.abc import Sequence
from pathlib import Path

from remory.base.clock import to_micros
from remory.errors import InvalidInput
from remory.features.capture import event_log
from remory.features.capture.tool_signals import Signal
from remory.features.hooks import constraint_rules, shell
from remory.features.hooks.tool_calls import ToolCall, WorkingDirectory
from remory.features.hooks.tool_events import logged_events
from remory.features.hooks.worker import EpisodeWorker
from remory.masking import screened
from remory.operations.hooks import ToolEvent
from remory.operations.working import (
    CheckConstraints,
    Checked,
    Constrain,
    Constrained,
    Constraint,
    ConstraintList,
    Constraints,
    Violation,
)
from remory.store.constraints import Rule, StoredConstraint, attach, in_force
from remory.store.editing import blank
from remory.store.kept_secrets import masked_arguments
from remory.store.reads import Read
from remory.store.records import pack
from remory.vault.call import GLOBAL, Call
from remory.vault.feature import handles

_TAG = "constraint"


@handles(Constrain)
def constrain(call: Call, request: Constrain) -> Constrained:
    if not (request.files or request.tool or request.command):
        raise InvalidInput("Nothing would set this constraint off.", "Give `files`, `tool` or `command`.")
    if request.reads and not request.files:
        raise InvalidInput("`reads` applies to files.", "Give `files`, or leave `reads` out.")
    if (expires := to_micros(request.expires) if request.expires else None) is not None and expires <= call.now:
        raise InvalidInput("`expires` has passed already.", "Give a time in the future.")
    files, tool, command, unless_after = (
        each and screened(each) for each in (request.files, request.tool, request.command, request.unless_after)
    )
    rule = Rule(files, tool, command, unless_after, request.reads)
    request, masked = masked_arguments(request)
    with call.change() as batch:
        scope = call.scope_to_write(batch.connection, request.scope, None)
        draft = blank(batch.actor, batch.now, scope, request.text)
        for memory, its_rule in in_force(batch.connection, batch.now):
            if (memory.scope, memory.wording, memory.expires, its_rule) == (scope, draft.wording, expires, rule):
                return Constrained(batch=batch.id, id=memory.id, scope=scope, status="duplicate", masked=masked)
        memory = batch.insert(draft._replace(kind="procedure", tags=pack([_TAG]), expires=expires))
        attach(batch.connection, memory, rule)
    return Constrained(batch=batch.id, id=memory.id, scope=scope, status="created", masked=masked)


@handles(Constraints)
def list_constraints(call: Call, request: Constraints) -> ConstraintList:
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
    return ConstraintList(constraints=[_view(each) for each in _visible(call) if scope in (None, each.memory.scope)])


@handles(CheckConstraints)
def check_constraints(call: Call, request: CheckConstraints) -> Checked:
    if request.file or request.command or request.tool:
        files = (WorkingDirectory.of(call.directory).name_of(request.file),) if request.file else ()
        tool = request.tool or ("Edit" if request.file else "Bash")
        planned = ToolCall(tool, shell.on_one_line(request.command or ""), files)
        broken = check_tool_call(call, planned, request.conversation, request.scope)
        violations, events = [Violation(constraint=_view(each)) for each in broken], []
    else:
        with call.read() as connection:
            scope = call.named_scope(connection, request.scope) if request.scope else call.project(connection)
            is_here = scope is not None and scope == call.project(connection)
        events = logged_events(call, scope=scope, conversation=request.conversation)[::-1]
        root = WorkingDirectory.of(call.directory).root if is_here else Path()
        violations = _violations(call, events, WorkingDirectory(root, root))
    return Checked(violations=violations[: request.limit], total=len(violations), events=len(events))


def _view(constraint: StoredConstraint) -> Constraint:
    return Constraint.model_validate(constraint.memory._asdict() | constraint.rule._asdict())


def _visible(call: Call) -> list[StoredConstraint]:
    with call.read() as connection:
        return [each for each in in_force(connection, call.now) if call.caller.may_see(each.memory.scope)]


def check_tool_call(
    call: Call, tool_call: ToolCall, conversation: str | None, scope: str | None = None, logged: Sequence[Signal] = ()
) -> list[StoredConstraint]:
    """Returns the constraints that the call breaks, and logs them as used so that they do not fade.

    `logged` is how the event log has this very call, if it has it already.
    """
    broken = _broken(call, tool_call, conversation, scope, logged)
    if numbers := list(dict.fromkeys(each.memory.n for each in broken)):
        given = [(n, None) for n in numbers]
        call.vault.log_read(Read(call.now, call.caller.actor, CheckConstraints.operation, None, given, numbers))
    return broken


def _broken(
    call: Call, tool_call: ToolCall, conversation: str | None, scope: str | None, logged: Sequence[Signal]
) -> list[StoredConstraint]:
    if not (known := _visible(call)):
        return []
    with call.read() as connection:
        project = call.named_scope(connection, scope) if scope else call.project(connection)
    here = (GLOBAL, call.caller.actor, *([project] if project else call.caller.scopes))
    where = WorkingDirectory.of(call.directory)
    broken = constraint_rules.broken_by(tool_call, [each for each in known if each.memory.scope in here], where)
    if not conversation or not any(each.rule.unless_after for each in broken):
        return broken
    call.vault.service(EpisodeWorker).flush()
    with call.read() as connection:
        is_visible = call.caller.may_see(project or GLOBAL)
        before = event_log.signals_in(connection, conversation, project or GLOBAL) if is_visible else []
    if logged and before[-len(logged) :] == list(logged):
        del before[-len(logged) :]
    return constraint_rules.broken_by(tool_call, broken, where, before)


def _violations(call: Call, events: Sequence[ToolEvent], where: WorkingDirectory) -> list[Violation]:
    """Returns the violations among logged events, newest first."""
    episodes: dict[tuple[str, str, str], list[int]] = {}
    for place, event in enumerate(events):
        episodes.setdefault((event.scope, event.client, event.conversation), []).append(place)
    found: list[tuple[int, Constraint]] = []
    known = [(each, _view(each)) for each in _visible(call)]
    for (scope, client, _), places in episodes.items():
        signals = [Signal(events[place].kind, events[place].subject, events[place].detail) for place in places]
        for (memory, rule), view in known:
            if memory.scope in (scope, GLOBAL, f"agent:{client}"):
                found += [(places[at], view) for at in constraint_rules.RuleTracker(rule, where).follow(signals)]
    found.sort(key=lambda each: -each[0])
    return [Violation(constraint=view, event=events[place]) for place, view in found]
