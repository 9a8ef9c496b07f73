"""The handlers of get and list."""

from remory.features.memories.paths import at_or_below
from remory.features.memories.views import memory_views
from remory.operations.fields import NO_TOPIC
from remory.operations.memories import Get, ListMemories, Memory, MemoryPage
from remory.store import keywords
from remory.store.database import Connection, column, scalar
from remory.store.reads import Read
from remory.store.records import LIVE, as_json, memories_by_number
from remory.text.periods import parse_bounds
from remory.text.terms import analyse
from remory.vault.call import Call
from remory.vault.feature import handles

_ORDERS = {
    "stored": "n DESC",
    "newest": "time DESC, n DESC",
    "oldest": "time, n",
    "importance": "importance DESC, n DESC",
}


@handles(Get)
def get(call: Call, request: Get) -> Memory:
    with call.read() as connection:
        memory = call.memory(connection, request.id)
        if call.is_logged(request.peek):
            call.vault.log_read(Read(call.now, call.caller.actor, "get", None, [(memory.n, None)], [memory.n]))
        return memory_views(call, connection, [memory])[0]


@handles(ListMemories)
def list_memories(call: Call, request: ListMemories) -> MemoryPage:
    with call.read() as connection:
        where, parameters = listing_conditions(call, connection, request)
        total = scalar(connection, f"SELECT count(*) FROM memory WHERE {where}", *parameters)
        # Only numbers are sorted, not whole texts.
        page = f"SELECT n FROM memory WHERE {where} ORDER BY {_ORDERS[request.order]} LIMIT ? OFFSET ?"
        numbers = column(connection, page, *parameters, request.limit, request.offset)
        found = memories_by_number(connection, numbers)
        memories = memory_views(call, connection, [found[n] for n in numbers], request.max_characters)
    return MemoryPage(memories=memories, total=total)


def listing_conditions(call: Call, connection: Connection, request: ListMemories) -> tuple[str, list[object]]:
    """Returns the SQL condition and parameters for a listing's filters."""
    visible, scopes = call.caller.visible()
    conditions: list[tuple[str, tuple[object, ...]]] = [(visible, scopes)]
    match request.status:
        case "active":
            conditions.append((LIVE, (call.now,)))
        case "archived":
            conditions.append(("(status = 'archived' OR status = 'active' AND expires <= ?)", (call.now,)))
        case "superseded":
            conditions.append(("status = 'superseded'", ()))
    if request.scope:
        conditions.append(("scope = ?", (call.named_scope(connection, request.scope),)))
    for name in ("kind", "conversation", "anchor"):
        if value := getattr(request, name):
            conditions.append((f"{name} = ?", (value,)))
    for name in ("topic", "tag"):
        if (value := getattr(request, name)) == NO_TOPIC and name == "topic":
            conditions.append(("topic IS NULL", ()))
        elif value:
            terms = [keywords.label_term(name, value)]
            terms += [keywords.derived_topic_term(value)] if name == "topic" and request.derived else []
            conditions.append((f"n IN ({' UNION '.join([keywords.POSTINGS] * len(terms))})", tuple(terms)))
    if request.title:
        conditions.append(("title = ? COLLATE NOCASE", (request.title,)))
        if terms := analyse(request.title).terms.split():  # titles have no index, but their words have
            conditions.append((f"n IN ({keywords.POSTINGS})", (max(terms, key=len),)))
    if request.ids is not None:
        by_id = "n IN (SELECT n FROM memory WHERE id IN (SELECT value FROM json_each(?)))"
        conditions.append((by_id, (as_json(request.ids),)))
    if request.pinned:
        conditions.append(("priority < 2", ()))
    if request.path:
        conditions.append(at_or_below(request.path.rstrip("/")))
    if request.since:
        conditions.append(("time >= ?", parse_bounds("since", request.since, call.now)[:1]))
    if request.until:
        conditions.append(("time < ?", parse_bounds("until", request.until, call.now)[1:]))
    return " AND ".join(sql for sql, _ in conditions), [value for _, values in conditions for value in values]
