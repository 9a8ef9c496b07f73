"""The handlers of list_conversations, read_conversation, summarise_conversation and purge_conversations."""

from remory.errors import InvalidInput, NotFound
from remory.features.capture.event_log import events_since
from remory.features.conversations import expiry
from remory.features.conversations.queries import ConversationSpan, MessageQuery, count_by, describe, in_order, spans
from remory.features.conversations.settings import TTL_DAYS
from remory.features.conversations.topics import topics
from remory.features.hooks.summary import outline
from remory.features.memories.views import memory_view
from remory.operations.conversations import (
    ConversationPage,
    ConversationSummary,
    ListConversations,
    PurgeConversations,
    Purged,
    ReadConversation,
    SummariseConversation,
)
from remory.operations.memories import MemoryPage
from remory.store.database import Connection, scalar
from remory.store.erase import drop_remnants
from remory.store.records import MemoryRecord, as_json, memories_by_number
from remory.text.periods import parse_bounds
from remory.vault.call import Call
from remory.vault.feature import handles

_CANDIDATES_SHOWN = 5
_FIRST_TURNS, _LAST_TURNS = 100, 400


def _messages(call: Call, source: str | None) -> MessageQuery:
    messages = MessageQuery.active(call.now, call.caller.reach)
    return messages.where("source = ?", source) if source else messages


@handles(ListConversations)
def list_conversations(call: Call, request: ListConversations) -> ConversationPage:
    since = parse_bounds("since", request.since, call.now)[0] if request.since else None
    until = parse_bounds("until", request.until, call.now)[1] if request.until else None
    with call.read() as connection:
        messages = _messages(call, request.source)
        if request.scope:
            messages = messages.where("scope = ?", call.named_scope(connection, request.scope))
        named = messages.id_starts(request.conversation) if request.conversation else messages
        page, total = spans(connection, named, request.limit, request.offset, since=since, until=until)
        return ConversationPage(conversations=[describe(connection, messages, span) for span in page], total=total)


@handles(ReadConversation)
def read_conversation(call: Call, request: ReadConversation) -> MemoryPage:
    with call.read() as connection:
        messages = _messages(call, request.source)
        span = _find_conversation(connection, messages, request.conversation)
        numbers = in_order(connection, messages.of(span), request.limit, request.offset)
        found = memories_by_number(connection, numbers)
        turns = [memory_view(call, connection, found[n], request.max_characters) for n in numbers]
    return MemoryPage(memories=turns, total=span.messages)


@handles(SummariseConversation)
def summarise_conversation(call: Call, request: SummariseConversation) -> ConversationSummary:
    with call.read() as connection:
        messages = _messages(call, request.source)
        span = _find_conversation(connection, messages, request.conversation)
        own = messages.of(span)
        speakers = count_by(connection, own, "speaker")
        described = describe(connection, messages, span)
        events = events_since(connection, span.conversation, described.scope, 0)
        quoted = outline(_first_and_last_turns(connection, own), events)
        return ConversationSummary(
            **dict(described),
            roles=count_by(connection, own, "role"),
            speakers=speakers,
            topics=topics(connection, own, speakers, by_rarity=call.caller.is_owner),
            decisions=quoted["decision"],
            errors=quoted["error"],
            changes=quoted["change"],
            open_items=quoted["open"],
        )


def _first_and_last_turns(connection: Connection, messages: MessageQuery) -> list[MemoryRecord]:
    numbers = in_order(connection, messages)
    del numbers[_FIRST_TURNS:-_LAST_TURNS]
    found = memories_by_number(connection, numbers)
    return [found[n] for n in numbers]


def _find_conversation(connection: Connection, messages: MessageQuery, given: str) -> ConversationSpan:
    found, _ = spans(connection, messages.where("conversation = ?", given), _CANDIDATES_SHOWN)
    found = found or spans(connection, messages.id_starts(given), _CANDIDATES_SHOWN)[0]
    if not found:
        raise NotFound(
            "There is no conversation with the id {given}.",
            "list_conversations, or `remory conversations list`, gives their ids.",
            given=given,
        )
    if len(found) > 1:
        names = ", ".join(f"{span.conversation} ({span.source})" for span in found)
        raise InvalidInput(
            "Several conversations match {given}: {names}.",
            "Give more of the id, or the source.",
            given=given,
            names=names,
        )
    return found[0]


@handles(PurgeConversations)
def purge_conversations(call: Call, request: PurgeConversations) -> Purged:
    vault, actor, ttl_days = call.vault, call.caller.actor, call.vault.settings[TTL_DAYS]
    numbers = expiry.expired(vault, with_archived=request.erase)
    if request.preview:
        sql = "SELECT DISTINCT conversation, source FROM json_each(?) CROSS JOIN memory ON n = value"
        with call.read() as connection:
            count = scalar(connection, f"SELECT count(*) FROM ({sql})", as_json(numbers))
        return Purged(messages=len(numbers), conversations=count, ttl_days=ttl_days)
    steps = (
        expiry.erase(vault, numbers, actor) if request.erase else expiry.archive(vault, numbers, actor, call.operation)
    )
    batches, messages, conversations = [], 0, set()
    for step in steps:
        batches.append(step.batch)
        messages += len(step.messages)
        conversations |= {(message.source, message.conversation) for message in step.messages}
    if request.erase and batches:
        drop_remnants(vault.database)
    return Purged(
        batch=batches[-1] if batches else None,
        batches=batches,
        messages=messages,
        conversations=len(conversations),
        ttl_days=ttl_days,
    )
