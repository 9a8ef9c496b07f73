"""The handlers of strength, rehearse, fading, prune and distil."""

from typing import Any

from remory.base.clock import DAY, to_datetime
from remory.errors import Conflict, InvalidInput
from remory.features.memories.read import listing_conditions
from remory.features.memories.views import memory_preview
from remory.features.strength.distil import LONGEST_FRAGMENT, MOST_FRAGMENTS, already_distilled, distilled_text
from remory.operations.memories import Filters, ListMemories
from remory.operations.strength import (
    Distil,
    Distillation,
    Distilled,
    Fading,
    GetStrength,
    Prune,
    Pruned,
    Rehearse,
    Strength,
    Weak,
    WeakMemories,
)
from remory.search import strength as curve
from remory.store.database import Connection, column
from remory.store.journal import Batch
from remory.store.origins import DISTILLATION, OWN_OUTPUT
from remory.store.reads import count_use
from remory.store.records import ORDINARY_PRIORITY, MemoryRecord, memories_by_number, new_id, select, wording_of
from remory.store.withheld import HIDDEN
from remory.vault.call import Call
from remory.vault.feature import handles

_VITAL_IMPORTANCE = 0.8
_MOST_TOPICS = 10
_LAST_YEAR = 220_000_000_000 * 1_000_000  # about 8940, short of where dates end

_Condition = tuple[str, list[object]]


def _strength(call: Call, connection: Connection, memory: MemoryRecord) -> Strength:
    own = curve.curves(connection, [memory.n])[memory.n]
    fades = own.reaches(curve.FADED)
    return Strength(
        id=memory.id,
        strength=round(own.at(call.now), 4),
        since=to_datetime(own.since),
        stability_days=round(own.stability_days, 2),
        uses=own.uses,
        fades=None if fades is None else to_datetime(min(fades, _LAST_YEAR)),
    )


@handles(GetStrength)
def strength(call: Call, request: GetStrength) -> Strength:
    call.vault.write_reads()
    with call.read() as connection:
        return _strength(call, connection, call.memory(connection, request.id))


@handles(Rehearse)
def rehearse(call: Call, request: Rehearse) -> Strength:
    with call.vault.database.write() as connection:
        memory = call.memory(connection, request.id)
        if not memory.is_live(call.now):
            raise Conflict("The memory {id} is not active.", "The owner can bring it back.", id=memory.id)
        call.vault.flush_reads(connection)
        count_use(connection, [memory.n], call.now)
        result = _strength(call, connection, memory)
    call.vault.announce()
    return result


def _candidates(call: Call, connection: Connection, request: Fading | Prune, *criteria: _Condition) -> _Condition:
    filters = ListMemories(**{name: getattr(request, name) for name in Filters.model_fields}, derived=request.derived)
    conditions = [listing_conditions(call, connection, filters), (f"priority >= {ORDINARY_PRIORITY}", []), *criteria]
    if not (request.kind or request.conversation):
        conditions.append(("kind != 'message'", []))
    where = " AND ".join(sql for sql, _ in conditions)
    if not (request.scope or request.conversation or request.topic or request.tag or request.anchor):
        where = f"({where}) IS TRUE"  # in the order of the rows: an index would have each page decrypted many times
    return where, [value for _, values in conditions for value in values]


def _weaker_than(call: Call, strength: float) -> _Condition:
    return f"{curve.DECAY} > ?", [call.now, curve.decay_at(strength)]


def _weakest(
    call: Call, connection: Connection, condition: _Condition, limit: int, offset: int = 0
) -> tuple[list[MemoryRecord], dict[str, Any]]:
    """Returns a page of the weakest matching memories, and the result fields that show it."""
    where, parameters = condition
    sql = f"SELECT n FROM {curve.WITH_USE} WHERE {where} ORDER BY {curve.DECAY} DESC, n"
    matching = column(connection, sql, *parameters, call.now)
    numbers = matching[offset : offset + limit]
    found = memories_by_number(connection, numbers)
    memories = [found[n] for n in numbers]
    strengths = curve.strength_of(connection, memories, call.now)
    shown = [
        Weak(
            **dict(memory_preview(memory)),
            scope=memory.scope,
            strength=round(strengths[memory.n], 4),
            importance=memory.importance,
            time=to_datetime(memory.time),
        )
        for memory in memories
    ]
    return memories, {"memories": shown, "total": len(matching)}


@handles(Fading)
def fading(call: Call, request: Fading) -> WeakMemories:
    call.vault.write_reads()
    with call.read() as connection:
        condition = _candidates(call, connection, request, _weaker_than(call, request.below_strength))
        return WeakMemories(**_weakest(call, connection, condition, request.limit, request.offset)[1])


@handles(Prune)
def prune(call: Call, request: Prune) -> Pruned:
    criteria: list[_Condition] = []
    if request.below_strength is not None:
        criteria.append(_weaker_than(call, request.below_strength))
    if request.below_importance is not None:
        criteria.append(("importance < ?", [request.below_importance]))
    if request.older_than_days is not None:
        criteria.append(("time < ?", [call.now - int(request.older_than_days * DAY)]))
    if not criteria:
        raise InvalidInput(
            "With no criterion, everything would be pruned.",
            "Give `below_strength`, `below_importance` or `older_than_days`.",
        )
    call.vault.write_reads()

    def chosen(connection: Connection) -> tuple[list[MemoryRecord], dict[str, Any]]:
        return _weakest(call, connection, _candidates(call, connection, request, *criteria), request.limit)

    if not request.apply:
        with call.read() as connection:
            return Pruned(**chosen(connection)[1])
    with call.change() as batch:
        memories, shown = chosen(batch.connection)
        for memory in memories:
            batch.edit(memory, memory.retire("pruned", batch.now))
    return Pruned(batch=batch.id, **shown)


@handles(Distil)
def distil(call: Call, request: Distil) -> Distilled:
    with call.read() as connection:
        groups = _fragments(call, connection, request)
    drafts = [(fragments, distilled_text(call.vault, fragments)) for fragments in groups]
    made = [_distillation(fragments, text, request.topic) for fragments, text in drafts]
    if not request.apply:
        return Distilled(distillations=made)
    with call.change() as batch:
        made = [
            draft.model_copy(update={"id": _store(batch, fragments, draft.text, draft.topic).id})
            for fragments, draft in zip(groups, made, strict=True)
        ]
    return Distilled(distillations=made, batch=batch.id)


def _fragments(call: Call, connection: Connection, request: Distil) -> list[list[MemoryRecord]]:
    """Returns the short memories to distil, in a group for each scope and topic, largest first."""
    fragment = f"importance < ? AND length(text) <= ? AND expires IS NULL AND NOT {OWN_OUTPUT} AND NOT {HIDDEN}"
    # A derived topic is wide, such as "travel", so it counts only where it is asked for by name.
    fragment += "" if request.topic else " AND topic NOT NULL"
    filters = Prune(topic=request.topic, derived=request.derived, scope=request.scope)
    where, parameters = _candidates(call, connection, filters, (fragment, [_VITAL_IMPORTANCE, LONGEST_FRAGMENT]))
    if not request.topic:
        where += " AND n IN (SELECT value FROM json_each(?))"
        parameters.append(call.vault.index.labelled())
    memories = select(connection, MemoryRecord, f"{where} ORDER BY time, n", *parameters)
    done = already_distilled(connection, memories)
    topics: dict[tuple[str, str], list[MemoryRecord]] = {}
    for memory in memories:
        if memory.n not in done:
            topics.setdefault((memory.scope, (memory.topic or request.topic or "").casefold()), []).append(memory)
    groups = sorted((group for group in topics.values() if len(group) > 1), key=len, reverse=True)
    return [group[:MOST_FRAGMENTS] for group in groups[:_MOST_TOPICS]]


def _store(batch: Batch, fragments: list[MemoryRecord], text: str, topic: str) -> MemoryRecord:
    current = memories_by_number(batch.connection, (fragment.n for fragment in fragments))
    if any(current.get(each.n) != each for each in fragments) or already_distilled(batch.connection, fragments):
        raise Conflict("Those memories changed while they were being distilled.", "Nothing was stored; try again.")
    last, now = fragments[-1], batch.now
    note = MemoryRecord(0, new_id(), "note", last.scope, DISTILLATION, last.time, now, now, text)._replace(
        wording=wording_of(text),
        title=topic,
        topic=topic,
        importance=max(fragment.importance for fragment in fragments),
        confidence=min(fragment.confidence for fragment in fragments),
    )
    note = batch.insert(note)
    batch.connection.executemany("INSERT INTO provenance VALUES (?, ?)", [(note.n, each.n) for each in fragments])
    return note


def _distillation(fragments: list[MemoryRecord], text: str, asked: str | None) -> Distillation:
    last, sources = fragments[-1], [fragment.id for fragment in fragments]
    topic = last.topic or asked or ""
    return Distillation(id=None, kind="note", scope=last.scope, topic=topic, text=text, sources=sources)
