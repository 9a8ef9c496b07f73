"""References, which are long texts that an agent offloads for a while: their handlers, expiry and task diagrams."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from remory.base.clock import DAY, to_datetime, to_micros
from remory.errors import InvalidInput, NotFound
from remory.features.working.settings import REFERENCE_DAYS
from remory.operations.working import (
    Destroyed,
    Diagram,
    EraseReferences,
    Fetch,
    Fetched,
    Offload,
    Offloaded,
    Reference,
    ReferencePage,
    References,
    TaskDiagram,
)
from remory.store.ageing import note_time
from remory.store.database import Connection, scalar
from remory.store.erase import drop_remnants, erase_record_by_id, erase_records, stored_or_undone
from remory.store.kept_secrets import masked_arguments
from remory.store.records import ReferenceRecord, new_id, pack, select, unpack
from remory.text.words import one_line
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles
from remory.vault.vault import Vault
from remory.vault.workers import Worker

_MARKER = re.compile(r"\[?REF:\s*(.*?)\s*\]?", re.IGNORECASE)
_LINE_END = re.compile("\n")
_ACTOR = "expiry"

_TITLE_CHARACTERS = 80
_MOST_DRAWN = 100
_HINT = "References expire. `references` lists those that are left."
_WITHOUT_TEXT = ", ".join("''" if name == "text" else name for name in ReferenceRecord._fields)


@handles(Offload)
def offload(call: Call, request: Offload) -> Offloaded:
    expires = to_micros(request.expires) if request.expires else call.now + call.vault.settings[REFERENCE_DAYS] * DAY
    if expires <= call.now:
        raise InvalidInput("`expires` has passed already, so the text would be lost.", "Give a time in the future.")
    request, masked = masked_arguments(request)
    text = request.text
    _erase_expired(call.vault)  # an engine that lives for one command has no background work
    with call.change() as batch:
        draft = ReferenceRecord(
            n=0,
            id=new_id(),
            scope=call.scope_to_write(batch.connection, request.scope, None),
            origin=batch.actor,
            time=batch.now,
            expires=expires,
            title=request.title or one_line(text.lstrip().partition("\n")[0], _TITLE_CHARACTERS),
            characters=len(text),
            lines=_count_lines(text),
            task=request.task,
            follows=pack(_reference(call, batch.connection, each).id for each in request.follows or ()),
            text=text,
        )
        batch.insert(draft)
    return Offloaded.model_validate(_fields(draft) | {"batch": batch.id, "masked": masked})


@handles(Fetch)
def fetch(call: Call, request: Fetch) -> Fetched:
    with call.read() as connection:
        reference = _reference(call, connection, request.id)
    text = reference.text
    part = _excerpt(text, request.first_line, request.last_line, request.offset, request.max_characters)
    return Fetched.model_validate(
        _fields(reference)
        | {
            "text": text[part.start : part.end],
            "first_line": _line_at(text, part.start),
            "last_line": _line_at(text, part.end - 1),
            "next_offset": part.end if part.has_more else None,
        }
    )


@handles(References)
def list_references(call: Call, request: References) -> ReferencePage:
    found, total = _latest(call, request)
    return ReferencePage(references=[Reference.model_validate(_fields(each)) for each in found], total=total)


@handles(TaskDiagram)
def task_diagram(call: Call, request: TaskDiagram) -> Diagram:
    found, total = _latest(call, References(task=request.task, scope=request.scope, limit=_MOST_DRAWN))
    if not found:
        raise NotFound("The task {task} has no references.", _HINT, task=request.task)
    steps = [_Step(each.id, each.title, unpack(each.follows) or None) for each in reversed(found)]
    return Diagram(mermaid=_flowchart(steps), references=len(steps), truncated=total > len(steps))


@handles(EraseReferences)
def erase_references(call: Call, request: EraseReferences) -> Destroyed:
    if bool(request.id) == bool(request.task):
        raise InvalidInput("It is not clear what to erase.", "Give either `id` or `task`.")
    with call.change() as batch:
        if request.id:
            prefix = id_prefix(_id_in(request.id), "reference", _HINT)
            erased = erase_record_by_id(batch, ReferenceRecord, prefix)
        else:
            erased = erase_records(batch, ReferenceRecord, "task", "task = ?", request.task)
        if not erased:
            raise NotFound("There is no such reference.", _HINT)
    drop_remnants(call.vault.database)
    return Destroyed(batch=batch.id, erased=erased)


class _Excerpt(NamedTuple):
    start: int
    end: int
    has_more: bool
    """Within the lines that were asked for."""


def _marker(id: str) -> str:
    return f"[REF:{id}]"


def _id_in(given: str) -> str:
    return match[1] if (match := _MARKER.fullmatch(given)) else given


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _count_lines(text: str) -> int:
    return _line_at(text, len(text) - 1)


def _excerpt(text: str, first_line: int, last_line: int | None, offset: int, length: int) -> _Excerpt:
    """Returns the character range to fetch. `offset` counts from the start of the whole text, not of the lines."""
    if last_line is not None and last_line < first_line:
        raise InvalidInput("`last_line` comes before `first_line`.", "Swap them.")
    start = max(_start_of_line(text, first_line), offset)
    stop = len(text) if last_line is None else _start_of_line(text, last_line + 1)
    if start >= stop:
        size = f"It has {_count_lines(text):,} lines and {len(text):,} characters."
        raise InvalidInput("That range holds nothing of the text.", size)
    return _Excerpt(start, min(start + length, stop), start + length < stop)


def _start_of_line(text: str, line: int) -> int:
    if line == 1:
        return 0
    end = next(islice(_LINE_END.finditer(text), line - 2, None), None)
    return end.end() if end else len(text)


def _erase_expired(vault: Vault) -> bool:
    """Erases the references that have expired, and returns whether there were any."""
    every = stored_or_undone(ReferenceRecord, "expires")
    with vault.database.write() as connection:
        now = note_time(connection, vault.clock())
        if not scalar(connection, f"SELECT 1 FROM {every} WHERE expires <= ?", now):
            return False
    with vault.change(_ACTOR, "erase") as batch:
        erase_records(batch, ReferenceRecord, "expires", "expires <= ?", now, is_expiry=True)
    return True


class ReferenceExpiry(Worker):
    name = "reference_expiry"
    longest_sleep = 600

    def step(self) -> bool:
        return _erase_expired(self.vault)

    def vault_changed(self) -> None:
        """Does nothing: only time makes work for it."""


class _Step(NamedTuple):
    id: str
    title: str
    follows: list[str] | None
    """None to follow the step before it."""


def _mermaid_label(text: str) -> str:
    """Escapes text for a Mermaid label, where quotes, markup, icons, formulae and directives have meanings."""
    line = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    escaped = "".join(each if each.isalnum() or each in " ,.-_/" else f"#{ord(each)};" for each in line)
    # Even in quotes, its lexer takes any line with "direction TB" for that statement.
    return escaped.replace("direction ", "direction#32;")


def _flowchart(steps: Sequence[_Step]) -> str:
    drawn = {step.id for step in steps}
    nodes = [f'    r{step.id}["{_mermaid_label(step.title)}<br>{_mermaid_label(_marker(step.id))}"]' for step in steps]
    edges = [
        f"    r{earlier} --> r{step.id}"
        for place, step in enumerate(steps)
        for earlier in step.follows or ([steps[place - 1].id] if place else [])
        if earlier in drawn
    ]
    return "\n".join(["flowchart TD", *nodes, *edges])


def _fields(reference: ReferenceRecord) -> dict[str, Any]:
    times = {"time": to_datetime(reference.time), "expires": to_datetime(reference.expires)}
    return reference._asdict() | times | {"ref": _marker(reference.id)}


def _reference(call: Call, connection: Connection, given: str) -> ReferenceRecord:
    prefix = id_prefix(_id_in(given), "reference", _HINT)
    visible, scopes = call.caller.reach.scope_sql()
    where = f"id >= ? AND id < ? AND expires > ? AND {visible} LIMIT 2"
    found = select(connection, ReferenceRecord, where, prefix, prefix + "g", call.now, *scopes)
    if not found:
        raise NotFound("There is no reference with the id {prefix}.", _HINT, prefix=prefix)
    if len(found) > 1:
        raise InvalidInput("Several references start with {prefix}.", "Give more of the id.", prefix=prefix)
    return found[0]


def _latest(call: Call, request: References) -> tuple[list[ReferenceRecord], int]:
    """Returns a page of references without their texts, newest first, and the total."""
    visible, scopes = call.caller.reach.scope_sql()
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
        among = (
            f"reference WHERE expires > ? AND scope = coalesce(?, scope) AND task IS coalesce(?, task) AND {visible}"
        )
        parameters = (call.now, scope, request.task, *scopes)
        page = f"SELECT {_WITHOUT_TEXT} FROM {among} ORDER BY time DESC, n DESC LIMIT ? OFFSET ?"
        rows = connection.execute(page, (*parameters, request.limit, request.offset)).fetchall()
        return [ReferenceRecord(*row) for row in rows], scalar(connection, f"SELECT count(*) FROM {among}", *parameters)
