"""The handlers of dream, dreams, diary, answer_dream and insights."""

from typing import Any

from remory.base.clock import to_datetime
from remory.base.cron import next_after
from remory.base.locale import Language, chosen_language
from remory.base.settings import LANGUAGE
from remory.errors import Conflict, Forbidden, InvalidInput, NotFound
from remory.features.dream import diary, records, settings
from remory.features.dream.proposals import answer_proposal
from remory.features.dream.records import DreamRecord, ProposalRecord
from remory.features.dream.worker import DreamWorker, running_service
from remory.features.graph.aliases import EntityResolver
from remory.features.graph.visibility import Visibility
from remory.features.graph.worker import catch_up
from remory.features.memories.views import memory_views
from remory.features.review import items
from remory.features.review.handlers import consequences, question_view
from remory.features.review.proposals import oldest_first
from remory.operations.dream import (
    AnswerDream,
    Diary,
    Dream,
    DreamAnswered,
    DreamDiary,
    DreamProposal,
    Insight,
    InsightPage,
    Insights,
    ListDreams,
    Night,
    Nights,
)
from remory.operations.memories import Memory
from remory.store.database import Connection, column, scalar
from remory.store.disputes import OPEN
from remory.store.records import LIVE, MemoryRecord, as_json, memories_by_number, select
from remory.vault.call import Call, id_prefix
from remory.vault.feature import handles

_SHOWN_CHARACTERS = 4000
_MOST_SOURCES = 40
_HINT = "dreams lists those whose diaries are kept."
_ABOUT = """(anchor = ? OR EXISTS (
    SELECT 1 FROM provenance JOIN memory AS cited ON cited.n = provenance.source WHERE derived = memory.n AND (
        cited.anchor = ? OR EXISTS (
            SELECT 1 FROM mention WHERE mention.memory = cited.n AND entity IN (SELECT value FROM json_each(?))
        )
    )
))"""


@handles(Dream)
def dream(call: Call, request: Dream) -> Night:
    if call.caller.scopes:
        raise Forbidden(
            "A dream covers every scope, and the agent {agent} is limited to some.",
            "The owner can start one with `remory dream`.",
            agent=call.caller.agent,
        )
    run = call.vault.service(DreamWorker).request()
    if request.wait:
        run.ended.wait()
        if run.error:
            raise run.error
    with call.read() as connection:
        return Night(**_night_fields(call, connection, _find(call, connection, run.id)))


@handles(ListDreams)
def list_dreams(call: Call, request: ListDreams) -> Nights:
    if service := running_service(call.vault):
        due = service.next_time()
    else:
        values = call.vault.settings
        due = next_after(values[settings.CRON], call.now) if values[settings.ENABLED] else None
    with call.read() as connection:
        found = records.dreams(connection, "1 ORDER BY batch DESC LIMIT ? OFFSET ?", request.limit, request.offset)
        return Nights(
            dreams=[Night(**_night_fields(call, connection, _with_actual_state(call, each))) for each in found],
            total=scalar(connection, "SELECT count(*) FROM dream"),
            next=None if due is None else to_datetime(max(due, call.now)),
        )


@handles(Diary)
def read_diary(call: Call, request: Diary) -> DreamDiary:
    with call.read() as connection:
        found = _find(call, connection, request.batch)
        proposals = records.proposals_of(connection, found.batch)
        lines = list(diary.lines(found, proposals, _language(call)))
        return DreamDiary(
            diary=lines,
            markdown=diary.as_note(f"{to_datetime(found.started):%Y-%m-%d %H:%M}", lines, _language(call)),
            proposals=[_proposal(call, connection, found, each) for each in proposals],
            **_night_fields(call, connection, found),
        )


@handles(AnswerDream)
def answer_dream(call: Call, request: AnswerDream) -> DreamAnswered:
    with call.change() as batch:
        connection = batch.connection
        if request.batch:
            chosen = _find(call, connection, request.batch).batch
        else:
            chosen = scalar(connection, f"SELECT max(dream) FROM review_item WHERE {OPEN}", batch.now)
        pending = [item for item in items.of_dream(connection, chosen) if item.status(batch.now) == "pending"]
        if not pending:
            raise Conflict("No proposal is waiting for an answer.", "diary shows what became of a dream's proposals.")
        for item in pending:
            answer_proposal(batch, item, approve=request.option == "approve")
    return DreamAnswered(batch=batch.id, answered=len(pending))


@handles(Insights)
def insights(call: Call, request: Insights) -> InsightPage:
    visible, scopes = call.caller.visible()
    hidden_source = (
        "SELECT 1 FROM provenance WHERE derived = memory.n "
        f"AND NOT (SELECT {call.caller.visible('cited')[0]} FROM memory AS cited WHERE cited.n = provenance.source)"
    )
    where = f"kind = 'insight' AND {LIVE} AND {visible} AND scope = coalesce(?, scope) AND NOT EXISTS ({hidden_source})"
    if request.about:
        catch_up(call.vault)
    with call.read() as connection:
        scope = request.scope and call.named_scope(connection, request.scope)
        parameters = (call.now, *scopes, scope, *scopes)
        if request.about:
            entity = EntityResolver(Visibility(connection, call.caller.reach, call.now)).find(request.about)
            where += f" AND {_ABOUT}"
            parameters += (request.about, request.about, as_json(entity.keys if entity else ()))
        page = f"{where} ORDER BY n DESC LIMIT ? OFFSET ?"
        found = select(connection, MemoryRecord, page, *parameters, request.limit, request.offset)
        cited = "SELECT source FROM provenance WHERE derived = ?"
        return InsightPage(
            insights=[
                Insight(
                    memory=view,
                    sources=_sources(call, connection, column(connection, cited, memory.n)),
                )
                for memory, view in zip(found, memory_views(call, connection, found, _SHOWN_CHARACTERS), strict=True)
            ],
            total=scalar(connection, f"SELECT count(*) FROM memory WHERE {where}", *parameters),
        )


def _language(call: Call) -> Language:
    return chosen_language(call.vault.settings[LANGUAGE])


def _find(call: Call, connection: Connection, given: str | None) -> DreamRecord:
    if given is None:
        if not (found := records.dreams(connection, "1 ORDER BY batch DESC LIMIT 1")):
            raise NotFound("There has been no dream yet.", "Start one with `remory dream`.")
    else:
        prefix = id_prefix(given, "dream", _HINT)
        if not (found := records.dreams(connection, "id >= ? AND id < ? LIMIT 2", prefix, prefix + "g")):
            raise NotFound("There is no dream with the batch {given}.", _HINT, given=given)
        if len(found) > 1:
            raise InvalidInput("Several dreams start with {given}.", "Give more of the batch.", given=given)
    return _with_actual_state(call, found[0])


def _with_actual_state(call: Call, stored: DreamRecord) -> DreamRecord:
    """Marks a killed dream as interrupted, as it had no chance to say so."""
    service = running_service(call.vault)
    was_killed = stored.state == "running" and not (service and service.has_started(stored.batch))
    return stored._replace(state="interrupted") if was_killed else stored


def _night_fields(call: Call, connection: Connection, stored: DreamRecord) -> dict[str, Any]:
    proposals = records.proposals_of(connection, stored.batch)
    still_open = f"SELECT count(*) FROM review_item WHERE dream = ? AND {OPEN}"
    return {
        "batch": stored.id,
        "state": stored.state,
        "cause": stored.cause,
        "started": to_datetime(stored.started),
        "finished": stored.finished and to_datetime(stored.finished),
        "undone": bool(stored.undone),
        "summary": diary.summary(stored, proposals, _language(call)),
        "proposed": sum(proposal.item is not None for proposal in proposals),
        "open": scalar(connection, still_open, stored.batch, call.now),
    }


def _sources(call: Call, connection: Connection, numbers: list[int]) -> list[Memory]:
    memories = oldest_first(memories_by_number(connection, numbers[-_MOST_SOURCES:]).values())
    return memory_views(call, connection, memories, _SHOWN_CHARACTERS)


def _proposal(call: Call, connection: Connection, night: DreamRecord, proposal: ProposalRecord) -> DreamProposal:
    item = items.item_by_id(connection, proposal.item) if proposal.item else None
    shown: dict[str, Any] = {"status": "withdrawn", "failed_audit": proposal.item is None}
    if item:
        verdicts = {item.options[0].id: "approved", item.options[-1].id: "rejected"}
        shown["question"] = question_view(call, connection, item)
        shown["changes"] = consequences(records.approval_effects(connection, item, call.now))
        if not night.undone:
            shown["status"] = verdicts.get(item.answer or "", item.status(call.now))
    sources = item.sources if item else records.sources_of(connection, proposal.n)
    return DreamProposal(
        kind=proposal.kind, by_model=bool(proposal.by_model), sources=_sources(call, connection, sources), **shown
    )
