"""The handlers of browse, read_whole and change_whole."""

from remory.base.clock import to_datetime
from remory.features.memories.read import listing_conditions
from remory.features.memories.views import memory_views
from remory.features.memories.wholes import describe_whole, parts_of, whole_key
from remory.features.memories.write import revive
from remory.operations.base import Written
from remory.operations.fields import PRIVATE
from remory.operations.memories import Listing, ListMemories
from remory.operations.reading import Browse, ChangeWhole, Entries, Entry, Part, ReadWhole, Whole, WholePage
from remory.store import editing, effects
from remory.store.database import Connection, scalar
from remory.store.records import LIVE, as_json, memories_by_number
from remory.vault.call import Call
from remory.vault.feature import handles

_PARTS_BEFORE = 5
_PAGE_CHARACTERS = 500_000
_MOST_WORDS = 20
_IS_TURN = "kind = 'message' AND conversation IS NOT NULL"
# These two find their rows in indexes. Most rows are active turns, whose texts a plain condition would read.
_INACTIVE = (
    "n IN (SELECT n FROM memory WHERE status IN ('archived', 'superseded') "
    "UNION ALL SELECT n FROM memory WHERE status = 'active' AND expires <= ?)"
)
_IS_NO_TURN = (
    "n IN (SELECT n FROM memory INDEXED BY memory_by_state WHERE kind != 'message' "
    f"UNION ALL SELECT n FROM memory WHERE wording IS NOT NULL) AND NOT ({_IS_TURN})"
)
_WHEN_IT_LEFT = "max(iif(status = 'active', expires, updated))"
_SORT_KEYS = {"stored": "max(n)", "newest": "max(time)", "oldest": "-min(time)", "importance": "max(importance)"}


@handles(Browse)
def browse(call: Call, request: Browse) -> Entries:
    with call.read() as connection:
        groups, parameters = _groups(call, connection, request)
        direction = "ASC" if request.order == "oldest" else "DESC"
        page = (
            f"WITH entry AS MATERIALIZED ({groups}) SELECT *, (SELECT count(*) FROM entry) FROM entry "
            f"ORDER BY rank DESC, first {direction} LIMIT ? OFFSET ?"
        )
        rows = connection.execute(page, (*parameters, request.limit, request.offset)).fetchall()
        total = rows[0][2] if rows else scalar(connection, f"SELECT count(*) FROM ({groups})", *parameters)
        found = memories_by_number(connection, [n for n, _, _ in rows])
        views = memory_views(call, connection, [found[n] for n, _, _ in rows], request.max_characters)
        entries, wholes = [], dict[object, Whole | None]()
        for (n, rank, _), view in zip(rows, views, strict=True):
            if (key := (whole_key(connection, found[n]), view.reason)) not in wholes:
                wholes[key] = describe_whole(connection, found[n], parts_of(connection, found[n], call.now))
            if request.inactive:
                date = rank
            elif request.order == "stored":
                date = scalar(connection, "SELECT created FROM memory WHERE n = ?", rank)
            else:
                date = {"newest": rank, "oldest": -rank}.get(request.order, found[n].time)
            entries.append(Entry(**dict(view), date=to_datetime(date), whole=wholes[key]))
    return Entries(entries=entries, total=total)


def _groups(call: Call, connection: Connection, request: Browse) -> tuple[str, list[object]]:
    """Returns SQL for each entry's `first` memory and `rank`, and its parameters."""
    filters = {name: getattr(request, name) for name in Listing.model_fields}
    where, parameters = listing_conditions(call, connection, ListMemories.model_construct(**filters, status="any"))
    if request.ids is None:
        where += f" AND {_INACTIVE if request.inactive else LIVE}"
        parameters.append(call.now)
    for word in (request.containing or "").split()[:_MOST_WORDS]:
        where += " AND instr(lower(coalesce(topic, '') || ' ' || coalesce(title, '') || ' ' || text), lower(?))"
        parameters.append(word)
    rank = f"{_WHEN_IT_LEFT if request.inactive else _SORT_KEYS[request.order]} AS rank"
    by_reason = ", reason" * request.inactive
    if request.ids is not None:
        return f"SELECT n AS first, {rank} FROM memory WHERE {where} GROUP BY n", parameters
    # A file's first section is the least of its numbers with the position written before them.
    selects = [
        f"SELECT min((coalesce(position, 0) << 40) + n) % (1 << 40) AS first, {rank} FROM memory NOT INDEXED "
        f"LEFT JOIN note_section ON note_section.memory = n WHERE {where} AND {_IS_NO_TURN} "
        f"GROUP BY coalesce(-file, n){by_reason}"
    ]
    if request.kind == "message" or (request.conversations and not request.kind):
        index = "NOT INDEXED" if request.inactive else "INDEXED BY memory_by_turn"
        selects.append(
            f"SELECT min(n) AS first, {rank} FROM memory {index} WHERE {where} AND {_IS_TURN} "
            f"GROUP BY conversation, source{by_reason}"
        )
    return " UNION ALL ".join(selects), parameters * len(selects)


@handles(ReadWhole)
def read_whole(call: Call, request: ReadWhole) -> WholePage:
    with call.read() as connection:
        memory = call.memory(connection, request.id)
        numbers = parts_of(connection, memory, call.now)
        needed = numbers.index(memory.n) if request.offset is None else request.offset
        offset = max(needed - _PARTS_BEFORE, 0) if request.offset is None else needed
        parts, size = [], 0
        for place, n in enumerate(numbers[offset : offset + request.limit], offset):
            if size > _PAGE_CHARACTERS and place > needed:
                break
            part = memories_by_number(connection, [n])[n]
            parts.append(Part.model_validate({**part._asdict(), "time": to_datetime(part.time)}))
            size += len(part.text)
        changed = "SELECT max(n) FROM journal WHERE entity = 'memory' AND subject IN (SELECT value FROM json_each(?))"
        location = "SELECT location FROM note_section CROSS JOIN note_file ON n = file WHERE memory = ?"
        return WholePage(
            whole=describe_whole(connection, memory, numbers),
            parts=parts,
            offset=offset,
            version=f"{len(numbers)}.{scalar(connection, changed, as_json(numbers))}",
            location=scalar(connection, location, memory.n),
        )


@handles(ChangeWhole)
def change_whole(call: Call, request: ChangeWhole) -> Written:
    with call.change() as batch:
        connection = batch.connection
        scope = call.scope_to_write(connection, request.scope, None)
        named = call.memory(connection, request.id)
        for n in parts_of(connection, named, batch.now):
            part = memories_by_number(connection, [n])[n]
            if request.action == "bring_back":
                revive(batch, part)
            elif request.action == "forget":
                effects.forget(batch, part)
            elif scope == PRIVATE:
                editing.make_private(batch, part)
            elif scope != part.scope and (part.scope != PRIVATE or named.scope == PRIVATE):
                effects.after_moving(batch, editing.save(batch, part, part._replace(scope=scope)))
    return Written(batch=batch.id)
