"""The handlers of review, answer, skip and snooze."""

import contextlib
from collections.abc import Iterable

from remory.base.clock import DAY, to_datetime
from remory.base.locale import chosen_language
from remory.base.settings import LANGUAGE
from remory.errors import Conflict, Forbidden, InvalidInput, NotFound, RemoryError
from remory.features.memories.views import memory_views
from remory.features.memories.write import screened
from remory.features.review import changes, inbox, items, settings, upkeep, wording, worker
from remory.features.review.approvals import LONGEST_CHANGE
from remory.features.review.items import Item
from remory.features.review.proposals import APPROVAL, FOR_OWNER, FROM_AN_AGENT, PROPOSAL
from remory.operations.review import (
    Answer,
    Answered,
    Choice,
    Consequence,
    PutOff,
    Question,
    Questions,
    Review,
    Skip,
    Snooze,
    Wording,
)
from remory.store import editing
from remory.store.database import Connection, scalar
from remory.store.records import MemoryRecord, memories_by_number, select, unpack
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles

_CATCH_UP_SECONDS = 1
_SHOWN_CHARACTERS = 4000
_HINT = "review lists the open questions; one goes when a memory that it asks about is erased."


@handles(Review)
def review(call: Call, request: Review) -> Questions:
    if request.id:
        with call.read() as connection:
            item = _item(call, connection, request.id)
            return Questions(items=[question_view(call, connection, item, detail=request.detail)], total=1)
    worker.catch_up(call.vault, _CATCH_UP_SECONDS, waits_for_vectors=True)
    with contextlib.suppress(RemoryError):  # what has been raised can still be read
        upkeep.sweep(call.vault)
    with call.read() as connection:
        page = inbox.page(
            connection,
            call.caller,
            call.now,
            call.vault.settings[settings.MAX_PENDING],
            kind=request.kind,
            scope=request.scope and call.named_scope(connection, request.scope),
            with_held=request.held,
            limit=request.limit,
        )
        shown = [question_view(call, connection, item, detail=request.detail) for item in page.items]
    return Questions(items=shown, total=page.total, held=page.held)


def question_view(call: Call, connection: Connection, item: Item, *, detail: bool = False) -> Question:
    language = chosen_language(call.vault.settings[LANGUAGE])
    stored = memories_by_number(connection, item.sources)
    sources = [stored[n] for n in item.sources]
    parameters = {"text": items.proposed_text(item), "query": items.search_of(connection, item), **item.parameters}
    if item.kind == APPROVAL:
        effects = changes.preview(connection, item.options[0].changes, call.now)
        question, shown = wording.approval(parameters["agent"], effects, language), LONGEST_CHANGE
    elif item.kind == PROPOSAL:
        question, shown = wording.proposal(sources, item.parameters, language), _SHOWN_CHARACTERS
    else:
        question, shown = wording.question(item.template, sources, parameters, language), _SHOWN_CHARACTERS
    return Question.model_validate(
        {
            "id": item.id,
            "kind": item.kind,
            "question": question,
            "memory_ids": [memory.id for memory in sources],
            "options": [
                Choice(
                    id=option.id,
                    label=wording.label(option.id, len(sources), language),
                    needs_text=option.id == "tell",
                    effects=consequences(
                        changes.preview(connection, option.changes, call.now) if detail and option.id != "tell" else [],
                        shown,
                    ),
                )
                for option in item.options
            ],
            "scope": item.scope,
            "created": to_datetime(item.created),
            "status": item.status(call.now),
            "reason": item.parameters.get("reason"),
            "tool_calls": list(wording.tool_calls(item.parameters, language)),
            "agent": item.parameters.get("agent"),
            "proposes": item.parameters.get("proposes"),
            "dream": scalar(connection, "SELECT id FROM batch WHERE n = ?", item.dream),
            "snoozed_until": to_datetime(item.snoozed) if item.snoozed > call.now else None,
            "answer": item.answer,
            "batch": items.answer_batch(connection, item),
            "memories": memory_views(call, connection, sources, shown) if detail else [],
        }
    )


def consequences(effects: Iterable[changes.Effect], characters: int = _SHOWN_CHARACTERS) -> list[Consequence]:
    def worded(memories: list[MemoryRecord]) -> list[Wording]:
        return [
            Wording(id=each.id if each.n else None, text=each.text[:characters], keywords=unpack(each.keywords))
            for each in memories
        ]

    return [Consequence(action=action, before=worded(before), after=worded(after)) for action, before, after in effects]


def _item(call: Call, connection: Connection, given: str) -> Item:
    """Returns the question whose id starts with `given`.

    One that the caller may not see looks like one that does not exist.
    """
    prefix = id_prefix(given, "question", _HINT)
    visible, parameters = inbox.visible_to(call.caller)
    found = items.select_items(
        connection, f"id >= ? AND id < ? AND {visible} LIMIT 2", prefix, prefix + "g", *parameters
    )
    if not found:
        raise NotFound("There is no question with the id {given}.", _HINT, given=given)
    if len(found) > 1:
        raise InvalidInput("Several questions start with {given}.", "Give more of the id.", given=given)
    return found[0]


@handles(Answer)
def answer(call: Call, request: Answer) -> Answered:
    request, masked, is_secret = screened(call, request)
    with call.change() as batch:
        item = _item(call, batch.connection, request.id)
        if (item.kind in FROM_AN_AGENT or FOR_OWNER in item.parameters) and not call.caller.is_owner:
            raise Forbidden(
                "Only the owner may answer that question.", "Ask them to do it in Remory's window or command line."
            )
        option, made = items.answer_item(batch, item, request.option, request.text, call.caller.may_see)
        sql = "n IN (SELECT subject FROM journal WHERE batch = ? AND +entity = 'memory') AND instr(text, ?)"
        holders = (
            select(batch.connection, MemoryRecord, sql, batch.n, (request.text or "").strip()) if is_secret else []
        )
        for memory in holders:
            editing.make_private(batch, memory)
    created = [memory.id for memory in made]
    return Answered(batch=batch.id, option=option, created=created, masked=masked, made_private=bool(holders))


@handles(Skip)
def skip(call: Call, request: Skip) -> PutOff:
    return PutOff(id=_put_off(call, request.id, "skipped", call.now))


@handles(Snooze)
def snooze(call: Call, request: Snooze) -> PutOff:
    until = call.now + int(request.days * DAY) if request.days else 0
    return PutOff(id=_put_off(call, request.id, "snoozed", until), snoozed_until=to_datetime(until) if until else None)


def _put_off(call: Call, id: str, column: str, time: int) -> str:
    with call.vault.database.write() as connection:
        item = _item(call, connection, id)
        if (status := item.status(call.now)) != "pending":
            raise Conflict("That question has been {status}.", "review lists the open ones.", status=status)
        connection.execute(f"UPDATE review_item SET {column} = ? WHERE n = ?", (time, item.n))
    call.vault.announce()
    return item.id
