"""add_messages."""

from remory.base.clock import to_micros
from remory.features.capture import ingest
from remory.operations.memories import AddMessages, Message, MessagesAdded
from remory.vault.call import Call
from remory.vault.feature import handles

_OWNERS_SOURCE = "api"


@handles(AddMessages)
def add_messages(call: Call, request: AddMessages) -> MessagesAdded:
    source = request.source or (_OWNERS_SOURCE if call.caller.is_owner else call.caller.actor)
    tally = ingest.Tally()
    turns = list(ingest.prepared(map(_turn, request.messages), tally))
    with call.change() as batch:
        scope = call.scope_to_write(batch.connection, request.scope, "message")
        ingest.store_prepared(batch, source, scope, turns, tally, call.caller.may_see)
    return MessagesAdded(batch=batch.id, added=tally.added, updated=tally.updated, skipped=tally.skipped.total())


def _turn(message: Message) -> ingest.Turn:
    time = to_micros(message.time) if message.time else None
    return ingest.Turn(message.conversation, message.id, message.role, message.text, time, message.speaker)
