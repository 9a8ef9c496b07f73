"""The handler of tool_events, which lists the event log."""

from remory.base.clock import to_datetime
from remory.features.hooks.worker import EpisodeWorker
from remory.operations.hooks import ListToolEvents, ToolEvent, ToolEvents
from remory.store.withheld import HIDDEN_EVENT
from remory.vault.call import Call
from remory.vault.feature import handles


@handles(ListToolEvents)
def tool_events(call: Call, request: ListToolEvents) -> ToolEvents:
    with call.read() as connection:
        scope = call.named_scope(connection, request.scope) if request.scope else None
    return ToolEvents(
        events=logged_events(call, scope, request.conversation, request.kind, request.limit, request.offset)
    )


def logged_events(
    call: Call, scope: str | None, conversation: str | None, kind: str | None = None, limit: int = -1, offset: int = 0
) -> list[ToolEvent]:
    """Returns the events that the caller may see, newest first."""
    call.vault.service(EpisodeWorker).flush()
    names = list(ToolEvent.model_fields)
    visible, scopes = call.caller.reach.scope_sql()
    if not call.caller.is_owner:
        visible += f" AND NOT {HIDDEN_EVENT}"
    with call.read() as connection:
        rows = connection.execute(
            f"SELECT {', '.join(names)} FROM tool_event WHERE kind = coalesce(?, kind) AND scope = coalesce(?, scope) "
            f"AND conversation = coalesce(?, conversation) AND {visible} ORDER BY n DESC LIMIT ? OFFSET ?",
            (kind, scope, conversation, *scopes, limit, offset),
        ).fetchall()
    found = (dict(zip(names, row, strict=True)) for row in rows)
    return [ToolEvent.model_validate(each | {"time": to_datetime(each["time"])}) for each in found]
